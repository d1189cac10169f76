//! The network for Dig. Its value is the moves still needed, in hundredths.
//!
//! It sees tiles by their role: the parts that merge next, the pair above them, and so on. So what
//! it learns about gathering 27s also holds for 243s.

use std::{array, sync::LazyLock};

use super::{
    network::Network,
    packed::Packed,
    placings::{Cells, Placings, landings},
    sixes::Sixes,
};
use crate::games::g2187::rules::Tile;

const GOAL: usize = Tile::GOAL.rank() as usize;
/// The number of stages. A board's stage is how many large merges come after the next one.
const STAGES: usize = 5;

// The tables of placings that each stage has. The first two have a second table for when small
// tiles have made spare parts, and the last two have one for each higher pair.
const PARTS: usize = 0;
const PARTS_LANDED: usize = 2;
const PAIR_LANDED: usize = 4;
const PAIRS: usize = 5;
const BELOW_PAIRS: usize = PAIRS + STAGES - 1;
const PER_STAGE: usize = BELOW_PAIRS + STAGES - 1;

// Where each group of tables begins. The first is for groups of six cells.
pub const PLACINGS: usize = Sixes::WEIGHTS;
const CROWDING: usize = PLACINGS + STAGES * PER_STAGE * Placings::COUNT;

pub struct Digging {
    stages: [Sixes; STAGES],
    placings: Placings,
}

pub static DIGGING: LazyLock<Digging> = LazyLock::new(|| Digging {
    stages: array::from_fn(|stage| {
        let next = GOAL - 1 - stage;
        // Empty, 1, 3, other small tiles, the parts that merge next, the pair above, and the rest.
        Sixes::new(|rank| if rank < next { rank.min(3) } else { 4 + (rank - next).min(2) })
    }),
    placings: Placings::new(),
});

/// Corrects a cost for the search. The weights were learned from play without one. With one, the engine needs
/// fewer moves than they say, except for the last few, which the search has counted itself. The trainer's
/// `predictions` checks this.
pub fn with_search(cost: i32) -> i32 {
    const COUNTED: i32 = 400;
    const PERCENT: i32 = 78;
    cost.min(COUNTED + (cost - COUNTED) * PERCENT / 100)
}

impl Network for &Digging {
    const WEIGHTS: usize = CROWDING + STAGES * 37 * 4;
    const PER_MOVE: i32 = 100;
    const STUCK: i32 = 150 * Self::PER_MOVE;
    const MARGIN: i32 = Self::PER_MOVE;

    fn budget(_: &Packed) -> u32 {
        400
    }

    fn is_done(board: &Packed) -> bool {
        // 2187 is rank 8, so it and all above it have a cell's highest bit.
        board.rows.iter().any(|row| row & 0x88_8888 != 0)
    }

    fn entries(self, board: &Packed, mut visit: impl FnMut(usize)) {
        let cells = board.cells_by_rank();
        let placings = &self.placings;
        let stage = (0..STAGES).find(|stage| cells[GOAL - 1 - stage].count_ones() >= 3).unwrap_or(STAGES - 1);
        let next = GOAL - 1 - stage;
        let spare = (cells[next].count_ones() as usize).saturating_sub(3).min(3);
        let table = |table: usize| PLACINGS + (stage * PER_STAGE + table) * Placings::COUNT;

        self.stages[stage].entries(board, &mut visit);
        visit(CROWDING + (stage * 37 + cells[0].count_ones() as usize) * 4 + spare);
        // Six parts or more can be chosen from in too many ways.
        if spare < 3 {
            placings.each_three(cells[next], |placing| visit(table(PARTS + spare.min(1)) + placing));
            for parts in landings(cells[next], cells[0]) {
                placings.each_three(parts, |placing| visit(table(PARTS_LANDED + spare.min(1)) + placing));
            }
        }
        for pair in landings(cells[next + 1], cells[0]).into_iter().filter_map(|pair| Cells(pair).pair()) {
            visit(table(PAIR_LANDED) + placings.of_pair(pair));
        }
        for height in 0..stage {
            let Some(pair) = Cells(cells[next + height + 1]).pair() else { continue };
            visit(table(PAIRS + height) + placings.of_pair(pair));
            for part in Cells(cells[next + height]) {
                visit(table(BELOW_PAIRS + height) + placings.beside_pair(part, pair));
            }
        }
    }
}
