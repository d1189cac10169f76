//! How far the solver gets, and how fast it plays, deals and reviews.

use std::{ops::RangeInclusive, process::Command, time::Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{
    report::{milliseconds, rounds, row, spread, table},
    support::{
        client::{Client, new_key},
        server::{BINARY, Server},
    },
};

pub fn over_100_seeds() -> Result<()> {
    play(1..=100, "1", [2187, 6561, 19_683])
}

/// Plays each seed until the last of `tiles`, and counts the games that made each.
fn play(seeds: RangeInclusive<u64>, effort: &str, tiles: [u64; 3]) -> Result<()> {
    let (mut highest, mut paces) = (Vec::new(), Vec::new());
    for seed in seeds {
        let started = Instant::now();
        let output = Command::new(BINARY)
            .args(["2187", "--auto", "--json", "--effort", effort])
            .args(["--until", &tiles[2].to_string(), "--seed", &seed.to_string()])
            .output()?;
        let took = milliseconds(started.elapsed());
        let last: Value =
            serde_json::from_str(str::from_utf8(&output.stdout)?.lines().last().context("no output")?)?;
        let board: [[u64; 6]; 6] = serde_json::from_value(last["board"].clone())?;
        let played = last["moves"].as_f64().context("no moves")?;
        highest.extend(board.into_iter().flatten().max());
        paces.push(took / played);
    }
    let made = |tile| highest.iter().filter(|&&highest| highest >= tile).count();
    table(&(tiles.map(|tile| format!("made {tile} | ")).concat() + "ms a move"));
    println!("| {} | {} | {} | {} |", made(tiles[0]), made(tiles[1]), made(tiles[2]), spread(paces, 2));
    Ok(())
}

/// The effort at which a move takes about 2 ms. The games take nearly half an hour.
pub fn with_more_effort() -> Result<()> {
    play(1..=20, "36", [6561, 19_683, 59_049])
}

/// Each time includes starting the program, and playing the dig once more to print it.
pub fn dealing() -> Result<()> {
    table("level | ms");
    for level in ["1", "2", "3", "4", "5"] {
        let mut times = Vec::new();
        for seed in 1..=200 {
            let started = Instant::now();
            let output = Command::new(BINARY)
                .args(["dig", "--auto", "--level", level, "--seed", &seed.to_string()])
                .output()?;
            ensure!(output.status.success(), "no deal");
            times.push([milliseconds(started.elapsed())]);
        }
        row(level, &times, [0]);
    }
    Ok(())
}

pub async fn reviewing() -> Result<()> {
    let mut all = Vec::new();
    for _ in 0..rounds(3) {
        all.push([seconds_to_review().await?]);
    }
    table("moves graded | seconds");
    row("2000", &all, [1]);
    Ok(())
}

/// Loses games blindly, and reviews each over SSH, until 2,000 moves have been graded.
async fn seconds_to_review() -> Result<f64> {
    let (server, mut moves, mut seconds) = (Server::start(&[]), 0, 0.0);
    while moves < 2000 {
        let key = new_key();
        let mut terminal = Client::with_key(server.port, &key).await.terminal("2187").await;
        while !terminal.text().contains("Game over") {
            terminal.play("wasde".repeat(20)).await;
        }
        let (client, started) = (Client::with_key(server.port, &key).await, Instant::now());
        moves += client.run("review --json").await.json()["moves"].as_array().context("no moves")?.len();
        seconds += started.elapsed().as_secs_f64();
    }
    Ok(seconds * 2000.0 / moves as f64)
}
