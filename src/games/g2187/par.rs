//! The player who sets par in Dig. For each key it imagines a few runs of new tiles, finds the best
//! line of play in each, and takes the average. It never sees the game's generator.
//!
//! It also decides which deals are dealt, so any change here changes what a level and a seed give.
//! Its sums are whole numbers, and a test pins its deals. The engine plays better.

use super::{
    engine::packed::Packed,
    rules::{Board, Move, Tile},
};

/// How many runs of new tiles it imagines, and how many moves it looks ahead in each.
const FUTURES: u32 = 4;
const MOVES: u32 = 3;
/// The costs of a board: for each large merge still to make, and for each tile on it.
const PER_MERGE: u32 = 1200;
const PER_TILE: u32 = 60;
/// The weight of the distance between the parts that merge next, the pair above them, and each
/// pair above that.
const PER_DISTANCE: [u32; 3] = [8, 10, 3];
/// The cost of a board with no move left, which is far above that of any other.
const STUCK: u32 = 50_000;

/// The key of the player who sets par, or `None` once 2187 is dug or no move is left.
pub fn par_key(board: &Board) -> Option<Move> {
    let costs = Move::ALL.into_iter().filter_map(|key| Some((key, expected_cost(board, key)?)));
    costs.min_by_key(|&(_, cost)| cost).map(|(key, _)| key).filter(|_| board.highest() < Tile::GOAL)
}

/// A key's mean cost over the imagined futures, or `None` if it changes nothing.
fn expected_cost(board: &Board, key: Move) -> Option<u32> {
    let after = Packed::from(board).shift(key)?;
    let costs = (0..FUTURES).map(|future| best_line(after, key, MOVES - 1, future));
    Some(costs.sum::<u32>() / FUTURES)
}

/// The least cost that can be reached in `moves` more moves, from a board just after `key`.
fn best_line(board: Packed, key: Move, moves: u32, future: u32) -> u32 {
    let here = cost(&board);
    if here == 0 || moves == 0 {
        return here;
    }
    let board = if key == Move::Merge { board } else { with_imagined_tile(board, future + 5 * moves) };
    let lines = Move::ALL.map(|key| Some(best_line(board.shift(key)?, key, moves - 1, future)));
    // Each board on the way counts a little, or a merge could be put off for ever.
    here / 4 + lines.into_iter().flatten().min().unwrap_or(STUCK)
}

/// Adds an imagined new tile. Successive draws step through the free cells by the golden ratio, which spreads
/// them evenly.
fn with_imagined_tile(board: Packed, draw: u32) -> Packed {
    let choice = (draw as usize * 40_503 % 65_536) * board.free_count() / 65_536;
    board.free_cells().nth(choice).map_or(board, |cell| board.with_tile(cell, 1))
}

fn cost(board: &Packed) -> u32 {
    let cells = board.cells_by_rank();
    let goal = usize::from(Tile::GOAL.rank());
    if cells[goal] != 0 {
        return 0;
    }
    let next = (1..goal).rfind(|&rank| cells[rank].count_ones() >= 3).unwrap_or(1);
    let apart = (next..goal).map(|rank| PER_DISTANCE[(rank - next).min(2)] * spread(cells[rank]));
    let tiles = 36 - cells[0].count_ones();
    PER_MERGE * (goal - next) as u32 + PER_TILE * tiles + apart.sum::<u32>()
}

/// The distances between the first three of some cells, with a little more for those out of line.
fn spread(cells: u64) -> u32 {
    let first = cells.trailing_zeros();
    let rest = cells & cells.wrapping_sub(1);
    let second = rest.trailing_zeros();
    let third = (rest & rest.wrapping_sub(1)).trailing_zeros();
    let between = |(a, b): (u32, u32)| {
        let rows = (a / 6).abs_diff(b / 6);
        let columns = (a % 6).abs_diff(b % 6);
        4 * (rows + columns) + if rows > 0 && columns > 0 { 2 } else { 0 }
    };
    let pairs = [(first, second), (first, third), (second, third)];
    pairs.into_iter().filter(|&(_, later)| later < u64::BITS).map(between).sum()
}
