//! Scrolling for a list that may be taller than the screen.

use std::cell::Cell;

use ratatui::layout::Rect;

use super::Page;
use crate::term::{Ink, Key};

/// The first row in view. Only drawing knows how many rows fit, so drawing corrects it.
#[derive(Default)]
pub struct Scroll(Cell<usize>);

impl Scroll {
    /// Returns whether the key was one for scrolling.
    pub fn key(&mut self, key: Key) -> bool {
        let first = self.0.get_mut();
        *first = match key {
            Key::Up => first.saturating_sub(1),
            Key::Down => first.saturating_add(1),
            _ => return false,
        };
        true
    }

    /// The rows that fit `area`, with arrows drawn beside it where there are more.
    pub fn visible<'a, T>(&self, page: &mut Page, area: Rect, rows: &'a [T]) -> &'a [T] {
        let first = self.0.get().min(rows.len().saturating_sub(area.height.into()));
        let end = rows.len().min(first + usize::from(area.height));
        self.0.set(first);
        if first > 0 {
            page.text(area.right(), area.y, "↑", Ink::ACCENT);
        }
        if end < rows.len() {
            page.text(area.right(), area.bottom().saturating_sub(1), "↓", Ink::ACCENT);
        }
        &rows[first..end]
    }
}
