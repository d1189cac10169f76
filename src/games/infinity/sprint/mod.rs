//! Sprint: sixty seconds of "infinity word or not?", timed by the server.

mod draw;
mod round;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

pub use self::round::Round;
use super::{SPRINT, SPRINT_DAILY, help::Help, rules::Word};
use crate::{
    model::{Edit, GameId, Outcome, counted},
    term::Key,
    ui::{Context, Effect, Event, Hint, Notice, Opening, Page, Screen, World},
};

const ROUND: Duration = Duration::from_secs(60);
const MISS_PENALTY: Duration = Duration::from_secs(5);
/// The clock stops while a miss is explained, so the explanation must end by itself.
const MISS_SHOWN: Duration = Duration::from_secs(3);
const SECOND: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Ready,
    Asking {
        ends: Instant,
        next_tick: Instant,
    },
    Missed {
        word: Word,
        left: Duration,
        until: Instant,
    },
    /// Showing this one of the misses.
    Review(usize),
}

pub struct Sprint {
    round: Round,
    phase: Phase,
    /// A daily was asked for, but nobody can tell whether today's try is used.
    daily_withheld: bool,
    /// Esc was the last key. A daily has one try, so it takes a second Esc to end it.
    is_leaving: bool,
}

impl Sprint {
    pub fn opening() -> Opening {
        Opening {
            slot: Some(SPRINT.into()),
            ..Opening::unsaved(|_| Self::new(Round::new(rand::random(), None)))
        }
    }

    pub fn daily_opening() -> Opening {
        Opening {
            slot: Some(SPRINT_DAILY.into()),
            build: Arc::new(|saved, cx| {
                Box::new(match saved {
                    Some(text) if text.is_empty() => Self::todays(cx.world),
                    Some(text) if let Ok(round) = text.parse() => {
                        let mut last = Self::new(round);
                        // A try that was cut off counts as it stood.
                        last.finish(cx);
                        if last.round.daily < Some(cx.world.today) { Self::todays(cx.world) } else { last }
                    }
                    _ => Self { daily_withheld: true, ..Self::new(Round::new(rand::random(), None)) },
                })
            }),
        }
    }

    fn new(round: Round) -> Self {
        Self { round, phase: Phase::Ready, daily_withheld: false, is_leaving: false }
    }

    fn todays(world: &World) -> Self {
        Self::new(Round::new(world.daily.seed(SPRINT_DAILY, world.today), Some(world.today)))
    }

    fn start(&mut self, cx: &mut Context) {
        // The day may have turned while this screen waited.
        if self.round.daily.is_some() {
            *self = Self::todays(cx.world);
        }
        self.save(cx);
        self.resume(ROUND, cx);
    }

    fn resume(&mut self, left: Duration, cx: &mut Context) {
        if left.is_zero() || self.round.word().is_none() {
            return self.finish(cx);
        }
        // The clock shows whole seconds, so it needs a frame only as each one passes.
        let to_next_second =
            Some(Duration::new(0, left.subsec_nanos())).filter(|part| !part.is_zero()).unwrap_or(SECOND);
        self.phase = Phase::Asking { ends: cx.world.now + left, next_tick: cx.world.now + to_next_second };
    }

    fn time_left(&self, now: Instant) -> Duration {
        match self.phase {
            Phase::Ready => ROUND,
            Phase::Asking { ends, .. } => ends.saturating_duration_since(now),
            Phase::Missed { left, .. } => left,
            Phase::Review(_) => Duration::ZERO,
        }
    }

    fn answer(&mut self, is_infinity: bool, cx: &mut Context) {
        let left = self.time_left(cx.world.now);
        let Some(word) = self.round.word().filter(|_| !left.is_zero()) else { return self.finish(cx) };
        let right = self.round.answer(is_infinity) == Some(true);
        self.save(cx);
        if right {
            self.resume(left, cx);
        } else {
            self.phase = Phase::Missed {
                word,
                left: left.saturating_sub(MISS_PENALTY),
                until: cx.world.now + MISS_SHOWN,
            };
        }
    }

    fn save(&self, cx: &mut Context) {
        if self.round.daily.is_some() {
            cx.save(Edit::replace(self.round.to_string()), None);
        }
    }

