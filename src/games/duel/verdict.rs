//! Who won and why, in words.

use std::cmp::Ordering;

use super::{about, capitalised};
use crate::{
    model::{Duel, End, PlayerId, Run, Runner},
    term::Ink,
};

/// The headline for a player who has finished.
pub fn headline(duel: &Duel, own: &Run) -> (String, Ink) {
    let (game, table) = (about(duel), duel.table());
    let rank = table.iter().find(|(_, run)| run.id == own.id).map_or(0, |(rank, _)| *rank);
    let so_far = if duel.is_anyone_playing() { " so far" } else { "" };
    match table[..] {
        [] | [_] if own.is_won() => {
            (format!("{} in {}!", capitalised(game.won), game.count(own.turns.len())), Ink::GOOD)
        }
        [] | [_] if own.finish.is_some_and(|finish| finish.end == End::OutOfTime) => {
            ("Time is up.".into(), Ink::BAD)
        }
        [] | [_] => (format!("Not {}.", game.won), Ink::BAD),
        [_, (1, _)] if so_far.is_empty() => ("A draw.".into(), Ink::COOL),
        [_, _] if so_far.is_empty() && rank == 1 => ("You win!".into(), Ink::GOOD),
        [_, (2, _), ..] if rank == 1 => (format!("You are the best of {}{so_far}!", table.len()), Ink::GOOD),
        [(_, winner), _] if so_far.is_empty() => (format!("{} wins.", winner.label()), Ink::BAD),
        _ => (
            format!("You are number {rank} of {}{so_far}.", table.len()),
            if rank == 1 { Ink::GOOD } else { Ink::COOL },
        ),
    }
}

/// Why one of two finished runs is the better, as told to `reader`.
pub fn reason(duel: &Duel, [one, other]: [&Run; 2], reader: Option<PlayerId>) -> String {
    let name = |run: &Run, you: &str| {
        if reader.is_some_and(|reader| run.is_by(reader)) { you.into() } else { run.label() }
    };
    let order = one.score().cmp(&other.score());
    let (winner, loser) = if order == Ordering::Less { (other, one) } else { (one, other) };
    let has_left = |run: &Run| duel.is_quick && run.finish.is_some_and(|finish| finish.end == End::Left);
    let (game, won) = (about(duel), about(duel).won);
    let (moves, more_moves) = (winner.turns.len(), loser.turns.len());
    match (winner.is_won(), loser.is_won()) {
        (true, true) if moves != more_moves => format!("Fewer {}: {moves} to {more_moves}.", game.moves[1]),
        (true, true) if order == Ordering::Equal => format!("The same {} and the same time.", game.moves[1]),
        (true, true) => {
            format!("Equal {}. Faster: {}.", game.moves[1], name(winner, "you"))
        }
        _ if loser.started_at.is_none() => format!("{} never came.", name(loser, "You")),
        _ if has_left(loser) && order != Ordering::Equal => {
            format!("{} gave up{}.", name(loser, "You"), if has_left(winner) { " first" } else { "" })
        }
        (true, _) => format!("Only {} {won} it.", name(winner, "you")),
        _ => match game.steps(winner.progress()) {
            Some(steps) if order == Ordering::Equal => format!("Neither {won} it: {steps} each."),
            Some(steps) => format!("Neither {won} it: {steps} to {}.", loser.progress()),
            None => format!("Neither {won} it."),
        },
    }
}

pub fn seconds(run: &Run) -> f64 {
    run.finish.map_or(0.0, |finish| finish.millis as f64 / 1000.0)
}

/// What a quick duel has done to the player's rating.
pub fn rating(duel: &Duel, own: &Run) -> Option<String> {
    let is_computer = |run: &Run| !matches!(run.runner, Runner::Player | Runner::Recording);
    match own.new_rating {
        Some(rating) => Some(format!("Rating {rating} ({:+})", rating - own.rating.0)),
        None if duel.runs.iter().any(is_computer) || duel.is_settled => Some("Not rated".into()),
        None => None,
    }
}

/// `None` while anyone is playing.
pub fn for_watchers(duel: &Duel) -> Option<String> {
    let table = duel.table();
    let (&[(_, first), (rank, second), ..], false) = (&table[..], duel.is_anyone_playing()) else {
        return None;
    };
    let headline = if rank == 1 { "A draw.".into() } else { format!("{} wins.", first.label()) };
    Some(format!("{headline} {}", reason(duel, [first, second], None)))
}
