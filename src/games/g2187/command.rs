//! The `2187` command's flags.

use clap::{Args, FromArgMatches, error::ErrorKind};

use super::{
    DAILY, PRACTICE, RANKED,
    autoplay::Autoplay,
    computer::Computer,
    engine::EFFORTS,
    plain::{Auto, Plain2187},
    rules::{Board, Position, Tile},
    screen::Play,
};
use crate::{
    games::{Command, Console, Launch},
    ui::Opening,
};

pub const COMMAND: Command = Command {
    name: "2187",
    title: "2187",
    arguments: Options::augment_args,
    launch: |arguments, console| Options::from_arg_matches(arguments)?.launch(console),
};

/// Play 2187
#[derive(Args)]
struct Options {
    /// Read w, a, s, d, e from stdin and print the board after each; automatic without a terminal
    #[arg(long)]
    plain: bool,
    /// Plain mode, with a line of JSON for each board
    #[arg(long)]
    json: bool,
    /// Fix the tiles (unranked)
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Start from six rows like 0,0,0,0,0,1 with / between them (unranked)
    #[arg(long, value_name = "ROWS", allow_hyphen_values = true)]
    board: Option<Board>,
    /// Let the computer play
    #[arg(long)]
    auto: bool,
    /// Stop the computer once it has made this tile
    #[arg(long, value_name = "TILE", requires = "auto")]
    until: Option<Tile>,
    /// Let the computer search up to this many times as much, from 1 to 50
    #[arg(long, value_name = "N", requires = "auto", default_value_t = 1, value_parser = clap::value_parser!(u32).range(EFFORTS))]
    effort: u32,
    /// Today's game, the same for everyone
    #[arg(long, conflicts_with_all = ["plain", "json", "seed", "board", "auto", "practice"])]
    daily: bool,
    /// A saved game with undo and tips (unranked)
    #[arg(long, conflicts_with_all = ["plain", "json", "seed", "board", "auto"])]
    practice: bool,
}

impl Options {
    fn launch(self, console: Console) -> Result<Launch, clap::Error> {
        let Self { seed, board, until, effort, .. } = self;
        let autoplay = Autoplay { until, effort };
        let start = Position::new(seed.unwrap_or_else(rand::random), board);
        if self.plain || self.json || !console.is_interactive() {
            if self.daily || self.practice {
                return Err(clap::Error::raw(
                    ErrorKind::ArgumentConflict,
                    "saved games need a terminal; use ssh -t\n",
                ));
            }
            let plain = Plain2187 { position: start, json: self.json };
            return Ok(if self.auto {
                Launch::Computation(Box::new(Auto { plain, has_started: false, autoplay }))
            } else {
                Launch::Filter(Box::new(plain))
            });
        }
        Ok(Launch::Screen(if self.auto {
            Opening::unsaved(move |world| Computer::new(start.clone(), autoplay, world))
        } else if seed.is_some() || board.is_some() {
            Opening::unsaved(move |_| Play::custom(seed, board))
        } else if self.daily {
            DAILY.opening()
        } else if self.practice {
            PRACTICE.opening()
        } else {
            RANKED.opening()
        }))
    }
}
