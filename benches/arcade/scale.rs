//! From 100 to 10,000 players with the default settings, playing and idle.

use std::time::Duration;

use anyhow::Result;

use crate::{
    load::Setup,
    measure::{Figures, Load, baseline, ours},
    report::{rounds, row, table},
};

const CROWD: Load = Load { count: 10_000, rate: 1, idling: Duration::from_secs(5), ..Load::BUSY };

pub async fn from_100_to_10_000() -> Result<()> {
    table("server | players | clients | MiB in all | CPU µs per key | frames per key | p50 ms | p99 ms");
    let print = |name: &str, all: &[Figures]| {
        let cells = |figures: &Figures| {
            [figures.mib, figures.cpu_per_key, figures.frames_per_key, figures.p50, figures.p99]
        };
        row(name, &Vec::from_iter(all.iter().map(cells)), [0, 0, 1, 2, 1]);
    };
    for (count, timed_one_in) in [(100, 1), (1000, 10)] {
        let setup = Setup { timed_one_in, ..Setup::SAMPLED };
        let mut all = Vec::new();
        for _ in 0..rounds(3) {
            all.push(ours("auto", Load { count, setup, idling: Duration::ZERO, ..CROWD }).await?);
        }
        print(&format!("arcade | {count} | whole"), &all);
    }
    let mut arcade = Vec::new();
    let mut ratios = Vec::new();
    for (clients, is_light, count) in [("whole", false, 3), ("light", true, 5)] {
        let load = Load { setup: Setup { is_light, ..Setup::SAMPLED }, ..CROWD };
        let mut floor = Vec::new();
        arcade.clear();
        for round in 1..=rounds(count) {
            floor.push(baseline("floor", Load { idling: Duration::ZERO, ..load }).await?);
            arcade.push(ours("auto", load).await?);
            let ours = arcade[round - 1];
            let floor = floor[round - 1];
            ratios.push((
                format!("{clients} | {round}"),
                [ours.p99, floor.p99, ours.p99 / floor.p99, ours.save_lag],
            ));
        }
        print(&format!("arcade | 10000 | {clients}"), &arcade);
        print(&format!("floor | 10000 | {clients}"), &floor);
    }
    table("clients | round | arcade's p99 ms | floor's p99 ms | ratio | saves within, s");
    for (name, figures) in ratios {
        row(&name, &[figures], [1, 1, 1, 2]);
    }

    let mut lobby = Vec::new();
    for _ in 0..rounds(3) {
        let setup = Setup { user: "someone", ..Setup::SAMPLED };
        lobby.push(ours("auto", Load { setup, rate: 0, typing: Duration::ZERO, ..CROWD }).await?);
    }
    table("10,000 idle players | % of a core | bytes sent | MiB in all");
    for (place, all) in [("in games", arcade), ("in the lobby", lobby)] {
        row(
            place,
            &Vec::from_iter(
                all.iter().map(|figures| [figures.idle_percent, figures.idle_bytes, figures.mib]),
            ),
            [2, 0, 0],
        );
    }
    Ok(())
}

/// One round of 10,000 light clients to run a profiler against.
pub async fn crowd_alone() -> Result<()> {
    println!(
        "{:.2?}",
        ours("auto", Load { setup: Setup { is_light: true, ..Setup::SAMPLED }, ..CROWD }).await?
    );
    Ok(())
}
