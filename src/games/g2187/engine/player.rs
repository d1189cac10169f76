//! The engine with slips, which are keys pressed at random. It is a rival that can be beaten, and stands in
//! for people in simulations.

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::Aim;
use crate::games::g2187::rules::{Board, Move};

pub struct SlippingPlayer {
    aim: Aim,
    effort: u32,
    slips_in_100: u64,
    generator: Xoshiro256PlusPlus,
}

impl SlippingPlayer {
    /// A player who slips on this many of 100 keys. The seed fixes when it slips, and how.
    pub fn new(aim: Aim, effort: u32, slips_in_100: u64, seed: u64) -> Self {
        Self { aim, effort, slips_in_100, generator: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }

    /// The engine's key or, in a slip, any key that changes the board. It is `None` once the game has ended.
    pub fn key(&mut self, board: &Board) -> Option<Move> {
        if self.generator.next_u64() % 100 >= self.slips_in_100 || self.aim.is_reached(board) {
            return self.aim.key(board, self.effort);
        }
        let keys = Move::ALL.into_iter().filter(|&key| board.shift(key).board != *board);
        keys.min_by_key(|_| self.generator.next_u64())
    }
}
