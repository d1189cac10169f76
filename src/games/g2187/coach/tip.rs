//! Tips: all five keys in order, each with its reason in a few words.

use super::{Grade, Verdict, fault, merit};
use crate::games::g2187::{
    engine::Aim,
    rules::{Board, Move},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    pub key: Move,
    /// The key's grade, or `None` for a key that changes nothing.
    pub grade: Option<Grade>,
    pub reason: String,
}

/// The advice on every key, with the best first.
pub fn tip(aim: Aim, board: &Board) -> Vec<Advice> {
    let costs = aim.coach_costs(board);
    let advise = |key: Move| {
        let verdict = Verdict::among(costs, key);
        let grade = costs[key as usize].map(|_| verdict.grade());
        let reason = match grade {
            Some(Grade::Best | Grade::Good) => merit(aim, board, key),
            Some(_) => fault(aim, board, key, verdict.best).words,
            None => "changes nothing".into(),
        };
        Advice { key, grade, reason }
    };
    let mut keys = Move::ALL;
    keys.sort_by_key(|&key| costs[key as usize].unwrap_or(i32::MAX));
    keys.map(advise).into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{games::g2187::rules::tests::any_board, testing::seeded};

    #[test]
    fn the_key_that_digs_comes_first_and_the_others_are_graded_down() {
        let board = "729,0,0,0,0,0/0,0,0,0,0,0/0,0,0,0,0,729/0,0,0,0,0,0/0,0,0,0,0,0/0,0,0,0,0,0";
        let board: Board = board.replacen("0,0,0,0,0,0", "0,0,0,729,0,0", 1).parse().unwrap();
        let tip = tip(Aim::Dig, &board);
        assert!(matches!(tip[0].key, Move::Left | Move::Right));
        assert_eq!((&tip[0].reason[..], tip[0].grade), ("makes 2187", Some(Grade::Best)));
        assert_eq!(tip[4], Advice { key: Move::Merge, grade: None, reason: "changes nothing".into() });
        let verdict = Verdict::of(Aim::Dig, &board, Move::Up);
        assert!(verdict.grade() >= Grade::Mistake && verdict.best == tip[0].key, "{verdict:?}");
    }

    proptest! {
        #![proptest_config(seeded(8))]

        #[test]
        fn a_tip_ranks_all_five_keys_as_a_review_grades_them(board in any_board()) {
            let tip = tip(Aim::Survive, &board);
            prop_assert!(Move::ALL.iter().all(|key| tip.iter().any(|advice| advice.key == *key)));
            prop_assert!(tip.is_sorted_by_key(|advice| (advice.grade.is_none(), advice.grade)));
            for Advice { key, grade, .. } in tip.into_iter().filter(|advice| advice.grade.is_some()) {
                prop_assert_eq!(grade, Some(Verdict::of(Aim::Survive, &board, key).grade()));
            }
        }
    }
}
