//! Writes accounts to the database in the background, in batches, and retries until they are stored.
//!
//! Three queues are written side by side, so that one player's trouble delays nobody else's save.

mod queue;

use std::{
    mem,
    panic::AssertUnwindSafe,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::FutureExt;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use self::queue::Queue;

use super::{
    Arcade,
    account::{Account, PlayerState, StoreStatus},
    duels,
};
use crate::{
    games,
    store::{Error, PlayerWrite, WriteReport},
};

/// The pause between two writes of one queue, so that urgent accounts share one transaction.
const BATCH_DELAY: Duration = Duration::from_millis(20);
/// The limits of one batch. They keep each transaction well within its deadline, even after a long outage.
const ACCOUNTS_PER_BATCH: usize = 1000;
const BYTES_PER_BATCH: usize = 256 * 1024;
/// The pause between two tries when the database is failing. Trying more often would only add to its load.
const RETRY: Duration = Duration::from_secs(1);
/// The pause before another try for a player whom another transaction has locked, and for everyone once the
/// server is stopping.
const QUICK_RETRY: Duration = Duration::from_millis(100);
/// How long a player's moves wait before the player is told that saving is late.
const LATE: Duration = Duration::from_secs(2);

/// The saver's three queues, each of which has its own task.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum QueueKind {
    /// Stored players. Their writes never wait for a lock.
    Stored,
    /// New players. Storing one may wait for another replica that is storing the same key or name.
    New,
    /// The halves of rejected batches, which are halved again until the account that is the cause stands
    /// alone.
    Rejected,
}

impl QueueKind {
    pub const ALL: [Self; 3] = [Self::Stored, Self::New, Self::Rejected];
}

/// The queues of accounts that have something to write.
pub struct Saver {
    queues: [Queue; 3],
    start: Instant,
    pub closing: CancellationToken,
}

impl Saver {
    pub fn new() -> Self {
        Self { queues: Default::default(), start: Instant::now(), closing: CancellationToken::new() }
    }

    /// Asks for a write within a second. A crash can lose only that second, and the time that the write
    /// takes.
    pub fn save_soon(&self, account: &Arc<Account>) {
        self.schedule(account, false);
    }

    /// Asks for a write at once, since another replica or a query may be waiting for it.
    pub fn save_now(&self, account: &Arc<Account>) {
        self.schedule(account, true);
    }

    fn schedule(&self, account: &Arc<Account>, is_urgent: bool) {
        let mut schedule = account.schedule.lock();
        if schedule.is_taken {
            schedule.is_urgent |= is_urgent;
        } else if (is_urgent || schedule.due.is_none()) && account.read(PlayerState::needs_write) {
            let now = Instant::now();
            let due = if is_urgent { now } else { queue::next_turn(account.id, self.start, now) };
            if schedule.due.is_none_or(|earlier| due < earlier) {
                schedule.due = Some(due);
                let is_new = account.read(PlayerState::store_status) == StoreStatus::New;
                self.queues[if is_new { QueueKind::New } else { QueueKind::Stored } as usize]
                    .push(due, account.clone());
            }
        }
    }

    /// Waits until the database has answered for all the edits that the account holds now.
    pub async fn flush(&self, account: &Arc<Account>) {
        let edits = account.read(PlayerState::edits);
        loop {
            let written = account.written.notified();
            if account.read(|state| state.has_answered(edits)) {
                return;
            }
            self.save_now(account);
            written.await;
        }
    }

    fn release(&self, account: &Arc<Account>) {
        let is_urgent = mem::take(&mut *account.schedule.lock()).is_urgent;
        self.schedule(account, is_urgent);
        account.written.notify_waiters();
    }

    fn retry(&self, accounts: &[Arc<Account>], kind: QueueKind, pause: Duration) {
        let due = Instant::now() + pause;
        for account in accounts {
            account.schedule.lock().due = Some(due);
            self.queues[kind as usize].push(due, account.clone());
        }
    }
}

pub async fn run(arcade: Arc<Arcade>, kind: QueueKind) {
    let saver = &arcade.saver;
    loop {
        saver.queues[kind as usize].wait().await;
        if !write_due(&arcade, kind, Instant::now()).await {
            saver.closing.run_until_cancelled(sleep(RETRY)).await;
        }
        sleep(BATCH_DELAY).await;
    }
}

/// Writes all that is due by `now`. Returns whether the database could be reached.
pub async fn write_due(arcade: &Arcade, kind: QueueKind, now: Instant) -> bool {
    let mut groups = arcade.saver.queues[kind as usize].take(now);
    if kind != QueueKind::Rejected {
        groups = vec![groups.concat()];
    }
    let mut is_reachable = true;
    for group in groups {
        let mut rest = group.into_iter();
        while let Some(batch) = begin_batch(arcade, &mut rest) {
            is_reachable = write(arcade, kind, batch, is_reachable).await;
        }
    }
    is_reachable
}

