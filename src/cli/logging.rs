//! The server's log: its format, and a limit on how fast it can grow.

use std::{collections::HashMap, io, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tracing::{Event, Level, Subscriber, callsite::Identifier};
use tracing_subscriber::{
    EnvFilter, Layer,
    filter::LevelFilter,
    layer::{Context, SubscriberExt},
    util::SubscriberInitExt,
};

use crate::server::LogFormat;

const PERIOD: Duration = Duration::from_secs(60);
/// The most lines of each kind in a period. It is enough for a full arcade to come back after a restart.
const MAX_LINES: u64 = 10_000;

/// Starts the log. Russh logs through the `log` crate, which is left unconnected: its lines hold raw client
/// text, including user names, and a user name may be a pass.
pub fn start(format: LogFormat) {
    let quiet_database = "sqlx=error".parse().unwrap_or_default();
    let filter = EnvFilter::builder()
        .with_default_directive(LevelFilter::INFO.into())
        .from_env_lossy()
        .add_directive(quiet_database);
    let logger = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_target(false)
        .with_writer(io::stderr)
        .log_internal_errors(false);
    let limit = LineLimit::default();
    match format {
        LogFormat::Text => logger.finish().with(limit.clone()).init(),
        LogFormat::Json => {
            logger.json().flatten_event(true).with_span_list(false).finish().with(limit.clone()).init()
        }
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!(panic = panic.to_string(), "a task panicked")));
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(PERIOD).await;
            limit.end_period();
        }
    });
}

/// A limit on lines, counted by the place in the code that writes them, so that a flood of one kind hides no
/// other.
#[derive(Clone, Default)]
struct LineLimit(Arc<Mutex<HashMap<Identifier, u64>>>);

impl LineLimit {
    fn end_period(&self) {
        let counts = std::mem::take(&mut *self.0.lock());
        let lines: u64 = counts.values().map(|count| count.saturating_sub(MAX_LINES)).sum();
        if lines > 0 {
            tracing::warn!(lines, "lines were left out of the log in the last minute");
        }
    }
}

impl<S: Subscriber> Layer<S> for LineLimit {
    fn event_enabled(&self, event: &Event, _: Context<S>) -> bool {
        // Whoever asks for debugging wants all of it.
        if *event.metadata().level() > Level::INFO {
            return true;
        }
        let mut counts = self.0.lock();
        let count = counts.entry(event.metadata().callsite()).or_default();
        *count += 1;
        *count <= MAX_LINES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_is_cut_and_counted_and_hides_nothing_else() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let limit = LineLimit::default();
        let logger = tracing_subscriber::fmt().with_writer(Arc::new(file.reopen().unwrap())).finish();
        let flood = |lines| (0..lines).for_each(|_| tracing::info!("again"));
        tracing::subscriber::with_default(logger.with(limit.clone()), || {
            flood(MAX_LINES + 7);
            tracing::info!("rare");
            limit.end_period();
            flood(1);
        });
        let log = std::fs::read_to_string(file).unwrap();
        assert_eq!(log.matches("again").count() as u64, MAX_LINES + 1);
        assert!(log.contains("rare") && log.contains("lines=7"));
    }
}
