//! Why a key is good or bad in a dig. Keys are set against each other, since nearly any fall brings
//! tiles closer than they were.

use super::tip::largest_merged;
use crate::games::g2187::rules::{Board, Move, SIDE, Tile};

/// How many moves a reason looks ahead, the key's own included.
const HORIZON: usize = 3;

/// `part` is the tile of which three must merge next.
pub fn dig_reason(board: &Board, key: Move, part: Tile, is_good: bool) -> String {
    let pair = Tile::of_rank(part.rank() + 1);
    let (parts, made) = (part.value(), pair.value());
    let keys = || Move::ALL.into_iter().filter(|&key| board.shift(key).board != *board);
    let moves = |key| moves_to_merge(board, key, part, HORIZON);
    let apart = |key| three_apart(&board.shift(key).board, part);
    let pair_apart = |key| two_apart(&board.shift(key).board, pair);
    let merges = |key| board.shift(key).merges.count();

    let soonest = keys().filter_map(moves).min();
    let is_closest = keys().all(|other| apart(key) <= apart(other));
    match moves(key) {
        Some(1) if is_good => format!("makes {made}"),
        Some(1) => format!("makes a stray {made}"),
        Some(count) if is_good => format!("can make {made} in {count}"),
        Some(count) if Some(count) > soonest => format!("takes {count} to make {made}"),
        None if !is_good && soonest == Some(1) => format!("passes up the {made}"),
        _ if is_good && is_closest && apart(key) < three_apart(board, part) => {
            format!("gathers {parts}s, {} apart", apart(key))
        }
        _ if is_good && key == Move::Merge => "merges, adds no tile".into(),
        _ if is_good && keys().all(|other| other == key || pair_apart(key) < pair_apart(other)) => {
            format!("keeps the {made}s close")
        }
        _ if !is_good && is_closest && keys().any(|other| pair_apart(other) < pair_apart(key)) => {
            format!("leaves {made}s {} apart", pair_apart(key))
        }
        _ if !is_good && is_closest && keys().any(|other| merges(other) > merges(key)) => {
            "misses a merge".into()
        }
        _ => format!("leaves {parts}s {} apart", apart(key)),
    }
}

/// The fewest moves that merge three parts, beginning with `key`, if no new tile gets in the way.
fn moves_to_merge(board: &Board, key: Move, part: Tile, limit: usize) -> Option<usize> {
    if largest_merged(board, key) == Some(part) {
        return Some(1);
    }
    let after = Some(board.shift(key).board).filter(|after| limit > 1 && after != board)?;
    let rest = Move::ALL.into_iter().filter_map(|next| moves_to_merge(&after, next, part, limit - 1));
    rest.min().map(|moves| moves + 1)
}

/// The steps across and down that the nearest three of a kind span: 2 when they are in a line.
fn three_apart(board: &Board, kind: Tile) -> usize {
    let cells = &cells_of(board, kind);
    let spans = pairs(cells).flat_map(|(a, b)| {
        let thirds = cells.iter().filter(move |&&c| c > b);
        thirds.map(move |&c| (steps(a, b) + steps(b, c) + steps(a, c)) / 2)
    });
    spans.min().unwrap_or(0)
}

fn two_apart(board: &Board, kind: Tile) -> usize {
    pairs(&cells_of(board, kind)).map(|(a, b)| steps(a, b)).min().unwrap_or(0)
}

fn cells_of(board: &Board, kind: Tile) -> Vec<usize> {
    board.tiles().enumerate().filter(|&(_, tile)| tile == kind).map(|(cell, _)| cell).collect()
}

fn pairs(cells: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    cells.iter().flat_map(|&a| cells.iter().filter(move |&&b| b > a).map(move |&b| (a, b)))
}

fn steps(a: usize, b: usize) -> usize {
    (a / SIDE).abs_diff(b / SIDE) + (a % SIDE).abs_diff(b % SIDE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_says_how_soon_the_merge_comes_or_how_far_apart_the_parts_are() {
        let reason = |rows: &str, key, is_good| {
            let board = format!("{rows}{}", "/0,0,0,0,0,0".repeat(3)).parse().unwrap();
            dig_reason(&board, key, Tile::of_rank(7), is_good)
        };
        let in_a_row = "729,0,0,729,0,729/0,0,0,0,0,0/0,0,0,0,0,0";
        assert_eq!(reason(in_a_row, Move::Left, true), "makes 2187");
        assert_eq!(reason(in_a_row, Move::Down, true), "can make 2187 in 2");
        assert_eq!(reason(in_a_row, Move::Down, false), "takes 2 to make 2187");
        let in_a_corner = "729,729,0,0,0,0/729,0,0,0,0,0/0,0,0,0,0,0";
        assert_eq!(reason(in_a_corner, Move::Right, false), "leaves 729s 2 apart");
    }
}
