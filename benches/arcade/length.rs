//! Whether a key costs more as its game grows long.

use std::time::Duration;

use anyhow::{Result, ensure};
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};

use crate::{
    load::{Setup, arcade, cpu_seconds, join_all, keys, play_all},
    report::{rounds, row, table},
};

const GAME: &str = include_str!("../../tests/fixtures/long-game.txt");

pub async fn early_and_late() -> Result<()> {
    table("moves so far | CPU µs per key");
    for length in [500, 5000] {
        let mut all = Vec::new();
        for _ in 0..rounds(3) {
            all.push([cost_of_a_key(length).await?]);
        }
        row(&length.to_string(), &all, [0]);
    }
    Ok(())
}

async fn cost_of_a_key(length: usize) -> Result<f64> {
    let server = arcade(&["--motion", "off"]);
    let keys = keys(200);
    let mut database = SqliteConnection::connect(&server.database_url()).await?;
    for (id, key) in (1..).zip(&keys) {
        let sql = format!(
            "INSERT INTO players (id, name, name_key, created_at) VALUES ({id}, 'p{id}', 'p{id}', 1);
             INSERT INTO player_keys VALUES ('{}', {id}, 'ssh-ed25519');
             INSERT INTO saves VALUES ({id}, '2187', 1, 1, 0, 0, 0, '{}')",
            key.fingerprint(Default::default()),
            &GAME[.."v1 1 - ".len() + length]
        );
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut database).await?;
    }
    let (mut players, _) = join_all(server.port, &keys, Setup::TIMED).await?;
    play_all(&mut players, 0, Duration::from_secs(1)).await;
    ensure!(players[0].moves == length as u64, "the save did not load");
    let before = cpu_seconds(server.pid());
    let tally = play_all(&mut players, 5, Duration::from_secs(6)).await;
    Ok((cpu_seconds(server.pid()) - before) * 1e6 / tally.latencies.len() as f64)
}
