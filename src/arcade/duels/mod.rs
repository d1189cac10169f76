//! The duels that someone on this replica is in: a copy of each, kept true to the database.
//!
//! The bus says which to read again, and how far a rival has got. Every copy is also read again on
//! a timer, so a lost message only makes news late.

mod participant;
mod player;
mod run;
mod settler;
#[cfg(test)]
mod tests;

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{
    sync::watch,
    time::{interval, sleep},
};

#[cfg(test)]
pub use self::settler::settle;
pub use self::{
    participant::enter,
    player::{create, finished, head_to_head, lists},
    run::OpenRun,
    settler::keep_settling,
};
use super::{Arcade, WorkSet};
use crate::model::{Duel, DuelId, Message, Run, RunProgress};

/// Lets many changes share one query.
const BATCH_DELAY: Duration = Duration::from_millis(20);
const READ_EVERY: Duration = Duration::from_secs(2);
/// A duel in which nobody is waiting or playing is read only at every so many of those times.
const QUIET_TICKS: u64 = 15;
const DUELS_PER_QUERY: usize = 200;

/// This replica's copy of a duel, which lasts while someone holds it. It holds every secret.
pub type SharedDuel = watch::Sender<Duel>;

#[derive(Default)]
pub struct Duels {
    /// Taken for a lookup, by those who enter a duel and for news. A move never takes it.
    copies: Mutex<HashMap<DuelId, Weak<SharedDuel>>>,
    to_read: WorkSet<DuelId>,
    to_settle: WorkSet<DuelId>,
}

impl Duels {
    /// The copy of a duel that has just been read.
    pub fn enter(&self, duel: Duel) -> Arc<SharedDuel> {
        let (id, mut copies) = (duel.id, self.copies.lock());
        if let Some(copy) = copies.get(&id).and_then(Weak::upgrade) {
            drop(copies);
            update_copy(&copy, duel);
            return copy;
        }
        let copy = Arc::new(SharedDuel::new(duel));
        copies.insert(id, Arc::downgrade(&copy));
        // A change just after the read was announced before anyone here cared.
        self.to_read.add(id);
        copy
    }

    fn copy(&self, id: DuelId) -> Option<Arc<SharedDuel>> {
        self.copies.lock().get(&id)?.upgrade()
    }

    fn all_copies(&self) -> Vec<Arc<SharedDuel>> {
        let mut copies = self.copies.lock();
        copies.retain(|_, copy| copy.strong_count() > 0);
        copies.values().filter_map(Weak::upgrade).collect()
    }

    fn apply_progress(&self, progress: RunProgress) {
        if let Some(copy) = self.copy(progress.duel) {
            copy.send_if_modified(|duel| duel.apply_progress(progress));
        }
    }
}

pub fn update_copy(copy: &SharedDuel, read: Duel) {
    copy.send_if_modified(|duel| {
        let before = duel.clone();
        duel.merge_stored(read);
        *duel != before
    });
}

/// Acts on a message about a duel, from the bus or from this replica itself.
pub fn handle_message(arcade: &Arcade, message: &Message) {
    match *message {
        Message::DuelChanged(id) => arcade.duels.to_read.add(id),
        Message::RunMoved(progress) => arcade.duels.apply_progress(progress),

        Message::DuelNews(player) => {
            arcade.accounts.get(player).inspect(|account| account.duel_news.notify_waiters());
        }
        _ => {}
    }
}

/// Acts on a run that the saver has just stored.
pub fn note_stored(arcade: &Arcade, run: &Run) {
    handle_message(arcade, &run.message());
    if run.finish.is_some() {
        arcade.duels.to_settle.add(run.duel);
    }
}

pub async fn keep_reading(arcade: Arc<Arcade>) {
    let (duels, mut timer, mut ticks) = (&arcade.duels, interval(READ_EVERY), 0_u64);
    timer.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        let mut copies = tokio::select! {
            () = duels.to_read.wait() => {
                sleep(BATCH_DELAY).await;
                duels.to_read.take().into_iter().filter_map(|id| duels.copy(id)).collect()
            }
            _ = timer.tick() => {
                ticks += 1;
                let now = arcade.clock.unix_millis();
                let is_busy = |duel: &Duel| {
                    duel.is_anyone_playing() || duel.needs_settling(now) || duel.runs.iter().any(|run| run.is_waiting(now))
                };
                let mut copies = duels.all_copies();
                copies.retain(|copy| ticks.is_multiple_of(QUIET_TICKS) || is_busy(&copy.borrow()));
                copies
            }
        };
        while !copies.is_empty() {
            let some = copies.split_off(copies.len().saturating_sub(DUELS_PER_QUERY));
            let ids: Vec<_> = some.iter().map(|copy| copy.borrow().id).collect();
            // After a failure the timer brings them round again.
            let Ok(read) = arcade.store.duels(&ids).await else { break };
            for duel in read {
                if duel.needs_settling(arcade.clock.unix_millis()) {
                    duels.to_settle.add(duel.id);
                }
                duels.copy(duel.id).inspect(|copy| update_copy(copy, duel));
            }
        }
    }
}
