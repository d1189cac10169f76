//! How replicas and `admin` tell running servers of a change: a short table that each one polls.

use sqlx::AnyConnection;

use super::{Result, Store};
use crate::model::PlayerId;

/// Older notices are dropped. A reader that has missed some is told to check everyone.
const KEPT: i64 = 10_000;

#[derive(Debug, PartialEq, Eq)]
pub enum Notice {
    /// Renamed, banned, deleted, linked, or changed in keys or pass.
    Changed(PlayerId),
    /// Another process is waiting to open this slot.
    LetGo(PlayerId, String),
    Missed,
}

impl Store {
    pub async fn latest_notice(&self) -> Result<i64> {
        self.pool
            .read(async |db| {
                Ok(sqlx::query_scalar("SELECT value FROM meta WHERE name = 'turn'")
                    .fetch_one(&mut *db)
                    .await?)
            })
            .await
    }

    /// The notices for `holder` since `seen`, which is moved on.
    pub async fn notices(&self, holder: i64, seen: &mut i64) -> Result<Vec<Notice>> {
        self.pool
            .read(async |db| {
                let query = sqlx::query_as(
                    "SELECT turn, player_id, holder, slot FROM notices WHERE turn > $1 ORDER BY turn",
                );
                let rows: Vec<(i64, i64, i64, String)> = query.bind(*seen).fetch_all(&mut *db).await?;
                let missed = rows.first().is_some_and(|first| first.0 > *seen + 1).then_some(Notice::Missed);
                *seen = rows.last().map_or(*seen, |last| last.0);
                let notices = rows.into_iter().filter_map(|(_, player, to, slot)| match to {
                    0 => Some(Notice::Changed(PlayerId(player))),
                    _ => (to == holder).then_some(Notice::LetGo(PlayerId(player), slot)),
                });
                Ok(notices.chain(missed).collect())
            })
            .await
    }

    pub async fn ask_to_let_go(&self, holder: i64, player: PlayerId, slot: &str) -> Result<()> {
        self.pool.write(async |db| post(db, player, holder, slot).await).await
    }
}

pub async fn changed(db: &mut AnyConnection, player: PlayerId) -> Result<()> {
    post(db, player, 0, "").await
}

/// The counter's row lock is held until commit, so notices appear in the order of their numbers.
pub async fn post(connection: &mut AnyConnection, player: PlayerId, holder: i64, slot: &str) -> Result<()> {
    sqlx::query("UPDATE meta SET value = value + 1 WHERE name = 'turn'").execute(&mut *connection).await?;
    let insert = sqlx::query("INSERT INTO notices SELECT value, $1, $2, $3 FROM meta WHERE name = 'turn'");
    insert.bind(player.0).bind(holder).bind(slot).execute(&mut *connection).await?;
    let prune =
        sqlx::query("DELETE FROM notices WHERE turn <= (SELECT value FROM meta WHERE name = 'turn') - $1");
    prune.bind(KEPT).execute(connection).await?;
    Ok(())
}
