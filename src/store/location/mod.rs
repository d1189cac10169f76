//! Where a database is, as `--database` names it.

mod failure;
mod postgres_url;

use std::{env, fmt, path::PathBuf, str::FromStr};

use anyhow::{anyhow, bail, ensure};
use sqlx::{
    ConnectOptions,
    any::AnyConnectOptions,
    postgres::{PgConnectOptions, PgSslMode},
};
use url::Url;

pub use self::failure::NotReady;

#[derive(Clone, PartialEq, Eq)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(Url),
}

impl FromStr for Location {
    type Err = anyhow::Error;

    /// Parses `--database`. No error repeats the text, which may hold a password.
    fn from_str(text: &str) -> anyhow::Result<Self> {
        let text = text.trim();
        if let Some(path) = text.strip_prefix("sqlite://").or_else(|| text.strip_prefix("sqlite:")) {
            let path = path.split_once('?').map_or(path, |(path, _)| path);
            ensure!(
                !path.is_empty() && path != ":memory:",
                "--database needs a file, as in sqlite://data/trilobyte.db"
            );
            Ok(Self::Sqlite(path.into()))
        } else if text.starts_with("postgres://") || text.starts_with("postgresql://") {
            postgres_url::parse(text, |name| env::var(name).ok()).map(Self::Postgres)
        } else {
            bail!("--database must be sqlite://PATH or postgres://USER:PASSWORD@HOST/NAME")
        }
    }
}

/// Shows the location without its password.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => write!(f, "{}", path.display()),
            Self::Postgres(url) => {
                // The query and the environment may name the host, port and database too.
                let Ok(options) = PgConnectOptions::from_url(url) else {
                    return f.write_str("in --database");
                };
                let socket = options.get_socket().map(|folder| folder.to_string_lossy());
                let host = socket.unwrap_or(options.get_host().into());
                write!(f, "postgres://{host}:{}/{}", options.get_port(), options.get_database().unwrap_or(""))
            }
        }
    }
}

impl Location {
    pub(super) fn options(&self) -> anyhow::Result<AnyConnectOptions> {
        sqlx::any::install_default_drivers();
        let url = match self {
            Self::Postgres(url) => url.to_string(),
            Self::Sqlite(path) => {
                let file =
                    Url::from_file_path(std::path::absolute(path)?).map_err(|()| anyhow!("not a path"))?;
                format!("sqlite://{}", file.path())
            }
        };
        Ok(AnyConnectOptions::from_str(&url)?.disable_statement_logging())
    }

    /// Logs a warning for `sslmode=verify-ca`. Sqlx trusts the public authorities as well as `sslrootcert`,
    /// which matters most when the host name is not checked.
    pub(super) fn warn_of_weak_tls(&self) {
        let Self::Postgres(url) = self else { return };
        if PgConnectOptions::from_url(url).is_ok_and(|url| matches!(url.get_ssl_mode(), PgSslMode::VerifyCa))
        {
            tracing::warn!(
                "the database's host name is not checked, and unlike psql the arcade also takes any \
                 certificate from a public authority; use sslmode=verify-full"
            );
        }
    }
}
