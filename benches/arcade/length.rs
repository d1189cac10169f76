//! Whether a key costs more as its game grows long.

use std::{array, io::Write, process::Command, time::Duration};

use anyhow::{Context, Result};
use rustix::process::Signal;
use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};

use crate::{
    line::Kind,
    load::{arcade, cpu_seconds, join_all, keys, play_all},
    support::server::BINARY,
    table,
};

/// Two saves of one game at like boards, so that only the length of the log differs.
pub async fn early_and_late() -> Result<()> {
    table("moves so far | CPU µs per key, 200 players at 5 keys/s");
    let letters = solvers_keys(9300)?;
    for length in [1000, 9300] {
        let (mut server, keys) = (arcade(&[]), keys(200));
        let mut database = SqliteConnection::connect(&server.database_url()).await?;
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
        let (mut players, _) = join_all(server.port, &keys, (80, 24), Kind::Emulating).await?;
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
    let output = Command::new(BINARY)
        .args(["2187", "--auto", "--json", "--seed", "1", "--until", "19683"])
        .output()?;
    let lines: Vec<Value> = str::from_utf8(&output.stdout)?
        .lines()
        .take(count + 1)
        .map(serde_json::from_str)
        .collect::<Result<_, _>>()?;
    let key = |pair: &[Value]| match pair[1]["spawn"] {
        Value::Null => Some('e'),
        _ => match "wasd".chars().filter(|&key| fell(&pair[0], key, &pair[1])).collect::<Vec<_>>()[..] {
            [key] => Some(key),
            ref keys => {
                keys.iter().copied().find(|&key| plays_alike(&pair[0], key, &pair[1]).unwrap_or(false))
            }
        },
    };
    lines.windows(2).map(key).collect::<Option<_>>().context("a move fits no key")
}

/// Asks the game itself, which is too slow for every move.
fn plays_alike(before: &Value, key: char, after: &Value) -> Result<bool> {
    let (reader, mut writer) = std::io::pipe()?;
    write!(writer, "{key}q")?;
    let output = Command::new(BINARY)
        .args(["2187", "--json", "--board", &before["board"].to_string()])
        .stdin(reader)
        .output()?;
    let played: Value =
        serde_json::from_str(str::from_utf8(&output.stdout)?.lines().last().context("no output")?)?;
    let without_spawn = |line: &Value| {
        let (row, column) =
            (line["spawn"]["row"].as_u64()? as usize, line["spawn"]["col"].as_u64()? as usize);
        let mut board = line["board"].clone();
        board[row][column] = 0.into();
        Some(board)
    };
    Ok(without_spawn(&played) == without_spawn(after))
}

/// Whether each cell is what that fall would leave there, but for merges and the new tile.
fn fell(before: &Value, key: char, after: &Value) -> bool {
    // Both boards are turned so that the fall is to the left.
    let turned = |line: &Value, spawn: &Value| -> [[u64; 6]; 6] {
        array::from_fn(|lane| {
            array::from_fn(|step| {
                let step = if "sd".contains(key) { 5 - step } else { step };
                let (row, column) = if "ws".contains(key) { (step, lane) } else { (lane, step) };
                let is_new = spawn["row"] == row && spawn["col"] == column;
                line["board"][row][column].as_u64().filter(|_| !is_new).unwrap_or(0)
            })
        })
    };
    let (mut fallen, now) = (turned(before, &Value::Null), turned(after, &after["spawn"]));
    fallen.iter_mut().for_each(|lane| lane.sort_by_key(|&tile| tile == 0));
    let was = |lane: usize, step: usize| fallen.get(lane).and_then(|lane| lane.get(step)).copied();
    (0..36).map(|cell| (cell / 6, cell % 6)).all(|(lane, step)| {
        let tile = fallen[lane][step];
        let is_middle = [was(lane, step.wrapping_sub(1)), was(lane, step + 1)] == [Some(tile); 2]
            || [was(lane.wrapping_sub(1), step), was(lane + 1, step)] == [Some(tile); 2];
        [0, tile].contains(&now[lane][step]) || (is_middle && now[lane][step] == 3 * tile)
    })
}
