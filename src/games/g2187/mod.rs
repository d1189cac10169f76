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
mod tutorial;
mod view;

use clap::{Args, FromArgMatches};

use self::{computer::Computer, replay::Replay, rules::Position, screen::Play};
use super::{Console, Format, Game, Launch, Mode, Ranking};

const RANKED: Mode = Mode {
    id: "2187",
    title: "2187",
    label: "Play",
    about: "Build the 2187 tile. Every move is saved.",
    format: Some(Format::seeded::<rules::Game>()),
    ranking: Some(Ranking { feat: "Tile", replay: Some(Replay::open) }),
    daily: false,
    undo: false,
    screen: Play::open,
};
const DAILY: Mode = Mode {
    id: "2187-daily",
    title: "Daily 2187",
    label: "Daily",
    about: "The same tiles",
    daily: true,
    ..RANKED
};
const PRACTICE: Mode = Mode {
    id: "2187-practice",
    title: "2187 practice",
    label: "Practice",
    about: "Unlimited undo and tips. Not ranked.",
    ranking: None,
    undo: true,
    ..RANKED
};
const COMPUTER: Mode = Mode {
    id: "2187-computer",
    title: "2187 by computer",
    label: "Computer",
    about: "Watch the computer play.",
    format: None,
    ranking: None,
    screen: |_, cx| Box::new(Computer::new(Position::new(rand::random(), None), None, cx.world)),
    ..RANKED
};
pub static MODES: [Mode; 4] = [RANKED, DAILY, PRACTICE, COMPUTER];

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

    fn modes(&self) -> &'static [Mode] {
        &MODES
    }

    fn command(&self) -> clap::Command {
        command::Options::augment_args(clap::Command::new(self.name()))
    }

    fn launch(&self, arguments: &clap::ArgMatches, console: Console) -> Result<Launch, clap::Error> {
        command::Options::from_arg_matches(arguments)?.launch(console)
    }
}
