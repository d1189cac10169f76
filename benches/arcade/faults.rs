//! Ordinary players beside one kind of trouble at a time: what they feel, and what they lose.

use std::{
    fs,
    io::Write,
    process::Command,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use rustix::process::Signal;
use sqlx::{Connection, PgConnection};
use tempfile::TempDir;
use tokio::{task::spawn_blocking, time::sleep};

use crate::{
    line::Kind,
    load::{Player, Tally, arcade, join_all, keys, percentile, play_all},
    mischief::Mischief,
    support::{
        client::{Client, Key},
        postgres::Postgres,
        relay::Relay,
        server::{Server, eventually, lock_database, memory_kib, until},
        terminal::Terminal,
    },
    table,
};

const PLAYERS: usize = 200;
const RATE: u32 = 5;
/// Long enough for every flood to use up its burst.
const LENGTH: Duration = Duration::from_secs(20);
/// A database is out of action for the middle of the run.
const OUTAGE: Duration = Duration::from_secs(12);
const BEFORE_OUTAGE: Duration = Duration::from_secs(3);

pub async fn each_in_turn() -> Result<()> {
    table(
        "beside 200 players at 5 keys/s | p50 / p99 ms | MiB before → peak | dropped | failed batches | moves lost",
    );
    beside("nothing", arcade(&[]), async |_| Ok(())).await?;
    for (name, mischief, count) in [
        ("20 clients withholding window", Mischief::WithholdWindow, 20),
        ("2,000 silent connections", Mischief::StaySilent, 2000),
        ("a connect storm, 32 at once", Mischief::ConnectStorm, 32),
        ("10 key floods", Mischief::KeyFlood, 10),
        ("10 resize floods", Mischief::ResizeFlood, 10),
        ("10 endless pastes", Mischief::EndlessPaste, 10),
        ("50 `--auto`", Mischief::Auto, 50),
        ("20 endless `--find`", Mischief::Find, 20),
    ] {
        beside(name, arcade(&[]), async |port| {
            spawn_blocking(move || make_trouble(mischief, count, port)).await?
        })
        .await?;
    }

    let server = arcade(&[]);
    let url = server.database_url();
    beside("SQLite locked for 12 s", server, async |_| {
        sleep(BEFORE_OUTAGE).await;
        let _lock = lock_database(&url).await;
        sleep(OUTAGE).await;
        Ok(())
    })
    .await?;
    full_disk().await?;
    let postgres = Arc::new(Postgres::new());
    let cluster = postgres.clone();
    let restart = move || {
        std::thread::sleep(BEFORE_OUTAGE);
        cluster.stop();
        std::thread::sleep(OUTAGE);
        cluster.start();
    };
    beside("PostgreSQL down for 12 s", arcade(&["--database", &postgres.url()]), async |_| {
        Ok(spawn_blocking(restart).await?)
    })
    .await?;
    killed_twenty_times().await?;
    println!();
    silent_links().await
}

/// Links that stay open and carry nothing, with the time until a game that ends then is on the boards.
pub async fn silent_links() -> Result<()> {
    table(
        "beside 200 players at 5 keys/s | p50 / p99 ms | MiB before → peak | dropped | failed batches | moves lost",
    );
    let postgres = Postgres::new();
    let (relay, mut times) = (Relay::to(&postgres), Vec::new());

    let (dying, survivor) = (arcade(&["--database", &relay.url()]), arcade(&["--database", &postgres.url()]));
    beside("another replica goes silent inside a transaction", survivor, async |port| {
        let (mut stuck, mut other) = (with_points(dying.port).await, with_points(port).await);
        relay.cut_after("INSERT INTO tall");
        stuck.send("ry").await;
        until("the link is cut", || relay.is_cut()).await;
        times.push(("the dead replica", time_to_count(&mut other, &postgres).await?));
        Ok(())
    })
    .await?;
    drop(dying);

    relay.fail_over();
    beside("a failover", arcade(&["--database", &relay.url()]), async |port| {
        let mut player = with_points(port).await;
        sleep(BEFORE_OUTAGE).await;
        relay.fail_over();
        times.push(("the failover", time_to_count(&mut player, &postgres).await?));
        Ok(())
    })
    .await?;
    for (fault, time) in times {
        println!("\nA game that ended just after {fault} was stored in {:.1} s.", time.as_secs_f64());
    }
    Ok(())
}

async fn with_points(port: u16) -> Terminal {
    let mut terminal = Client::guest(port).await.terminal("2187").await;
    terminal.play("asdw".repeat(10)).await;
    terminal.client.run("whoami").await;
    terminal
}

async fn time_to_count(player: &mut Terminal, postgres: &Postgres) -> Result<Duration> {
    let mut database = PgConnection::connect(&postgres.url()).await?;
    let mut results =
        async || sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM results").fetch_one(&mut database).await;
    let (before, began) = (results().await?, Instant::now());
    player.send("ry").await;
    eventually("the game is stored", async || results().await.ok().filter(|&count| count > before)).await;
    Ok(began.elapsed())
}

/// On a thread of its own and at low priority, as it would be on another machine.
fn make_trouble(mischief: Mischief, count: usize, port: u16) -> Result<()> {
    let work = move || {
        rustix::process::setpriority_process(None, 19)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        for _ in 0..count {
            runtime.spawn(mischief.keep_up(port));
        }
        runtime.block_on(async { sleep(LENGTH).await });
        Ok(())
    };
    std::thread::spawn(work).join().unwrap()
}

async fn beside(name: &str, mut server: Server, trouble: impl AsyncFnOnce(u16) -> Result<()>) -> Result<()> {
    let keys = keys(PLAYERS);
    let (mut players, _) = join_all(server.port, &keys, (80, 24), Kind::Emulating).await?;
    play_all(&mut players, RATE, Duration::from_secs(2)).await;
    let before = memory_kib(server.pid()) / 1024.0;
    let (tally, troubled) = tokio::join!(play_all(&mut players, RATE, LENGTH), trouble(server.port));
    troubled?;
    play_all(&mut players, 0, Duration::from_secs(1)).await;
    let (peak, failures) = (peak_mib(server.pid())?, server.metric("save_failures_total"));
    // A new server can only know what reached the database.
    ensure!(server.stop(Signal::TERM).await.success(), "the server did not stop cleanly");
    let lost: u64 = losses(&server.twin(), &keys, &players).await.iter().sum();
    println!(
        "| {name} | {} | {before:.0} → {peak:.0} | {} | {failures} | {lost} |",
        latency(&tally),
        tally.dropped
    );
    Ok(())
}

fn latency(tally: &Tally) -> String {
    format!("{:.2} / {:.2}", percentile(&tally.latencies, 50), percentile(&tally.latencies, 99))
}

fn peak_mib(pid: u32) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or_default();
    Ok(peak.trim().trim_end_matches(" kB").parse::<f64>()? / 1024.0)
}

