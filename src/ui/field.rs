//! A one-line text box. It takes printable ASCII only.

use ratatui::{layout::Rect, style::Style};

use super::{Event, Page};
use crate::term::{Ink, Key};

pub struct Field {
    pub text: String,
    limit: usize,
}

impl Field {
    pub fn new(limit: usize) -> Self {
        Self { text: String::new(), limit }
    }

    pub fn edit(&mut self, event: &Event) {
        match event {
            Event::Key(Key::Char(typed)) => self.insert(*typed),
            Event::Paste(text) => text.trim().chars().for_each(|pasted| self.insert(pasted)),
            Event::Key(Key::Backspace) => drop(self.text.pop()),
            Event::Key(Key::Ctrl('u' | 'w')) => self.text.clear(),
            _ => {}
        }
    }

    fn insert(&mut self, typed: char) {
        if matches!(typed, ' '..='~') && self.text.len() < self.limit {
            self.text.push(typed);
        }
    }

    pub fn draw(&self, page: &mut Page, area: Rect) {
        let hidden = (self.text.len() + 3).saturating_sub(area.width.into()).min(self.text.len());
        let x = page.text(area.x, area.y, "› ", Ink::ACCENT);
        let x = page.text(x, area.y, &self.text[hidden..], Ink::TEXT.bold());
        page.text(x, area.y, " ", Style::from(Ink::ACCENT).reversed());
    }
}
