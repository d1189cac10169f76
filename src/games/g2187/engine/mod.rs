//! The computer player of 2187 and Dig. It searches a few moves ahead, and values the boards at the
//! end with weights that it learned by playing itself. `trainer/` makes those.
//!
//! It sees only the board, never the game's generator. It adds whole numbers and counts its effort
//! in boards, so the same board gets the same answer on every machine.

pub mod digging;
pub mod network;
pub mod packed;
mod placings;
mod player;
pub mod search;
mod sixes;
pub mod surviving;

use std::ops::RangeInclusive;

use self::{digging::DIGGING, network::Network, packed::Packed, search::Search, surviving::SURVIVING};
pub use self::{
    player::SlippingPlayer,
    search::{Costs, best_key, least},
};
use super::rules::{Board, Move, Tile};

/// The efforts that a player may ask for. Internally there is also 0, which does not search at all and takes
/// microseconds.
pub const EFFORTS: RangeInclusive<i64> = 1..=50;
/// The effort behind a dig's tips and review.
pub const COACH_EFFORT: u32 = 10;

/// The weights, two bytes each with the low one first. They are read in place, without being copied.
static DIGGING_WEIGHTS: &[u8] = include_bytes!("weights/digging.bin");
static SURVIVING_WEIGHTS: &[u8] = include_bytes!("weights/surviving.bin");

/// What a game is played for, which decides what a good move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// To keep room on the board, as in 2187.
    Survive,
    /// To make 2187 soon, as in Dig.
    Dig,
}

impl Aim {
    /// The best key, or `None` once no move is left or a dig is dug.
    pub fn key(self, board: &Board, effort: u32) -> Option<Move> {
        // Packing cannot hold ranks that no real game reaches, so the rules decide whether a key changes the
        // board.
        let keys = best_key(self.search(board, effort, 2)).into_iter().chain(Move::ALL);
        keys.filter(|_| !self.is_reached(board)).find(|&key| board.shift(key).board != *board)
    }

    /// What each key costs. In a dig that is the moves still needed, the key's
    /// own included, in hundredths. In 2187 only the differences mean anything, and 100 is a mistake.
    pub fn costs(self, board: &Board, effort: u32) -> Costs {
        match self {
            Self::Survive => self.search(board, effort, 2).map(|cost| cost.map(surviving::in_mistakes)),
            Self::Dig => self.search(board, effort, 1).map(|cost| cost.map(digging::with_search)),
        }
    }

    /// The costs behind tips and reviews. 2187 gets less effort, since a game has a hundred times a dig's
    /// moves to grade.
    pub fn coach_costs(self, board: &Board) -> Costs {
        self.costs(board, if self == Self::Dig { COACH_EFFORT } else { 2 })
    }

    fn is_reached(self, board: &Board) -> bool {
        self == Self::Dig && board.highest() >= Tile::GOAL
    }

    fn search(self, board: &Board, effort: u32, rivals: usize) -> Costs {
        fn run<N: Network>(network: N, weights: &[u8], board: Packed, effort: u32, rivals: usize) -> Costs {
            let weights = &weights.as_chunks().0[..N::WEIGHTS];
            let weight = |index: usize| i16::from_le_bytes(weights[index]) as i32;
            Search::new(network, weight).deepen(&board, effort * N::budget(&board), rivals)
        }
        match self {
            Self::Survive => run(&*SURVIVING, SURVIVING_WEIGHTS, board.into(), effort, rivals),
            Self::Dig => run(&*DIGGING, DIGGING_WEIGHTS, board.into(), effort, rivals),
        }
    }
}

#[cfg(test)]
mod tests;
