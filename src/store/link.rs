//! Joins one player to another, dropping nothing of either's progress.

use std::collections::BTreeMap;

use sqlx::AnyConnection;

use super::{
    Result, SaveWrite, Store, StoredPlayer, StoredSave, changes, duels, locks, players, saves, scores,
};
use crate::model::{Error, Merged, PlayerId, PublicKey, slot_family};

const MAX_KEYS: usize = 20;
const MAX_COPIES: usize = 9;

pub type Merge = fn(slot: &str, kept: &str, other: &str) -> Merged;

impl Store {
    /// Moves all that `from` has to `into`, and deletes `from`, who need not be stored: `keys` are theirs.
    pub async fn link(
        &self,
        from: PlayerId,
        keys: &[PublicKey],
        into: PlayerId,
        merge: Merge,
    ) -> Result<StoredPlayer> {
        // Merged ahead, since on SQLite everyone's saves wait for the transaction.
        let plan = self.pool.read(async |db| Plan::new(db, from, into, merge, None).await).await?;
        self.pool
            .write(async |db| {
                locks::wait_for(db, &[from.0, into.0]).await?;
                players::row(db, into).await?.ok_or(Error::WrongPass)?;
                // Their scores would go on under the other player's name.
                changes::refuse_if_name_locked(db, from).await?;
                players::add_keys(db, &keys.iter().map(|key| (into, key)).collect::<Vec<_>>()).await?;
                Plan::new(db, from, into, merge, Some(plan)).await?.carry_out(db).await?;
                let joined = players::read(db, into).await?.ok_or(Error::WrongPass)?;
                if joined.row.keys.len() > MAX_KEYS { Err(Error::TooManyKeys.into()) } else { Ok(joined) }
            })
            .await
    }
}

/// The caller holds both players' locks.
pub async fn join(db: &mut AnyConnection, from: PlayerId, into: PlayerId, merge: Merge) -> Result<()> {
    Plan::new(db, from, into, merge, None).await?.carry_out(db).await
}

/// The writes that give one player the saves of both.
struct Plan {
    from: PlayerId,
    into: PlayerId,
    saves: [BTreeMap<String, StoredSave>; 2],
    writes: Vec<SaveWrite>,
}

impl Plan {
    /// An earlier plan serves if no save has changed since.
    async fn new(
        db: &mut AnyConnection,
        from: PlayerId,
        into: PlayerId,
        merge: Merge,
        earlier: Option<Self>,
    ) -> Result<Self> {
        let saves = [saves::read(db, from).await?, saves::read(db, into).await?];
        if let Some(plan) = earlier.filter(|plan| plan.saves == saves) {
            return Ok(plan);
        }
        // Merging replays games, which may be long.
        let [theirs, ours] = saves.clone();
        let merging = tokio::task::spawn_blocking(move || joined_saves(theirs, ours, into, merge));
        let writes = merging.await.map_err(|_| Error::UnreadableSave)??;
        Ok(Self { from, into, saves, writes })
    }

    async fn carry_out(self, db: &mut AnyConnection) -> Result<()> {
        let Self { from, into, writes, .. } = self;
        saves::write(db, &writes.iter().collect::<Vec<_>>()).await?;
        for statement in [
            "UPDATE player_keys SET player_id = $1 WHERE player_id = $2",
            "UPDATE results SET player_id = $1 WHERE player_id = $2",
        ] {
            sqlx::query(statement).bind(into.0).bind(from.0).execute(&mut *db).await?;
        }
        duels::join(db, from, into).await?;
        scores::rank_bests_of(db, from).await?;
        changes::delete(db, from).await?;
        locks::mark_changed(db, &[into.0]).await.map(drop)
    }
}

fn joined_saves(
    theirs: BTreeMap<String, StoredSave>,
    ours: BTreeMap<String, StoredSave>,
    player: PlayerId,
    merge: Merge,
) -> Result<Vec<SaveWrite>> {
    let mut writes: Vec<SaveWrite> = Vec::new();
    for (slot, save) in theirs {
        let other = save.text.ok_or(Error::UnreadableSave)?;
        let written = |slot: &String| writes.iter().any(|write| write.slot == *slot);
        let is_free = |slot: &String| {
            !written(slot) && ours.get(slot).is_none_or(|save| save.text.as_deref() == Some(""))
        };
        let kept = ours.get(&slot).and_then(|save| save.text.as_deref()).filter(|_| !written(&slot));
        let (slot, text) = match kept.map(|kept| merge(&slot, kept, &other)) {
            _ if other.is_empty() => continue,
            _ if is_free(&slot) => (slot, other),
            Some(Merged::One(text)) if Some(&text[..]) == kept => continue,
            Some(Merged::One(text)) => (slot, text),
            Some(Merged::KeepBoth) | None => {
                let free =
                    (2..=MAX_COPIES + 1).map(|copy| format!("{}.{copy}", slot_family(&slot))).find(is_free);
                (free.ok_or(Error::TooManyKeptGames)?, other)
            }
        };
        writes.push(SaveWrite::replacing(ours.get(&slot), player, &slot, text));
    }
    Ok(writes)
}
