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
    ui::{Context, Event, Hint, Page, Reply, Request, Screen, World},
};

pub struct Computer {
    position: Position,
    until: Option<Tile>,
    marks: Step,
    pace: Pace,
}

impl Computer {
    pub fn new(position: Position, until: Option<Tile>, world: &World) -> Self {
        Self { position, until, marks: Step::default(), pace: Pace::new(world) }
    }

    fn is_done(&self) -> bool {
        let standing = &self.position.standing;
        standing.is_over() || self.until.is_some_and(|goal| standing.board.highest() >= goal)
    }

    fn think(&self, moves: usize, cx: &mut Context) {
        let (mut position, mut marks, until) = (self.position.clone(), self.marks, self.until);
        cx.ask(Request::Compute(Box::new(move || {
            for _ in 0..moves {
                let key = solver::move_toward(&position.standing.board, until);
                marks = key.and_then(|key| position.press(key)).unwrap_or(marks);
            }
            Box::new((position, marks))
        })));
    }
}

impl Screen for Computer {
    fn title(&self) -> &str {
        "2187 by computer"
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Tick => {
                let moves = self.pace.advance(cx.world.now);
                self.think(moves, cx);
            }
            Event::Reply(Reply::Computed(Some(result))) => {
                if let Ok(result) = result.downcast() {
                    (self.position, self.marks) = *result;
                }
            }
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