/// For each player, the moves that their screen showed and their save lacks.
async fn losses(server: &Server, keys: &[Key], players: &[Player]) -> Vec<u64> {
    let mut losses = Vec::new();
    for (key, player) in keys.iter().zip(players) {
        assert!(player.moves() > 0, "a player never moved");
        let whoami = Client::with_key(server.port, key).await.run("whoami --json").await.json();
        losses.push(player.moves().saturating_sub(whoami["game"]["moves"].as_u64().unwrap_or(0)));
    }
    losses
}

async fn full_disk() -> Result<()> {
    let disk = TempDir::new()?;
    if !Command::new("mount")
        .args(["-t", "tmpfs", "-o", "size=16m", "tmpfs"])
        .arg(disk.path())
        .output()?
        .status
        .success()
    {
        println!("| a full disk | not run: mounting a small one needs root | | | | |");
        return Ok(());
    }
    let (url, filler) = (format!("sqlite://{}/db", disk.path().display()), disk.path().join("filler"));
    let outcome = beside("disk full for 12 s", arcade(&["--database", &url]), async |_| {
        sleep(BEFORE_OUTAGE).await;
        ensure!(fs::File::create(&filler)?.write_all(&vec![1; 17 << 20]).is_err(), "the disk did not fill");
        sleep(OUTAGE).await;
        Ok(fs::remove_file(&filler)?)
    })
    .await;
    Command::new("umount").arg(disk.path()).status()?;
    outcome
}

async fn killed_twenty_times() -> Result<()> {
    let (keys, mut server) = (keys(PLAYERS), arcade(&[]));
    let (mut all, mut lost) = (Tally::default(), Vec::new());
    for _ in 0..20 {
        let joining = keys.iter().map(|key| Player::join(server.port, key, (80, 24), Kind::Emulating));
        let mut players = futures_util::future::try_join_all(joining).await?;
        let kill = async {
            sleep(Duration::from_secs(1) + Duration::from_secs(1).mul_f64(rand::random())).await;
            server.stop(Signal::KILL).await
        };
        let (tally, _) = tokio::join!(play_all(&mut players, RATE, LENGTH), kill);
        all.latencies.extend(tally.latencies);
        server = server.twin();
        lost.extend(losses(&server, &keys, &players).await);
    }
    let (mean, most) = (lost.iter().sum::<u64>() as f64 / lost.len() as f64, lost.iter().max().unwrap_or(&0));
    println!(
        "| `kill -9`, 20 times | {} | | all | | {mean:.1} a player a kill, {most} at most |",
        latency(&all)
    );
    Ok(())
}
