//! A budget of processor time for each connection, and one for each address.
//!
//! Keys, pastes, resizes, word lists and stray SSH messages all cost time in the connection's one
//! task, so one budget covers every flood. A connection over either is paused, and loses nothing.

use std::{
    future::poll_fn,
    pin::pin,
    sync::Arc,
    task::Poll,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use crate::metrics::Labelled;

/// Work that is done at full speed before the share applies.
const BURST: Duration = Duration::from_millis(500);

/// Runs `work` at no more than `percent` of a core, where 0 is no limit, and within its address's budget.
pub async fn throttled<T>(
    percent: u32,
    address: Option<Arc<Mutex<Budget>>>,
    pauses: &Labelled,
    work: impl Future<Output = T>,
) -> T {
    let (mut work, mut budget) = (pin!(work), Budget::new(percent, Instant::now()));
    loop {
        let turn = poll_fn(|cx| {
            let began = Instant::now();
            match work.as_mut().poll(cx) {
                Poll::Ready(done) => Poll::Ready(Ok(done)),
                Poll::Pending => {
                    let now = Instant::now();
                    let shared = address.as_ref().and_then(|address| address.lock().spend(began, now));
                    let own = budget.spend(began, now);
                    own.max(shared).map_or(Poll::Pending, |until| {
                        pauses.count(if own >= shared { "connection" } else { "address" });
                        Poll::Ready(Err(until))
                    })
                }
            }
        });
        match turn.await {
            Ok(done) => return done,
            Err(until) => tokio::time::sleep_until(until.into()).await,
        }
    }
}

pub struct Budget {
    percent: u32,
    /// When the time spent so far will have been earned.
    earned_at: Instant,
}

impl Budget {
    pub fn new(percent: u32, now: Instant) -> Self {
        Self { percent, earned_at: now }
    }

    pub fn is_paid_off(&self, now: Instant) -> bool {
        self.earned_at <= now
    }

    /// Returns until when to pause, if at all.
    fn spend(&mut self, from: Instant, to: Instant) -> Option<Instant> {
        let to_earn = |work: Duration| (work * 100).checked_div(self.percent);
        self.earned_at = self.earned_at.max(from) + to_earn(to - from)?;
        let debt = self.earned_at.saturating_duration_since(to).checked_sub(to_earn(BURST)?)?;
        Some(to + debt)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How long `work` takes in slices of a millisecond.
    fn time_for(percent: u32, work: Duration) -> Duration {
        let (start, slice) = (Instant::now(), Duration::from_millis(1));
        let (mut budget, mut now) = (Budget::new(percent, start), start);
        for _ in 0..work.as_millis() {
            now = budget.spend(now, now + slice).unwrap_or(now + slice);
        }
        now - start
    }

    #[test]
    fn a_burst_is_free_and_the_rest_runs_at_the_share() {
        assert_eq!(time_for(5, BURST), BURST);
        assert_eq!(time_for(5, BURST + Duration::from_secs(1)), Duration::from_secs(20));
        assert_eq!(time_for(0, Duration::from_secs(3)), Duration::from_secs(3));
    }
}
