//! Everything that play has changed since the last write, in one transaction.

use super::{PlayerRow, Result, SaveWrite, Store, players, saves, scores};
use crate::model::{Finished, PlayerId};

/// Writing the same batch twice has the effect of writing it once, so a failed one is retried.
#[derive(Default)]
pub struct Batch {
    pub new_players: Vec<PlayerRow>,
    pub saves: Vec<SaveWrite>,
    pub finished: Vec<(PlayerId, Finished)>,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.new_players.is_empty() && self.saves.is_empty() && self.finished.is_empty()
    }
}

#[derive(Debug, Default)]
pub struct Report {
    /// The stored names of new players whose made-up name may have been taken.
    pub names: Vec<(PlayerId, String)>,
    /// New players whose key became another player's first, on another replica, with that player.
    pub twins: Vec<(PlayerId, PlayerId)>,
    pub stale_writers: Vec<i64>,
}

impl Store {
    pub async fn write(&self, batch: &Batch) -> Result<Report> {
        self.pool
            .write(async |db| {
                let report = Report {
                    names: players::insert(db, &batch.new_players).await?,
                    twins: players::insert_keys(db, &batch.new_players).await?,
                    stale_writers: saves::write(db, &batch.saves).await?,
                };
                if !batch.finished.is_empty() {
                    sqlx::query("UPDATE meta SET value = value WHERE name = 'turn'")
                        .execute(&mut *db)
                        .await?;
                }
                for (player, game) in &batch.finished {
                    scores::record(db, *player, game).await?;
                }
                Ok(report)
            })
            .await
    }
}
