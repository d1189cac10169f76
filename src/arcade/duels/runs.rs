//! The runs that are being played on this replica, and the task that stores their moves.
//!
//! A move changes its run in memory at once. All changed runs are then written in one transaction,
//! which also tells the other replicas, so a rival hears only of moves that are stored.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{sync::Notify, time::sleep};

use super::{SharedDuel, hear};
use crate::{
    arcade::Arcade,
    metrics::Counted,
    model::{End, Finish, Run, TIME_LIMIT, Turn},
    store::RunWrite,
    ui::RunWriter,
};

/// Between two writes, so that moves gather into one.
const GATHER: Duration = Duration::from_millis(30);
const RETRY: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct OpenRuns {
    /// By owner, until their last write. Taken to open or release a run, and never for a move.
    all: Mutex<HashMap<i64, Arc<OpenRun>>>,
    changed: Mutex<Vec<Arc<OpenRun>>>,
    has_changes: Notify,
}

struct OpenRun {
    copy: Arc<SharedDuel>,
    state: Mutex<State>,
}

impl OpenRun {
    /// For news of the run that is no change to its duel.
    fn wake_player(&self) {
        self.copy.send_modify(|_| {});
    }
}

struct State {
    write: RunWrite,
    is_lost: bool,
    is_queued: bool,
    is_stored: bool,
    /// The database did not answer the last write.
    is_late: bool,
    live: Option<Counted>,
}

impl OpenRuns {
    /// Lets go of a run that another connection wants, once its moves are written.
    pub fn release(&self, owner: i64) {
        let Some(open) = self.all.lock().get(&owner).cloned() else { return };
        let let_go = |state: &mut State| {
            (state.is_lost, state.write.is_held) = (true, false);
            true
        };
        if self.change(&open, let_go) {
            open.wake_player();
        }
    }

    pub fn are_stored(&self) -> bool {
        self.all.lock().values().all(|open| open.state.lock().is_stored)
    }

    /// Changes a run that is still held. `change` returns whether it did anything, and so does this.
    fn change(&self, open: &Arc<OpenRun>, change: impl FnOnce(&mut State) -> bool) -> bool {
        let mut state = open.state.lock();
        let is_changed = state.write.is_held && change(&mut state);
        if is_changed {
            state.write.is_held &= state.write.run.finish.is_none();
            if !state.write.is_held {
                state.live = None;
            }
            self.queue(open, &mut state);
        }
        is_changed
    }

    fn queue(&self, open: &Arc<OpenRun>, state: &mut State) {
        state.is_stored = false;
        if !std::mem::replace(&mut state.is_queued, true) {
            self.changed.lock().push(open.clone());
            self.has_changes.notify_one();
        }
    }
}

/// A connection's hold on its run. Dropping it lets the run go, and leaves its clock running.
pub struct RunHandle {
    arcade: Arc<Arcade>,
    open: Arc<OpenRun>,
}

impl RunHandle {
    /// For a run that the database has just given to `owner`.
    pub fn new(arcade: &Arc<Arcade>, copy: &Arc<SharedDuel>, run: Run, owner: i64) -> Self {
        let duel = copy.borrow().id;
        let is_quick = copy.borrow().is_quick;
        let state = State {
            write: RunWrite { duel, is_quick, run, owner, is_held: true },
            is_lost: false,
            is_queued: false,
            is_stored: true,
            is_late: false,
            live: Some(Counted::new(&arcade.metrics.live_duels)),
        };
        let open = Arc::new(OpenRun { copy: copy.clone(), state: Mutex::new(state) });
        arcade.duels.runs.all.lock().insert(owner, open.clone());
        Self { arcade: arcade.clone(), open }
    }

    pub fn is_lost(&self) -> bool {
        self.open.state.lock().is_lost
    }

    /// Gives `change` the run and its time so far. A run whose time is up ends instead.
    fn change(&self, change: impl FnOnce(&mut Run, i64)) -> bool {
        let (now, mut is_in_time) = (self.arcade.clock.unix_millis(), false);
        self.arcade.duels.runs.change(&self.open, |State { write: RunWrite { run, .. }, .. }| {
            // Another replica's clock may have been ahead of this one.
            let millis =
                (now - run.started_at.unwrap_or(now)).max(run.turns.last().map_or(0, |turn| turn.millis));
            is_in_time = millis < TIME_LIMIT;
            if is_in_time {
                change(run, millis);
            } else {
                run.finish = Some(Finish { end: End::OutOfTime, millis: TIME_LIMIT });
            }
            true
        });
        is_in_time
    }
}

impl RunWriter for RunHandle {
    fn run(&self) -> Run {
        self.open.state.lock().write.run.clone()
    }

    fn is_late(&self) -> bool {
        self.open.state.lock().is_late
    }

    fn play(&self, key: char, merges: u8, end: Option<End>) -> bool {
        self.change(|run, millis| {
            run.turns.push(Turn { key, millis, merges });
            run.finish = end.map(|end| Finish { end, millis });
        })
    }

    fn end(&self, end: End) {
        self.change(|run, millis| run.finish = Some(Finish { end, millis }));
    }
}

impl Drop for RunHandle {
    fn drop(&mut self) {
        self.arcade.duels.runs.change(&self.open, |state| std::mem::take(&mut state.write.is_held));
    }
}

pub async fn keep_writing(arcade: Arc<Arcade>) {
    loop {
        arcade.duels.runs.has_changes.notified().await;
        sleep(if write_moves(&arcade).await { GATHER } else { RETRY }).await;
    }
}

/// Returns whether the database answered. What it did not answer for is queued again.
pub async fn write_moves(arcade: &Arcade) -> bool {
    let runs = &arcade.duels.runs;
    let batch = std::mem::take(&mut *runs.changed.lock());
    let snapshot = |open: &Arc<OpenRun>| {
        let mut state = open.state.lock();
        state.is_queued = false;
        state.write.clone()
    };
    let writes: Vec<_> = batch.iter().map(snapshot).collect();
    if writes.is_empty() {
        return true;
    }
    let verdicts = arcade.store.write_runs(&writes).await;
    if let Err(error) = &verdicts {
        tracing::debug!(%error, "the moves of duels wait in memory");
        arcade.metrics.save_failures.inc();
    }
    for (open, write) in batch.iter().zip(writes) {
        let verdict =
            verdicts.as_ref().ok().and_then(|verdicts| verdicts.get(&(write.run.id, write.owner)).copied());
        // By then the run has been ended without these moves.
        let is_hopeless = arcade.clock.unix_millis() > write.run.started_at.unwrap_or(0) + 2 * TIME_LIMIT;
        let was_late = std::mem::replace(&mut open.state.lock().is_late, verdicts.is_err());
        if was_late != verdicts.is_err() {
            open.wake_player();
        }
        let mut state = open.state.lock();
        if verdict.is_none() && !is_hopeless {
            runs.queue(open, &mut state);
            continue;
        }
        let is_taken = verdict == Some(true);
        state.is_stored = !state.is_queued;
        if !is_taken {
            (state.is_lost, state.write.is_held, state.live) = (true, false, None);
        }
        drop(state);
        if is_taken {
            hear(arcade, &write.message());
        } else {
            open.wake_player();
        }
        if !is_taken || !write.is_held {
            runs.all.lock().remove(&write.owner);
        }
        if write.run.finish.is_some() {
            arcade.duels.to_settle.add(write.duel);
        }
    }
    verdicts.is_ok()
}
