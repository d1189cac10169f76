//! Whether scores and logins slow down as the database fills.

use std::time::{Instant, SystemTime};

use anyhow::{Context, Result};
use sqlx::{AnyConnection, AssertSqlSafe, Connection};

use crate::{
    line::Kind,
    load::{Player, arcade, keys, percentile},
    support::{
        client::{Client, Key},
        postgres::Postgres,
        server::Server,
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
    Ok(())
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
        let _player = Player::join(server.port, key, (80, 24), Kind::Whole).await?;
        logins.push(started.elapsed());
        let (client, started) = (Client::with_key(server.port, key).await, Instant::now());
        let ran = client.run("scores --json").await;
        scores.push(started.elapsed());
        ran.json()["boards"][2]["you"]["rank"].as_u64().context("the player has no rank")?;
    }
    Ok((percentile(&scores, 50), percentile(&logins, 50)))
}
