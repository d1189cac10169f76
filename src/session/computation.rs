//! Runs a command that computes its output. It waits for that to be taken before it makes more.

use super::STOPPING;
use crate::{
    arcade::{Share, ThreadPool},
    games::Computation,
    link::{Arrival, Cut, Link, Stream, within},
};

pub async fn compute(
    link: &Link,
    mut computation: Box<dyn Computation>,
    pool: &ThreadPool,
    share: &Share,
) -> Result<u8, Cut> {
    const BUSY: &str = "The solver is busy with other runs from your address. Try again when one has ended.";
    let Ok(_permit) = share.long_runs.try_acquire() else { return link.refuse(BUSY).await };
    loop {
        let turn = pool.run(&share.solver, move || {
            let mut out = Vec::new();
            (computation.work(&mut out), out, computation)
        });
        let Ok((flow, out, rest)) = turn.await else { return link.refuse(BUSY).await };
        // The permit is scarce, so a reader that stalls loses it as soon as a player would.
        within(link.timeouts.stall, link.print(Stream::Out, out)).await.ok_or(Cut::Stalled)??;
        if flow.is_break() || is_interrupted(link).await {
            return Ok(0);
        }
        if link.stop.is_cancelled() {
            return link.refuse(STOPPING).await;
        }
        computation = rest;
    }
}

/// Throws input away, but for Ctrl-C from a terminal.
async fn is_interrupted(link: &Link) -> bool {
    let mut interrupted = false;
    while link.inbox.backlog() > 0 {
        interrupted |= matches!(link.inbox.next().await, Arrival::Bytes(bytes) if link.raw_terminal && bytes.contains(&0x03));
    }
    interrupted
}
