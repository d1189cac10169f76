//! The review's state and keys.

use std::{sync::Arc, time::Instant};

use ratatui::layout::Rect;

use super::{
    analysis::{Graded, Subject},
    render,
};
use crate::{
    games::g2187::{
        coach::{Grade, Marks},
        dig::{self, Dig},
        rules::{Board, Game, Step},
        screen::Play,
        view::Motion,
    },
    model::Error,
    term::Key,
    ui::{Context, Effect, Event, Frame, Hint, Notice, Opening, Pending, Screen, World},
};

const HELP: &str = "Each move is set against the solver's best key, which never sees the tiles to come. \
    Accuracy is the mean over all moves.\n\n\
    The chart shows the free cells, or the way to 2187 in a dig. It is green where play was accurate, \
    amber where loose and red where poor.\n\n\
    B and F go to the start and the end. P plays on, and touches no save.";

pub struct Review {
    pub(super) subject: Arc<Subject>,
    /// The moves so far, in order.
    pub(super) graded: Vec<Graded>,
    pub(super) marks: Marks,
    batch: Pending<Vec<Graded>>,
    /// The move that is about to be made; one past the last is the final board.
    pub(super) at: usize,
    /// Where the better key would have led, while that is shown.
    pub(super) better: Option<Board>,
    pub(super) motion: Motion,
    /// Shown until the next key.
    pub(super) message: Option<String>,
}

impl Review {
    pub fn of_game(game: &Game) -> Self {
        Self::new(Subject { game: game.clone(), deal: None })
    }

    pub fn of_dig(dig: &Dig) -> Self {
        Self::new(Subject::of_dig(dig))
    }

    pub(super) fn new(subject: Subject) -> Self {
        let (graded, marks, batch, motion) = Default::default();
        Self { subject: Arc::new(subject), graded, marks, batch, at: 0, better: None, motion, message: None }
    }

    fn take_batch(&mut self) -> Result<(), Error> {
        for graded in self.batch.take().transpose()?.into_iter().flatten() {
            self.marks.add(&graded.verdict);
            self.graded.push(graded);
        }
        Ok(())
    }

    fn grade_on(&mut self, cx: &mut Context) {
        let (subject, done) = (self.subject.clone(), self.graded.len());
        if done < subject.moves() && !self.batch.is_waiting() {
            self.batch = cx.solve(move || subject.batch(done));
        }
    }

    fn go_to(&mut self, at: usize) {
        (self.at, self.better, self.motion) = (at.min(self.subject.moves()), None, Motion::default());
    }

    fn jump(&mut self, mut indices: impl Iterator<Item = usize>, wanted: fn(&Graded) -> bool, none: &str) {
        match indices.find(|&index| self.graded.get(index).is_some_and(wanted)) {
            Some(index) => self.go_to(index),
            None if self.graded.len() < self.subject.moves() => self.message = Some("Still grading.".into()),
            None => self.message = Some(none.into()),
        }
    }

    fn key(&mut self, key: Key, cx: &mut Context) {
        let is_mistake = |graded: &Graded| graded.verdict.grade >= Grade::Mistake;
        let (earlier, later) = ((0..self.at).rev(), self.at + 1..self.graded.len());
        self.message = None;
        match key {
            Key::Left => self.go_to(self.at.saturating_sub(1)),
            Key::Right if self.at < self.subject.moves() => {
                self.go_to(self.at + 1);
                self.motion = Motion::new(self.subject.game.after(self.at).1, cx.world);
            }
            Key::Down | Key::Tab => self.jump(later, is_mistake, "No later mistake."),
            Key::Up => self.jump(earlier, is_mistake, "No earlier mistake."),
            Key::Char('m') => self.jump(later, |graded| graded.milestone.is_some(), "No later milestone."),
            Key::Home | Key::Char('b') => self.go_to(0),
            Key::End | Key::Char('f') => self.go_to(usize::MAX),
            Key::Char(' ') | Key::Enter => self.toggle_better(cx.world),
            Key::Char('p') => cx.emit(Effect::Open(self.play_on())),
            Key::Char('?') => cx.push(Notice::new("How to read a review", HELP)),
            _ => cx.usual(key),
        }
    }

    fn toggle_better(&mut self, world: &World) {
        let Some(graded) = self.graded.get(self.at).filter(|_| self.better.is_none()) else {
            return self.go_to(self.at);
        };
        let (mut position, key) = (self.subject.game.after(self.at).0, graded.verdict.best);
        // The new tile is left out, as it was of the grade.
        self.better = Some(position.standing.board.shift(key).board);
        self.motion = Motion::new(Step { spawn: None, ..position.press(key).unwrap_or_default() }, world);
    }

    /// A copy of the game as far as this move. It has no save, so no saved game is touched.
    fn play_on(&self) -> Opening {
        let game = self.subject.game.up_to(self.at);
        match self.subject.deal {
            Some(deal) => Opening::unsaved(move |_| dig::practice(Dig::resumed(deal, game.clone()))),
            None => Opening::unsaved(move |_| Play::practice(game.clone())),
        }
    }
}

impl Screen for Review {
    fn title(&self) -> &str {
        if self.subject.deal.is_some() { "Dig review" } else { "2187 review" }
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Key(key) => self.key(key, cx),
            Event::Tick => return self.motion.tick(cx.world),
            Event::Answered if let Err(error) = self.take_batch() => {
                // Asking again at once would spin, so the next key does it.
                return self.message = Some(format!("{error} Any key goes on."));
            }
            Event::Closing => return,
            _ => {}
        }
        self.grade_on(cx);
    }

    fn render(&self, frame: &mut Frame, area: Rect) {
        render::render(self, frame, area);
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        vec![
            Hint::new("←→", "step", Key::Right),
            Hint::new("↑↓", "mistake", Key::Down),
            Hint::new(world.settings.keys.merge(), "show best", Key::Char(' ')),
            Hint::new("M", "milestone", Key::Char('m')),
            Hint::new("P", "play on", Key::Char('p')),
            Hint::BACK,
            Hint::help(world),
        ]
    }

    fn wake_at(&self) -> Option<Instant> {
        self.motion.wake_at()
    }
}
