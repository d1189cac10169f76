//! Runs a command that computes its output. It waits for the client to take each part before it makes the
//! next.

use super::STOPPING;
use crate::{
    arcade::{Quota, ThreadPool},
    games::Computation,
    transport::{Disconnect, Incoming, Stream, Transport, within},
};

const CTRL_C: u8 = 0x03;

pub async fn compute(
    transport: &Transport,
    mut computation: Box<dyn Computation>,
    pool: &ThreadPool,
    quota: &Quota,
) -> Result<u8, Disconnect> {
    const BUSY: &str = "The solver is busy with other runs from your address. Try again when one has ended.";
    let Ok(_permit) = quota.long_runs.try_acquire() else { return transport.refuse(BUSY).await };
    loop {
        let turn = pool.run(&quota.solver, move || {
            let mut out = Vec::new();
            (computation.work(&mut out), out, computation)
        });
        let Ok((flow, out, rest)) = turn.await else { return transport.refuse(BUSY).await };
        // The permit is scarce, so a reader that stalls loses it as soon as a player would.
        within(transport.timeouts.stall, transport.print(Stream::Out, out))
            .await
            .ok_or(Disconnect::Stalled)??;
        if flow.is_break() || is_interrupted(transport).await {
            return Ok(0);
        }
        if transport.stop.is_cancelled() {
            return transport.refuse(STOPPING).await;
        }
        computation = rest;
    }
}

/// Drops the waiting input, and returns whether it held Ctrl-C from a terminal.
async fn is_interrupted(transport: &Transport) -> bool {
    let mut interrupted = false;
    while transport.inbox.backlog() > 0 {
        if let Incoming::Bytes(bytes) = transport.inbox.next().await {
            interrupted |= transport.raw_terminal && bytes.contains(&CTRL_C);
        }
    }
    interrupted
}
