//! The arcade beside the baselines, and beside itself at other sizes.

use std::{process::Stdio, time::Duration};

use anyhow::{Context, Result};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
    time::sleep,
};

use crate::{
    line::Kind,
    load::{arcade, cpu_seconds, join_all, keys, percentile, play_all},
    support::server::{Server, memory_kib},
    table,
};

const TYPING: Duration = Duration::from_secs(10);
/// The servers take turns, and each figure is the median of its rounds.
const ROUNDS: usize = 3;

#[derive(Clone, Copy, Debug)]
struct Figures {
    kib_per_player: f64,
    mib: f64,
    cpu_per_key: f64,
    p50: f64,
    p99: f64,
    opening_p99: f64,
    login: f64,
    bytes_per_key: f64,
    idle_percent: f64,
    idle_bytes: usize,
    dropped: usize,
}

#[derive(Clone, Copy)]
struct Load {
    count: usize,
    rate: u32,
    size: (u16, u16),
    kind: Kind,
    idling: Duration,
    /// Typing that is measured apart: all the players are new, and their first moves store them.
    opening: Duration,
}

const BUSY: Load = Load {
    count: 1000,
    rate: 5,
    size: (80, 24),
    kind: Kind::Sampled,
    idling: Duration::ZERO,
    opening: Duration::ZERO,
};

/// Memory is read after the typing, when every buffer has grown.
async fn measure(pid: u32, port: u16, load: Load) -> Result<Figures> {
    let Load { count, rate, size, kind, idling, opening } = load;
    let keys = keys(count);
    // One game first, so that what the server sets up once is not charged to the players.
    play_all(
        &mut join_all(port, &crate::load::keys(4), size, Kind::Whole).await?.0,
        20,
        Duration::from_secs(1),
    )
    .await;
    let memory_before = memory_kib(pid);
    let (mut players, logins) = join_all(port, &keys, size, kind).await?;
    sleep(Duration::from_millis(500)).await;

    let cpu_before = cpu_seconds(pid);
    let idle = play_all(&mut players, 0, idling).await;
    let cpu_idle = cpu_seconds(pid);
    let opening = play_all(&mut players, rate, opening).await;
    let cpu_opened = cpu_seconds(pid);
    let tally = play_all(&mut players, rate, TYPING).await;
    let (cpu, memory) = (cpu_seconds(pid) - cpu_opened, memory_kib(pid));
    Ok(Figures {
        kib_per_player: (memory - memory_before) / count as f64,
        mib: memory / 1024.0,
        cpu_per_key: cpu * 1e6 / tally.keys as f64,
        p50: percentile(&tally.latencies, 50),
        p99: percentile(&tally.latencies, 99),
        opening_p99: percentile(&opening.latencies, 99),
        login: percentile(&logins, 50),
        bytes_per_key: tally.bytes as f64 / tally.keys as f64,
        idle_percent: 100.0 * (cpu_idle - cpu_before) / idling.as_secs_f64(),
        idle_bytes: idle.bytes,
        dropped: tally.dropped,
    })
}

async fn baseline(name: &str, load: Load) -> Result<Figures> {
    let mut child = Command::new(std::env::current_exe()?)
        .args(["baseline", name])
        .env_remove("NO_COLOR")
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;
    let port = BufReader::new(child.stdout.take().context("no stdout")?)
        .lines()
        .next_line()
        .await?
        .context("no port")?;
    measure(child.id().context("no pid")?, port.parse()?, load).await
}

async fn ours(motion: &str, load: Load) -> Result<Figures> {
    let server = arcade(&["--motion", motion]);
    measure(server.pid(), server.port, load).await
}

