//! One game and a thousand watchers: how soon all of them have seen a move.

use std::time::Duration;

use anyhow::{Context, Result};
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use russh::ChannelMsg;
use tokio::{
    task::JoinSet,
    time::{Instant, interval, sleep, timeout_at},
};

use crate::{
    load::arcade,
    report::{percentile, rounds, row, table},
    support::{
        client::Client,
        postgres::Postgres,
        terminal::{Terminal, figure},
    },
};

const WATCHERS: usize = 1000;
const KEYS: u32 = 100;
const KEY_EVERY: Duration = Duration::from_millis(250);

pub async fn of_one_game() -> Result<()> {
    table("watchers are on | key → the last watcher's screen, p50 ms | p99 ms | frames per move");
    let mut near = Vec::new();
    let mut far = Vec::new();
    for _ in 0..rounds(3) {
        let server = arcade(&[]);
        near.push(round(server.port, server.port).await?);
        let postgres = Postgres::new();
        let server = arcade(&["--database", &postgres.url()]);
        let other = arcade(&["--database", &postgres.url()]);
        far.push(round(server.port, other.port).await?);
    }
    row("the player's server", &near, [0, 0, 1]);
    row("another replica", &far, [0, 0, 1]);
    Ok(())
}

async fn round(playing_on: u16, watching_on: u16) -> Result<[f64; 3]> {
    let client = Client::guest(playing_on).await;
    client.run("name Ada").await;
    let mut player = client.terminal("2187").await;
    player.see("Moves").await;
    let join = async |_| {
        let mut watcher = Client::guest(watching_on).await.terminal("watch Ada").await;
        watcher.see("is playing, live").await;
        watcher
    };
    let watchers: Vec<_> = stream::iter(0..WATCHERS).map(join).buffer_unordered(16).collect().await;
    // The moves must meet a server that has calmed down after the logins.
    sleep(Duration::from_secs(2)).await;

    let stop = Instant::now() + KEY_EVERY * KEYS + Duration::from_secs(2);
    let recordings = JoinSet::from_iter(watchers.into_iter().map(|watcher| record(watcher, stop)));
    let sent = make_moves(&mut player).await;
    let mut slowest = vec![Duration::ZERO; sent.len()];
    let mut frames = 0;
    for (mut watcher, recording) in recordings.join_all().await {
        let mut seen = Vec::new();
        frames += recording.len();
        for (at, frame) in recording {
            watcher.emulator.process(&frame);
            seen.resize(figure(watcher.emulator.screen(), "Moves").context("no game")? as usize, at);
        }
        for (number, slowest) in slowest.iter_mut().enumerate() {
            *slowest = (*slowest).max(*seen.get(number).context("a watcher missed a move")? - sent[number]);
        }
    }
    Ok([percentile(&slowest, 50), percentile(&slowest, 99), frames as f64 / (WATCHERS * sent.len()) as f64])
}

/// Returns when the key of each move was sent.
async fn make_moves(player: &mut Terminal) -> Vec<Instant> {
    let mut ticks = interval(KEY_EVERY);
    let mut sent = Vec::new();
    for key in b"asdw".iter().cycle().take(KEYS as usize) {
        ticks.tick().await;
        let at = Instant::now();
        player.send([*key]).await;
        while timeout_at(at + KEY_EVERY * 9 / 10, player.read()).await == Ok(true) {}
        sent.resize(player.figure("Moves") as usize, at);
    }
    sent
}

/// Frames are only kept here. Showing them in a thousand emulators would be most of the delay.
async fn record(mut watcher: Terminal, stop: Instant) -> (Terminal, Vec<(Instant, Bytes)>) {
    let mut frames = Vec::new();
    while let Ok(Some(message)) = timeout_at(stop, watcher.channel.wait()).await {
        if let ChannelMsg::Data { data } = message {
            frames.push((Instant::now(), data));
        }
    }
    (watcher, frames)
}
