//! Whether this replica can reach the database and save to it, judged by its latest attempts.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use prometheus_client::metrics::gauge::Gauge;

/// How long a failed write counts, unless it fails again. It is longer than the time between two tries.
const FAILURE_LASTS: Duration = Duration::from_secs(6);

pub struct Health {
    /// 1 if the last heartbeat reached the database or a write has succeeded since, and otherwise 0.
    reachable: Gauge,
    write_failed_at: Mutex<Option<Instant>>,
}

impl Health {
    pub fn new(reachable: Gauge) -> Self {
        reachable.set(1);
        Self { reachable, write_failed_at: Mutex::default() }
    }

    pub fn is_reachable(&self) -> bool {
        self.reachable.get() == 1
    }

    pub fn can_save(&self) -> bool {
        self.is_reachable() && self.write_failed_at.lock().is_none_or(|at| at.elapsed() > FAILURE_LASTS)
    }

    pub(super) fn heartbeat(&self, result: &crate::store::Result<()>) {
        match (self.reachable.set(result.is_ok().into()), result) {
            (1, Err(error)) => tracing::error!(%error, "the database cannot be reached"),
            (0, Ok(())) => tracing::info!("the database can be reached again"),
            _ => {}
        }
    }

    pub(super) fn write_failed(&self, error: &str) {
        if self.write_failed_at.lock().replace(Instant::now()).is_none() {
            tracing::error!(error, "saving is late; play goes on and saves wait in memory");
        }
    }

    pub(super) fn wrote(&self) {
        // A player who sees saving work again must not be refused until the next heartbeat.
        self.heartbeat(&Ok(()));
        if self.write_failed_at.lock().take().is_some() {
            tracing::info!("saving works again");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Error;

    #[test]
    fn a_write_ends_an_outage_before_the_next_heartbeat() {
        let health = Health::new(Gauge::default());
        health.heartbeat(&Err(Error::Unavailable("away".into())));
        health.write_failed("away");
        assert!(!health.is_reachable());
        health.wrote();
        assert!(health.is_reachable() && health.can_save());
    }
}
