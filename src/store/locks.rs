//! The one lock outside duels: a player's row. Whoever writes anything of a player's holds it, and
//! nobody needs another player's. On SQLite every transaction has the whole file, so these do nothing.

use std::collections::HashSet;

use sqlx::AnyConnection;

use super::{Result, bus, dialect::Dialect, rows::with_ids};
use crate::model::{Message, PlayerId};

/// Waits for the players, for longer than a silent replica can keep them.
pub async fn wait_for(db: &mut AnyConnection, players: &[i64]) -> Result<()> {
    if Dialect::of(db) == Dialect::Postgres {
        disable_lock_timeout(db).await?;
        with_ids::<()>(db, "SELECT id FROM players WHERE id IN {ids} ORDER BY id FOR NO KEY UPDATE", players)
            .await?;
    }
    Ok(())
}

/// Has this transaction wait for locks until the call's own deadline.
pub async fn disable_lock_timeout(db: &mut AnyConnection) -> Result<()> {
    if Dialect::of(db) == Dialect::Postgres {
        sqlx::query("SET LOCAL lock_timeout = 0").execute(db).await?;
    }
    Ok(())
}

/// Never waits. Returns the players whom another transaction holds.
pub async fn try_all(db: &mut AnyConnection, players: &[i64]) -> Result<HashSet<PlayerId>> {
    if Dialect::of(db) == Dialect::Sqlite {
        return Ok(HashSet::new());
    }
    let statement = "WITH locked AS (SELECT id FROM players WHERE id IN {ids} FOR NO KEY UPDATE SKIP LOCKED)
        SELECT id FROM players WHERE id IN {ids} EXCEPT SELECT id FROM locked";
    Ok(with_ids(db, statement, players).await?.into_iter().map(|(id,)| PlayerId(id)).collect())
}

/// Raises the players' revisions, which it returns, and tells every replica.
pub async fn mark_changed(db: &mut AnyConnection, players: &[i64]) -> Result<Vec<(i64, i64)>> {
    if players.is_empty() {
        return Ok(Vec::new());
    }
    let messages: Vec<_> = players.iter().map(|&id| Message::PlayerChanged(PlayerId(id))).collect();
    bus::post(db, None, &messages).await?;
    let raise = "UPDATE players SET revision = revision + 1 WHERE id IN {ids} RETURNING id, revision";
    Ok(with_ids(db, raise, players).await?)
}
