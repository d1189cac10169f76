//! An address's budget for the work that it causes on other threads: jobs in the pools, and queries.
//!
//! When it is spent, the address's next job or query waits. Keys and saves do not pass through it.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::time::sleep_until;

use crate::{metrics::LabelledCounter, rate::CpuBudget};

/// How much of the solver's work is done at full speed before the budget applies.
pub const SOLVER_BURST: Duration = Duration::from_secs(2);
/// How much loading and querying is done at full speed. It is more than the solver gets, so that one player's
/// `--auto` does not slow the pages of others at the same address.
pub const PAGE_BURST: Duration = Duration::from_millis(2500);

pub struct WorkBudget {
    budget: Mutex<CpuBudget>,
    pauses: LabelledCounter,
}

impl WorkBudget {
    /// A budget of this percentage of a core, where 0 is no limit.
    pub fn new(percent: u32, pauses: LabelledCounter) -> Self {
        Self { budget: Mutex::new(CpuBudget::new(percent, Instant::now())), pauses }
    }

    /// Waits until the debt that the address has now is down to `burst`.
    pub async fn wait(&self, burst: Duration) {
        let paused_until = self.budget.lock().paused_until(burst, Instant::now());
        if let Some(until) = paused_until {
            self.pauses.count("work");
            sleep_until(until.into()).await;
        }
    }

    pub fn spend(&self, work: Duration) {
        self.budget.lock().spend(work, Instant::now());
    }

    pub fn is_paid_off(&self, now: Instant) -> bool {
        self.budget.lock().is_paid_off(now)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    fn waits(budget: &WorkBudget, burst: Duration) -> bool {
        budget.wait(burst).now_or_never().is_none()
    }

    #[tokio::test]
    async fn the_solver_waits_before_pages_do() {
        // At 1%, a test that is held up earns next to nothing meanwhile.
        let budget = WorkBudget::new(1, LabelledCounter::default());
        let mut seen = Vec::new();
        for millis in [1000, 1400, 1000] {
            budget.spend(Duration::from_millis(millis));
            seen.push([SOLVER_BURST, PAGE_BURST].map(|burst| waits(&budget, burst)));
        }
        assert_eq!(seen, [[false, false], [true, false], [true, true]]);
    }
}
