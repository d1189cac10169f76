//! A one-line text box. It takes printable ASCII only.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::Style,
    text::{Line, Span},
    widgets::Widget,
};

use super::Event;
use crate::{
    model::typed,
    term::{Ink, Key},
};

pub struct Field {
    pub text: String,
    limit: usize,
}

impl Field {
    pub fn new(limit: usize) -> Self {
        Self { text: String::new(), limit }
    }

    /// A field for a pass or a code, with room for a whole pasted `ssh` line.
    pub fn long() -> Self {
        Self::new(120)
    }

    pub fn edit(&mut self, event: &Event) {
        match event {
            Event::Key(Key::Char(key)) => self.insert(&typed::normalised(&key.to_string())),
            Event::Paste(text) => self.insert(typed::normalised(text).trim()),
            Event::Key(Key::Backspace) => drop(self.text.pop()),
            Event::Key(Key::Ctrl('u' | 'w')) => self.text.clear(),
            _ => {}
        }
    }

    fn insert(&mut self, text: &str) {
        let room = self.limit.saturating_sub(self.text.len());
        self.text.extend(text.chars().filter(|c| matches!(c, ' '..='~')).take(room));
    }
}

impl Widget for &Field {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let hidden = (self.text.len() + 3).saturating_sub(area.width.into()).min(self.text.len());
        let prompt = Span::styled("› ", Ink::ACCENT);
        let cursor = Span::styled(" ", Style::from(Ink::ACCENT).reversed());
        Line::from(vec![prompt, Span::styled(&self.text[hidden..], Ink::TEXT.bold()), cursor])
            .render(area, buf);
    }
}
