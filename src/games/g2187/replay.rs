//! Plays a finished game back from its seed and key log.

use std::time::Instant;

use ratatui::layout::Rect;

use super::{
    pace::Pace,
    rules::{Game, Record, Standing},
    view::{GameView, Motion, Note},
};
use crate::{
    model::counted,
    term::{Ink, Key},
    ui::{Context, Event, Frame, Hint, Notice, Screen, World},
};

pub struct Replay {
    game: Game,
    name: String,
    /// How to share it, if it is stored.
    link: String,
    /// The game at the move that is shown.
    standing: Standing,
    motion: Motion,
    /// Made when first shown, since it needs the time.
    pace: Option<Pace>,
}

impl Replay {
    pub fn new(game: Game, name: String, link: String) -> Self {
        Self { standing: game.after(0).0.standing, game, name, link, motion: Motion::default(), pace: None }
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
        let (now, at, end) = (cx.world.now, self.standing.moves, self.game.standing().moves);
        let pace = self.pace.get_or_insert_with(|| Pace::new(cx.world));
        let mut target = at;
        match event {
            Event::Tick => {
                self.motion.tick(cx.world);
                target += pace.tick(now).unwrap_or(0);
            }
            Event::Key(key @ (Key::Left | Key::Right)) => {
                pace.due = None;
                target = if key == Key::Left { at.saturating_sub(1) } else { at + 1 };
            }
            Event::Key(Key::Char('c')) if !self.link.is_empty() => {
                cx.push(Notice::new("Share this replay", &self.link))
            }
            Event::Key(Key::Home | Key::Char('b')) => target = 0,
            Event::Key(Key::End | Key::Char('f')) => target = end,
            Event::Key(key) => {
                if !pace.key(key, now) {
                    cx.usual(key);
                } else if at == end && pace.due.is_some() {
                    target = 0;
                }
            }
            _ => {}
        }
        if target.min(end) != at {
            let (position, step) = self.game.after(target);
            self.standing = position.standing;
            self.motion = if target == at + 1 { pace.motion(step, cx.world) } else { Motion::default() };
        }
        if target >= end {
            pace.due = None;
        }
    }

    fn render(&self, frame: &mut Frame, area: Rect) {
        let (at, end) = (self.standing.moves as u64, self.game.standing().moves as u64);
        let state = match &self.pace {
            Some(pace) if at < end => pace.describe(),
            _ => format!("The end, after {}.", counted(end, "move")),
        };
        let view = GameView {
            note: Some(Note::new(format!("{}:", self.name), state, Ink::COOL)),
            footer: &self.link,
            progress: Some((at, end)),
            ..GameView::new(&self.standing, &self.motion)
        };
        view.render(frame, area);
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
        self.pace.as_ref()?.due.into_iter().chain(self.motion.wake_at()).min()
    }
}
