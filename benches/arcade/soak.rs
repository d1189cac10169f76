//! Ten minutes of players joining, playing and leaving, to see whether anything grows.

use std::time::Duration;

use anyhow::Result;
use tokio::{
    task::JoinSet,
    time::{Instant, sleep, sleep_until},
};

use crate::{
    load::{Player, Setup, Tally, arcade},
    report::table,
    support::{client::new_key, server::memory_kib},
};

const SEATS: usize = 300;
const MINUTES: u32 = 10;
/// The user names that lead to each kind of game, and one for the lobby.
const PLACES: [&str; 6] = ["2187", "2187", "dig", "trace", "duel", "someone"];
const LONGEST_VISIT: Duration = Duration::from_secs(10);

pub async fn joining_and_leaving() -> Result<()> {
    let (server, start) = (arcade(&[]), Instant::now());
    let minute = Duration::from_secs(60);
    let mut seats = JoinSet::new();
    for _ in 0..SEATS {
        seats.spawn(visit_until(server.port, start + minute * MINUTES + Duration::from_secs(1)));
    }
    table("minute | logins so far | runs in duels so far | MiB | tasks | descriptors");
    let report = |when: &str| {
        let (logins, mib) =
            (server.metric("logins_total{method=\"key\"}"), memory_kib(server.pid()) / 1024.0);
        println!(
            "| {when} | {logins} | {} | {mib:.1} | {} | {} |",
            server.metric("duels_started_total"),
            server.metric("tasks"),
            server.descriptors()
        );
    };
    for passed in 0..=MINUTES {
        if passed > 0 {
            sleep_until(start + minute * passed).await;
        }
        report(&passed.to_string());
    }
    seats.join_all().await.into_iter().collect::<Result<()>>()?;
    sleep(Duration::from_secs(3)).await;
    report("all gone");
    Ok(())
}

/// Half of the visits are by a player coming back, and half by a new one.
async fn visit_until(port: u16, stop: Instant) -> Result<()> {
    let mut key = new_key();
    while Instant::now() < stop {
        let user = PLACES[rand::random_range(0..PLACES.len())];
        let mut player = Player::join(port, &key, Setup { user, ..Setup::TIMED }, 0).await?;
        if user == "duel" {
            player.start_duel().await?;
        }
        let leave = Instant::now() + LONGEST_VISIT.mul_f64(rand::random());
        player.play(Duration::from_millis(200), leave, &mut Tally::default()).await?;
        if rand::random() {
            key = new_key();
        }
    }
    Ok(())
}
