//! A box over a screen, for a question or an announcement.

use ratatui::{
    layout::{Margin, Rect},
    style::Style,
};

use super::{Page, wrap};
use crate::term::Ink;

pub struct Dialog<'a> {
    pub title: &'a str,
    pub text: &'a str,
    /// Rows kept free under the text.
    pub room: u16,
}

impl Dialog<'_> {
    /// Returns the rows that were kept free.
    pub fn draw(&self, page: &mut Page) -> Rect {
        let width = page.middle(46, 0).width;
        let lines = wrap(self.text, width.saturating_sub(4)).len() as u16;
        let frame = page.middle(width, lines + self.room + 4);
        page.fill(frame, ' ', Style::new().bg(Ink::PANEL.into()));
        page.outline(frame, Ink::ACCENT);
        let inside = frame.inner(Margin::new(2, 1));
        page.centred(inside, inside.y, self.title, Ink::ACCENT.bold());
        let y = page.centred_paragraph(inside, inside.y + 2, self.text, Ink::TEXT);
        Rect { y, height: self.room, ..inside }
    }
}
