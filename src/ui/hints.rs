//! The bar of keys at the foot of every screen.

use ratatui::{layout::Rect, style::Style};

use super::{Page, Tap, World, width};
use crate::term::{Ink, Key};

const MAX_ROWS: usize = 2;

#[derive(Clone, Copy)]
pub struct Hint {
    keys: &'static str,
    does: &'static str,
    tap: Option<Key>,
}

impl Hint {
    pub const BACK: Self = Self::new("Esc", "back", Key::Esc);

    /// `tap` is the key that a tap on the hint stands for.
    pub const fn new(keys: &'static str, does: &'static str, tap: Key) -> Self {
        Self { keys, does, tap: Some(tap) }
    }

    /// For a group of keys, which no one tap could stand for.
    pub const fn group(keys: &'static str, does: &'static str) -> Self {
        Self { keys, does, tap: None }
    }

    pub fn quit(world: &World) -> Self {
        Self::new(world.settings.keys.quit(), "quit", Key::Char('q'))
    }

    pub fn help(world: &World) -> Self {
        Self::new(world.settings.keys.help(), "help", Key::Char('?'))
    }

    fn width(&self) -> u16 {
        width(self.keys) + 1 + width(self.does)
    }
}

/// Draws on the last rows of the page's area, and takes them out of it.
pub fn draw_hints(page: &mut Page, hints: &[Hint]) {
    // A narrow bar is always two rows, so that the screen above it does not jump.
    let (gap, rows) = if page.is_narrow() { (2, MAX_ROWS as u16) } else { (3, 1) };
    page.area.height -= rows;
    let bar = Rect { y: page.area.bottom(), height: rows, ..page.area };
    page.fill(bar, ' ', Style::new().bg(Ink::PANEL.into()));
    let mut rest = hints;
    for y in bar.top()..bar.bottom() {
        let (mut fitting, mut used) = (0, 0);
        for hint in rest {
            let end = used + hint.width() + if fitting == 0 { 0 } else { gap };
            if end > bar.width {
                break;
            }
            (fitting, used) = (fitting + 1, end);
        }
        let (row, later) = rest.split_at(fitting);
        let mut x = bar.x + (bar.width - used) / 2;
        for hint in row {
            let after_keys = page.text(x, y, hint.keys, Ink::ACCENT.bold());
            let end = page.text(after_keys + 1, y, hint.does, Ink::DIM);
            if let Some(key) = hint.tap {
                page.hotspot(Rect::new(x, y, end - x, 1), Tap::Key(key));
            }
            x = end + gap;
        }
        rest = later;
    }
}
