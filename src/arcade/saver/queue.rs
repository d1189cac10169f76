//! The accounts that are waiting to be written, each with the time at which it is due.

use std::{
    collections::BTreeMap,
    future::pending,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::{sync::Notify, time::sleep_until};

use crate::{arcade::account::Account, model::PlayerId};

/// The longest that a move waits to be written.
const ROUND: Duration = Duration::from_secs(1);
const GROUPS: u32 = 10;

/// Accounts by the time at which they are due. An account in play takes this lock once a second, to add
/// itself.
#[derive(Default)]
pub struct Queue {
    entries: Mutex<BTreeMap<Instant, Vec<Arc<Account>>>>,
    sooner: Notify,
}

impl Queue {
    pub fn push(&self, due: Instant, account: Arc<Account>) {
        let mut entries = self.entries.lock();
        if entries.first_key_value().is_none_or(|(first, _)| due < *first) {
            self.sooner.notify_one();
        }
        entries.entry(due).or_default().push(account);
    }

    /// Waits until an account is due.
    pub async fn wait(&self) {
        loop {
            let first = self.entries.lock().first_key_value().map(|(first, _)| *first);
            let due = async {
                match first {
                    Some(first) => sleep_until(first.into()).await,
                    None => pending().await,
                }
            };
            tokio::select! {
                () = due => return,
                () = self.sooner.notified() => {}
            }
        }
    }

    /// Takes the accounts that are due, in the groups that were queued for one time.
    pub fn take(&self, now: Instant) -> Vec<Vec<Arc<Account>>> {
        let entries: Vec<_> = self.entries.lock().extract_if(..=now, |_, _| true).collect();
        let take = |(due, mut accounts): (Instant, Vec<Arc<Account>>)| {
            accounts.retain(|account| {
                let mut schedule = account.schedule.lock();
                let counts = schedule.due.take_if(|own| *own == due).is_some();
                schedule.is_taken |= counts;
                counts
            });
            accounts
        };
        entries.into_iter().map(take).filter(|accounts| !accounts.is_empty()).collect()
    }
}

/// When a player's group is next written. The groups follow each other through each second, since saving
/// thousands of players at once would take a core away from their frames for a tenth of a second.
pub fn next_turn(PlayerId(id): PlayerId, start: Instant, now: Instant) -> Instant {
    // Groups are ranges of ids, so that a group's rows are neighbours in the database's index.
    let group = (id.unsigned_abs() / (i64::MAX as u64 / u64::from(GROUPS))) as u32 % GROUPS;
    let this_round = start + Duration::from_secs((now - start).as_secs()) + ROUND * group / GROUPS;
    if this_round > now { this_round } else { this_round + ROUND }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyone_is_due_within_a_round_and_few_at_once() {
        let start = Instant::now();
        let mut turns = BTreeMap::new();
        let now = start + Duration::from_millis(3_600_450);
        for number in 0..1000 {
            let turn = next_turn(PlayerId(1 + number * (i64::MAX / 999 - 1)), start, now);
            assert!(now < turn && turn <= now + ROUND);
            *turns.entry(turn).or_insert(0) += 1;
        }
        assert!(turns.len() == 10 && turns.values().all(|&count| count <= 101), "{turns:?}");
    }
}
