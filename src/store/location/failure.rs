//! Why a database did not open: whether to wait for it, and what to tell the operator.

use std::io::ErrorKind;

use anyhow::anyhow;
use sqlx::migrate::MigrateError;

use super::Location;

/// An error that says that PostgreSQL is not there, or is still starting. Unlike a wrong password, this may
/// pass by itself.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NotReady(String);

const CHECK_ADDRESS: &str = "check that PostgreSQL is running, and the host and port in --database";
const CHECK_TLS: &str = "check sslmode and sslrootcert in --database, and that the server has a certificate \
    with its host name as a subject alternative name";
const OWN_DATABASE: &str =
    "give the arcade a database of its own, since another program's tables are in the way";

impl Location {
    /// The error for a failure to open this database. It is a `NotReady` if waiting may help.
    pub(in crate::store) fn failure(&self, cause: impl Into<anyhow::Error>) -> anyhow::Error {
        let cause = cause.into();
        let error = cause.chain().find_map(|error| error.downcast_ref::<sqlx::Error>());
        let remedy = match (self, error) {
            (Self::Sqlite(_), _) => {
                "check that it is a Trilobyte database on a writable disk with room, or restore a backup"
            }
            (Self::Postgres(_), Some(error)) => postgres_remedy(error),
            (Self::Postgres(_), None) if cause.is::<MigrateError>() => OWN_DATABASE,
            (Self::Postgres(_), None) => CHECK_ADDRESS,
        };
        let text = format!("cannot open the database {self}: {cause}\nTo mend this, {remedy}.");
        let is_temporary = matches!(self, Self::Postgres(_)) && error.is_some_and(may_pass);
        if is_temporary { NotReady(text).into() } else { anyhow!(text) }
    }
}

fn may_pass(error: &sqlx::Error) -> bool {
    match error {
        // A proxy with nothing behind it accepts and closes. Only a wrong answer is final.
        sqlx::Error::Io(error) => error.kind() != ErrorKind::InvalidData,
        // It is stopping, has crashed, is starting or has too many connections; or a proxy cannot reach it.
        sqlx::Error::Database(error) => error
            .code()
            .is_some_and(|code| matches!(&*code, "57P01" | "57P02" | "57P03" | "53300" | "08001" | "08006")),
        _ => false,
    }
}

fn postgres_remedy(error: &sqlx::Error) -> &'static str {
    let error = match error {
        sqlx::Error::Database(error) => error,
        sqlx::Error::Tls(_) | sqlx::Error::Configuration(_) => return CHECK_TLS,
        // Sqlx hands on the errors of a TLS handshake as plain I/O errors.
        sqlx::Error::Io(error) if error.to_string().to_lowercase().contains("certificate") => {
            return CHECK_TLS;
        }
        _ => return CHECK_ADDRESS,
    };
    match &*error.code().unwrap_or_default() {
        "28P01" => "check the user and password in --database",
        "28000" => "check the user and sslmode in --database, and that pg_hba.conf lets them in",
        "3D000" => "create that database, or correct its name in --database",
        "3F000" | "42501" => {
            "make the role the owner of the database and of the arcade's tables. In a new database, \
             GRANT ALL ON SCHEMA public TO that role is enough, but GRANT ALL ON DATABASE is not"
        }
        "25006" => "name the primary and not a standby, and turn default_transaction_read_only off",
        "26000" | "42P05" => "connect to PostgreSQL itself, and not through a pooler in transaction mode",
        "42P07" => OWN_DATABASE,
        "53300" => "raise max_connections, or the role's connection limit, to allow 20 for each replica",
        _ => "see PostgreSQL's log",
    }
}
