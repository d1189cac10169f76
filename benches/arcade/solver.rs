//! How fast digs are dealt and games reviewed. The trainer measures how well the engine plays.

use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::{
    report::{milliseconds, rounds, row, table},
    support::{
        client::{Client, new_key},
        server::{Server, trilobyte},
    },
};

/// Each time includes starting the program, and playing the dig once more to print it.
pub fn dealing() -> Result<()> {
    let folder = tempfile::tempdir()?;
    table("level | ms");
    for level in ["1", "2", "3", "4", "5"] {
        let mut times = Vec::new();
        for seed in 1..=200 {
            let started = Instant::now();
            let output = trilobyte(folder.path())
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
    row("2000 of 2187", &all, [1]);
    row("a blind dig at level 5", &seconds_to_review_digs().await?, [2]);
    Ok(())
}

/// Such a dig is the longest that there is, and every other move is a mistake with a line to find.
async fn seconds_to_review_digs() -> Result<Vec<[f64; 1]>> {
    let server = Server::start(&[]);
    let mut all = Vec::new();
    let client = Client::with_key(server.port, &new_key()).await;
    for _ in 0..rounds(9) {
        client.pipe("dig --level 5", "wasde".repeat(200).as_bytes()).await;
        let started = Instant::now();
        ensure!(client.run("review --json").await.json()["lost"].is_number(), "no review");
        all.push([started.elapsed().as_secs_f64()]);
    }
    Ok(all)
}

/// Loses games blindly, and reviews each over SSH, until 2,000 moves have been graded.
async fn seconds_to_review() -> Result<f64> {
    let server = Server::start(&[]);
    let mut moves = 0;
    let mut seconds = 0.0;
    while moves < 2000 {
        let key = new_key();
        let mut terminal = Client::with_key(server.port, &key).await.terminal("2187").await;
        while !terminal.text().contains("Game over") {
            terminal.play("wasde".repeat(20)).await;
        }
        let client = Client::with_key(server.port, &key).await;
        let started = Instant::now();
        moves += client.run("review --json").await.json()["moves"].as_array().context("no moves")?.len();
        seconds += started.elapsed().as_secs_f64();
    }
    Ok(seconds * 2000.0 / moves as f64)
}
