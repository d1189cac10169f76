//! Duels: one Dig for two or more, with one try each.

pub mod command;
mod computer;
mod hub;
mod lanes;
mod plain;
mod play;
pub mod report;
mod results;
mod scene;
mod screen;
mod verdict;

use std::ops::RangeInclusive;

pub use self::{
    computer::computer_run,
    hub::{Hub, news},
    scene::DuelScene,
};
use super::dig::{
    Dig,
    deal::{Deal, Level},
};
use crate::{
    games::{Leaderboard, Record, Score, g2187::rules::Move},
    model::{Counts, Duel, Finished, GameId, Outcome, PlayerId, Run, StoredDeal},
};

pub const USUAL_LEVEL: u8 = 3;

/// For each level. A lower par is mostly luck, and a higher one is too much for five minutes.
const PARS: [RangeInclusive<usize>; 5] = [2..=6, 6..=18, 12..=30, 18..=42, 25..=55];

pub const RATINGS: Leaderboard = Leaderboard {
    id: "duel",
    title: "Duels",
    score: Score::Rating,
    feat: "Duels",
    daily: false,
    replay: None,
    review: None,
};
pub const BOT_RATINGS: Leaderboard = Leaderboard { id: "duel-bots", title: "Duels by bots", ..RATINGS };

/// Takes some milliseconds, so it is not for a connection's thread.
pub fn deal(level: u8) -> StoredDeal {
    let index = usize::from(level.clamp(1, 5)) - 1;
    let (level, pars) = (Level::ALL[index], &PARS[index]);
    let deal = loop {
        let deal = Deal::new(level, rand::random());
        if pars.contains(&deal.par) {
            break deal;
        }
    };
    StoredDeal { level: level.number(), par: deal.par, secret: Some((deal.seed, deal.to_string())) }
}

/// The dig that a run has made of the deal; `None` while the deal or the run's keys are hidden.
fn dig_of(deal: &StoredDeal, run: &Run) -> Option<Dig> {
    let (seed, text) = deal.secret.as_ref()?;
    let mut dig = Dig::new(Deal::read(*seed, text)?);
    for turn in &run.turns {
        dig.press(Move::from_letter(turn.key)?)?;
    }
    Some(dig)
}

/// A player's finished run as a game that can be reviewed. Its record holds the seed, so it is never printed.
pub fn as_game(duel: &Duel, player: PlayerId) -> Option<Finished> {
    let run = duel.run_of(player).filter(|run| !run.turns.is_empty())?;
    let record = Record::new(dig_of(&duel.deal, run)?, None).to_string();
    let outcome = Outcome {
        counts: Counts::OnBoard,
        id: GameId(0),
        board: super::dig::DAILY.id.into(),
        score: 0,
        feat: 0,
        daily: None,
        record,
    };
    Some(Finished { outcome, at: (run.started_at? + run.finish?.millis) / 1000 })
}

/// `1:05`
fn clock(millis: i64) -> String {
    let seconds = millis.max(0) / 1000;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duel_has_a_par_that_fits_its_level() {
        for (level, pars) in (1..=3).zip(PARS) {
            assert!((0..8).map(|_| deal(level)).all(|deal| deal.level == level && pars.contains(&deal.par)));
        }
    }
}
