//! Duels at any game: the hub, the waiting room, the race and the results.

mod challenge;
mod command;
mod game;
mod hub;
mod lanes;
mod plain;
pub mod report;
mod results;
mod scene;
mod screen;
mod standings;
mod verdict;

pub use self::{
    challenge::Challenge,
    command::COMMAND,
    game::{About, DuelGame, Gauge, RunScreen, default_terms, game_of, games},
    hub::{Hub, news},
    scene::read_scene,
};
use crate::{
    games::{Leaderboard, Score},
    model::{DatedResult, Duel, PlayerId, Terms},
};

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

/// A player's finished run as a game that can be reviewed. Its record holds the seed, so it is never printed.
pub fn for_review(duel: &Duel, player: PlayerId) -> Option<DatedResult> {
    let run = duel.run_of(player).filter(|run| !run.turns.is_empty())?;
    let at = (run.started_at? + run.finish?.millis) / 1000;
    Some(DatedResult { result: game_of(&duel.terms).for_review(&duel.deal, &run.moves()?)?, at })
}

fn about(duel: &Duel) -> &'static About {
    game_of(&duel.terms).about()
}

/// A duel's heading, such as `Dig, level 3, par 17` or `Trace, round 2 of 5`.
fn heading(duel: &Duel) -> String {
    match duel.terms.rounds {
        1 => about(duel).heading(duel.terms.level, duel.deal.par),
        rounds => format!("{}, round {} of {rounds}", about(duel).heading(0, duel.deal.par), duel.round),
    }
}

/// How a duel on these terms is won, in two lines.
fn stakes(terms: &Terms) -> String {
    let moves = game_of(terms).about().moves[1];
    match terms.rounds {
        1 => format!("One try, five minutes.\nFewer {moves} win, then less time."),
        rounds => format!("{rounds} rounds of five minutes each.\nFewer {moves} get more points."),
    }
}

/// Formats a time such as `1:05`.
fn clock(millis: i64) -> String {
    let seconds = millis.max(0) / 1000;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}
