//! A budget of processor time for each connection, and one for each address.
//!
//! Keys, pastes, resizes, word lists and stray SSH messages all cost time in the connection's one
//! task, so one budget covers every flood. A connection over either is paused, and loses nothing.

use std::{
    future::poll_fn,
    pin::pin,
    task::Poll,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use crate::{metrics::LabelledCounter, rate::CpuBudget};

/// How much work is done at full speed before the budget applies.
const BURST: Duration = Duration::from_millis(500);

/// Runs `work` at no more than `percent` of a core, where 0 is no limit, and within its address's budget.
pub async fn throttled<T>(
    percent: u32,
    address: &Mutex<CpuBudget>,
    pauses: &LabelledCounter,
    work: impl Future<Output = T>,
) -> T {
    let mut work = pin!(work);
    let mut budget = CpuBudget::new(percent, Instant::now());
    loop {
        let turn = poll_fn(|cx| {
            let began = Instant::now();
            match work.as_mut().poll(cx) {
                Poll::Ready(done) => Poll::Ready(Ok(done)),
                Poll::Pending => {
                    let now = Instant::now();
                    let charge = |budget: &mut CpuBudget| {
                        budget.spend(now - began, now);
                        budget.paused_until(BURST, now)
                    };
                    let own = charge(&mut budget);
                    let shared = charge(&mut address.lock());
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
