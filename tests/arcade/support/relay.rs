//! A TCP relay in front of a test's own PostgreSQL, for connections that fail without closing.

use std::{
    io::{Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use parking_lot::Mutex;

use super::postgres::Postgres;

#[derive(Default)]
struct State {
    /// The number of the first connection that is not silent for good. They are numbered as they are made.
    silent_below: usize,
    links: usize,
    is_cut: bool,
    cut_after: Option<&'static str>,
    slow_commits: Option<(&'static str, Duration)>,
    latency: Duration,
    requests: usize,
    /// The silent connections, which are kept open whatever becomes of their other end.
    held: Vec<TcpStream>,
}

pub struct Relay {
    port: u16,
    state: Arc<Mutex<State>>,
}

impl Relay {
    pub fn to(postgres: &Postgres) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = Arc::<Mutex<State>>::default();
        let relay = Self { port: listener.local_addr().unwrap().port(), state: state.clone() };
        let upstream = postgres.port;
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                if let Ok(database) = TcpStream::connect(("127.0.0.1", upstream)) {
                    Link::start(&state, client, database);
                }
            }
        });
        relay
    }

    pub fn url(&self) -> String {
        Postgres::url_at(self.port)
    }

    /// Makes every connection stay open and carry nothing, as when a host loses power. New ones do the same.
    pub fn cut(&self) {
        self.state.lock().is_cut = true;
    }

    /// Cuts as soon as a request with this text has gone through.
    pub fn cut_after(&self, text: &'static str) {
        self.state.lock().cut_after = Some(text);
    }

    pub fn is_cut(&self) -> bool {
        self.state.lock().is_cut
    }

    /// Lets new connections work, while those that were open stay silent, as after a failover.
    pub fn fail_over(&self) {
        let mut state = self.state.lock();
        state.silent_below = state.links;
        state.is_cut = false;
    }

    /// Makes a transaction with this text commit at once, but delays its answer.
    pub fn slow_commits_after(&self, text: &'static str, delay: Duration) {
        self.state.lock().slow_commits = Some((text, delay));
    }

    /// Sets the delay of each request.
    pub fn set_latency(&self, latency: Duration) {
        self.state.lock().latency = latency;
    }

    /// How many trips to the database have been made.
    pub fn requests(&self) -> usize {
        self.state.lock().requests
    }
}

struct Link {
    state: Arc<Mutex<State>>,
    number: usize,
    has_slow_text: AtomicBool,
    answer_delay: Mutex<Duration>,
}

impl Link {
    fn start(state: &Arc<Mutex<State>>, client: TcpStream, database: TcpStream) {
        let number = {
            let mut state = state.lock();
            state.links += 1;
            state.links - 1
        };
        let link = Arc::new(Self {
            state: state.clone(),
            number,
            has_slow_text: false.into(),
            answer_delay: Mutex::default(),
        });
        for (from, to, is_request) in [(&client, &database, true), (&database, &client, false)] {
            let link = link.clone();
            let from = from.try_clone().unwrap();
            let to = to.try_clone().unwrap();
            to.set_nodelay(true).unwrap();
            thread::spawn(move || link.carry(from, to, is_request));
        }
    }

    fn carry(&self, mut from: TcpStream, mut to: TcpStream, is_request: bool) {
        let mut bytes = vec![0; 64 * 1024];
        loop {
            let count = from.read(&mut bytes).unwrap_or(0);
            let mut state = self.state.lock();
            if state.is_cut || self.number < state.silent_below {
                return state.held.extend([from, to]);
            }
            let delay = if is_request {
                self.inspect(&mut state, &bytes[..count])
            } else {
                std::mem::take(&mut *self.answer_delay.lock())
            };
            drop(state);
            thread::sleep(delay);
            if count == 0 || to.write_all(&bytes[..count]).is_err() {
                return drop(to.shutdown(Shutdown::Both));
            }
        }
    }

    /// Returns how long the request takes to arrive.
    fn inspect(&self, state: &mut State, request: &[u8]) -> Duration {
        let request = String::from_utf8_lossy(request);
        state.requests += 1;
        state.is_cut |= state.cut_after.take_if(|text| request.contains(*text)).is_some();
        if let Some((text, delay)) = state.slow_commits {
            self.has_slow_text.fetch_or(request.contains(text), Ordering::Relaxed);
            if request.contains("COMMIT") && self.has_slow_text.swap(false, Ordering::Relaxed) {
                *self.answer_delay.lock() = delay;
            }
        }
        state.latency
    }
}
