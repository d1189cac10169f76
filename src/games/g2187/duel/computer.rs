//! The computer as a rival: the engine, with slips and at a person's pace.

use super::{dig_of, play::end_of};
use crate::{
    games::g2187::engine::{Aim, Player},
    model::{End, Finish, Run, Runner, StoredDeal, TIME_LIMIT, Turn},
};

/// From which rating each strength is met, how many of 100 keys it presses at random, and its
/// milliseconds a move.
const STRENGTHS: [(i64, Runner, u64, i64); 3] = [
    (1750, Runner::StrongComputer, 0, 1400),
    (1550, Runner::SteadyComputer, 15, 1800),
    (i64::MIN, Runner::EasyComputer, 35, 2200),
];
/// The least search, so that a whole run takes some milliseconds.
const EFFORT: u32 = 1;

/// The computer's whole run against a player of this rating.
pub fn computer_run(deal: &StoredDeal, rating: i64) -> Run {
    let strength = STRENGTHS.into_iter().find(|strength| rating >= strength.0);
    let (_, runner, slips, pace) = strength.unwrap_or(STRENGTHS[0]);
    let (mut run, mut millis) = (Run { runner, ..Run::default() }, pace);
    let (mut dig, mut player) = (dig_of(deal, &run), Player::new(Aim::Dig, EFFORT, slips, rand::random()));
    while let (Some(dig), None) = (&mut dig, run.finish) {
        let Some(key) = player.key(&dig.standing().board) else { break };
        millis += rand::random_range(pace / 2..pace * 3 / 2);
        if millis >= TIME_LIMIT {
            run.finish = Some(Finish { end: End::OutOfTime, millis: TIME_LIMIT });
        } else if dig.press(key).is_some() {
            run.turns.push(Turn { key: key.letter(), millis, merges: dig.merges_made() });
            run.finish = end_of(dig).map(|end| Finish { end, millis });
        }
    }
    Run { finish: run.finish.or(Some(Finish { end: End::Stuck, millis })), ..run }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::duel::deal;

    #[test]
    fn each_strength_plays_a_run_that_replays_and_the_strong_one_never_slips() {
        let deal = deal(3);
        let runs = [1500, 1600, 1800].map(|rating| computer_run(&deal, rating));
        assert_eq!(
            runs.each_ref().map(Run::label),
            ["Computer (easy)", "Computer (steady)", "Computer (strong)"]
        );
        for run in &runs {
            let dig = dig_of(&deal, run).unwrap();
            assert_eq!((dig.is_dug(), dig.merges_made()), (run.is_dug(), run.merges()));
        }
        let strong = dig_of(&deal, &runs[2]).unwrap();
        for (at, &key) in strong.game().keys().iter().enumerate() {
            assert_eq!(Aim::Dig.key(&strong.game().after(at).0.standing.board, EFFORT), Some(key));
        }
    }
}
