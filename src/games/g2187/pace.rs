//! Play, pause and speed, for the games that move by themselves.

use std::time::{Duration, Instant};

use crate::{
    term::Key,
    ui::{Hint, World},
};

/// Milliseconds to a frame, and moves in it. High speeds skip moves instead of adding frames.
const SPEEDS: [(u64, usize); 5] = [(600, 1), (200, 1), (80, 1), (80, 3), (80, 8)];

pub struct Pace {
    speed: usize,
    /// `None` while paused.
    pub due: Option<Instant>,
}

impl Pace {
    pub fn new(world: &World) -> Self {
        let mut pace = Self { speed: 1, due: None };
        pace.advance(world.now);
        pace
    }

    /// Returns how many moves to make now.
    pub fn advance(&mut self, now: Instant) -> usize {
        let (milliseconds, moves) = SPEEDS[self.speed];
        self.due = Some(now + Duration::from_millis(milliseconds));
        moves
    }

    /// Returns whether the key was one of the pace's.
    pub fn key(&mut self, key: Key, now: Instant) -> bool {
        match key {
            Key::Char(' ') | Key::Enter => self.due = self.due.xor(Some(now)),
            Key::Up | Key::Char('+' | '=') => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            Key::Down | Key::Char('-') => self.speed = self.speed.saturating_sub(1),
            _ => return false,
        }
        true
    }

    pub fn describe(&self) -> String {
        let state = if self.due.is_some() { "Playing" } else { "Paused" };
        format!("{state}, speed {} of {}.", self.speed + 1, SPEEDS.len())
    }

    pub fn hints(&self) -> [Hint; 2] {
        [
            Hint::new("Space", if self.due.is_some() { "pause" } else { "play " }, Key::Char(' ')),
            Hint::group("↑↓", "speed"),
        ]
    }
}
