//! How long the confetti for a new highest tile falls.

use std::time::{Duration, Instant};

use ratatui::layout::Rect;

use crate::{
    games::g2187::rules::Tile,
    ui::{Frame, Sparkles, World},
};

const FRAME: Duration = Duration::from_millis(90);
/// The smallest tile that gets confetti. Smaller ones come too often.
const FIRST: Tile = Tile::of_rank(6);

#[derive(Clone, Copy, Default)]
pub struct Confetti {
    frames_left: u16,
    due: Option<Instant>,
}

impl Confetti {
    pub fn for_tile(tile: Tile, world: &World) -> Self {
        let due = (tile >= FIRST && world.has_motion()).then(|| world.now + FRAME);
        Self { frames_left: if tile >= Tile::GOAL { 40 } else { 10 }, due }
    }

    pub fn tick(&mut self, now: Instant) {
        if self.due.is_some_and(|due| due <= now) {
            self.frames_left -= 1;
            self.due = (self.frames_left > 0).then(|| now + FRAME);
        }
    }

    pub fn wake_at(&self) -> Option<Instant> {
        self.due
    }

    pub fn render(&self, frame: &mut Frame, area: Rect) {
        if self.due.is_some() {
            frame.render_widget(Sparkles { fallen: u16::MAX - self.frames_left }, area);
        }
    }
}
