//! How far the solver gets, and how fast, through `2187 --auto`.

use std::{process::Command, time::Instant};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{support::server::BINARY, table};

pub fn over_100_seeds() -> Result<()> {
    let (mut highest, mut moves, mut seconds, mut slowest) = (Vec::new(), 0.0, 0.0, 0.0f64);
    for seed in 1..=100 {
        let started = Instant::now();
        let output = Command::new(BINARY)
            .args(["2187", "--auto", "--json", "--until", "19683", "--seed", &seed.to_string()])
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
    table("made 2187 | made 6561 | made 19683 | ms a move | in the slowest game");
    println!(
        "| {} | {} | {} | {:.2} | {:.2} |",
        made(2187),
        made(6561),
        made(19_683),
        seconds * 1000.0 / moves,
        slowest * 1000.0
    );
    Ok(())
}
