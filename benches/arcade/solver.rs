//! How far the solver gets, and how fast it plays, deals and reviews.

use std::{ops::RangeInclusive, process::Command, time::Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{
    support::{
        client::{Client, new_key},
        server::{BINARY, Server},
    },
    table,
};

pub fn over_100_seeds() -> Result<()> {
    play(1..=100, "1", [2187, 6561, 19_683])
}

/// Plays each seed until the last of `tiles`, and counts the games that made each.
fn play(seeds: RangeInclusive<u64>, effort: &str, tiles: [u64; 3]) -> Result<()> {
    let (mut highest, mut moves, mut seconds, mut slowest) = (Vec::new(), 0.0, 0.0, 0.0f64);
    for seed in seeds {
        let started = Instant::now();
        let output = Command::new(BINARY)
            .args(["2187", "--auto", "--json", "--effort", effort])
            .args(["--until", &tiles[2].to_string(), "--seed", &seed.to_string()])
            .output()?;
        let took = started.elapsed().as_secs_f64();
        let last: Value =
            serde_json::from_str(str::from_utf8(&output.stdout)?.lines().last().context("no output")?)?;
        let board: [[u64; 6]; 6] = serde_json::from_value(last["board"].clone())?;
        let played = last["moves"].as_f64().context("no moves")?;
        highest.extend(board.into_iter().flatten().max());
        (moves, seconds, slowest) = (moves + played, seconds + took, slowest.max(took / played));
    }
    let made = |tile| highest.iter().filter(|&&highest| highest >= tile).count();
    table(&(tiles.map(|tile| format!("made {tile} | ")).concat() + "ms a move | in the slowest game"));
    println!(
        "| {} | {} | {} | {:.2} | {:.2} |",
        made(tiles[0]),
        made(tiles[1]),
        made(tiles[2]),
        seconds * 1000.0 / moves,
        slowest * 1000.0
    );
    Ok(())
}

/// Takes about four minutes.
pub fn with_more_effort() -> Result<()> {
    play(1..=20, "6", [6561, 19_683, 59_049])
}

/// Each time includes starting the program, and playing the dig once more to print it.
pub fn dealing() -> Result<()> {
    table("level | median ms | slowest ms of 200");
    for level in ["1", "2", "3", "4", "5"] {
        let mut times = Vec::new();
        for seed in 1..=200 {
            let started = Instant::now();
            let output = Command::new(BINARY)
                .args(["dig", "--auto", "--level", level, "--seed", &seed.to_string()])
                .output()?;
            ensure!(output.status.success(), "no deal");
            times.push(started.elapsed().as_secs_f64() * 1000.0);
        }
        times.sort_by(f64::total_cmp);
        println!("| {level} | {:.0} | {:.0} |", times[times.len() / 2], times[times.len() - 1]);
    }
    Ok(())
}

/// Loses games blindly, and reviews each over SSH, until 2,000 moves have been graded.
pub async fn reviewing() -> Result<()> {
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
    table("moves graded | seconds for 2,000");
    println!("| {moves} | {:.1} |", seconds * 2000.0 / moves as f64);
    Ok(())
}
