//! Joins one player to another, dropping nothing of either's progress.

use std::collections::BTreeMap;

use super::{Error, Result, SaveWrite, Store, StoredSave, notices, players, saves, scores};
use crate::model::{self, Merged, PlayerId, PublicKey, slot_family};

const MAX_KEYS: i64 = 20;
const MAX_COPIES: usize = 9;

type Merge = fn(slot: &str, kept: &str, other: &str) -> Merged;

impl Store {
    /// Moves all that `from` has to `into`, and deletes `from`, who need not be stored: `keys` are theirs.
    pub async fn link(&self, from: PlayerId, keys: &[PublicKey], into: PlayerId, merge: Merge) -> Result<()> {
        self.in_turn(async |db| {
            for statement in [
                "UPDATE player_keys SET player_id = $1 WHERE player_id = $2",
                "UPDATE results SET player_id = $1 WHERE player_id = $2",
            ] {
                sqlx::query(statement).bind(into.0).bind(from.0).execute(&mut *db).await?;
            }
            let keys: Vec<_> = keys.iter().map(|key| (into, key)).collect();
            players::add_keys(db, &keys).await?;
            let count = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM player_keys WHERE player_id = $1")
                .bind(into.0);
            if count.fetch_one(&mut *db).await? > MAX_KEYS {
                return Err(Error::Refused(model::Error::TooManyKeys));
            }

            let (theirs, ours) = (saves::read(db, from).await?, saves::read(db, into).await?);
            if !saves::write(db, &joined_saves(theirs, ours, into, merge)?).await?.is_empty() {
                return Err(Error::Refused(model::Error::Unavailable));
            }
            players::delete(db, from).await?;
            scores::rank_afresh(db, into).await?;
            notices::post(db, from, 0, "").await?;
            notices::changed(db, into).await
        })
        .await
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
        let other = save.text.ok_or(Error::Refused(model::Error::UnreadableSave))?;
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
                (free.ok_or(Error::Refused(model::Error::TooManyKeptGames))?, other)
            }
        };
        let base = ours.get(&slot).map_or(0, |save| save.version);
        writes.push(SaveWrite { player, slot, writer: rand::random(), base, holder: 0, first_page: 0, text });
    }
    Ok(writes)
}
