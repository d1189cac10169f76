//! After a run: who won and why, two games side by side, and the duel's table.

mod render;

use std::time::{Duration, Instant};

use ratatui::layout::Rect;

use super::for_review;
use crate::{
    games::{self, Launch, Output},
    model::{HeadToHead, PlayerId, Run, RunId, Runner},
    term::Key,
    ui::{Context, DuelRequest, Effect, Event, Frame, Hint, Menu, Pending, Request, SeenDuel, Tap, World},
};

const REPLAY_STEP: Duration = Duration::from_millis(600);
/// How long a move may be in motion, and how often it is drawn meanwhile.
const MOTION: Duration = Duration::from_millis(300);
const MOTION_FRAME: Duration = Duration::from_millis(25);

#[derive(Default)]
pub struct Results {
    /// The rival that the player has picked from the table.
    picked: Option<RunId>,
    /// Where only one game fits, whether it is the rival's.
    shows_rival: bool,
    /// The move that both games show, or `None` for their end.
    at: Option<usize>,
    /// When the games stepped forward to that move.
    moved_at: Option<Instant>,
    next_step: Option<Instant>,
    next_frame: Option<Instant>,
    /// The rival whom `record` is against.
    rival: Option<PlayerId>,
    record: Option<HeadToHead>,
    next_record: Pending<HeadToHead>,
    /// The chosen row of the table, or `None` while the table is hidden.
    table: Option<Menu>,
}

impl Results {
    /// Handles an event, and returns whether it was used.
    pub fn handle(&mut self, event: &Event, seen: &SeenDuel, cx: &mut Context) -> bool {
        let table = seen.duel().table();
        let now = cx.world.now;
        let length = self.sides(seen).iter().flatten().map(|run| run.turns.len()).max().unwrap_or(0);
        let at = self.at.unwrap_or(length);
        match (&mut self.table, event) {
            (_, Event::Answered) => {
                self.record = self.next_record.take().and_then(Result::ok).or(self.record)
            }
            (_, Event::Tick) if self.next_step.is_some_and(|due| due <= now) => {
                self.go_to(at + 1, length, true, now)
            }
            (_, Event::Tick) => {}
            (Some(menu), &Event::Key(key @ (Key::Up | Key::Down))) => _ = menu.handle_key(key, table.len()),
            (Some(Menu { chosen: row, .. }), Event::Key(Key::Enter)) => {
                let picked = table.get(*row);
                self.pick(picked)
            }
            (Some(_), &Event::Tap(Tap::Row(row))) => self.pick(table.get(row)),
            (Some(_), Event::Key(Key::Esc | Key::Char('t'))) => self.table = None,
            (None, Event::Key(Key::Char('t') | Key::Tab)) => self.table = Some(Menu::default()),
            (None, Event::Key(Key::Up | Key::Down)) => self.shows_rival = !self.shows_rival,
            (None, Event::Key(Key::Left)) => self.go_to(at.saturating_sub(1), length, false, now),
            (None, Event::Key(Key::Right)) => self.go_to(at + 1, length, false, now),
            (None, Event::Key(Key::Char('p'))) if self.next_step.is_some() => self.next_step = None,
            (None, Event::Key(Key::Char('p'))) => self.go_to(self.at.unwrap_or(0), length, true, now),
            (_, Event::Key(Key::Char('g'))) => {
                let review = for_review(seen.duel(), seen.player)
                    .map(|game| games::review(game.result, None, Output::Screen));
                if let Some(Ok(Launch::Screen(opening))) = review {
                    cx.emit(Effect::Open(opening));
                }
            }
            _ => return false,
        }
        let is_moving = cx.world.has_motion() && self.moved_at.is_some_and(|at| now < at + MOTION);
        self.next_frame = is_moving.then(|| now + MOTION_FRAME);
        self.ask_for_record(seen, cx);
        true
    }

    /// The two runs to compare: the player's own, or else the winner's, and its rival.
    fn sides<'a>(&self, seen: &'a SeenDuel) -> [Option<&'a Run>; 2] {
        let mut table = seen.duel().table();
        table.retain(|(_, run)| run.finish.is_some());
        let first = seen.own().filter(|run| run.finish.is_some()).or(table.first().map(|(_, run)| *run));
        let others =
            || table.iter().map(|(_, run)| *run).filter(|run| Some(run.id) != first.map(|first| first.id));
        [first, others().find(|run| Some(run.id) == self.picked).or(others().next())]
    }

    fn pick(&mut self, row: Option<&(usize, &Run)>) {
        *self = Self { picked: row.map(|(_, run)| run.id), shows_rival: true, ..Self::default() };
    }

    fn ask_for_record(&mut self, seen: &SeenDuel, cx: &mut Context) {
        let [own, rival] = self.sides(seen);
        let rival =
            rival.and_then(|run| run.player).filter(|_| own.is_some_and(|run| run.is_by(seen.player)));
        if let Some(rival) = rival.filter(|&rival| self.rival.replace(rival) != Some(rival)) {
            self.record = None;
            self.next_record = cx.ask(|reply| Request::Duel(DuelRequest::HeadToHead(rival, reply)));
        }
    }

    fn go_to(&mut self, at: usize, length: usize, goes_on: bool, now: Instant) {
        self.moved_at = self.at.is_some_and(|before| before + 1 == at).then_some(now);
        self.at = Some(at).filter(|&at| at < length);
        self.next_step = (goes_on && self.at.is_some()).then(|| now + REPLAY_STEP);
    }

    pub fn wake_at(&self) -> Option<Instant> {
        self.next_frame.into_iter().chain(self.next_step).min()
    }

    pub fn render(&self, seen: &SeenDuel, frame: &mut Frame, area: Rect) {
        render::render(self, seen, frame, area);
    }

    pub fn hints(&self, seen: &SeenDuel, world: &World) -> Vec<Hint> {
        if self.table.is_some() {
            return vec![Hint::new("Enter", "compare", Key::Enter), Hint::group("↑↓", "row"), Hint::BACK];
        }
        let is_among_players = seen.duel().runs.iter().all(|run| run.runner == Runner::Player);
        let again = Hint::new("R", if is_among_players { "rematch" } else { "again" }, Key::Char('r'));
        let hints = [
            seen.has_next_round().then_some(Hint::new("Enter", "next round", Key::Enter)),
            seen.own().filter(|_| !seen.is_tournament()).map(|_| again),
            Some(Hint::new("P", if self.next_step.is_some() { "pause" } else { "replay" }, Key::Char('p'))),
            for_review(seen.duel(), seen.player).map(|_| Hint::new("G", "review", Key::Char('g'))),
            Some(Hint::new("T", "table", Key::Char('t'))),
            (seen.duel().is_quick && is_among_players).then_some(Hint::new("N", "next", Key::Char('n'))),
            Some(Hint::BACK),
            Some(Hint::quit(world)),
        ];
        hints.into_iter().flatten().collect()
    }
}
