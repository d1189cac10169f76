//! 2187: a harder 2048 in which three equal tiles merge.

mod command;
mod computer;
mod help;
mod pace;
mod plain;
mod replay;
mod rules;
mod screen;
mod solver;
mod view;

use clap::{Args, FromArgMatches};
use serde_json::{Value, json};

use self::{computer::Computer, replay::Replay, rules::Record, screen::Play};
use super::{Console, Game, Launch, Leaderboard, Mode};
use crate::{
    model::{Merged, Saves, copies, counted},
    ui::{Opening, World},
};

/// The slots, and for the first two also the boards.
const RANKED: &str = "2187";
const DAILY: &str = "2187-daily";
const PRACTICE: &str = "2187-practice";

pub struct Game2187;

impl Game for Game2187 {
    fn name(&self) -> &'static str {
        "2187"
    }

    fn title(&self) -> &'static str {
        "2187"
    }

    fn blurb(&self) -> &'static str {
        "Like 2048, but three tiles merge."
    }

    fn modes(&self, saves: &Saves, world: &World) -> Vec<Mode> {
        let record = |slot: &str| saves.get(slot)?.parse::<Record>().ok();
        let unfinished = |slot: &str| record(slot).filter(|record| !record.is_finished());
        let play = match unfinished(RANKED) {
            Some(record) => ("Continue", format!("Your game is waiting: {}.", progress(&record))),
            None => ("Play", "Build the 2187 tile. Every move is saved.".into()),
        };
        let daily = match record(DAILY).filter(|record| record.daily == Some(world.today)) {
            Some(record) if record.is_finished() => format!("Done for today: {}.", progress(&record)),
            Some(record) => format!("Today's try is under way: {}.", progress(&record)),
            None => format!("The same tiles for everyone on {}. One try.", world.today),
        };
        let mut modes = vec![
            Mode::new(play.0, play.1, Play::opening(RANKED)),
            Mode::new("Daily", daily, Play::opening(DAILY)),
            Mode::new("Practice", "Unlimited undo and tips. Not ranked.", Play::opening(PRACTICE)),
            Mode::new(
                "Computer",
                "Watch the computer play.",
                Opening::unsaved(|world| {
                    Computer::new(rules::Position::new(rand::random(), None), None, world)
                }),
            ),
        ];
        for (slot, _) in self.slots().iter().flat_map(|family| copies(saves, family)) {
            if let Some(record) = unfinished(slot) {
                let about = format!("A game kept when you linked: {}.", progress(&record));
                modes.push(Mode::new("Kept", about, Play::opening(slot)));
            }
        }
        modes
    }

    fn leaderboards(&self) -> &'static [Leaderboard] {
        &[
            Leaderboard { id: RANKED, title: "2187", feat: "Tile", daily: false, replay: Some(Replay::open) },
            Leaderboard {
                id: DAILY,
                title: "Daily 2187",
                feat: "Tile",
                daily: true,
                replay: Some(Replay::open),
            },
        ]
    }

    fn command(&self) -> clap::Command {
        command::Options::augment_args(clap::Command::new(self.name()))
    }

    fn launch(&self, arguments: &clap::ArgMatches, console: Console) -> Result<Launch, clap::Error> {
        command::Options::from_arg_matches(arguments)?.launch(console)
    }

    fn slots(&self) -> &'static [&'static str] {
        &[RANKED, DAILY, PRACTICE]
    }

    fn describe(&self, _: &str, text: &str) -> Option<Value> {
        let game = text.parse::<Record>().ok()?.game;
        let standing = game.standing();
        Some(json!({
            "board": standing.board.values(),
            "score": standing.score,
            "moves": standing.moves,
            "keys": game.letters(),
        }))
    }

    fn merge(&self, _: &str, kept: &str, other: &str) -> Merged {
        let (Ok(ours), Ok(theirs)) = (kept.parse::<Record>(), other.parse::<Record>()) else {
            return Merged::KeepBoth;
        };
        // A finished game is on the boards already; its save only marks a day's try as used.
        match (ours.is_finished(), theirs.is_finished()) {
            (true, _) if theirs.daily > ours.daily || theirs.daily.is_none() => Merged::One(other.into()),
            (_, true) => Merged::One(kept.into()),
            _ => Merged::KeepBoth,
        }
    }
}

fn progress(record: &Record) -> String {
    let standing = record.game.standing();
    let (points, moves) = (counted(standing.score, "point"), counted(standing.moves as u64, "move"));
    format!("{points}, tile {}, {moves}", standing.board.highest().value())
}
