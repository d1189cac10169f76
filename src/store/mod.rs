//! Players, saves and scores in SQLite or PostgreSQL. This is the only user of sqlx, and it depends on no
//! screen or game.
//!
//! Both databases run the same SQL, except for what is in `dialect`.

mod backup;
mod batch;
mod bus;
mod changes;
mod clubs;
mod cost;
mod dailies;
mod dialect;
mod duels;
mod link;
mod listing;
mod location;
mod locks;
mod moderation;
mod open;
mod players;
mod pool;
mod rows;
mod saves;
mod scores;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use backup::Backup;
pub use batch::{PlayerWrite, WriteReport};
pub use bus::Delivery;
pub use clubs::ListedClub;
pub use cost::with_cost;
pub use duels::{Search, Seeker};
pub use link::Merge;
pub use listing::ListedPlayer;
pub use location::Location;
pub use moderation::{Announcement, Moderation};
pub use open::NotReady;
pub use players::{PlayerRow, StoredPlayer};
#[cfg(test)]
pub use pool::Fault;
pub use saves::{PAGE, SaveWrite, StoredSave};

use self::pool::Pool;
use crate::model::{self, Dailies};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The arcade's own rules do not allow it.
    #[error(transparent)]
    Refused(#[from] model::Error),
    /// The database was reached, but rejected these rows. It may still take others.
    #[error(transparent)]
    Rejected(sqlx::Error),
    #[error("{0}")]
    Unavailable(String),
    /// The commit was sent, and no answer came.
    #[error("{0}, and the change may or may not have been made")]
    Unconfirmed(String),
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        let code = error.as_database_error().and_then(|error| error.code()).unwrap_or_default();
        let is_about_rows = match code.parse::<u32>() {
            // SQLite's codes are short numbers, and 19 is a constraint.
            Ok(number) if code.len() < 5 => number & 0xff == 19,
            // Bad data, a constraint, a deadlock, a lock, a slow statement or a trigger.
            _ => ["22", "23", "40", "55P03", "57014", "P0"].iter().any(|class| code.starts_with(class)),
        };
        if is_about_rows { Self::Rejected(error) } else { Self::Unavailable(error.to_string()) }
    }
}

pub type Result<T> = std::result::Result<T, Error>;

/// A handle to the database. Its clones share one pool of connections.
#[derive(Clone)]
pub struct Store {
    pool: Arc<Pool>,
    location: Location,
    pub daily: Arc<Dailies>,
}

impl Store {
    /// Closes the connections. Fails if the SQLite file was moved or replaced, since the next start would not
    /// find what was written.
    pub async fn close(&self) -> Result<()> {
        self.pool.close().await;
        self.pool.check_file()
    }

    #[cfg(test)]
    pub fn set_fault(&self, fault: Option<Fault>) {
        *self.pool.fault.lock() = fault;
    }
}
