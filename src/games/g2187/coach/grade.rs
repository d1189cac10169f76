//! A cost and a grade for each move, and their totals for a game.
//!
//! Costs are in hundredths: of a move in a dig, and of the smallest mistake in 2187.

use crate::games::g2187::{
    engine::{Aim, Costs, best_key, least},
    rules::{Board, Move},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Best,
    Good,
    Mistake,
    Blunder,
}

impl Grade {
    pub const ALL: [Self; 4] = [Self::Best, Self::Good, Self::Mistake, Self::Blunder];

    pub fn name(self) -> &'static str {
        ["best", "good", "mistake", "blunder"][self as usize]
    }
}

/// How one key compares with the best key on its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub key: Move,
    /// The best key, which is the same as `key` if no other was better.
    pub best: Move,
    /// How much worse the key is than the best.
    pub cost: i32,
    /// In a dig, the moves that were still needed with the best key.
    pub needed: i32,
}

impl Verdict {
    pub fn of(aim: Aim, board: &Board, key: Move) -> Self {
        Self::among(aim.coach_costs(board), key)
    }

    pub fn among(costs: Costs, key: Move) -> Self {
        let needed = least(costs).unwrap_or(0);
        let cost = costs[key as usize].map_or(0, |cost| cost - needed);
        Self { key, best: best_key(costs).filter(|_| cost > 0).unwrap_or(key), cost, needed }
    }

    /// The key's grade. A mistake begins where the cost rounds to 1.0, and a blunder where it rounds to 2.5.
    pub fn grade(&self) -> Grade {
        match self.cost {
            ..=0 => Grade::Best,
            1..95 => Grade::Good,
            95..245 => Grade::Mistake,
            _ => Grade::Blunder,
        }
    }

    /// The key's accuracy: 100 for the best key, about 20 where a mistake begins, and toward 0 from there.
    pub fn accuracy(&self) -> u8 {
        (1_000_000 / (10_000 + 4 * i64::from(self.cost).pow(2))) as u8
    }
}

/// The running totals of a game's verdicts.
#[derive(Default)]
pub struct GradeTotals {
    counts: [usize; 4],
    accuracies: usize,
    expected: Option<i32>,
    lost: i32,
    left: i32,
}

impl GradeTotals {
    pub fn add(&mut self, verdict: &Verdict) {
        self.counts[verdict.grade() as usize] += 1;
        self.accuracies += usize::from(verdict.accuracy());
        self.expected.get_or_insert(verdict.needed);
        self.lost = self.lost.saturating_add(verdict.cost);
        self.left = verdict.needed + verdict.cost - 100;
    }

    pub fn count(&self, grade: Grade) -> usize {
        self.counts[grade as usize]
    }

    pub fn moves(&self) -> usize {
        self.counts.iter().sum()
    }

    /// The mean accuracy of the moves, from 0 to 100. It is 0 if there are none.
    pub fn accuracy(&self) -> u8 {
        (self.accuracies / self.moves().max(1)) as u8
    }

    /// The moves that a dig needed, as seen from its first board.
    pub fn expected(&self) -> i32 {
        self.expected.unwrap_or(0)
    }

    pub fn lost(&self) -> i32 {
        self.lost
    }

    /// The moves that a dig still needed after its last one, which is 0 if that dug it.
    pub fn left(&self) -> i32 {
        self.left
    }

    /// The moves that the new tiles saved: whatever the player's keys do not account for.
    pub fn luck(&self) -> i32 {
        self.expected() + self.lost - self.left - 100 * self.moves() as i32
    }
}
