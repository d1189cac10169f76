//! The rules of 2187. They do no I/O, read no clock and draw nothing.

mod board;
mod dig;
mod game;
mod parse;
mod record;
#[cfg(test)]
pub mod tests;

pub use board::{Board, Merges, Move, Path, SIDE, Tile};
pub use dig::{MOVE_LIMIT, next_merge};
pub use game::{Game, GameState, Position, Step};
pub use record::{Record, TOP_WIN_SCORE};
