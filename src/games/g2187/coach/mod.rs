//! Judging moves: grades for a review, and tips during play.
//!
//! Everything here starts from one board, so no judgement can use a tile that had not appeared.

mod dig_reason;
mod grade;
#[cfg(test)]
mod simulations;
mod tip;

pub use self::{
    grade::{Grade, Marks, Verdict},
    tip::{Advice, reason, tip},
};
use super::{
    rules::{Board, Move},
    solver::{self, KeyValues, digging},
};

/// What a game is played for, which decides what a good move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// To keep room on the board, as in 2187.
    Survive,
    /// To make 2187 soon, as in Dig.
    Dig,
}

impl Aim {
    /// The keys that change the board, the best first, with how much each loses against the best.
    /// A loss of 1 is where a mistake begins.
    fn losses(self, board: &Board) -> Vec<(Move, f32)> {
        let (values, mistake): (KeyValues, f32) = match self {
            Self::Survive => (solver::key_values(board), 35.0),
            Self::Dig => (digging::key_values(board), 350.0),
        };
        let best = values.into_iter().flatten().fold(f32::MIN, f32::max);
        let loss = |key: Move| Some((key, (best - values[key as usize]?) / mistake));
        let mut losses: Vec<_> = Move::ALL.into_iter().filter_map(loss).collect();
        losses.sort_by(|a, b| a.1.total_cmp(&b.1));
        losses
    }
}
