//! A grade for each move, and an accuracy for a game.

use super::Aim;
use crate::games::g2187::rules::{Board, Move};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Best,
    Good,
    Mistake,
    Blunder,
}

impl Grade {
    pub const ALL: [Self; 4] = [Self::Best, Self::Good, Self::Mistake, Self::Blunder];

    pub(super) fn of_loss(loss: f32) -> Self {
        match loss {
            ..=0.0 => Self::Best,
            ..1.0 => Self::Good,
            ..2.5 => Self::Mistake,
            _ => Self::Blunder,
        }
    }

    pub fn name(self) -> &'static str {
        ["best", "good", "mistake", "blunder"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub key: Move,
    /// The same as `key`, if no other was better.
    pub best: Move,
    pub grade: Grade,
    /// 100 for the best key, 20 where a mistake begins, and toward 0 from there.
    pub accuracy: u8,
}

impl Verdict {
    pub fn of(aim: Aim, board: &Board, key: Move) -> Self {
        let losses = aim.losses(board);
        let loss = losses.iter().find(|(other, _)| *other == key).map_or(0.0, |&(_, loss)| loss);
        let best = losses.first().filter(|_| loss > 0.0).map_or(key, |&(best, _)| best);
        Self { key, best, grade: Grade::of_loss(loss), accuracy: (100.0 / (1.0 + 4.0 * loss * loss)) as u8 }
    }
}

/// The running totals of a game's verdicts.
#[derive(Default)]
pub struct Marks {
    counts: [usize; 4],
    accuracies: usize,
}

impl Marks {
    pub fn add(&mut self, verdict: &Verdict) {
        self.counts[verdict.grade as usize] += 1;
        self.accuracies += usize::from(verdict.accuracy);
    }

    pub fn count(&self, grade: Grade) -> usize {
        self.counts[grade as usize]
    }

    pub fn moves(&self) -> usize {
        self.counts.iter().sum()
    }

    /// The mean over the moves, from 0 to 100; 0 if there are none.
    pub fn accuracy(&self) -> u8 {
        (self.accuracies / self.moves().max(1)) as u8
    }
}
