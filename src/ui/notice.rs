//! A screen that only says something. It has no frame, so its text is easy to select and copy.

use ratatui::{
    layout::{
        Constraint::{Fill, Length},
        Layout, Rect,
    },
    text::Line,
};

use super::{Context, Dialog, Effect, Event, Frame, Hint, Opening, Screen, World, centered, prose, rows_of};
use crate::term::{Ink, Key};

pub struct Notice {
    title: &'static str,
    text: String,
    /// What Enter opens in its place.
    offer: Option<(&'static str, Opening)>,
    is_overlay: bool,
}

impl Notice {
    pub fn new(title: &'static str, text: impl Into<String>) -> Self {
        Self { title, text: text.into(), offer: None, is_overlay: false }
    }

    pub fn offering(self, does: &'static str, opening: Option<Opening>) -> Self {
        Self { offer: opening.map(|opening| (does, opening)), ..self }
    }

    /// In a box, with the screen under it still in view.
    pub fn overlaid(self) -> Self {
        Self { is_overlay: true, ..self }
    }

    pub fn share(text: &str) -> Self {
        Self::new("Share", format!("{text}\n\nCopy it from here. It is printed again as you leave."))
    }
}

impl Screen for Notice {
    fn title(&self) -> &str {
        self.title
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Key(Key::Enter) => {
                cx.emit(Effect::Back);
                if let Some((_, opening)) = self.offer.take() {
                    cx.emit(Effect::Open(opening));
                }
            }
            Event::Key(key) => cx.usual(key),
            _ => {}
        }
    }

    fn render(&self, frame: &mut Frame, area: Rect) {
        if self.is_overlay {
            Dialog { title: self.title, text: &self.text, room: 0 }.render(frame, area);
            return;
        }
        let (text, width) = (prose(&*self.text).centered(), centered(area, 76, 1).width);
        let all = centered(area, width, rows_of(&text, width) + 2);
        let [title, body] = Layout::vertical([Length(2), Fill(1)]).areas(all);
        frame.render_widget(Line::styled(self.title, Ink::ACCENT.bold()).centered(), title);
        frame.render_widget(text, body);
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        let offer = self.offer.iter().map(|(does, _)| Hint::new("Enter", does, Key::Enter));
        offer.chain([Hint::BACK, Hint::quit(world)]).collect()
    }

    fn is_overlay(&self) -> bool {
        self.is_overlay
    }
}
