//! The rule, with a picture of each shape and of each way to fail.

use super::view::{draw_arcs, infinity, verdict};
use crate::{
    term::{Ink, Key},
    ui::{Context, Effect, Event, Hint, Page, Screen, World},
};

const EXAMPLES: [&str; 7] = ["ALPHA", "EAGLE", "RULER", "THEFT", "RADAR", "FLUFF", "RULES"];

#[derive(Default)]
pub struct Help {
    example: usize,
}

impl Screen for Help {
    fn title(&self) -> &str {
        "Infinity words"
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Key(Key::Right | Key::Char(' ')) => self.example = (self.example + 1) % EXAMPLES.len(),
            Event::Key(Key::Left) => self.example = (self.example + EXAMPLES.len() - 1) % EXAMPLES.len(),
            Event::Key(Key::Enter | Key::Char('?' | 'q')) => cx.emit(Effect::Back),
            Event::Key(key) => cx.usual(key),
            _ => {}
        }
    }

    fn draw(&self, page: &mut Page) {
        let area = page.middle(72, if page.is_narrow() { 24 } else { 20 });
        let rule = format!(
            "Join a word's five letters with arcs: over, under, over, under. They draw {} if the ends are equal, \
             no letter is doubled, and the steps go up, up, down, down, or a rotation of that.",
            infinity(page)
        );
        let y = page.centred_paragraph(area, area.y, &rule, Ink::TEXT);
        let word = EXAMPLES[self.example];
        draw_arcs(page, y + u16::from(!page.is_narrow()), area.bottom() - 2, word, true, None);
        page.centred_paragraph(area, area.bottom() - 2, &verdict(word), Ink::ACCENT);
    }

    fn hints(&self, _: &World) -> Vec<Hint> {
        vec![Hint::new("←→", "more examples", Key::Right), Hint::BACK]
    }
}
