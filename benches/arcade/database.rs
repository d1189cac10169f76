//! What players cost one PostgreSQL, and the bus that runs through it.

use std::{fs, time::Duration};

use anyhow::{Context, Result};
use futures_util::future::try_join_all;
use sqlx::{Connection, PgConnection, postgres::PgListener};
use tokio::time::{Instant, timeout_at};

use crate::{
    load::{Player, Setup, arcade, cpu_seconds, join_all, keys, play_all},
    report::{rounds, row, table},
    support::{client::Client, postgres::Postgres},
};

pub const COLUMNS: &str = "% of a core | writing transactions a second | log KiB a second | notifications a second | bus KiB a second | connections";
pub const DIGITS: [usize; 6] = [1, 0, 0, 0, 1, 0];
const LENGTH: Duration = Duration::from_secs(10);
const WATCHED: usize = 200;

pub async fn under_each_load() -> Result<()> {
    table(&format!("on two replicas | {COLUMNS}"));
    let postgres = Postgres::new();
    let first = arcade(&["--database", &postgres.url(), "--motion", "off"]);
    let replicas = [first.twin(), first];
    let mut players = Vec::new();
    let measure = async |name: &str, players: &mut Vec<Player>, rate: u32| {
        let mut all = Vec::new();
        // New players are stored with their first moves, which is not what is measured.
        play_all(players, rate, Duration::from_secs(3)).await;
        for _ in 0..rounds(3) {
            all.push(tokio::join!(load_on(&postgres, LENGTH), play_all(players, rate, LENGTH)).0?);
        }
        row(name, &all, DIGITS);
        anyhow::Ok(())
    };
    measure("nobody", &mut players, 0).await?;
    for total in [2000, 6000] {
        let more = (total - players.len()) / 2;
        for replica in &replicas {
            players.extend(join_all(replica.port, &keys(more), Setup::SAMPLED).await?.0);
        }
        measure(&format!("{total} players at 1 key/s"), &mut players, 1).await?;
    }
    measure("6000 idle players", &mut players, 0).await?;

    let keys = keys(WATCHED);
    players = join_all(replicas[0].port, &keys, Setup::SAMPLED).await?.0;
    let _watchers = try_join_all(keys.iter().enumerate().map(async |(number, key)| {
        Client::with_key(replicas[0].port, key).await.run(&format!("name Player{number}x")).await;
        let mut watcher =
            Client::guest(replicas[1].port).await.terminal(&format!("watch Player{number}x")).await;
        watcher.see("is playing, live").await;
        anyhow::Ok(tokio::spawn(async move { while watcher.channel.wait().await.is_some() {} }))
    }))
    .await?;
    measure(&format!("{WATCHED} players at 1 key/s, each watched from the other replica"), &mut players, 1)
        .await
}

/// The figures of `COLUMNS`, measured from now for `length`.
pub async fn load_on(postgres: &Postgres, length: Duration) -> Result<[f64; 6]> {
    let mut database = PgConnection::connect(&postgres.url()).await?;
    let mut bus = PgListener::connect(&postgres.url()).await?;
    bus.listen("trilobyte").await?;
    let before = totals(&mut database).await?;
    let stop = Instant::now() + length;
    let mut notifications = 0.0;
    let mut bytes = 0.0;
    while let Ok(heard) = timeout_at(stop, bus.recv()).await {
        notifications += 1.0;
        bytes += heard?.payload().len() as f64;
    }
    let after = totals(&mut database).await?;
    let clients = sqlx::query_scalar::<_, i64>(
        "SELECT COUNT(*) - 2 FROM pg_stat_activity WHERE backend_type = 'client backend'",
    );
    let [cpu, transactions, log] = [0, 1, 2].map(|index| after[index] - before[index]);
    let [cpu, transactions, log, notifications, bus] =
        [100.0 * cpu, transactions, log / 1024.0, notifications, bytes / 1024.0]
            .map(|total| total / length.as_secs_f64());
    Ok([cpu, transactions, log, notifications, bus, clients.fetch_one(&mut database).await? as f64])
}

/// Processor seconds, transactions that wrote, and bytes of write-ahead log, all since the start.
async fn totals(database: &mut PgConnection) -> Result<[f64; 3]> {
    let query = sqlx::query_as::<_, (i32, f64, f64)>(
        "SELECT pg_backend_pid(), txid_current()::float8, (pg_current_wal_insert_lsn() - '0/0')::float8",
    );
    let (backend, transactions, log) = query.fetch_one(database).await?;
    let status = fs::read_to_string(format!("/proc/{backend}/status"))?;
    let parent = status.lines().find_map(|line| line.strip_prefix("PPid:")).context("no parent")?.trim();
    let children = fs::read_to_string(format!("/proc/{parent}/task/{parent}/children"))?;
    let running: f64 =
        children.split_whitespace().chain([parent]).flat_map(str::parse).map(cpu_seconds).sum();
    // The 16th and 17th fields are the time of children that have ended, in hundredths of a second.
    let stat = fs::read_to_string(format!("/proc/{parent}/stat"))?;
    let ended: f64 = stat.split(' ').skip(15).take(2).flat_map(str::parse::<f64>).sum();
    Ok([running + ended / 100.0, transactions, log])
}
