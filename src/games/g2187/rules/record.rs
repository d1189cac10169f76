//! How a game of 2187 is stored and ranked. Each move is one of the letters `wasde`.

use serde_json::{Value, json};

use super::{Game, Move, Tile};
use crate::{
    games::{self, Seeded},
    model::{Day, counted},
};

const VERSION: &str = "v1";
/// A win scores this less its moves, of which no game has so many.
pub const TOP_WIN_SCORE: u64 = 1_000_000;

pub type Record = games::Record<Game>;

impl Seeded for Game {
    const COMMAND: &str = "2187 --daily";

    fn deal(seed: u64, _: Option<Day>) -> Self {
        Self::new(seed, None)
    }

    fn read(version: &str, seed: u64, moves: &str) -> Option<Self> {
        let mut game = (version == VERSION).then(|| Self::new(seed, None))?;
        for letter in moves.chars() {
            // A key that changes nothing is never logged, so such a log is not this seed's.
            game.press(Move::from_letter(letter)?)?;
        }
        Some(game)
    }

    fn version(&self) -> &'static str {
        VERSION
    }

    fn seed(&self) -> u64 {
        Self::seed(self)
    }

    fn moves(&self) -> String {
        self.letters()
    }

    fn is_over(&self) -> bool {
        self.state().is_over()
    }

    fn score(&self) -> u64 {
        self.state().score
    }

    fn feat(&self) -> u64 {
        self.state().board.highest().value()
    }

    fn win(&self) -> Option<u64> {
        self.state().is_won().then(|| TOP_WIN_SCORE - self.state().moves as u64)
    }

    /// How far up the ladder of tiles it got.
    fn picture(&self) -> Vec<String> {
        let (made, goal) = (self.state().board.highest().rank().into(), Tile::GOAL.rank().into());
        vec![format!(
            "1 [{:.<1$}] {2}",
            "##".repeat(made),
            2 * usize::max(made, goal),
            self.feat().max(Tile::GOAL.value())
        )]
    }

    fn summary(&self) -> String {
        let (points, moves) = (counted(self.score(), "point"), counted(self.state().moves as u64, "move"));
        format!("{points}, tile {}, {moves}", self.feat())
    }

    fn describe(&self, _: Option<Day>) -> Value {
        let state = self.state();
        json!({ "board": state.board.values(), "score": state.score, "moves": state.moves, "keys": self.letters() })
    }
}
