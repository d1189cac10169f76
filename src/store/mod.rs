//! Players, saves and scores in SQLite or PostgreSQL. The only user of sqlx; knows no screen or game.
//!
//! Both engines run the same SQL. Every transaction begins with a write, so that SQLite waits for
//! its lock at the start and never fails halfway.

mod batch;
mod link;
mod notices;
mod open;
mod players;
mod rows;
mod saves;
mod scores;
#[cfg(test)]
mod tests;

pub use batch::{Batch, Report};
pub use notices::Notice;
pub use open::Location;
pub use players::PlayerRow;
pub use saves::{PAGE, SaveWrite, StoredSave};
use sqlx::{Any, AnyPool, Transaction};

use crate::model::DailySecret;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error(transparent)]
    Refused(crate::model::Error),
}

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone)]
pub struct Store {
    pool: AnyPool,
    pub daily: DailySecret,
}

impl Store {
    /// A transaction that runs alone among those that change the boards or post notices.
    async fn take_turn(&self) -> Result<Transaction<'static, Any>> {
        let mut transaction = self.pool.begin().await?;
        sqlx::query("UPDATE meta SET value = value WHERE name = 'turn'").execute(&mut *transaction).await?;
        Ok(transaction)
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }
}
