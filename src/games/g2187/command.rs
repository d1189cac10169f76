//! The `2187` command's flags.

use clap::error::ErrorKind;

use super::{
    DAILY, PRACTICE, RANKED,
    computer::Computer,
    plain::{Auto, Plain},
    rules::{Board, Position, Tile},
    screen::Play,
};
use crate::{
    games::{Console, Launch},
    ui::Opening,
};

/// Play 2187
#[derive(clap::Args)]
pub struct Options {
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
    /// Let the solver play
    #[arg(long)]
    auto: bool,
    /// Stop the solver once it has made this tile
    #[arg(long, value_name = "TILE", requires = "auto")]
    until: Option<Tile>,
    /// Today's game, the same for everyone
    #[arg(long, conflicts_with_all = ["plain", "json", "seed", "board", "auto", "practice"])]
    daily: bool,
    /// A saved game with undo and tips (unranked)
    #[arg(long, conflicts_with_all = ["plain", "json", "seed", "board", "auto"])]
    practice: bool,
}

impl Options {
    pub fn launch(self, console: Console) -> Result<Launch, clap::Error> {
        let Self { seed, board, until, .. } = self;
        let start = Position::new(seed.unwrap_or_else(rand::random), board);
        if self.plain || self.json || !console.is_interactive() {
            if self.daily || self.practice {
                return Err(clap::Error::raw(
                    ErrorKind::ArgumentConflict,
                    "saved games need a terminal; use ssh -t\n",
                ));
            }
            let plain = Plain::new(start, self.json);
            return Ok(if self.auto {
                Launch::Grind(Box::new(Auto { plain, until }))
            } else {
                Launch::Filter(Box::new(plain))
            });
        }
        Ok(Launch::Screen(if self.auto {
            Opening::unsaved(move |world| Computer::new(start.clone(), until, world))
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
