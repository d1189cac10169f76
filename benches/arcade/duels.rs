//! Live duels across two replicas: how soon a move shows on the rival's screen.

use std::{collections::HashMap, sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use sqlx::{AnyConnection, AssertSqlSafe, Connection};
use tokio::{
    sync::{Semaphore, watch},
    task::JoinSet,
    time::{Instant, MissedTickBehavior, interval_at, sleep, sleep_until},
};

use crate::{
    load::{arcade, cpu_seconds, percentile},
    support::{
        client::{Client, new_key},
        postgres::Postgres,
        terminal::{Terminal, figure},
    },
    table,
};

/// An unoptimised build is only good for seeing that the benchmark works.
const DUELS: usize = if cfg!(debug_assertions) { 10 } else { 500 };
const OLD_DUELS: usize = 100_000;
/// One duel in so many is shown in terminal emulators and timed. The rest only take their frames.
const TIMED_ONE_IN: usize = if cfg!(debug_assertions) { 1 } else { 10 };
const KEY_EVERY: Duration = Duration::from_secs(1);
const LENGTH: Duration = Duration::from_secs(30);
const STARTING_AT_ONCE: usize = 8;

pub async fn across_two_replicas() -> Result<()> {
    let postgres = Postgres::new();
    let first = arcade(&["--database", &postgres.url()]);
    let replicas = [first.twin(), first];
    let (ports, starting) =
        (replicas.each_ref().map(|replica| replica.port), Arc::new(Semaphore::new(STARTING_AT_ONCE)));
    let (stop_at, mut duels) = (watch::Sender::new(None), JoinSet::new());
    for number in 0..DUELS {
        let (starting, stop_at) = (starting.clone(), stop_at.subscribe());
        duels.spawn(async move {
            let players = start(ports, &starting).await?;
            play(players, number.is_multiple_of(TIMED_ONE_IN), stop_at).await
        });
    }
    let live = || replicas.iter().map(|replica| replica.metric("live_duels")).sum::<f64>() / 2.0;
    while live() < DUELS as f64 {
        if let Some(ended) = duels.try_join_next() {
            return ended?.map(drop).context("a duel did not start");
        }
        sleep(Duration::from_millis(500)).await;
    }
    let cpu = || replicas.iter().map(|replica| cpu_seconds(replica.pid())).sum::<f64>();
    let (cpu_before, mut delays) = (cpu(), Vec::new());
    stop_at.send_replace(Some(Instant::now() + LENGTH));
    sleep(LENGTH).await;
    let (cores, still_live) = ((cpu() - cpu_before) / LENGTH.as_secs_f64(), live());
    for duel in duels.join_all().await {
        delays.extend(duel?);
    }
    table(
        "duels | still live at the end | moves timed | key → rival's screen p50, ms | p99 | most | both replicas, cores",
    );
    let [p50, p99, most] = [50, 99, 100].map(|percent| percentile(&delays, percent));
    println!(
        "| {DUELS} | {still_live} | {} | {p50:.0} | {p99:.0} | {most:.0} | {cores:.2} |\n",
        delays.len()
    );
    drop(replicas);
    with_many_old_duels().await
}

/// Two new players, one on each replica, who are counting down together.
async fn start(ports: [u16; 2], starting: &Semaphore) -> Result<[Terminal; 2]> {
    let _turn = starting.acquire().await?;
    let host = Client::with_key(ports[0], &new_key()).await;
    let made = host.run("duel --new --level 5 --json").await.json();
    let command = format!("duel {}", made["code"].as_str().context("no code")?);
    let friend = Client::with_key(ports[1], &new_key()).await;
    let mut players = [host.terminal(&command).await, friend.terminal(&command).await];
    for player in &mut players {
        player.see("when you are ready").await;
    }
    for player in &mut players {
        player.send("\r").await;
    }
    for player in &mut players {
        player.see("Get ready").await;
    }
    Ok(players)
}

/// The rival's count of moves. Their lane is under the player's own.
fn rivals_moves(screen: &str) -> Option<u64> {
    let words: Vec<_> = screen.split_whitespace().collect();
    words
        .windows(2)
        .filter(|pair| ["move", "moves"].contains(&pair[1]))
        .filter_map(|pair| pair[0].parse().ok())
        .nth(1)
}

/// When each move's key was sent, and when each of the rival's moves was first seen.
type Times = [HashMap<u64, Instant>; 2];

async fn play(
    players: [Terminal; 2],
    is_timed: bool,
    stop_at: watch::Receiver<Option<Instant>>,
) -> Result<Vec<Duration>> {
    let [one, other] = players.map(|player| press_keys(player, is_timed, stop_at.clone()));
    let (([sent, seen], _one), ([other_sent, other_seen], _other)) = tokio::try_join!(one, other)?;
    // A move that the rival never saw counts as seen only now.
    let delay = |seen: &HashMap<_, Instant>, (number, sent): (u64, Instant)| {
        seen.get(&number).copied().unwrap_or_else(Instant::now) - sent
    };
    let delays = sent.into_iter().map(|sent| delay(&other_seen, sent));
    Ok(delays.chain(other_sent.into_iter().map(|sent| delay(&seen, sent))).collect())
}

async fn press_keys(
    mut player: Terminal,
    is_timed: bool,
    mut stop_at: watch::Receiver<Option<Instant>>,
) -> Result<(Times, Terminal)> {
    let (mut keys, mut ticks) =
        (b"asdw".iter().cycle(), interval_at(Instant::now() + KEY_EVERY.mul_f64(rand::random()), KEY_EVERY));
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let ([mut sent, mut seen], mut pressed_at) = (Times::default(), None);
    loop {
        let stop = *stop_at.borrow_and_update();
        let end = stop.unwrap_or_else(|| Instant::now() + LENGTH) + Duration::from_secs(2);
        let output =
            async { if is_timed { player.read().await } else { player.channel.wait().await.is_some() } };
        tokio::select! {
            biased;
            () = sleep_until(end), if stop.is_some() => return Ok(([sent, seen], player)),
            is_open = output => ensure!(is_open, "closed by the server"),
            due = ticks.tick() => if stop.is_some_and(|stop| due < stop) {
                pressed_at = Some(Instant::now());
                player.send([*keys.next().unwrap_or(&b'a')]).await;
            },
        }
        if is_timed {
            if let Some((pressed_at, number @ 1..)) =
                pressed_at.zip(figure(player.emulator.screen(), "Moves"))
            {
                sent.entry(number).or_insert(pressed_at);
            }
            for number in 1..=rivals_moves(&player.text()).unwrap_or(0) {
                seen.entry(number).or_insert_with(Instant::now);
            }
        }
    }
}

/// One player has played a tenth of all the old duels, and every old run is a recording.
async fn with_many_old_duels() -> Result<()> {
    sqlx::any::install_default_drivers();
    let commands = ["duel --new", "duel CODE --results", "scores --json"];
    table(&format!(
        "engine | old duels | `{}`, ms | `duel`, to its first board, ms",
        commands.join("`, ms | `")
    ));
    for engine in ["SQLite", "PostgreSQL"] {
        let postgres = (engine == "PostgreSQL").then(Postgres::new);
        let url = postgres.as_ref().map(Postgres::url);
        let server = url.as_ref().map_or_else(|| arcade(&[]), |url| arcade(&["--database", url]));
        let client = Client::with_key(server.port, &new_key()).await;
        let code =
            client.run("duel --new --json").await.json()["code"].as_str().context("no code")?.to_owned();
        fill(&url.unwrap_or_else(|| server.database_url())).await?;
        client.pipe(&format!("duel {code}"), "asdwe".repeat(200).as_bytes()).await;
        print!("| {engine} | {OLD_DUELS} |");
        for (command, samples) in commands.map(|command| (command, 9)).into_iter().chain([("duel --json", 1)])
        {
            let mut times = Vec::new();
            for _ in 0..samples {
                let began = Instant::now();
                let ran = client.run(&command.replace("CODE", &code)).await;
                ensure!(ran.status == Some(0), "{command}: {ran:?}");
                times.push(began.elapsed());
            }
            print!(" {:.1} |", percentile(&times, 50));
        }
        println!();
    }
    Ok(())
}

async fn fill(url: &str) -> Result<()> {
    let (now, players) = (std::time::SystemTime::UNIX_EPOCH.elapsed()?.as_millis(), OLD_DUELS / 5);
    let numbers = format!(
        "(WITH RECURSIVE n(i) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT i + 1 FROM n WHERE i < {OLD_DUELS}) SELECT i FROM n) AS n"
    );
    let sql = format!(
        "INSERT INTO players (id, name, name_key, created_at) SELECT i, 'p' || i, 'p' || i, 1 FROM {numbers} WHERE i <= {players};
         INSERT INTO duel_ratings SELECT i, i % 2, 1000 + i % 997, 80, 0.06, 10 FROM {numbers} WHERE i <= {players};
         INSERT INTO duels (id, code, is_quick, level, par, seed, deal, closes_at, is_settled)
            SELECT i, i, 1, level, par, i, deal, {now} - 1000 * i, 1 FROM {numbers}, duels;
         INSERT INTO duel_runs (id, duel_id, player_id, runner, seed, is_bot, joined_at, seen_at, due_at, started_at,
                turns, ending, millis, score, rating, deviation, is_recording)
            SELECT 2 * i + side.column1, i, CASE WHEN i % 10 = 0 AND side.column1 = 0
                    THEN (SELECT host_id FROM duels WHERE host_id IS NOT NULL) ELSE 1 + (2 * i + side.column1) % {players} END,
                'player', i, i % 2, {now} - 1000 * i, 1, 1, 1, '{}', 'stuck', 9000, 10, 1000 + i % 997, 80, 1
            FROM {numbers}, (VALUES (0), (1)) AS side;
         {}",
        "a0:1000 ".repeat(25),
        // PostgreSQL would soon do this by itself.
        if url.starts_with("postgres") { "ANALYZE" } else { "" },
    );
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut AnyConnection::connect(url).await?).await?;
    Ok(())
}
