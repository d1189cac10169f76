//! What Dig adds to the rules: the next merge on the way to 2187, and a limit on moves.

use super::{Board, Tile};

/// The number of moves at which a dig ends, dug or not.
pub const MOVE_LIMIT: usize = 200;

/// The tile of which three must merge next, or `None` once 2187 is dug.
pub fn next_merge(board: &Board) -> Option<Tile> {
    let mut parts = (1..Tile::GOAL.rank()).map(Tile::of_rank);
    let next = parts.rfind(|&part| board.tiles().filter(|&tile| tile == part).count() >= 3);
    next.filter(|_| board.highest() < Tile::GOAL)
}
