//! The wall clock, which tests can move.

use std::{
    sync::atomic::{AtomicI64, Ordering},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use crate::model::Day;

#[derive(Default)]
pub struct Clock {
    skew_seconds: AtomicI64,
}

impl Clock {
    pub fn unix_seconds(&self) -> i64 {
        self.unix_millis() / 1000
    }

    pub fn unix_millis(&self) -> i64 {
        let real = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        real.as_millis() as i64 + 1000 * self.skew_seconds.load(Ordering::Relaxed)
    }

    pub fn today(&self) -> Day {
        Day::of(self.unix_seconds())
    }

    /// The time until midnight UTC, rounded up to a whole second.
    pub fn until_midnight(&self) -> Duration {
        Duration::from_secs((Day::SECONDS - self.unix_seconds().rem_euclid(Day::SECONDS)) as u64)
    }

    #[cfg(test)]
    pub fn set(&self, unix_seconds: i64) {
        self.skew_seconds.fetch_add(unix_seconds - self.unix_seconds(), Ordering::Relaxed);
    }
}
