//! The sentences that a review has both on screen and in plain text.

use super::analysis::Subject;
use crate::{
    games::g2187::{
        coach::{GradeTotals, Verdict},
        rules::{Board, Game},
    },
    model::counted,
};

/// A sentence on where a dig's moves went. Its whole numbers must add up, so the figure for the new tiles
/// absorbs the rounding.
pub fn breakdown(player: &str, grades: &GradeTotals, end: &Board) -> String {
    let whole = |hundredths: i32| (i64::from(hundredths) + 50).div_euclid(100);
    let expected = whole(grades.expected());
    let lost = whole(grades.lost());
    let moves = grades.moves() as i64;
    let needs = format!("This deal needs about {}.", counted(expected as u64, "move"));
    if grades.left() > 0 && end.is_stuck() {
        return format!("{needs} The board filled up after {moves}.");
    }
    let left = if grades.left() == 0 { 0 } else { whole(grades.left()).max(1) };
    let taken = match left {
        0 => format!("{player} took {moves}"),
        _ => format!("{player} stopped at {moves}, with about {left} to go"),
    };
    let tiles = match moves + left - expected - lost {
        0 => "nothing".into(),
        cost @ 1.. => cost.to_string(),
        cost => format!("saved {}", -cost),
    };
    let lost = if lost == 0 { "nothing".into() } else { lost.to_string() };
    format!("{needs} {taken}: mistakes cost {lost}, and the new tiles {tiles}.")
}

/// A grade in words, such as `mistake +1.4`. Only in a dig is a cost a number of moves.
pub fn grade(subject: &Subject, verdict: &Verdict) -> String {
    let name = verdict.grade().name();
    if subject.is_dig() && verdict.cost > 0 { format!("{name} {}", cost(verdict)) } else { name.into() }
}

pub fn cost(verdict: &Verdict) -> String {
    let tenths = (verdict.cost + 5) / 10;
    format!("+{}.{}", tenths / 10, tenths % 10)
}

/// Sentences on where a line that left the game at this move leads, and on what the player did instead.
pub fn line_summary(subject: &Subject, at: usize, line: &Game) -> Vec<String> {
    let start = subject.board(at);
    let end = &line.state().board;
    let length = line.state().moves - at;

    match subject.milestone(&start, end) {
        Some(made) => {
            let mut position = subject.game.after(at).0;
            let taken = subject.game.keys()[at..].iter().position(|&key| {
                position.press(key);
                subject.milestone(&start, &position.state.board).is_some()
            });
            let played = match taken {
                Some(index) => format!("{} took {}.", subject.player(), index + 1),
                None => format!("{} never made it.", subject.player()),
            };
            vec![format!("Makes {} in {}.", made.value(), counted(length as u64, "move")), played]
        }
        None if subject.is_dig() => vec!["The merge is still to come.".into()],
        None => vec![
            format!("Leaves {} free.", counted(end.free_cells() as u64, "cell")),
            format!("{} had {}.", subject.player(), subject.board(at + length).free_cells()),
        ],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::g2187::rules::Move;

    #[test]
    fn the_breakdown_adds_up_in_whole_moves() {
        let breakdown = |moves: &[(i32, i32)]| {
            let mut grades = GradeTotals::default();
            for &(needed, cost) in moves {
                grades.add(&Verdict { key: Move::Up, best: Move::Up, cost, needed });
            }
            breakdown("You", &grades, &Board::EMPTY)
        };
        let cases: [(&[_], _); 3] = [
            (
                &[(240, 140), (300, 0), (300, 0), (200, 0), (100, 0)],
                "2 moves. You took 5: mistakes cost 1, and the new tiles 2.",
            ),
            (&[(360, 0), (100, 0)], "4 moves. You took 2: mistakes cost nothing, and the new tiles saved 2."),
            (
                &[(900, 200)],
                "9 moves. You stopped at 1, with about 10 to go: mistakes cost 2, and the new tiles nothing.",
            ),
        ];
        for (moves, expected) in cases {
            assert_eq!(breakdown(moves), format!("This deal needs about {expected}"));
        }
    }
}
