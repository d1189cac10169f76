//! Tips: all five keys in order, each with its reason in a few words.

use super::{Aim, Grade, dig_reason::dig_reason};
use crate::{
    games::g2187::{
        dig::next_merge,
        rules::{Board, Move, Tile},
    },
    model::counted,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    pub key: Move,
    /// `None` for a key that changes nothing.
    pub grade: Option<Grade>,
    /// At most 21 characters while the tiles have four digits.
    pub reason: String,
}

/// Every key, the best first.
pub fn tip(aim: Aim, board: &Board) -> Vec<Advice> {
    let advise = |(key, loss)| {
        let grade = Grade::of_loss(loss);
        Advice { key, grade: Some(grade), reason: reason(aim, board, key, grade) }
    };
    let idle = Move::ALL.into_iter().filter(|&key| board.shift(key).board == *board);
    let idle = idle.map(|key| Advice { key, grade: None, reason: "changes nothing".into() });
    aim.losses(board).into_iter().map(advise).chain(idle).collect()
}

/// The weightiest thing that can be seen of a key: in its favour if it is good, and else against it.
pub fn reason(aim: Aim, board: &Board, key: Move, grade: Grade) -> String {
    let is_good = grade <= Grade::Good;
    if let Some(part) = next_merge(board).filter(|_| aim == Aim::Dig) {
        return dig_reason(board, key, part, is_good);
    }
    let after = board.shift(key).board;
    let (merged, lined_up) = (largest_merged(board, key), largest_ready(&after));
    let three = |verb: &str, tile: Tile| format!("{verb} three {}s", tile.value());
    let free = after.tiles().filter(|&tile| tile == Tile::EMPTY).count();
    let merges = board.shift(key).merges.count();
    let most = Move::ALL.map(|key| board.shift(key).merges.count()).into_iter().fold(0, u32::max);
    let (pairs_before, pairs_after) = (pairs(board), pairs(&after));
    match (merged, lined_up) {
        _ if !is_good && free <= 1 => "fills the board".into(),
        _ if !is_good && merges < most => "misses a merge".into(),
        _ if !is_good && pairs_after + 2 * (merges as usize) < pairs_before => "splits up pairs".into(),
        _ if !is_good => "leaves less to merge".into(),
        _ if merges > 1 => format!("merges {merges} triplets"),
        (Some(_), _) if key == Move::Merge => "merges, adds no tile".into(),
        (Some(tile), _) => three("merges", tile),
        (None, Some(tile)) => three("lines up", tile),
        _ if pairs_after > pairs_before => "pairs up equal tiles".into(),
        _ => format!("leaves {} free", counted(free as u64, "cell")),
    }
}

/// The largest tile of which this key merges three.
pub(super) fn largest_merged(board: &Board, key: Move) -> Option<Tile> {
    let shift = board.shift(key);
    let made = shift.board.tiles().enumerate().filter(|&(cell, _)| shift.merges.made(cell));
    made.map(|(_, tile)| Tile::of_rank(tile.rank() - 1)).max()
}

/// The largest tile of which any key merges three.
fn largest_ready(board: &Board) -> Option<Tile> {
    Move::ALL.into_iter().filter_map(|key| largest_merged(board, key)).max()
}

/// How often two equal tiles are side by side.
fn pairs(board: &Board) -> usize {
    let rows = board.values();
    let across = rows.iter().flat_map(|row| row.iter().zip(&row[1..]));
    let down = rows.iter().zip(&rows[1..]).flat_map(|(upper, lower)| upper.iter().zip(lower));
    across.chain(down).filter(|(a, b)| a == b && **a != 0).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        games::g2187::{coach::Verdict, rules::tests::any_board},
        testing::seeded,
    };

    #[test]
    fn the_key_that_digs_comes_first_and_the_others_are_graded_down() {
        let board = "729,0,0,0,0,0/0,0,0,0,0,0/0,0,0,0,0,729/0,0,0,0,0,0/0,0,0,0,0,0/0,0,0,0,0,0";
        let board: Board = board.replacen("0,0,0,0,0,0", "0,0,0,729,0,0", 1).parse().unwrap();
        let tip = tip(Aim::Dig, &board);
        assert!(matches!(tip[0].key, Move::Left | Move::Right));
        assert_eq!((&tip[0].reason[..], tip[0].grade), ("makes 2187", Some(Grade::Best)));
        assert_eq!(tip[4], Advice { key: Move::Merge, grade: None, reason: "changes nothing".into() });
        let verdict = Verdict::of(Aim::Dig, &board, Move::Up);
        assert!(verdict.grade >= Grade::Mistake && verdict.best == tip[0].key, "{verdict:?}");
    }

    proptest! {
        #![proptest_config(seeded(20))]

        #[test]
        fn a_tip_ranks_all_five_keys_as_a_review_grades_them(board in any_board()) {
            let tip = tip(Aim::Survive, &board);
            prop_assert!(Move::ALL.iter().all(|key| tip.iter().any(|advice| advice.key == *key)));
            prop_assert!(tip.is_sorted_by_key(|advice| (advice.grade.is_none(), advice.grade)));
            for Advice { key, grade, .. } in tip.into_iter().filter(|advice| advice.grade.is_some()) {
                prop_assert_eq!(grade, Some(Verdict::of(Aim::Survive, &board, key).grade));
            }
        }
    }
}
