//! Reads and writes a run as a save. It uses the same calls as any other save, but is stored in the table of
//! runs.

use sqlx::{AnyConnection, AssertSqlSafe, FromRow, Row};

use super::rows::{SELECT_RUNS, turns_text, word};
use crate::{
    model::{Message, PlayerId, ReplicaId, Run, RunId},
    store::{
        Result, SaveWrite, StoredSave, bus,
        dialect::Dialect,
        rows::{Value, write_many},
    },
};

pub async fn read(db: &mut AnyConnection, player: PlayerId, run: RunId) -> Result<Option<StoredSave>> {
    let read = sqlx::query(AssertSqlSafe(format!("{SELECT_RUNS} WHERE r.id = $1 AND r.player_id = $2")));
    let Some(row) = read.bind(run.0).bind(player.0).fetch_optional(db).await? else { return Ok(None) };
    let run = Run::from_row(&row)?;
    let holder = ReplicaId(row.try_get("holder")?);
    Ok(Some(StoredSave {
        text: Some(run.to_save()),
        pages: 0,
        version: row.try_get("version")?,
        writer: row.try_get("owner")?,
        holder: run.is_held.then_some(holder),
    }))
}

/// Writes runs, and tells the other replicas. Returns the runs that were accepted, each with its writer.
///
/// A run that has ended accepts no further write, except for a repeat of the one that ended it.
pub async fn write(db: &mut AnyConnection, writes: &[&SaveWrite]) -> Result<Vec<(i64, Run)>> {
    let mut rows = Vec::new();
    for (write, run) in writes.iter().filter_map(|write| Some((write, Run::from_save(&write.text)?))) {
        rows.push((write, turns_text(&run), word(run.finish.map(|finish| finish.end)), run));
    }
    let statement = "WITH new (run, player, writer, base, replica, bot, start, took, points, played, ended,
                interrupted, tag) AS (VALUES {rows})
        UPDATE runs SET owner = writer, version = version + 1, holder = replica,
            is_held = CASE WHEN replica = 0 THEN 0 ELSE 1 END, is_bot = bot, started_at = COALESCE(started_at, NULLIF(start, 0)),
            millis = took, score = points, turns = played, ending = ended,
            is_interrupted = is_interrupted | interrupted, address_tag = tag
        FROM new WHERE id = run AND player_id = player AND (owner = writer OR version = base)
            AND (ending = '' OR (ending = ended AND turns = played))
        RETURNING owner";
    let writers = write_many(db, statement, &rows, |(write, turns, ending, run)| {
        [
            Value::Int(run.id.0),
            Value::Int(write.player.0),
            Value::Int(write.writer),
            Value::Int(write.base),
            Value::Int(write.holder.map_or(0, |replica| replica.0)),
            Value::Int(run.is_bot.into()),
            Value::Int(run.started_at.unwrap_or(0)),
            Value::Int(run.finish.map_or(0, |finish| finish.millis)),
            Value::Int(run.score().unwrap_or(0)),
            Value::Text(turns),
            Value::Text(ending),
            Value::Int(run.is_interrupted.into()),
            Value::MaybeInt(run.address_tag.map(i64::from)),
        ]
    })
    .await?;
    let runs = rows.into_iter().map(|(write, _, _, run)| (write.writer, run));
    let taken: Vec<_> = runs.filter(|(writer, _)| writers.contains(writer)).collect();
    if Dialect::of(db) == Dialect::Postgres && !taken.is_empty() {
        bus::post(db, None, &Vec::from_iter(taken.iter().map(|(_, run)| Message::about_run(run)))).await?;
    }
    Ok(taken)
}
