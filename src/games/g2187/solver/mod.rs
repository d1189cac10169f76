//! An expectimax player. It sees only the board, never the game's generator, and counts its
//! effort in nodes, so the same board always gets the same move.

pub mod digging;
mod packed;
mod value;

use std::ops::RangeInclusive;

use self::packed::Packed;
use super::rules::{Board, Move, Tile};

/// New tiles are tried on about this many cells, spread over the free ones.
const CELLS_TRIED: usize = 3;
/// A deep search of few cells comes to rely on where it thinks the tiles will appear.
const CELLS_TRIED_WITH_EFFORT: usize = 8;
/// A search one move deeper visits about this many times the nodes.
const GROWTH: u32 = 16;
const MAX_DEPTH: u32 = 6;
/// Far below the value of any board that still has a move.
const DEAD: f32 = -20_000.0;

/// What each of `Move::ALL` is worth, more being better; `None` for a key that changes nothing.
pub type KeyValues = [Option<f32>; 5];

#[derive(Clone, Copy)]
pub struct Solver {
    /// It stops once it has made this tile.
    pub until: Option<Tile>,
    /// Multiplies the nodes that a move may visit.
    pub effort: u32,
}

impl Default for Solver {
    fn default() -> Self {
        Self { until: None, effort: 1 }
    }
}

impl Solver {
    pub const EFFORTS: RangeInclusive<i64> = 1..=50;

    /// Few enough that a tip never waits long behind them.
    pub fn moves_per_turn(&self) -> usize {
        8u32.div_ceil(self.effort) as usize
    }

    pub fn has_arrived(&self, board: &Board) -> bool {
        self.until.is_some_and(|goal| board.highest() >= goal)
    }

    /// The best key, or `None` if the game is over or has reached `until`.
    pub fn key(&self, board: &Board) -> Option<Move> {
        if self.has_arrived(board) {
            return None;
        }
        let packed = Packed::from(board);
        // Games are lost on crowded boards, so that is where the effort goes.
        let budget = match packed.free_count() {
            0..=4 => 60_000 * self.effort,
            5..=8 => 10_000 * self.effort,
            9..=12 => 2_000 * (self.effort - 1),
            _ => 200 * (self.effort - 1),
        };
        let cells = if self.effort > 1 { CELLS_TRIED_WITH_EFFORT } else { CELLS_TRIED };
        let mut search = Search { cells, nodes: 0 };
        let mut depth = 1;
        loop {
            let (_, best) = search.choose(&packed, depth);
            if depth == MAX_DEPTH || search.nodes * GROWTH > budget {
                // Packing blurs ranks that no real game reaches, so the rules have the last word.
                return best.into_iter().chain(Move::ALL).find(|&key| board.shift(key).board != *board);
            }
            depth += 1;
        }
    }
}

/// Looks three moves ahead of every key, for a game that is played to last.
pub fn key_values(board: &Board) -> KeyValues {
    let (packed, mut search) = (Packed::from(board), Search { cells: CELLS_TRIED, nodes: 0 });
    Move::ALL.map(|key| search.try_key(&packed, key, 2))
}

struct Search {
    cells: usize,
    nodes: u32,
}

impl Search {
    /// The best key and its value, looking past `depth` new tiles.
    fn choose(&mut self, board: &Packed, depth: u32) -> (f32, Option<Move>) {
        let mut best = (DEAD, None);
        for key in Move::ALL {
            let Some(value) = self.try_key(board, key, depth) else { continue };
            if best.1.is_none() || value >= best.0 {
                best = (value, Some(key));
            }
        }
        best
    }

    fn try_key(&mut self, board: &Packed, key: Move, depth: u32) -> Option<f32> {
        let after = board.shift(key)?;
        self.nodes += 1;
        Some(match key {
            _ if depth == 0 => value::of(&after),
            // Merging in place brings no new tile, so it is a free move.
            Move::Merge => self.choose(&after, depth).0,
            _ => self.expect(&after, depth - 1),
        })
    }

    fn expect(&mut self, board: &Packed, depth: u32) -> f32 {
        let stride = board.free_count().div_ceil(self.cells).max(1);
        let (mut total, mut tried) = (0.0, 0.0);
        for cell in board.free_cells().skip(stride / 2).step_by(stride) {
            total += 0.75 * self.choose(&board.with_tile(cell, 1), depth).0;
            total += 0.25 * self.choose(&board.with_tile(cell, 2), depth).0;
            tried += 1.0;
        }
        total / tried
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::g2187::rules::Position;

    #[test]
    fn it_avoids_the_keys_that_end_the_game() {
        // One cell is free. Only a fall to the left makes a triplet, the 9s of the first column.
        let board = "0,9,81,243,27,729/9,27,243,729,81,27/9,81,27,243,729,81/243,729,81,27,243,729/27,81,243,729,27,81/729,243,27,81,729,243";
        let board: Board = board.parse().unwrap();
        let ends_the_game = |key| {
            let mut position = Position::new(1, Some(board));
            position.press(key).map(|_| position.standing.is_over())
        };
        assert_eq!(Move::ALL.map(ends_the_game), [Some(true), Some(false), None, None, None]);
        for effort in [1, 6] {
            assert_eq!(Solver { until: None, effort }.key(&board), Some(Move::Left));
        }
    }

    #[test]
    fn it_wins_and_stops_at_its_goal() {
        let mut position = Position::new(1, None);
        let solver = Solver { until: Some(Tile::GOAL), ..Solver::default() };
        while let Some(key) = solver.key(&position.standing.board) {
            assert!(position.press(key).is_some());
        }
        assert_eq!(position.standing.board.highest(), Tile::GOAL);
    }
}
