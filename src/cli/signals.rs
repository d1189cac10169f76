//! The signals that stop the process.

use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

/// A token that is cancelled by SIGTERM, SIGINT, or one of `others`.
pub fn stop_signal(others: &[SignalKind]) -> std::io::Result<CancellationToken> {
    let stop = CancellationToken::new();
    for &kind in [SignalKind::terminate(), SignalKind::interrupt()].iter().chain(others) {
        let mut signal = signal(kind)?;
        let stop = stop.clone();
        tokio::spawn(async move {
            signal.recv().await;
            stop.cancel();
        });
    }
    Ok(stop)
}
