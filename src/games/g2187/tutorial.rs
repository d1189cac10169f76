//! Five positions that teach the game, one key each.

use std::time::Instant;

use ratatui::layout::Rect;

use super::{
    rules::{Board, Move, Position},
    view::{Figure, GameView, Motion, Note, key_name, move_for},
};
use crate::{
    term::{Ink, Key},
    ui::{Context, Effect, Event, Frame, Hint, Opening, Screen, World},
};

/// The seed of every lesson. Its new tiles land clear of what each lesson shows.
const SEED: u64 = 1;

struct Lesson {
    title: &'static str,
    /// The position, in rows as `--board` takes them.
    board: &'static str,
    key: Move,
    /// What to do. `{key}` stands for the player's own key.
    task: &'static str,
    moral: &'static str,
}

#[rustfmt::skip]
const LESSONS: [Lesson; 5] = [
    Lesson {
        title: "Three merge.",
        board: ".,.,.,.,.,./.,.,.,.,.,./.,1,.,1,.,1/.,.,.,.,3,3/.,.,.,.,.,./.,.,.,.,.,.",
        key: Move::Left,
        task: "Press {key} to let every tile fall left.",
        moral: "Three 1s made a 3, but a pair does nothing. Each fall adds a new tile.",
    },
    Lesson {
        title: "The middle stays.",
        board: ".,.,.,.,.,./.,.,.,.,.,./3,3,.,3,.,./.,.,.,.,.,./.,.,.,.,.,./.,.,.,.,.,.",
        key: Move::Right,
        task: "Press {key}, and watch where the 9 ends up.",
        moral: "The 9 is where the middle 3 landed. It does not fall on to the wall.",
    },
    Lesson {
        title: "Columns count too.",
        board: ".,.,.,.,.,./.,.,9,.,.,./.,.,.,.,.,9/.,.,.,9,.,./.,.,.,.,.,./.,.,.,.,.,.",
        key: Move::Left,
        task: "These 9s are in three rows. Press {key}.",
        moral: "They fell into one column and merged. Any key merges both ways.",
    },
    Lesson {
        title: "Merge in place.",
        board: ".,.,.,.,.,./.,.,.,.,3,./.,27,27,27,.,./.,.,.,.,.,./.,9,.,.,.,./.,.,.,.,.,.",
        key: Move::Merge,
        task: "These 27s are in line already. Press {key}.",
        moral: "Nothing fell and no tile was added. Use it to make room.",
    },
    Lesson {
        title: "Corners fail.",
        board: ".,.,.,.,.,./.,.,.,.,.,./.,.,.,.,.,./.,.,.,.,.,./.,.,.,.,.,./81,.,81,.,81,.",
        key: Move::Left,
        task: "In 2048 you build in a corner. Press {key} to try that here.",
        moral: "A corner is never the middle of three. Keep equal tiles in line instead.",
    },
];

pub struct Tutorial {
    lesson: usize,
    position: Position,
    motion: Motion,
    was_wrong_key: bool,
    /// The game that opens in the tutorial's place at its end.
    game: Option<Opening>,
}

impl Tutorial {
    pub fn new(game: Option<Opening>) -> Self {
        Self::at(0, game)
    }

    fn at(lesson: usize, game: Option<Opening>) -> Self {
        let position = Position::new(SEED, LESSONS[lesson].board.parse::<Board>().ok());
        Self { lesson, position, motion: Motion::default(), was_wrong_key: false, game }
    }

    fn is_played(&self) -> bool {
        self.position.state.moves > 0
    }

    fn next(&mut self, cx: &mut Context) {
        if self.lesson + 1 < LESSONS.len() {
            *self = Self::at(self.lesson + 1, self.game.take());
        } else {
            self.leave(cx);
        }
    }

    fn leave(&mut self, cx: &mut Context) {
        cx.emit(Effect::Back);
        if let Some(game) = self.game.take() {
            cx.emit(Effect::Open(game));
        }
    }

    fn press(&mut self, key: Move, cx: &mut Context) {
        if self.is_played() {
            return;
        }
        self.was_wrong_key = key != LESSONS[self.lesson].key;
        if !self.was_wrong_key {
            self.motion = Motion::new(self.position.press(key).unwrap_or_default(), cx.world);
        }
    }
}

impl Screen for Tutorial {
    fn title(&self) -> &str {
        "Learn 2187"
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Tick => self.motion.tick(cx.world),
            Event::Key(Key::Enter) if self.is_played() => self.next(cx),
            Event::Key(Key::Enter) => self.was_wrong_key = false,
            Event::Key(Key::Tab) => self.leave(cx),
            Event::Key(key) => match move_for(key) {
                Some(key) => self.press(key, cx),
                None => cx.default_key(key),
            },
            _ => {}
        }
    }

    fn render(&self, frame: &mut Frame, area: Rect) {
        let lesson = &LESSONS[self.lesson];
        let state = &self.position.state;
        let task = lesson.task.replace("{key}", &key_name(lesson.key, frame.world));
        let note = match (self.is_played(), self.was_wrong_key) {
            (true, _) => Note::new(lesson.title, lesson.moral, Ink::GOOD),
            (_, true) => Note::new("Not that key yet.", task, Ink::ACCENT),
            _ => Note::new(lesson.title, task, Ink::COOL),
        };
        let count = Figure::new("Lesson", format!("{} of {}", self.lesson + 1, LESSONS.len()), Ink::TEXT);
        let figures = vec![count, Figure::score(state)];
        GameView { figures, note: Some(note), ..GameView::new(state, &self.motion) }.render(frame, area);
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        let keys = world.settings.keys;
        let first = match LESSONS[self.lesson].key {
            _ if self.is_played() && self.lesson + 1 == LESSONS.len() => {
                Hint::new("Enter", "play", Key::Enter)
            }
            _ if self.is_played() => Hint::new("Enter", "next lesson", Key::Enter),
            Move::Merge => Hint::new(keys.merge(), "merge", Key::Char(' ')),
            _ => Hint::group(keys.moves(), "move"),
        };
        vec![first, Hint::new("Tab", "skip to the game", Key::Tab), Hint::BACK]
    }

    fn wake_at(&self) -> Option<Instant> {
        self.motion.wake_at()
    }
}
