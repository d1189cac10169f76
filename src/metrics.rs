//! The figures behind `/metrics`.

use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Metric, Registry},
};

/// A counter for each value of one label.
#[derive(Clone)]
pub struct Labelled {
    label: &'static str,
    family: Family<[(&'static str, &'static str); 1], Counter>,
}

impl Labelled {
    pub fn count(&self, value: &'static str) {
        self.family.get_or_create(&[(self.label, value)]).inc();
    }
}

pub struct Metrics {
    registry: Registry,
    pub players: Gauge,
    pub tasks: Gauge,
    pub logins: Labelled,
    pub refusals: Labelled,
    pub games_finished: Labelled,
    pub key_to_frame: Histogram,
    pub save_lag: Histogram,
    pub save_failures: Counter,
    pub save_backlog: Gauge,
}

impl Default for Metrics {
    fn default() -> Self {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("trilobyte");
        let mut labelled =
            |name, label, help| Labelled { label, family: add(&mut registry, name, help, Family::default()) };
        let lag_buckets = [0.1, 0.5, 1.0, 1.25, 1.5, 2.0, 5.0, 30.0, 300.0];
        Self {
            logins: labelled("logins", "method", "Logins"),
            refusals: labelled("refusals", "reason", "Clients turned away or dropped"),
            games_finished: labelled("games_finished", "board", "Ranked games finished"),
            players: add(&mut registry, "players", "Connections that are logged in", Gauge::default()),
            tasks: add(&mut registry, "tasks", "Connection tasks, logged in or not", Gauge::default()),
            key_to_frame: add(
                &mut registry,
                "key_to_frame_seconds",
                "From reading a key to handing its frame to SSH",
                Histogram::new(exponential_buckets(25e-6, 4.0, 8)),
            ),
            save_lag: add(
                &mut registry,
                "save_lag_seconds",
                "Age of the oldest change in each batch when it was stored",
                Histogram::new(lag_buckets),
            ),
            save_failures: add(
                &mut registry,
                "save_failures",
                "Batches that the database did not take",
                Counter::default(),
            ),
            save_backlog: add(
                &mut registry,
                "save_backlog",
                "Players whose saves are late",
                Gauge::default(),
            ),
            registry,
        }
    }
}

impl Metrics {
    pub fn text(&self) -> String {
        let mut text = String::new();
        // Writing to a `String` cannot fail.
        let _ = encode(&mut text, &self.registry);
        text
    }
}