#[derive(Default)]
struct Batch {
    accounts: Vec<Arc<Account>>,
    writes: Vec<PlayerWrite>,
}

/// Takes accounts until the batch is full. Returns `None` if none of them has anything to write.
fn begin_batch(arcade: &Arcade, accounts: &mut impl Iterator<Item = Arc<Account>>) -> Option<Batch> {
    let mut batch = Batch::default();
    let mut bytes = 0;
    while batch.accounts.len() < ACCOUNTS_PER_BATCH
        && bytes < BYTES_PER_BATCH
        && let Some(account) = accounts.next()
    {
        match update_account(arcade, &account, |state| state.begin_write(arcade.replica)) {
            Some(write) => {
                bytes += write.bytes();
                batch.accounts.push(account);
                batch.writes.push(write);
            }
            None => arcade.saver.release(&account),
        }
    }
    (!batch.accounts.is_empty()).then_some(batch)
}

/// Writes one batch, and returns whether the database could be reached. If `is_reachable` is already false,
/// the batch fails without being tried, so that an outage costs one deadline and not one for each batch.
async fn write(
    arcade: &Arcade,
    kind: QueueKind,
    Batch { accounts, writes }: Batch,
    is_reachable: bool,
) -> bool {
    let saver = &arcade.saver;
    let written = AssertUnwindSafe(arcade.store.write(&writes, games::merge_saves)).catch_unwind();
    let attempt = if is_reachable { Some(written.await) } else { None };
    let (cause, is_reachable) = match attempt {
        Some(Ok(Ok(report))) => {
            arcade.health.wrote();
            apply_report(arcade, kind, accounts, &report);
            return true;
        }
        Some(Ok(Err(error))) => (error.to_string(), matches!(error, Error::Rejected(_) | Error::Refused(_))),
        Some(Err(_panic)) => ("the write panicked".into(), true),
        None => ("an earlier batch failed".into(), false),
    };
    arcade.metrics.save_failures.inc();
    for account in &accounts {
        update_account(arcade, account, |state| {
            state.write_failed(|since| !is_reachable || since.elapsed() > LATE)
        });
    }
    match &accounts[..] {
        _ if !is_reachable => {
            arcade.health.write_failed(&cause);
            saver.retry(&accounts, kind, QUICK_RETRY);
        }
        [account] => {
            if !account.read(PlayerState::is_late) {
                tracing::warn!(
                    player = account.id.0,
                    cause,
                    "the database rejects one player's save; trying again"
                );
            }
            saver.retry(
                &accounts,
                QueueKind::Rejected,
                if saver.closing.is_cancelled() { QUICK_RETRY } else { RETRY },
            );
        }
        _ => accounts
            .chunks(accounts.len().div_ceil(2))
            .for_each(|half| saver.retry(half, QueueKind::Rejected, Duration::ZERO)),
    }
    is_reachable
}

fn apply_report(arcade: &Arcade, kind: QueueKind, accounts: Vec<Arc<Account>>, report: &WriteReport) {
    report.runs.iter().for_each(|run| duels::note_stored(arcade, run));
    let mut oldest = Instant::now();
    for account in accounts {
        if report.locked.contains(&account.id) {
            update_account(arcade, &account, |state| state.write_failed(|since| since.elapsed() > LATE));
            arcade.saver.retry(&[account], kind, QUICK_RETRY);
            continue;
        }
        let needs_check = update_account(arcade, &account, |state| {
            let was_new = state.store_status() == StoreStatus::New;
            let refusals = state.refusals();
            oldest = oldest.min(state.write_answered(report).unwrap_or(oldest));
            arcade.metrics.saves_refused.inc_by((state.refusals() - refusals).into());
            // A new player may have been given another name, or been linked to the owner of their key.
            was_new || state.is_behind(Some(state.row().revision))
        });
        if needs_check {
            arcade.to_refresh.add(account.id);
        }
        arcade.saver.release(&account);
    }
    arcade.metrics.save_lag.observe(oldest.elapsed().as_secs_f64());
}

/// Changes an account's state, and keeps the metric of late players in step with it.
fn update_account<T>(arcade: &Arcade, account: &Account, change: impl FnOnce(&mut PlayerState) -> T) -> T {
    account.update(|state| {
        let was_late = state.is_late();
        let result = change(state);
        arcade.metrics.save_backlog.inc_by(i64::from(state.is_late()) - i64::from(was_late));
        result
    })
}
