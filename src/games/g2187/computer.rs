//! Watching the solver play. Its games are never saved or ranked.

use std::time::Instant;

use super::{
    pace::Pace,
    rules::{Position, Step, Tile},
    solver,
    view::{Note, Table},
};
use crate::{
    term::{Ink, Key},
    ui::{Context, Event, Hint, Page, Pending, Screen, World},
};

pub struct Computer {
    position: Position,
    until: Option<Tile>,
    marks: Step,
    pace: Pace,
    next: Pending<(Position, Step)>,
}

impl Computer {
    pub fn new(position: Position, until: Option<Tile>, world: &World) -> Self {
        Self { position, until, marks: Step::default(), pace: Pace::new(world), next: Pending::default() }
    }

    fn is_done(&self) -> bool {
        let standing = &self.position.standing;
        standing.is_over() || self.until.is_some_and(|goal| standing.board.highest() >= goal)
    }

    /// While the solver is behind, the game slows down and no work piles up.
    fn think(&mut self, moves: usize, cx: &mut Context) {
        if self.next.is_waiting() {
            return;
        }
        let (position, marks, until) = (self.position.clone(), self.marks, self.until);
        self.next = cx.solve(move || {
            let (mut position, mut marks) = (position.clone(), marks);
            for _ in 0..moves {
                let key = solver::move_toward(&position.standing.board, until);
                marks = key.and_then(|key| position.press(key)).unwrap_or(marks);
            }
            (position, marks)
        });
    }
}

impl Screen for Computer {
    fn title(&self) -> &str {
        super::COMPUTER.title
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Tick => {
                let moves = self.pace.advance(cx.world.now);
                self.think(moves, cx);
            }
            Event::Answered if let Some(Ok(next)) = self.next.take() => (self.position, self.marks) = next,
            Event::Key(Key::Right) => {
                self.pace.due = None;
                self.think(1, cx);
            }
            Event::Key(Key::Char('r')) => {
                *self = Self::new(Position::new(rand::random(), None), self.until, cx.world)
            }
            Event::Key(key) if !self.pace.key(key, cx.world.now) => cx.usual(key),
            _ => {}
        }
    }

    fn draw(&self, page: &mut Page) {
        let state = if self.is_done() { "Finished.".into() } else { self.pace.describe() };
        Table::watched(&self.position.standing, self.marks, Note::new("Computer:", state, Ink::COOL))
            .draw(page);
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        let rest = [
            Hint::new("→", "step", Key::Right),
            Hint::new("R", "new game", Key::Char('r')),
            Hint::BACK,
            Hint::quit(world),
        ];
        self.pace.hints().into_iter().chain(rest).collect()
    }

    fn wake_at(&self) -> Option<Instant> {
        self.pace.due.filter(|_| !self.is_done())
    }
}
