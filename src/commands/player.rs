//! The commands that concern the player who runs them.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{export, scores};
use crate::{
    app::replay_opening,
    arcade::Login,
    games::{self, MAIN_MODE},
    link::{Cut, Link, Stream},
    model::{GameId, Pass, Result, Saves, counted, grouped, streak},
    ui::{Change, Opening},
};

#[derive(clap::Subcommand)]
pub enum PlayerCommand {
    /// Show the best games, and your rank
    Scores {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Watch a finished game (needs a terminal)
    Replay {
        /// As `scores` lists it; without one, your last game
        id: Option<GameId>,
    },
    /// Show your name, keys, saved game and statistics
    Whoami {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Change your name
    Name { name: String },
    /// Get a new pass, which replaces any old one
    Pass,
    /// Join the player who owns a pass, keeping the progress of both
    Link {
        #[arg(required = true)]
        pass: Vec<String>,
    },
    /// Take a key off your player
    Unlink {
        /// As `whoami` lists it
        fingerprint: String,
    },
    /// Print all that is stored about you, as JSON
    Export,
    /// Delete your name, saves and scores for good
    Delete {
        /// Confirm
        #[arg(long, required = true)]
        yes: bool,
    },
}

pub enum Outcome {
    Status(u8),
    Show(Opening),
}

pub async fn run(
    command: PlayerCommand,
    login: &Arc<Login>,
    link: &Link,
) -> std::result::Result<Outcome, Cut> {
    let change = async |change| make_change(change, login, link).await.map(Outcome::Status);
    let answer = match command {
        PlayerCommand::Scores { json } => scores::all(login, json).await,
        PlayerCommand::Whoami { json } => whoami(login, json).await,
        PlayerCommand::Name { name } => return change(Change::Rename(name)).await,
        PlayerCommand::Pass => return change(Change::SetPass(Pass::random())).await,
        PlayerCommand::Link { pass } => return change(Change::Link(pass.join(" "))).await,
        PlayerCommand::Unlink { fingerprint } => return change(Change::Unlink(fingerprint)).await,
        PlayerCommand::Delete { .. } => return change(Change::Delete).await,
        PlayerCommand::Export => return export::run(login, link).await.map(Outcome::Status),
        PlayerCommand::Replay { id } => match login.replay(id).await {
            Ok((name, game)) if link.console.is_interactive() => {
                return Ok(Outcome::Show(replay_opening(name, game)));
            }
            Ok((_, game)) => {
                let command = login.world().address.replay(game.outcome.id);
                return link
                    .refuse(&format!("A replay needs a terminal:\n  {command}"))
                    .await
                    .map(|_| Outcome::Status(2));
            }
            Err(why) => Err(why),
        },
    };
    let status = match answer {
        Ok(text) => link.print(Stream::Out, text + "\n").await.map(|()| 0),
        Err(why) => link.refuse(&why.to_string()).await,
    };
    status.map(Outcome::Status)
}

async fn make_change(change: Change, login: &Arc<Login>, link: &Link) -> std::result::Result<u8, Cut> {
    let say = async |text: String| link.print(Stream::Out, text + "\n").await;
    // Were the pass printed afterwards, a lost answer could leave a pass in force that nobody has seen.
    let is_said_first = matches!(change, Change::SetPass(_));
    if is_said_first {
        say(change.success(&login.world())).await?;
    }
    let (result, world) = (login.clone().change(change.clone()).await, login.world());
    if result.is_ok() && !is_said_first {
        say(change.success(&world)).await?;
    }
    // A new guest's pass is their only way back to a name that may now be theirs.
    if let (Change::Rename(_), Some(advice)) = (&change, world.pass_advice()) {
        say(format!("\n{advice}")).await?;
    }
    match result {
        Ok(()) => Ok(0),
        Err(error) => link.refuse(&change.failure(&error)).await,
    }
}

fn game_under_way(saves: Saves) -> Option<Value> {
    let (format, text) = (MAIN_MODE.format?, saves.get(MAIN_MODE.id)?);
    (format.progress)(text).filter(|progress| !progress.is_finished).and_then(|_| (format.describe)(text))
}

async fn whoami(login: &Login, as_json: bool) -> Result<String> {
    let (profile, world) = (login.profile().await?, login.world());
    let (player, game) = (&world.player, login.read_saves(game_under_way).await?);
    let days = streak(&player.daily_days, world.today);
    if as_json {
        let game = game.map_or(
            Value::Null,
            |game| json!({ "board": game["board"], "score": game["score"], "moves": game["moves"] }),
        );
        let (name, guest) = (&player.name, player.guest);
        let whoami = json!({
            "name": name, "guest": guest, "game": game, "keys": profile.keys, "has_pass": profile.has_pass,
            "streak": days, "statistics": profile.statistics,
        });
        return Ok(whoami.to_string());
    }

    let saved =
        game.map_or("none".into(), |game| format!("score {}, moves {}", game["score"], game["moves"]));
    let mut lines = vec![format!("{}{}", player.name, if player.guest { " (guest)" } else { "" })];
    lines.extend(profile.keys.iter().map(|key| format!("Key: {} {}", key.kind, key.fingerprint)));
    lines.push(format!("Pass: {}", if profile.has_pass { "yes" } else { "none" }));
    lines.push(format!("Saved {} game: {saved}", MAIN_MODE.title));
    lines.push(format!("Daily streak: {}", counted(days as u64, "day")));
    lines.extend(profile.statistics.iter().map(|line| {
        let title = games::leaderboard(&line.board).map_or(&line.board[..], |board| board.title);
        format!(
            "{title}: {}, best {}, average {}",
            counted(line.games, "game"),
            grouped(line.best),
            grouped(line.average)
        )
    }));
    Ok(lines.join("\n"))
}
