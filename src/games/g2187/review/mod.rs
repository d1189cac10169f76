//! A finished game or dig, gone through move by move with the coach's opinion of each.

mod analysis;
mod plain;
mod screen;
mod words;

use std::sync::Arc;

pub use self::screen::Review;
use self::{analysis::Subject, plain::PlainReview};
use super::{engine::Aim, rules::Game};
use crate::{
    games::{Launch, Output, Record, Seeded},
    model::Error,
    ui::{Notice, Opening},
};

/// A kind of game that has a review.
pub trait Reviewed: Seeded + Clone + Send + Sync + 'static {
    const AIM: Aim;

    fn game(&self) -> &Game;

    /// Opens practice on a copy of the game as far as this move. It has no save, so no saved game is touched.
    fn play_on(&self, moves: usize) -> Opening;
}

pub fn launch<G: Reviewed>(record: String, other_player: Option<String>, output: Output) -> Launch {
    let read = move || {
        let game = record.parse::<Record<G>>().ok()?.game;
        Some(Subject::played_by(game, other_player.clone()))
    };
    if output != Output::Screen {
        return Launch::Computation(Box::new(PlainReview::new(read, output == Output::Json)));
    }
    Launch::Screen(Opening {
        slot: None,
        build: Arc::new(move |_, _| match read() {
            Some(subject) => Box::new(Review::new(subject)),
            None => Box::new(Notice::new("No review", Error::NoReplay.to_string())),
        }),
    })
}
