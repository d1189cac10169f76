//! The few things that SQLite and PostgreSQL must be told differently.

use sqlx::AnyConnection;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Sqlite,
    Postgres,
}

impl Engine {
    pub fn of(db: &AnyConnection) -> Self {
        if db.backend_name() == "SQLite" { Self::Sqlite } else { Self::Postgres }
    }

    /// The deadlines at the database's end. They free the locks of a replica that has gone silent.
    pub fn settings(self) -> &'static str {
        match self {
            Self::Sqlite => "PRAGMA busy_timeout = 1500",
            Self::Postgres => {
                "SET lock_timeout = '200ms'; SET statement_timeout = '2800ms';
                 SET idle_in_transaction_session_timeout = '2s';
                 SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3;
                 SET tcp_user_timeout = '15s'; SET jit = off"
            }
        }
    }

    /// SQLite takes its write lock at the start, so that it never fails for it halfway.
    pub fn begin(self) -> &'static str {
        if self == Self::Sqlite { "BEGIN IMMEDIATE" } else { "BEGIN" }
    }
}
