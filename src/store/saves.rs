//! Saves: ASCII texts in fixed pages, so that adding a move rewrites one small row however long
//! the game has grown.

use std::collections::BTreeMap;

use sqlx::AnyConnection;

use super::{
    Result, Store,
    rows::{Value, write_many},
};
use crate::model::PlayerId;

/// Part of the stored format.
pub const PAGE: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredSave {
    /// `None` if its pages are damaged.
    pub text: Option<String>,
    pub pages: usize,
    pub version: i64,
    pub holder: i64,
}

/// Taken only if `writer` also made the last write, or nobody has written since version `base`.
/// So a stale write never replaces a newer one, and a repeated one does no harm.
#[derive(Clone, Debug)]
pub struct SaveWrite {
    pub player: PlayerId,
    pub slot: String,
    pub writer: i64,
    /// 0 for a save that did not exist.
    pub base: i64,
    pub holder: i64,
    /// The pages before this one are stored already.
    pub first_page: usize,
    /// From the start of `first_page` to the end.
    pub text: String,
}

impl SaveWrite {
    fn page(&self, index: usize) -> &str {
        self.text.get(index * PAGE..self.text.len().min((index + 1) * PAGE)).unwrap_or_default()
    }

    fn full_pages(&self) -> usize {
        self.text.len() / PAGE
    }
}

impl Store {
    pub async fn saves(&self, player: PlayerId) -> Result<BTreeMap<String, StoredSave>> {
        self.pool.read(async |db| read(db, player).await).await
    }
}

pub async fn read(connection: &mut AnyConnection, player: PlayerId) -> Result<BTreeMap<String, StoredSave>> {
    let rows: Vec<(String, i64, i64, i64, String, Option<String>)> = sqlx::query_as(
        "SELECT s.slot, s.version, s.holder, s.pages, s.tail, p.text FROM saves s
         LEFT JOIN save_pages p ON p.player_id = s.player_id AND p.slot = s.slot AND p.page < s.pages
         WHERE s.player_id = $1 ORDER BY s.slot, p.page",
    )
    .bind(player.0)
    .fetch_all(connection)
    .await?;
    let saves = rows.chunk_by(|a, b| a.0 == b.0).map(|rows| {
        let (slot, version, holder, pages, tail, _) = rows[0].clone();
        let paged: String = rows.iter().filter_map(|row| row.5.as_deref()).collect();
        let whole =
            paged.len() as i64 == pages.saturating_mul(PAGE as i64) && paged.is_ascii() && tail.is_ascii();
        (slot, StoredSave { pages: paged.len() / PAGE, text: whole.then(|| paged + &tail), version, holder })
    });
    Ok(saves.collect())
}

/// Returns the writers whose writes were stale, or whose player is gone.
pub async fn write(connection: &mut AnyConnection, writes: &[SaveWrite]) -> Result<Vec<i64>> {
    let statement = "INSERT INTO saves (player_id, slot, writer, base, holder, pages, tail, version)
        SELECT v.*, 1 FROM (VALUES {rows}) AS v WHERE EXISTS (SELECT 1 FROM players WHERE id = v.column1)
        ON CONFLICT (player_id, slot) DO UPDATE SET version = saves.version + 1, writer = excluded.writer,
            base = excluded.base, holder = excluded.holder, pages = excluded.pages, tail = excluded.tail
        WHERE saves.writer = excluded.writer OR saves.version = excluded.base";
    let doubtful = write_many(connection, statement, writes, |write| {
        let [player, writer, base, holder, pages] = [
            write.player.0,
            write.writer,
            write.base,
            write.holder,
            (write.first_page + write.full_pages()) as i64,
        ]
        .map(Value::Int);
        [
            player,
            Value::Text(&write.slot),
            writer,
            base,
            holder,
            pages,
            Value::Text(write.page(write.full_pages())),
        ]
    });
    let mut stale = Vec::new();
    for write in doubtful.await? {
        let writer = sqlx::query_scalar("SELECT writer FROM saves WHERE player_id = $1 AND slot = $2");
        if writer.bind(write.player.0).bind(&write.slot).fetch_optional(&mut *connection).await?
            != Some(write.writer)
        {
            stale.push(write.writer);
        }
    }

    let taken = writes.iter().filter(|write| !stale.contains(&write.writer));
    let pages: Vec<_> =
        taken.flat_map(|write| (0..write.full_pages()).map(move |index| (write, index))).collect();
    let statement = "INSERT INTO save_pages (player_id, slot, page, text) VALUES {rows}
        ON CONFLICT (player_id, slot, page) DO UPDATE SET text = excluded.text";
    write_many(connection, statement, &pages, |&(write, index)| {
        [
            Value::Int(write.player.0),
            Value::Text(&write.slot),
            Value::Int((write.first_page + index) as i64),
            Value::Text(write.page(index)),
        ]
    })
    .await?;
    Ok(stale)
}