pub async fn beside_baselines() -> Result<()> {
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        rounds.push([
            baseline("floor", BUSY).await?,
            baseline("plain", BUSY).await?,
            ours("off", BUSY).await?,
        ]);
    }
    println!("{} players at {} keys/s for {TYPING:?}, median of {ROUNDS} rounds\n", BUSY.count, BUSY.rate);
    table("| floor | plain | arcade, motion off | ratio | target");
    let row = |name: &str, digits: usize, figure: fn(&Figures) -> f64, to_floor: bool, target: &str| {
        let [floor, plain, arcade] = [0, 1, 2].map(|server| {
            let mut figures: Vec<_> = rounds.iter().map(|round| figure(&round[server])).collect();
            figures.sort_by(f64::total_cmp);
            figures[ROUNDS / 2]
        });
        let ratio = if to_floor {
            format!("{:.2}× floor", arcade / floor)
        } else {
            format!("{:.2}× plain", arcade / plain)
        };
        println!("| {name} | {floor:.digits$} | {plain:.digits$} | {arcade:.digits$} | {ratio} | {target} |");
    };
    row("KiB per player", 0, |figures| figures.kib_per_player, true, "≤ 1.4×");
    row("CPU µs per key", 0, |figures| figures.cpu_per_key, false, "≤ 0.75×");
    row("key → frame p50 ms", 2, |figures| figures.p50, false, "");
    row("key → frame p99 ms", 2, |figures| figures.p99, false, "≤ 1.5×");
    row("login → frame p50 ms", 1, |figures| figures.login, false, "≤ 1.5×");
    row("bytes per key", 0, |figures| figures.bytes_per_key, false, "≤ 2,000 bytes");
    with_motion_and_large_windows().await
}

/// With motion forced on there are fewer players: a server that falls behind skips frames, and
/// would seem to send less than a move takes.
async fn with_motion_and_large_windows() -> Result<()> {
    println!("\nThe arcade alone, one round each. With motion at 80×24 the target is 6,000 bytes a key.\n");
    table("motion | window | players | KiB per player | CPU µs per key | p50 / p99 ms | bytes per key");
    for (motion, size, count) in
        [("on", (80, 24), 200), ("auto", (80, 24), 1000), ("off", (200, 60), 500), ("on", (200, 60), 100)]
    {
        let Figures { kib_per_player, cpu_per_key, p50, p99, bytes_per_key, .. } =
            ours(motion, Load { size, count, ..BUSY }).await?;
        let (columns, rows) = size;
        println!(
            "| {motion} | {columns}×{rows} | {count} | {kib_per_player:.0} | {cpu_per_key:.0} | {p50:.2} / {p99:.2} | {bytes_per_key:.0} |"
        );
    }
    Ok(())
}

fn crowd(count: usize, kind: Kind) -> Load {
    Load { count, kind, rate: 1, idling: Duration::from_secs(5), opening: Duration::from_secs(3), ..BUSY }
}

/// One round, whose last ten seconds are the ones to run a profiler against.
pub async fn arcade_alone() -> Result<()> {
    let server = arcade(&["--max-sessions", "0", "--motion", "off"]);
    println!("{:#.2?}", measure(server.pid(), server.port, crowd(10_000, Kind::Whole)).await?);
    Ok(())
}

pub async fn from_100_to_10_000() -> Result<()> {
    table(
        "server | players | clients | KiB each | MiB in all | CPU µs per key | opening p99 ms | p50 / p99 ms | dropped | saves within | idle CPU | idle bytes",
    );
    let row = |server: &str, load: Load, figures: Figures, lag: &str| {
        let Figures { kib_per_player, mib, cpu_per_key, opening_p99, p50, p99, .. } = figures;
        let Figures { dropped, idle_percent, idle_bytes, .. } = figures;
        let (count, clients) = (load.count, if load.kind == Kind::Light { "light" } else { "whole" });
        println!(
            "| {server} | {count} | {clients} | {kib_per_player:.0} | {mib:.0} | {cpu_per_key:.0} | {opening_p99:.1} | {p50:.2} / {p99:.2} | {dropped} | {lag} | {idle_percent:.2}% | {idle_bytes} |"
        );
    };
    let largest = [crowd(10_000, Kind::Light), crowd(10_000, Kind::Whole)];
    for load in [crowd(100, Kind::Whole), crowd(1000, Kind::Whole)].into_iter().chain(largest) {
        let server = arcade(&["--max-sessions", "0", "--motion", "off"]);
        let figures = measure(server.pid(), server.port, load).await?;
        row("arcade", load, figures, &format!("{} s", longest_save_lag(&server)));
    }
    for name in ["floor", "plain"] {
        for load in largest {
            row(name, load, baseline(name, load).await?, "");
        }
    }
    Ok(())
}

/// The least bucket of the server's own histogram that holds every batch.
fn longest_save_lag(server: &Server) -> String {
    let text = server.get("/metrics");
    let buckets: Vec<_> = text
        .lines()
        .filter_map(|line| line.strip_prefix("trilobyte_save_lag_seconds_bucket{le=\"")?.split_once("\"} "))
        .collect();
    let all = buckets.last().map(|(_, count)| count);
    buckets.iter().find(|(_, count)| Some(count) == all).map_or("?", |(bound, _)| bound).into()
}
