//! Simulated players, and what they cost the server.

use std::{fs, time::Duration};

use anyhow::{Result, bail};
use futures_util::{StreamExt, TryStreamExt, stream};
use russh::{Channel, ChannelMsg, client::Msg};
use tokio::{
    task::JoinSet,
    time::{Instant, MissedTickBehavior, interval_at, sleep_until},
};

use crate::support::{
    client::{Client, Key, new_key},
    server::Server,
    terminal::{emulator, figure},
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
    channel: Channel<Msg>,
    _client: Client,
    screen: Option<vt100::Parser>,
    pressed: usize,
}

#[derive(Default)]
pub struct Tally {
    pub keys: usize,
    pub bytes: usize,
    /// From a key to the next output. A key that changes nothing has none.
    pub latencies: Vec<Duration>,
    pub dropped: usize,
}

impl Player {
    /// Logs in to 2187 and waits for the first frame. With `emulate`, `moves` can read the screen.
    pub async fn join(port: u16, key: &Key, (columns, rows): (u16, u16), emulate: bool) -> Result<Self> {
        let client = Client::new(port, "2187", Some(key)).await?;
        let channel = client.start("", Some(("xterm-256color", columns.into(), rows.into()))).await?;
        let mut player =
            Self { channel, _client: client, screen: emulate.then(|| emulator(columns, rows)), pressed: 0 };
        player.output().await?;
        Ok(player)
    }

    pub fn moves(&self) -> u64 {
        self.screen.as_ref().and_then(|parser| figure(parser.screen(), "Moves")).unwrap_or(0)
    }

    async fn output(&mut self) -> Result<usize> {
        loop {
            match self.channel.wait().await {
                Some(ChannelMsg::Data { data }) => {
                    self.screen.iter_mut().for_each(|screen| screen.process(&data));
                    return Ok(data.len());
                }
                Some(ChannelMsg::Failure | ChannelMsg::Close) | None => bail!("closed by the server"),
                Some(_) => {}
            }
        }
    }

    /// Presses a key each `period` until `stop`, and reads on for a moment after.
    pub async fn play(&mut self, period: Duration, stop: Instant, tally: &mut Tally) -> Result<()> {
        let mut ticks = interval_at(Instant::now() + period.mul_f64(rand::random()), period);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut end = std::pin::pin!(sleep_until(stop + Duration::from_millis(200)));
        let mut waiting_since: Option<Instant> = None;
        loop {
            tokio::select! {
                // What has arrived already is no answer to a key that is not yet sent.
                biased;
                bytes = self.output() => {
                    tally.bytes += bytes?;
                    tally.latencies.extend(waiting_since.take().map(|sent| sent.elapsed()));
                }
                due = ticks.tick() => if due < stop {
                    waiting_since = Some(Instant::now());
                    self.channel.data_bytes(&b"asdw"[self.pressed % 4..][..1]).await?;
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
    emulate: bool,
) -> Result<(Vec<Player>, Vec<Duration>)> {
    let join = async |(index, key)| {
        let started = Instant::now();
        anyhow::Ok((index, Player::join(port, key, size, emulate).await?, started.elapsed()))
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
