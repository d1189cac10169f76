//! Whether scores and logins slow down as the database fills, and keys as a game grows long.

use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use rustix::process::Signal;
use serde_json::Value;
use sqlx::{AnyConnection, AssertSqlSafe, Connection};

use crate::{
    load::{Player, arcade, cpu_seconds, join_all, keys, percentile, play_all},
    support::{
        client::{Client, Key},
        postgres::Postgres,
        server::{BINARY, Server},
    },
    table,
};

const GAMES_PER_PLAYER: u64 = 10;
const SAMPLES: usize = 41;

pub async fn with_many_games() -> Result<()> {
    sqlx::any::install_default_drivers();
    table("engine | finished games | players | `scores`, all 10 pages, ms | login → frame, ms");
    for engine in ["SQLite", "PostgreSQL"] {
        for games in [100_000, 1_000_000] {
            let postgres = (engine == "PostgreSQL").then(Postgres::new);
            let url = postgres.as_ref().map(Postgres::url);
            let server = url.as_ref().map_or_else(|| arcade(&[]), |url| arcade(&["--database", url]));
            let keys = keys(SAMPLES);
            fill(&url.unwrap_or_else(|| server.database_url()), games, &keys).await?;
            let (scores, login) = time_both(&server, &keys).await?;
            println!("| {engine} | {games} | {} | {scores:.1} | {login:.1} |", games / GAMES_PER_PLAYER);
        }
    }
    println!();
    long_games().await
}

/// The worst case for the boards: every game was finished today, so every page is crowded.
async fn fill(url: &str, games: u64, keys: &[Key]) -> Result<()> {
    let now = SystemTime::UNIX_EPOCH.elapsed()?.as_secs();
    let (day, players) = (now / 86_400, games / GAMES_PER_PLAYER);
    let numbers = |count| {
        format!(
            "(WITH RECURSIVE n(i) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT i + 1 FROM n WHERE i < {count}) SELECT i FROM n) AS n"
        )
    };
    let bands: String = (1..12)
        .rev()
        .map(|shift| format!("WHEN score >= {} THEN score >> {shift} << {shift} ", 32 << shift))
        .collect();
    let mut sql = format!(
        "INSERT INTO players (id, name, name_key, created_at) SELECT i, 'p' || i, 'p' || i, 1 FROM {};
         INSERT INTO player_keys SELECT 'key' || id, id, 'ssh-ed25519' FROM players;
         INSERT INTO results SELECT i, 1 + i % {players}, '2187', 3 + (i * 7919 % 10007) * (i % {players} * 31 % 997) / 300, 243, 0, {now}, '{}' FROM {};
         INSERT INTO bests SELECT player_id, p.column1, '2187', MAX(score), 243, MAX(id), {now} FROM results, (VALUES (0), ({day}), (-{})) AS p GROUP BY player_id, p.column1;
         INSERT INTO tallies SELECT board, period, CASE {bands} ELSE score END, COUNT(*) FROM bests GROUP BY 1, 2, 3;",
        numbers(players),
        "asdw".repeat(50),
        numbers(games),
        (day + 3) / 7,
    );
    for (id, key) in (1..).zip(keys) {
        sql += &format!(
            "UPDATE player_keys SET fingerprint = '{}' WHERE player_id = {};",
            key.fingerprint(Default::default()),
            id * 211
        );
    }
    // PostgreSQL would soon do this by itself.
    sql += if url.starts_with("postgres") { "ANALYZE" } else { "" };
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut AnyConnection::connect(url).await?).await?;
    Ok(())
}

async fn time_both(server: &Server, keys: &[Key]) -> Result<(f64, f64)> {
    let (mut scores, mut logins) = (Vec::new(), Vec::new());
    for key in keys {
        let started = Instant::now();
        let _player = Player::join(server.port, key, (80, 24), false).await?;
        logins.push(started.elapsed());
        let (client, started) = (Client::with_key(server.port, key).await, Instant::now());
        let ran = client.run("scores --json").await;
        scores.push(started.elapsed());
        ran.json()["boards"][2]["you"]["rank"].as_u64().context("the player has no rank")?;
    }
    Ok((percentile(&scores, 50), percentile(&logins, 50)))
}

/// Two saves of one game at like boards, so that only the length of the log differs.
async fn long_games() -> Result<()> {
    table("moves so far | CPU µs per key, 200 players at 5 keys/s");
    let letters = solvers_keys(9300)?;
    for length in [1000, 9300] {
        let (mut server, keys) = (arcade(&[]), keys(200));
        let mut database = AnyConnection::connect(&server.database_url()).await?;
        for (id, key) in (1..).zip(&keys) {
            let sql = format!(
                "INSERT INTO players (id, name, name_key, created_at) VALUES ({id}, 'p{id}', 'p{id}', 1);
                 INSERT INTO player_keys VALUES ('{}', {id}, 'ssh-ed25519');
                 INSERT INTO saves VALUES ({id}, '2187', 1, 1, 0, 0, 0, 'v1 1 - {}')",
                key.fingerprint(Default::default()),
                &letters[..length]
            );
            sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut database).await?;
        }
        let (mut players, _) = join_all(server.port, &keys, (80, 24), true).await?;
        anyhow::ensure!(players[0].moves() == length as u64, "the save did not load");
        play_all(&mut players, 0, Duration::from_secs(1)).await;
        let before = cpu_seconds(server.pid());
        let tally = play_all(&mut players, 5, Duration::from_secs(6)).await;
        println!(
            "| {length} | {:.0} |",
            (cpu_seconds(server.pid()) - before) * 1e6 / tally.latencies.len() as f64
        );
        server.stop(Signal::TERM).await;
    }
    Ok(())
}

/// The keys of the solver's game for seed 1, worked out from the boards that it prints.
fn solvers_keys(count: usize) -> Result<String> {
    let output = std::process::Command::new(BINARY)
        .args(["2187", "--auto", "--json", "--seed", "1", "--until", "19683"])
        .output()?;
    let lines: Vec<Value> = str::from_utf8(&output.stdout)?
        .lines()
        .take(count + 1)
        .map(serde_json::from_str)
        .collect::<Result<_, _>>()?;
    let key = |pair: &[Value]| match pair[1]["spawn"] {
        Value::Null => Some('e'),
        _ => ['w', 'a', 's', 'd'].into_iter().find(|&key| fell(&pair[0], key, &pair[1])),
    };
    lines.windows(2).map(key).collect::<Option<_>>().context("a move fits no key")
}

/// Whether each cell is what that fall would leave there, but for merges and the new tile.
fn fell(before: &Value, key: char, after: &Value) -> bool {
    let tile = |line: &Value, (row, column): (usize, usize)| line["board"][row][column].as_u64().unwrap_or(0);
    let mut merged = 0;
    let fits = (0..6).all(|line| {
        let cells = (0..6).map(|step| match key {
            'w' => (step, line),
            's' => (5 - step, line),
            'a' => (line, step),
            _ => (line, 5 - step),
        });
        let fallen = cells.clone().map(|cell| tile(before, cell)).filter(|&tile| tile > 0).chain([0; 6]);
        cells.zip(fallen).all(|(cell, fallen)| {
            let is_new = after["spawn"]["row"] == cell.0 && after["spawn"]["col"] == cell.1;
            let now = if is_new { 0 } else { tile(after, cell) };
            merged += if now == 3 * fallen { now } else { 0 };
            [0, fallen, 3 * fallen].contains(&now)
        })
    });
    fits && before["score"].as_u64().map(|score| score + merged) == after["score"].as_u64()
}
