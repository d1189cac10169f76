//! Simulated players, and what they cost the server.

use std::{fs, time::Duration};

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::{
    task::JoinSet,
    time::{Instant, MissedTickBehavior, interval_at, sleep_until},
};

use crate::{
    line::{Kind, Line},
    support::{
        client::{Key, new_key},
        server::Server,
        terminal::figure,
    },
};

const LOGINS_AT_ONCE: usize = 16;

/// All the players come from one address, so the limits by address are off. The rest are as shipped.
pub fn arcade(flags: &[&str]) -> Server {
    Server::start(&[&["--max-per-ip", "0", "--connects-per-minute", "0"], flags].concat())
}

pub fn keys(count: usize) -> Vec<Key> {
    (0..count).map(|_| new_key()).collect()
}

pub struct Player {
    line: Line,
    pressed: usize,
    is_timed: bool,
}

#[derive(Default)]
pub struct Tally {
    pub keys: usize,
    pub bytes: usize,
    /// From a key to the frame that answers it. For a player with no emulator that is the next
    /// output, which is right only with motion off.
    pub latencies: Vec<Duration>,
    pub dropped: usize,
}

impl Player {
    pub async fn join(port: u16, key: &Key, size: (u16, u16), kind: Kind) -> Result<Self> {
        Ok(Self {
            line: Box::pin(Line::open(port, key, size, kind)).await?,
            pressed: 0,
            is_timed: kind != Kind::Sampled,
        })
    }

    /// As the screen shows them, for a player who emulates one.
    pub fn moves(&self) -> u64 {
        self.line.screen().and_then(|screen| figure(screen, "Moves")).unwrap_or(0)
    }

    /// What changes with each key and with no later frame of its move: the count of moves, or the
    /// word on why nothing moved. The floor has neither, and sends one frame a key.
    fn answer(&self) -> Option<(String, Option<String>)> {
        let text = self.line.screen()?.contents();
        let moves = text.split_once("Moves")?.1.split_whitespace().next()?;
        let refusal = text.split_once("Nothing can fall ").and_then(|(_, way)| way.split('.').next());
        Some((moves.into(), refusal.map(String::from)))
    }

    /// Presses a key each `period` until `stop`, and reads on for a moment after.
    pub async fn play(&mut self, period: Duration, stop: Instant, tally: &mut Tally) -> Result<()> {
        let mut ticks = interval_at(Instant::now() + period.mul_f64(rand::random()), period);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut end = std::pin::pin!(sleep_until(stop + Duration::from_millis(200)));
        let mut waiting_since: Option<Instant> = None;
        let mut last_answer = self.answer();
        loop {
            tokio::select! {
                // What has arrived already is no answer to a key that is not yet sent.
                biased;
                bytes = self.line.output() => {
                    tally.bytes += bytes?;
                    let (arrived, answer) = (Instant::now(), self.answer());
                    if self.is_timed && (answer.is_none() || answer != last_answer) {
                        tally.latencies.extend(waiting_since.take().map(|sent| arrived - sent));
                    }
                    last_answer = answer;
                }
                due = ticks.tick() => if due < stop {
                    waiting_since.get_or_insert_with(Instant::now);
                    self.line.press(self.pressed).await?;
                    self.pressed += 1;
                    tally.keys += 1;
                },
                () = &mut end => return Ok(()),
            }
        }
    }
}

/// Returns the players in the order of their keys, and how long each took to their first frame.
pub async fn join_all(
    port: u16,
    keys: &[Key],
    size: (u16, u16),
    kind: Kind,
) -> Result<(Vec<Player>, Vec<Duration>)> {
    let join = async |(index, key)| {
        let kind = if kind == Kind::Sampled && index % 25 == 0 { Kind::Emulating } else { kind };
        let started = Instant::now();
        anyhow::Ok((index, Player::join(port, key, size, kind).await?, started.elapsed()))
    };
    let mut joined: Vec<_> = stream::iter(keys.iter().enumerate())
        .map(join)
        .buffer_unordered(LOGINS_AT_ONCE)
        .try_collect()
        .await?;
    joined.sort_by_key(|(index, ..)| *index);
    Ok(joined.into_iter().map(|(_, player, took)| (player, took)).unzip())
}

/// With a rate of 0 the players only listen.
pub async fn play_all(players: &mut Vec<Player>, keys_per_second: u32, length: Duration) -> Tally {
    let period = Duration::from_secs(1).checked_div(keys_per_second).unwrap_or(Duration::from_secs(1 << 20));
    let (stop, mut tasks) = (Instant::now() + length, JoinSet::new());
    for (index, mut player) in players.drain(..).enumerate() {
        tasks.spawn(async move {
            let mut tally = Tally::default();
            tally.dropped = player.play(period, stop, &mut tally).await.is_err().into();
            (index, player, tally)
        });
    }
    let (mut done, mut total) = (tasks.join_all().await, Tally::default());
    done.sort_by_key(|(index, ..)| *index);
    for (_, player, tally) in done {
        players.push(player);
        total.keys += tally.keys;
        total.bytes += tally.bytes;
        total.dropped += tally.dropped;
        total.latencies.extend(tally.latencies);
    }
    total
}

/// In milliseconds.
pub fn percentile(times: &[Duration], percent: usize) -> f64 {
    let mut times = times.to_vec();
    times.sort_unstable();
    times
        .get(times.len() * percent / 100)
        .or(times.last())
        .map_or(f64::NAN, |time| time.as_secs_f64() * 1000.0)
}

/// Seconds of processor time used by a process's threads, in user and kernel mode.
pub fn cpu_seconds(pid: u32) -> f64 {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let nanoseconds = |thread: fs::DirEntry| {
        fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<f64>().ok()
    };
    threads.filter_map(nanoseconds).sum::<f64>() / 1e9
}
