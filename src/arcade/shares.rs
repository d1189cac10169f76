//! Each address's share of the solver, the loader and the database.
//!
//! An address queues first for its own few turns and only then with everyone else, so however much
//! it asks for, another address waits behind a few of its jobs at most.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::{
    model::Result,
    rate::{Origin, Rate},
};

const QUERIES_AT_ONCE: usize = 4;
const QUERIES_PER_ADDRESS: usize = 2;
/// Commands such as `--auto`, which use the solver for minutes.
const LONG_RUNS_PER_ADDRESS: usize = 8;
const WRONG_PASSES_PER_MINUTE: u32 = 10;
const WRONG_CODES_PER_MINUTE: u32 = 10;

/// For each address. 0 is no limit.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub new_players_per_hour: u32,
    /// Of a name, a pass or keys.
    pub changes_per_minute: u32,
}

pub struct Shares {
    by_address: Mutex<(HashMap<Origin, Weak<Share>>, usize)>,
    pub queries: Semaphore,
    pub wrong_passes: Rate,
    pub wrong_codes: Rate,
    pub new_players: Rate,
    pub changes: Rate,
}

pub struct Share {
    pub origin: Origin,
    pub queries: Semaphore,
    pub solver: Arc<Semaphore>,
    pub loader: Arc<Semaphore>,
    pub long_runs: Semaphore,
    /// Passes and duel codes are checked one at a time, so that each is counted before the next is looked at.
    guesses: Semaphore,
}

/// What came of looking up a pass or a duel's code.
pub enum Guess<T> {
    Right(T),
    Wrong,
    /// The address has made too many wrong ones, so even a right one is refused.
    TooMany,
}

impl Share {
    pub fn new(origin: Origin) -> Self {
        Self {
            origin,
            queries: Semaphore::new(QUERIES_PER_ADDRESS),
            solver: Arc::new(Semaphore::new(1)),
            loader: Arc::new(Semaphore::new(1)),
            long_runs: Semaphore::new(LONG_RUNS_PER_ADDRESS),
            guesses: Semaphore::new(1),
        }
    }

    /// Only a wrong guess counts against `limit`.
    pub async fn guess<T>(
        &self,
        limit: &Rate,
        look_up: impl Future<Output = Result<Option<T>>>,
    ) -> Result<Guess<T>> {
        let _turn = self.guesses.acquire().await;
        if !limit.allows(self.origin, Instant::now()) {
            return Ok(Guess::TooMany);
        }
        if let Some(found) = look_up.await? {
            return Ok(Guess::Right(found));
        }
        limit.try_spend(self.origin, Instant::now());
        Ok(Guess::Wrong)
    }
}

impl Shares {
    pub fn new(limits: Limits) -> Self {
        Self {
            by_address: Mutex::default(),
            queries: Semaphore::new(QUERIES_AT_ONCE),
            wrong_passes: Rate::per_minute(WRONG_PASSES_PER_MINUTE),
            wrong_codes: Rate::per_minute(WRONG_CODES_PER_MINUTE),
            new_players: Rate::new(limits.new_players_per_hour, Duration::from_secs(3600)),
            changes: Rate::per_minute(limits.changes_per_minute),
        }
    }

    /// It lasts as long as something from that address holds it.
    pub fn of(&self, origin: Origin) -> Arc<Share> {
        let (table, sweep_at) = &mut *self.by_address.lock();
        if let Some(share) = table.get(&origin).and_then(Weak::upgrade) {
            return share;
        }
        if table.len() >= *sweep_at {
            table.retain(|_, share| share.strong_count() > 0);
            *sweep_at = 64 + 2 * table.len();
        }
        let share = Arc::new(Share::new(origin));
        table.insert(origin, Arc::downgrade(&share));
        share
    }
}
