//! Who gets in: the limits on connections before login, by address, and in all.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use prometheus_client::metrics::gauge::Gauge;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio_util::sync::CancellationToken;

use super::Options;
use crate::{
    metrics::LabelledCounter,
    rate::{Origin, RateLimiter},
    ssh::Ticket,
};

/// How many file descriptors are kept for the database, the HTTP port and the runtime.
const SPARE_DESCRIPTORS: u64 = 64;
/// How long a connection has to log in before it can lose its place, even in a crowd.
const GRACE: Duration = Duration::from_secs(1);

/// The limits on connections, and the counts that they are checked against.
pub struct Admission {
    max_sessions: usize,
    max_pending: usize,
    max_per_origin: usize,
    connects: RateLimiter,
    counts: Mutex<Counts>,
    players: Gauge,
    refusals: LabelledCounter,
}

#[derive(Default)]
struct Counts {
    places_given: u64,
    /// The connections that have not logged in, oldest first.
    pending: BTreeMap<u64, (Instant, CancellationToken)>,
    by_origin: HashMap<Origin, usize>,
    sessions: usize,
}

impl Admission {
    pub fn new(options: &Options, players: Gauge, refusals: LabelledCounter) -> Self {
        let limit = |flag: u32| if flag == 0 { usize::MAX } else { flag as usize };
        let descriptors = raise_descriptor_limit();
        let room =
            usize::try_from(descriptors.saturating_sub(SPARE_DESCRIPTORS)).unwrap_or(usize::MAX).max(2);
        let max_pending = limit(options.max_pending).min(room.div_ceil(4));
        let max_sessions = limit(options.max_sessions).min(room - max_pending);
        if max_sessions < options.max_sessions as usize {
            tracing::warn!(
                max_sessions,
                descriptors,
                "--max-sessions is lowered to fit the descriptor limit; raise that with ulimit -n"
            );
        }
        let connects = RateLimiter::per_minute(options.connects_per_minute);
        Self {
            max_sessions,
            max_pending,
            max_per_origin: limit(options.max_per_ip),
            connects,

            counts: Mutex::default(),
            players,
            refusals,
        }
    }

    /// Reserves a place among the connections that have not logged in. When those are full the oldest is
    /// closed, since refusing the newest would let silent connections lock real players out.
    pub async fn reserve(self: &Arc<Self>, hang_up: CancellationToken) -> Place {
        loop {
            if let Some(number) = self.try_reserve(&hang_up) {
                return Place { admission: self.clone(), number, hang_up, origin: None, is_session: false };
            }
            tokio::time::sleep(GRACE / 100).await;
        }
    }

    fn try_reserve(&self, hang_up: &CancellationToken) -> Option<u64> {
        let mut counts = self.counts.lock();
        if counts.pending.len() >= self.max_pending {
            let oldest = counts.pending.first_entry().filter(|oldest| oldest.get().0.elapsed() >= GRACE)?;
            oldest.remove().1.cancel();
            self.refusals.count("pending");
        }
        counts.places_given += 1;
        let number = counts.places_given;
        counts.pending.insert(number, (Instant::now(), hang_up.clone()));
        Some(number)
    }
}

fn raise_descriptor_limit() -> u64 {
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}

/// One connection's place within each limit, which is given back when it is dropped.
pub struct Place {
    admission: Arc<Admission>,
    number: u64,
    pub hang_up: CancellationToken,
    origin: Option<Origin>,
    is_session: bool,
}

impl Place {
    /// Counts the connection against its address's limits. The error is for the client to read.
    pub fn check_address(&mut self, origin: Origin) -> Result<(), &'static str> {
        let admission = &self.admission;
        let now = Instant::now();
        let mut counts = admission.counts.lock();
        if !admission.connects.try_spend(origin, now) {
            admission.refusals.count("connect_rate");
            return Err("Too many new connections from your address. Wait a minute and try again.");
        }
        let count = counts.by_origin.entry(origin).or_default();
        if *count >= admission.max_per_origin {
            admission.refusals.count("per_ip");
            return Err("Too many connections from your address. Close one and try again.");
        }
        *count += 1;
        self.origin = Some(origin);
        Ok(())
    }
}

impl Ticket for Place {
    fn hang_up(&self) -> CancellationToken {
        self.hang_up.clone()
    }

    fn admit(&mut self) -> Result<(), &'static str> {
        let mut counts = self.admission.counts.lock();
        if counts.sessions >= self.admission.max_sessions {
            self.admission.refusals.count("full");
            return Err("The arcade is full. Try again in a few minutes.");
        }
        counts.pending.remove(&self.number);
        counts.sessions += 1;
        self.is_session = true;
        self.admission.players.inc();
        Ok(())
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut counts = self.admission.counts.lock();
        counts.pending.remove(&self.number);
        if self.is_session {
            counts.sessions -= 1;
            self.admission.players.dec();
        }
        if let Some(origin) = self.origin
            && let Some(count) = counts.by_origin.remove(&origin).filter(|&count| count > 1)
        {
            counts.by_origin.insert(origin, count - 1);
        }
    }
}
