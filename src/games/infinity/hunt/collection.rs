//! The found words under their first letters, with how many remain.

use super::Found;
use crate::{
    games::infinity::words::LISTS,
    term::{Ink, Key},
    ui::{Context, Event, Hint, Page, Screen, Scroll, World, wrap},
};

/// Room for a letter and its count before the words.
const MARGIN: u16 = 11;

pub struct Collection {
    found: Found,
    scroll: Scroll,
}

impl Collection {
    pub fn new(found: Found) -> Self {
        Self { found, scroll: Scroll::default() }
    }

    /// Each letter's heading and its words, with a `+` on bonus words.
    fn groups(&self) -> impl Iterator<Item = (String, String)> {
        (b'A'..=b'Z').filter_map(|letter| {
            let mut words: Vec<_> = self.found.0.iter().filter(|word| word.0[0] == letter).collect();
            words.sort_unstable();
            let left = match self.found.remaining().find(|&(first, _)| first == char::from(letter)) {
                None if words.is_empty() => return None,
                None | Some((_, 0)) => "done".into(),
                Some((_, left)) => format!("{left} left"),
            };
            let words: Vec<_> = words
                .iter()
                .map(|word| format!("{word}{}", if LISTS.goal.contains(word) { "" } else { "+" }))
                .collect();
            Some((format!("{} {left:>7}", char::from(letter)), words.join(" ")))
        })
    }
}

impl Screen for Collection {
    fn title(&self) -> &str {
        "Hunt collection"
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Key(Key::Enter) => cx.usual(Key::Esc),
            Event::Key(key) if !self.scroll.key(key) => cx.usual(key),
            _ => {}
        }
    }

    fn draw(&self, page: &mut Page) {
        let area = page.middle(72, 28);
        let heading = if self.found.0.is_empty() {
            "Nothing yet. Go back and try ALPHA.".into()
        } else {
            self.found.summary()
        };
        page.centred(area, area.y + u16::from(!page.is_narrow()), &heading, Ink::ACCENT.bold());
        let groups: Vec<_> = self.groups().collect();
        let mut lines = Vec::new();
        for (heading, words) in &groups {
            let mut rows = wrap(words, area.width - MARGIN).into_iter();
            lines.push((&heading[..], rows.next().unwrap_or_default()));
            lines.extend(rows.map(|row| ("", row)));
        }
        let top = area.y + 2 + u16::from(!page.is_narrow());
        let rows = ratatui::layout::Rect { y: top, height: area.bottom() - top, ..area };
        for ((heading, words), y) in self.scroll.visible(page, rows, &lines).iter().zip(top..) {
            page.text(area.x, y, heading, Ink::DIM);
            page.text(area.x + MARGIN, y, words, Ink::GOOD);
        }
    }

    fn hints(&self, _: &World) -> Vec<Hint> {
        vec![Hint::group("↑↓", "scroll"), Hint::group("+", "is a bonus word"), Hint::BACK]
    }
}
