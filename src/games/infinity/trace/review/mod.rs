//! A finished Trace, gone through guess by guess: what each left, and how much of that was skill.

mod analysis;
mod plain;
mod screen;
mod words;

use std::sync::Arc;

use self::{analysis::Analysis, plain::PlainReview, screen::Review};
use super::puzzle::Puzzle;
use crate::{
    games::{Launch, Output, Record, review_title},
    model::Day,
    ui::Opening,
};

/// Opens a review. An opening is built away from the connections' threads, so the analysis runs there too.
pub fn opening(puzzle: Puzzle, daily: Option<Day>, other_player: Option<&str>) -> Opening {
    let title = review_title("Trace", other_player);
    Opening {
        slot: None,
        build: Arc::new(move |_, _| {
            Box::new(Review::new(Analysis::of(puzzle.clone(), daily), title.clone()))
        }),
    }
}

/// Launches the review of a stored game. It exits 1 if the record cannot be read.
pub fn launch(record: String, other_player: Option<String>, output: Output) -> Launch {
    match record.parse::<Record<Puzzle>>() {
        Ok(Record { game, daily, .. }) if output == Output::Screen => {
            Launch::Screen(opening(game, daily, other_player.as_deref()))
        }
        Ok(record) => Launch::Computation(Box::new(PlainReview { record, json: output == Output::Json })),
        Err(()) => Launch::Print { text: Vec::new(), status: 1 },
    }
}
