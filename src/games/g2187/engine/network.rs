//! What a board is worth: the sum of a few dozen weights, each looked up by a few of its cells.
//!
//! All of a network's tables lie end to end in one list of weights. Groups of cells that are mirror
//! images share their entries, so what is learned in one corner holds in the others.

use super::packed::Packed;

/// A way to value a board just after a fall, before its new tile. Less is better.
pub trait Network: Copy {
    const WEIGHTS: usize;
    /// What a move itself costs.
    const PER_MOVE: i32;
    /// The cost of a board with no move left.
    const STUCK: i32;
    /// How much worse than the best a key may look and still be searched further.
    const MARGIN: i32;

    /// How many boards a search may value, for each step of effort.
    fn budget(board: &Packed) -> u32;

    /// Whether the game has reached its goal, so that the board costs nothing more.
    fn is_done(board: &Packed) -> bool;

    /// Calls `visit` with the index of each weight that counts for this board.
    fn entries(self, board: &Packed, visit: impl FnMut(usize));
}
