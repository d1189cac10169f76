//! The total cost of a stored dig's keys, for the profile's chart.

use super::{
    coach::Verdict,
    dig::{self, Dig},
    engine::Aim,
};
use crate::{games::Record, model::GameResult};

/// The engine's effort: a tenth of a review's, so that even the longest dig is one short job.
const EFFORT: u32 = 1;
/// The most that one key counts for. One that ends a game would otherwise outweigh a week of others.
const MAX_FOR_A_MOVE: i32 = 1000;

#[derive(Clone, Copy, Default)]
pub struct Losses {
    /// The total cost, in hundredths of a move.
    pub lost: u64,
    pub moves: u64,
}

impl Losses {
    /// Whether a result is a dig that a person played.
    pub fn apply_to(result: &GameResult) -> bool {
        [dig::DAILY.id, dig::TRAINING.id].contains(&&result.leaderboard[..])
    }

    /// Grades a stored dig. It takes some milliseconds, so it must run on the solver's threads.
    pub fn of(record: &str) -> Self {
        let Ok(Record { game: dig, .. }) = record.parse::<Record<Dig>>() else { return Self::default() };
        let mut position = dig.game().after(0).0;
        let keys = dig.game().keys();
        let cost = |&key| {
            let costs = Aim::Dig.costs(&position.state.board, EFFORT);
            position.press(key);
            Verdict::among(costs, key).cost.min(MAX_FOR_A_MOVE) as u64
        };
        Self { lost: keys.iter().map(cost).sum(), moves: keys.len() as u64 }
    }
}
