//! A finished game or dig, gone through move by move with the solver's opinion of each.

mod analysis;
mod chart;
mod plain;
mod render;
mod screen;

use std::sync::Arc;

pub use self::screen::Review;
use self::{analysis::Subject, plain::PlainReview};
use crate::{
    games::{Launch, Output},
    model::Error,
    ui::{Notice, Opening},
};

pub fn launch(record: String, output: Output) -> Launch {
    if output != Output::Screen {
        return Launch::Computation(Box::new(PlainReview::new(record, output == Output::Json)));
    }
    Launch::Screen(Opening {
        slot: None,
        build: Arc::new(move |_, _| match Subject::read(&record) {
            Some(subject) => Box::new(Review::new(subject)),
            None => Box::new(Notice::new("No review", Error::NoReplay.to_string())),
        }),
    })
}
