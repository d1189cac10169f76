//! Whether the server can spare the frames that sliding tiles take.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use tokio::runtime::Handle;

const SAMPLE: Duration = Duration::from_secs(1);
/// The share of its time that a thread may work before it drops motion.
const BUSY: f64 = 0.6;
/// Motion makes a key about four times the work, so it comes back only when that would fit.
const CALM: f64 = BUSY / 4.0;

thread_local! {
    static LOAD: Cell<Option<Load>> = const { Cell::new(None) };
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum MotionPolicy {
    /// Unless the server is busy
    Auto,
    /// Always
    On,
    /// Never
    Off,
}

impl MotionPolicy {
    pub fn allows_motion(self) -> bool {
        match self {
            Self::On => true,
            Self::Off => false,
            Self::Auto => {
                // Each thread of the server has a runtime of its own, and is its only worker.
                let worked = || Handle::current().metrics().worker_total_busy_duration(0);
                let now = Instant::now();
                let load = match LOAD.get() {
                    Some(load) if now < load.at + SAMPLE => load,
                    Some(load) => load.next(now, worked()),
                    None => Load { at: now, worked: worked(), is_busy: false },
                };
                LOAD.set(Some(load));
                !load.is_busy
            }
        }
    }
}

/// A thread's load. Sessions sample it as they work, so an idle server needs no timer for it.
#[derive(Clone, Copy)]
struct Load {
    at: Instant,
    /// How long the thread had worked by then.
    worked: Duration,
    is_busy: bool,
}

impl Load {
    fn next(self, now: Instant, worked: Duration) -> Self {
        let share = worked.saturating_sub(self.worked).div_duration_f64(now - self.at);
        Self { at: now, worked, is_busy: share > if self.is_busy { CALM } else { BUSY } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn motion_goes_when_a_thread_is_busy_and_returns_only_when_it_would_fit() {
        let mut load = Load { at: Instant::now(), worked: Duration::ZERO, is_busy: false };
        for (percent, is_busy) in [(50, false), (70, true), (20, true), (10, false), (40, false)] {
            load = load.next(load.at + SAMPLE, load.worked + SAMPLE * percent / 100);
            assert_eq!(load.is_busy, is_busy, "at {percent}%");
        }
    }
}
