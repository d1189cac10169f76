//! An expectimax player. It sees only the board, never the game's generator, and counts its
//! effort in nodes, so the same board always gets the same move.

mod packed;
mod value;

use self::packed::Packed;
use super::rules::{Board, Move, Tile};

/// New tiles are tried on about this many cells, spread over the free ones.
const CELLS_TRIED: usize = 3;
/// A search one move deeper visits about this many times the nodes.
const GROWTH: u32 = 16;
const MAX_DEPTH: u32 = 6;
/// Far below the value of any board that still has a move.
const DEAD: f32 = -20_000.0;

/// The best key, or `None` if the game is over or has reached `goal`.
pub fn move_toward(board: &Board, goal: Option<Tile>) -> Option<Move> {
    if goal.is_some_and(|goal| board.highest() >= goal) {
        return None;
    }
    let packed = Packed::from(board);
    // Games are lost on crowded boards, so that is where the effort goes.
    let budget = match packed.free_count() {
        0..=4 => 60_000,
        5..=8 => 10_000,
        _ => 0,
    };
    let mut search = Search { nodes: 0 };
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

struct Search {
    nodes: u32,
}

impl Search {
    /// The best key and its value, looking past `depth` new tiles.
    fn choose(&mut self, board: &Packed, depth: u32) -> (f32, Option<Move>) {
        let mut best = (DEAD, None);
        for key in Move::ALL {
            let Some(after) = board.shift(key) else { continue };
            self.nodes += 1;
            let value = match key {
                _ if depth == 0 => value::of(&after),
                // Merging in place brings no new tile, so it is a free move.
                Move::Merge => self.choose(&after, depth).0,
                _ => self.expect(&after, depth - 1),
            };
            if best.1.is_none() || value >= best.0 {
                best = (value, Some(key));
            }
        }
        best
    }

    fn expect(&mut self, board: &Packed, depth: u32) -> f32 {
        let stride = board.free_count().div_ceil(CELLS_TRIED).max(1);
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
    fn it_finds_the_one_merge_on_a_full_board() {
        let board = "1,1,1,9,27,81/27,81,243,729,3,9/3,9,27,81,243,729/243,729,3,9,27,81/27,81,243,729,3,9/3,9,27,81,243,729";
        let board: Board = board.parse().unwrap();
        let key = move_toward(&board, None).unwrap();
        assert_eq!(board.shift(key).points, 3);
    }

    #[test]
    fn it_wins_and_stops_at_its_goal() {
        let mut position = Position::new(1, None);
        while let Some(key) = move_toward(&position.standing.board, Some(Tile::GOAL)) {
            assert!(position.press(key).is_some());
        }
        assert_eq!(position.standing.board.highest(), Tile::GOAL);
    }
}