    fn finish(&mut self, cx: &mut Context) {
        self.phase = Phase::Review(0);
        if self.round.daily == Some(cx.world.today) {
            cx.emit(Effect::PrintOnExit(self.boast(cx.world)));
        }
        if std::mem::replace(&mut self.round.ended, true)
            || (self.round.daily.is_none() && self.round.score == 0)
        {
            return;
        }
        let text = self.round.daily.map(|_| self.round.to_string()).unwrap_or_default();
        cx.save(
            Edit::replace(text),
            Some(Outcome {
                id: GameId::of(cx.world.player.id, self.board(), self.round.seed),
                board: self.board().into(),
                score: self.round.score,
                feat: self.round.right() as u64,
                daily: self.round.daily,
                record: self.round.to_string(),
            }),
        );
    }

    fn board(&self) -> &'static str {
        if self.round.daily.is_some() { SPRINT_DAILY } else { SPRINT }
    }

    fn boast(&self, world: &World) -> String {
        world.daily_boast("Sprint", self.round.daily.unwrap_or(world.today), &result(&self.round))
    }

    fn review_key(&mut self, shown: usize, key: Key, cx: &mut Context) {
        let misses = self.round.misses().len().max(1);
        match key {
            Key::Right => self.phase = Phase::Review((shown + 1) % misses),
            Key::Left => self.phase = Phase::Review((shown + misses - 1) % misses),
            Key::Char('c') if self.round.daily.is_some() => cx.push(Notice::share(&self.boast(cx.world))),
            Key::Enter | Key::Char('r') if self.round.daily.is_none() => {
                *self = Self::new(Round::new(rand::random(), None))
            }
            _ => cx.usual(key),
        }
    }
}

pub fn result(round: &Round) -> String {
    format!("{}, {} of {} right", counted(round.score, "point"), round.right(), round.answered())
}

impl Screen for Sprint {
    fn title(&self) -> &str {
        if self.round.daily.is_some() { "Daily Sprint" } else { "Infinity Words: Sprint" }
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        let was_leaving = matches!(event, Event::Key(_)) && std::mem::take(&mut self.is_leaving);
        match (self.phase, event) {
            (Phase::Ready, Event::Key(Key::Enter | Key::Char(' '))) => self.start(cx),
            (Phase::Ready, Event::Key(Key::Char('?'))) => cx.push(Help::default()),
            (Phase::Ready, Event::Key(key)) => cx.usual(key),
            (Phase::Review(shown), Event::Key(key)) => self.review_key(shown, key, cx),
            (Phase::Ready | Phase::Review(_), _) => {}
            (_, Event::Key(Key::Esc)) if self.round.daily.is_some() && !was_leaving => self.is_leaving = true,
            (_, Event::Key(Key::Esc) | Event::Closing) => self.finish(cx),
            (Phase::Asking { .. }, Event::Key(Key::Left | Key::Char('y'))) => self.answer(true, cx),
            (Phase::Asking { .. }, Event::Key(Key::Right | Key::Char('n'))) => self.answer(false, cx),
            (Phase::Missed { .. }, Event::Key(Key::Enter | Key::Char(' '))) | (_, Event::Tick) => {
                self.resume(self.time_left(cx.world.now), cx);
            }
            _ => {}
        }
    }

    fn draw(&self, page: &mut Page) {
        draw::draw(self, page);
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        let stop = Hint::new("Esc", "end round", Key::Esc);
        match self.phase {
            Phase::Ready => vec![
                Hint::new("Enter", "start", Key::Enter),
                Hint::help(world),
                Hint::BACK,
                Hint::quit(world),
            ],
            Phase::Asking { .. } => {
                vec![Hint::new("← Y", "infinity word", Key::Left), Hint::new("→ N", "not", Key::Right), stop]
            }
            Phase::Missed { .. } => vec![Hint::new("Space", "go on", Key::Char(' ')), stop],
            Phase::Review(_) => {
                let browse = (self.round.misses().len() > 1).then_some(Hint::new("←→", "misses", Key::Right));
                let next = match self.round.daily {
                    Some(_) => Hint::new("C", "share", Key::Char('c')),
                    None => Hint::new("Enter", "again", Key::Enter),
                };
                browse.into_iter().chain([next, Hint::BACK, Hint::quit(world)]).collect()
            }
        }
    }

    fn wake_at(&self) -> Option<Instant> {
        match self.phase {
            Phase::Asking { next_tick: due, .. } | Phase::Missed { until: due, .. } => Some(due),
            Phase::Ready | Phase::Review(_) => None,
        }
    }
}
