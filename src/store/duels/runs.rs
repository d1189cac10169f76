//! Opening a run and storing its moves. A run has one owner, and only the owner's moves are taken.

use std::collections::HashMap;

use super::{
    announce, lock,
    rows::{turns_text, word},
};
use crate::{
    model::{Duel, DuelId, Error, Message, PlayerId, Run, RunId, RunProgress},
    store::{
        Result, Store, bus,
        engine::Engine,
        rows::{Value, with_ids, write_many},
    },
};

#[derive(Clone)]
pub struct RunWrite {
    pub duel: DuelId,
    pub is_quick: bool,
    pub run: Run,
    pub owner: i64,
    /// Whether the owner may go on to add more.
    pub is_held: bool,
}

impl RunWrite {
    /// What the others in the duel are to hear of it.
    pub fn message(&self) -> Message {
        let (duel, run) = (self.duel, &self.run);
        let (moves, millis) = (run.turns.len() as u8, run.turns.last().map_or(0, |turn| turn.millis));
        match run.finish {
            Some(_) => Message::DuelChanged(duel),
            None => Message::RunMoved(RunProgress { duel, run: run.id, moves, millis, merges: run.merges() }),
        }
    }
}

pub enum RunAccess {
    /// The run is the caller's now, unless it has ended or is not due.
    Open(Box<Duel>),
    /// Another owner may still have moves to write.
    HeldBy(i64),
}

impl Store {
    /// Makes `owner` the owner of a player's run, and starts its clock unless that is running.
    /// With `is_forced` it does so even if another owner holds it.
    pub async fn open_run(
        &self,
        (duel, player): (DuelId, PlayerId),
        owner: i64,
        is_bot: bool,
        is_forced: bool,
        now: i64,
    ) -> Result<RunAccess> {
        self.pool
            .write(async |db| {
                let before = lock(db, duel).await?;
                let run = before.run_of(player).filter(|run| run.finish.is_none());
                let Some((run, due_at)) = run.and_then(|run| Some((run, run.due_at?))) else {
                    return Ok(RunAccess::Open(Box::new(before)));
                };
                if before.is_quick && is_bot && !run.is_bot {
                    return Err(Error::DuelNotForBots.into());
                }
                let take = sqlx::query(
                    "UPDATE duel_runs SET owner = $1, is_held = 1, is_bot = $2, started_at = $3
                     WHERE id = $4 AND (is_held = 0 OR owner = $1 OR $5 = 1)",
                );
                let started_at = run.started_at.unwrap_or(now.max(due_at));
                let take = take.bind(owner).bind(i64::from(is_bot || run.is_bot)).bind(started_at);
                if take.bind(run.id.0).bind(i64::from(is_forced)).execute(&mut *db).await?.rows_affected()
                    == 0
                {
                    let holder = sqlx::query_scalar("SELECT owner FROM duel_runs WHERE id = $1");
                    return Ok(RunAccess::HeldBy(holder.bind(run.id.0).fetch_one(db).await?));
                }
                Ok(RunAccess::Open(Box::new(announce(db, duel, &[]).await?)))
            })
            .await
    }

    /// Tells for each run whether it was taken. A run that is left out was locked, and nobody waited for it.
    pub async fn write_runs(&self, writes: &[RunWrite]) -> Result<HashMap<(RunId, i64), bool>> {
        let ids: Vec<_> = writes.iter().map(|write| write.run.id.0).collect();
        self.pool
            .write(async |db| {
                let engine = Engine::of(db);
                let statement = format!(
                    "SELECT id, owner, turns, ending FROM duel_runs WHERE id IN {{ids}} {}",
                    engine.skip_locked()
                );
                let rows: Vec<(i64, i64, String, String)> = with_ids(db, &statement, &ids).await?;
                let rows: HashMap<_, _> = rows.iter().map(|row| (row.0, row)).collect();
                let (mut verdicts, mut taken) = (HashMap::new(), Vec::new());
                for write in writes {
                    let Some((_, owner, stored_turns, stored_ending)) = rows.get(&write.run.id.0) else {
                        continue;
                    };
                    let (is_owner, turns) = (*owner == write.owner, turns_text(&write.run.turns));
                    // A run that has ended takes nothing more, but the write that ended it may come again.
                    verdicts.insert(
                        (write.run.id, write.owner),
                        is_owner && (stored_ending.is_empty() || turns == *stored_turns),
                    );
                    if is_owner && stored_ending.is_empty() {
                        taken.push((write, turns, word(write.run.finish.map(|finish| finish.end))));
                    }
                }
                let statement = "UPDATE duel_runs SET is_held = new.column2, millis = new.column3,
                        score = new.column4, turns = new.column5, ending = new.column6
                    FROM (VALUES {rows}) AS new WHERE id = new.column1";
                write_many(db, statement, &taken, |(write, turns, ending)| {
                    [
                        Value::Int(write.run.id.0),
                        Value::Int(write.is_held.into()),
                        Value::Int(write.run.finish.map_or(0, |finish| finish.millis)),
                        Value::Int(write.run.score(write.is_quick).unwrap_or(0)),
                        Value::Text(turns),
                        Value::Text(ending),
                    ]
                })
                .await?;
                if engine == Engine::Postgres && !taken.is_empty() {
                    bus::post(db, None, &Vec::from_iter(taken.iter().map(|(write, ..)| write.message())))
                        .await?;
                }
                Ok(verdicts)
            })
            .await
    }
}
