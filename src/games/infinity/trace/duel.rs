//! Trace as a duel.

use std::{sync::Arc, time::Instant};

use ratatui::layout::{Rect, Size};

use super::{
    DAILY,
    help::Help,
    plain::PlainTrace,
    puzzle::{GUESSES, Puzzle},
    screen::Trace,
    view,
};
use crate::{
    games::{
        Attempt, Plain, Record, Seeded,
        duel::{About, DuelGame, Gauge, RunScreen},
        infinity::rules::Word,
    },
    model::{Deal, GameResult},
    ui::{Frame, Opening, RunWriter},
};

pub struct TraceDuel;

/// A deal is the seed of a stored game, and that game's version.
fn deal_of(puzzle: &Puzzle) -> Deal {
    Deal { par: 0, secret: Some((puzzle.seed(), puzzle.version().into())) }
}

/// The puzzle after these guesses, or `None` if the deal is hidden.
fn puzzle_after(deal: &Deal, guesses: &[&str]) -> Option<Puzzle> {
    let (seed, version) = deal.secret.as_ref()?;
    Puzzle::read(version, *seed, &guesses.concat())
}

fn attempt(deal: &Deal, run: Arc<dyn RunWriter>) -> Option<Attempt<Puzzle>> {
    Some(Attempt::in_duel(puzzle_after(deal, &run.run().moves()?)?, run))
}

impl DuelGame for TraceDuel {
    fn about(&self) -> &'static About {
        &About {
            id: "trace",
            title: "Trace",
            daily: &DAILY,
            levels: 0,
            moves: ["guess", "guesses"],
            won: "found",
            gauge: Gauge::Moves(GUESSES as u8),
            rule: "Find a hidden five-letter word in six guesses. You learn whether each hidden letter is \
                later in the alphabet than yours, earlier, or the same.",
            plain_rule: "Type one guess a line. The word's shape ranks its letters in alphabetical order, \
                from 0: EAGLE is 1 0 2 3 1.",
            help: || Opening::unsaved(|_| Help::default()),
        }
    }

    fn deal(&self, _: u8) -> Deal {
        deal_of(&Puzzle::deal(rand::random(), None))
    }

    fn points(&self, _: usize, guesses: usize) -> u8 {
        (GUESSES + 1).saturating_sub(guesses) as u8
    }

    fn screen(&self, deal: &Deal, run: Arc<dyn RunWriter>) -> Option<Box<dyn RunScreen>> {
        Some(Box::new(Trace::new(attempt(deal, run)?)))
    }

    fn plain(&self, deal: &Deal, run: Arc<dyn RunWriter>, json: bool) -> Option<Box<dyn Plain>> {
        Some(PlainTrace::boxed(attempt(deal, run)?, json))
    }

    fn for_review(&self, deal: &Deal, moves: &[&str]) -> Option<GameResult> {
        Some(Record::new(puzzle_after(deal, moves)?, None).result(DAILY.id))
    }

    fn read_record(&self, record: &str) -> Option<(Deal, Vec<String>)> {
        let puzzle = record.parse::<Record<Puzzle>>().ok()?.game;
        Some((deal_of(&puzzle), puzzle.guesses().iter().map(Word::to_string).collect()))
    }

    fn position_size(&self, room: Size) -> Size {
        view::rows_size(room)
    }

    fn render_position(
        &self,
        deal: &Deal,
        moves: &[&str],
        _: Option<Instant>,
        frame: &mut Frame,
        area: Rect,
    ) {
        puzzle_after(deal, moves).inspect(|puzzle| view::render_rows(puzzle, frame, area));
    }

    fn render_rule(&self, frame: &mut Frame, area: Rect) {
        view::render_row(&Puzzle::new(Word(*b"EAGLE")), Some(Word(*b"CRANE")), frame, area);
    }
}
