//! A screen that only says something. It has no frame, so its text is easy to select and copy.

use super::{Context, Dialog, Effect, Event, Hint, Opening, Page, Screen, World, wrap};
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

    fn draw(&self, page: &mut Page) {
        if self.is_overlay {
            Dialog { title: self.title, text: &self.text, room: 0 }.draw(page);
            return;
        }
        let width = page.middle(64, 0).width;
        let area = page.middle(width, wrap(&self.text, width).len() as u16 + 2);
        page.centred(area, area.y, self.title, Ink::ACCENT.bold());
        page.centred_paragraph(area, area.y + 2, &self.text, Ink::TEXT);
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        let offer = self.offer.iter().map(|(does, _)| Hint::new("Enter", does, Key::Enter));
        offer.chain([Hint::BACK, Hint::quit(world)]).collect()
    }

    fn is_overlay(&self) -> bool {
        self.is_overlay
    }
}
