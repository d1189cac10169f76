//! The arcade beside the baselines, and beside itself with motion and in large windows.

use anyhow::Result;

use crate::{
    load::Setup,
    measure::{Figures, Load, baseline, ours},
    report::{rounds, row, spread, table},
};

/// Compares the servers. They take turns, and each ratio is between two figures of one round.
pub async fn beside_baselines() -> Result<()> {
    let load = Load::BUSY;
    let mut all = Vec::new();
    for _ in 0..rounds(5) {
        all.push([
            baseline("floor", load).await?,
            baseline("plain", load).await?,
            ours("off", load).await?,
            ours("auto", load).await?,
        ]);
    }
    table("| floor | plain | arcade, motion off | arcade, default settings");
    let row = |name: &str, digits: usize, figure: fn(&Figures) -> f64| {
        let cells = [0, 1, 2, 3].map(|server| spread(all.iter().map(|round| figure(&round[server])), digits));
        println!("| {name} | {} |", cells.join(" | "));
    };
    row("KiB per player", 1, |figures| figures.kib_per_player);
    row("CPU µs per key", 0, |figures| figures.cpu_per_key);
    row("key → frame, p50 ms", 2, |figures| figures.p50);
    row("key → frame, p99 ms", 1, |figures| figures.p99);
    row("login → frame, p50 ms", 0, |figures| figures.login);
    row("bytes per key", 0, |figures| figures.bytes_per_key);

    table("ratio | measured");
    let ratio = |name: &str, ratio: fn(&[Figures; 4]) -> f64| {
        println!("| {name} | {} |", spread(all.iter().map(ratio), 2));
    };
    ratio("memory, default settings ÷ floor", |[floor, _, _, auto]| {
        auto.kib_per_player / floor.kib_per_player
    });
    ratio("CPU, motion off ÷ plain", |[_, plain, off, _]| off.cpu_per_key / plain.cpu_per_key);
    ratio("p99, default settings ÷ plain", |[_, plain, _, auto]| auto.p99 / plain.p99);
    Ok(())
}

/// Measures motion. With it forced on there are fewer players: a server that falls behind skips frames, and
/// would seem to send less than a move takes. For the same reason their keys leave time for each move.
pub async fn with_motion_and_large_windows() -> Result<()> {
    table(
        "motion | window | players | keys a second | KiB per player | CPU µs per key | p99 ms | frames per key | bytes per key",
    );
    for (motion, size, count, rate) in
        [("on", (80, 24), 200, 3), ("off", (200, 60), 300, 5), ("on", (200, 60), 100, 3)]
    {
        let setup = Setup { size, ..Setup::SAMPLED };
        let mut all = Vec::new();
        for _ in 0..rounds(3) {
            let Figures { kib_per_player, cpu_per_key, p99, frames_per_key, bytes_per_key, .. } =
                ours(motion, Load { setup, count, rate, ..Load::BUSY }).await?;
            all.push([kib_per_player, cpu_per_key, p99, frames_per_key, bytes_per_key]);
        }
        row(&format!("{motion} | {}×{} | {count} | {rate}", size.0, size.1), &all, [0, 0, 1, 1, 0]);
    }
    Ok(())
}

/// One long round to run a profiler against.
pub async fn probe() -> Result<()> {
    println!("{:.2?}", ours("off", Load { typing: 2 * Load::BUSY.typing, ..Load::BUSY }).await?);
    Ok(())
}
