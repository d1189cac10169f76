//! Plays a finished game back from its seed and key log.

use std::time::Instant;

use super::{
    pace::Pace,
    rules::{Game, Record},
    view::{Note, Table},
};
use crate::{
    model::counted,
    term::{Ink, Key},
    ui::{Context, Event, Hint, Notice, Page, Screen, World},
};

pub struct Replay {
    game: Game,
    name: String,
    /// How to share it, if it is stored.
    link: String,
    at: usize,
    /// Made when first shown, since it needs the time.
    pace: Option<Pace>,
}

impl Replay {
    pub fn new(game: Game, name: String, link: String) -> Self {
        Self { game, name, link, at: 0, pace: None }
    }

    pub fn open(record: &str, name: String, link: String) -> Option<Box<dyn Screen>> {
        Some(Box::new(Self::new(record.parse::<Record>().ok()?.game, name, link)))
    }
}

impl Screen for Replay {
    fn title(&self) -> &str {
        "2187 replay"
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        let (now, end) = (cx.world.now, self.game.standing().moves);
        let pace = self.pace.get_or_insert_with(|| Pace::new(cx.world));
        match event {
            Event::Tick => self.at = (self.at + pace.advance(now)).min(end),
            Event::Key(key @ (Key::Left | Key::Right)) => {
                pace.due = None;
                self.at = if key == Key::Left { self.at.saturating_sub(1) } else { (self.at + 1).min(end) };
            }
            Event::Key(Key::Char('c')) if !self.link.is_empty() => {
                cx.push(Notice::new("Share this replay", &self.link))
            }
            Event::Key(Key::Home | Key::Char('b')) => self.at = 0,
            Event::Key(Key::End | Key::Char('f')) => self.at = end,
            Event::Key(key) => {
                if !pace.key(key, now) {
                    cx.usual(key);
                } else if self.at == end && pace.due.is_some() {
                    self.at = 0;
                }
            }
            _ => {}
        }
        if self.at == end {
            pace.due = None;
        }
    }

    fn draw(&self, page: &mut Page) {
        let (position, step) = self.game.after(self.at);
        let end = self.game.standing().moves;
        let state = match &self.pace {
            Some(pace) if self.at < end => pace.describe(),
            _ => format!("The end, after {}.", counted(end as u64, "move")),
        };
        let table =
            Table::watched(&position.standing, step, Note::new(format!("{}:", self.name), state, Ink::COOL));
        let under = Table { footer: &self.link, ..table }.draw(page);
        page.bar(under, self.at as u64, end as u64, Ink::COOL);
    }

    fn hints(&self, _: &World) -> Vec<Hint> {
        let seeking = [
            Hint::group("←→", "step"),
            Hint::new("B", "start", Key::Char('b')),
            Hint::new("F", "end", Key::Char('f')),
        ];
        let link = (!self.link.is_empty()).then_some(Hint::new("C", "link", Key::Char('c')));
        self.pace.iter().flat_map(Pace::hints).chain(seeking).chain(link).chain([Hint::BACK]).collect()
    }

    fn wake_at(&self) -> Option<Instant> {
        self.pace.as_ref()?.due
    }
}
