//! After a run: who won and why, two games side by side, and the duel's table.

mod render;

use std::time::{Duration, Instant};

use ratatui::layout::Rect;

use super::dig_of;
use crate::{
    games::g2187::{dig::Dig, review::Review, view::Motion},
    model::{HeadToHead, Run, RunId, Runner},
    term::Key,
    ui::{Context, DuelRequest, Event, Frame, Hint, Menu, Pending, Request, SeenDuel, Tap, World},
};

const REPLAY_STEP: Duration = Duration::from_millis(600);

#[derive(Default)]
pub struct Results {
    /// The player's own run, or else the winner's, and its rival.
    sides: [Option<Side>; 2],
    /// The rival that the player has picked from the table.
    picked: Option<RunId>,
    /// The move that both boards show; `None` is their end.
    at: Option<usize>,
    next_step: Option<Instant>,
    record: Option<HeadToHead>,
    next_record: Pending<HeadToHead>,
    /// `Some` while the table is shown.
    table: Option<Menu>,
}

struct Side {
    run: Run,
    /// `None` while the player may not see it.
    dig: Option<Dig>,
    motion: Motion,
}

impl Results {
    /// Returns whether it had a use for the event.
    pub fn handle(&mut self, event: &Event, seen: &SeenDuel, cx: &mut Context) -> bool {
        let (table, at) = (seen.duel.table(), self.at.unwrap_or(self.length()));
        match (&mut self.table, event) {
            (_, Event::Answered) => {
                self.record = self.next_record.take().and_then(Result::ok).or(self.record)
            }
            (_, Event::Tick) => self.tick(cx.world),
            (Some(menu), &Event::Key(key @ (Key::Up | Key::Down))) => _ = menu.key(key, table.len()),
            (Some(Menu { chosen: row, .. }), Event::Key(Key::Enter)) => {
                (self.picked, self.table) = (table.get(*row).map(|(_, run)| run.id), None)
            }
            (Some(_), &Event::Tap(Tap::Row(row))) => {
                (self.picked, self.table) = (table.get(row).map(|(_, run)| run.id), None)
            }
            (Some(_), Event::Key(Key::Esc | Key::Char('t'))) => self.table = None,
            (None, Event::Key(Key::Char('t') | Key::Tab)) => self.table = Some(Menu::default()),
            (None, Event::Key(Key::Left)) => self.go_to(at.saturating_sub(1), None, cx.world),
            (None, Event::Key(Key::Right)) => self.go_to(at + 1, None, cx.world),
            (None, Event::Key(Key::Char('p'))) if self.next_step.is_some() => self.next_step = None,
            (None, Event::Key(Key::Char('p'))) => {
                self.go_to(self.at.unwrap_or(0), Some(REPLAY_STEP), cx.world)
            }
            (_, Event::Key(Key::Char('g'))) => {
                self.own_dig(seen).into_iter().for_each(|dig| cx.push(Review::of(dig)))
            }
            _ => return false,
        }
        self.choose_sides(seen, cx);
        true
    }

    fn choose_sides(&mut self, seen: &SeenDuel, cx: &mut Context) {
        let table: Vec<_> = seen.duel.table().into_iter().map(|(_, run)| run).collect();
        let first = seen.own().filter(|run| run.finish.is_some()).or(table.first().copied());
        let others = || table.iter().copied().filter(|run| Some(run.id) != first.map(|first| first.id));
        let runs = [first, others().find(|run| Some(run.id) == self.picked).or(others().next())];
        if runs.map(|run| run.map(|run| run.id))
            == self.sides.each_ref().map(|side| side.as_ref().map(|side| side.run.id))
        {
            return;
        }
        let side = |run: &Run| Side {
            run: run.clone(),
            dig: dig_of(&seen.duel.deal, run),
            motion: Motion::default(),
        };
        (self.sides, self.at, self.next_step, self.record) =
            (runs.map(|run| run.map(side)), None, None, None);
        let rival =
            runs[1].and_then(|run| run.player).filter(|_| first.is_some_and(|run| run.is_by(seen.player)));
        let ask = |rival| cx.ask(|reply| Request::Duel(DuelRequest::HeadToHead(rival, reply)));
        self.next_record = rival.map(ask).unwrap_or_default();
    }

    fn own_dig(&self, seen: &SeenDuel) -> Option<&Dig> {
        self.sides[0]
            .as_ref()
            .filter(|side| side.run.is_by(seen.player) && !side.run.turns.is_empty())?
            .dig
            .as_ref()
    }

    fn length(&self) -> usize {
        self.sides.iter().flatten().map(|side| side.run.turns.len()).max().unwrap_or(0)
    }

    /// With a `pause`, it goes on by itself after that long.
    fn go_to(&mut self, at: usize, pause: Option<Duration>, world: &World) {
        let is_forward = self.at.is_some_and(|before| before + 1 == at);
        self.at = Some(at).filter(|&at| at < self.length());
        self.next_step = self.at.and(pause).map(|pause| world.now + pause);
        for Side { run, dig, motion } in self.sides.iter_mut().flatten() {
            let dig = dig.as_ref().filter(|_| is_forward && at <= run.turns.len());
            *motion = dig.map(|dig| Motion::new(dig.game().after(at).1, world)).unwrap_or_default();
        }
    }

    fn tick(&mut self, world: &World) {
        self.sides.iter_mut().flatten().for_each(|side| side.motion.tick(world));
        if let Some(at) = self.at.filter(|_| self.next_step.is_some_and(|due| due <= world.now)) {
            self.go_to(at + 1, Some(REPLAY_STEP), world);
        }
    }

    pub fn wake_at(&self) -> Option<Instant> {
        self.sides.iter().flatten().filter_map(|side| side.motion.wake_at()).chain(self.next_step).min()
    }

    pub fn render(&self, seen: &SeenDuel, frame: &mut Frame, area: Rect) {
        render::render(self, seen, frame, area);
    }

    pub fn hints(&self, seen: &SeenDuel, world: &World) -> Vec<Hint> {
        if self.table.is_some() {
            return vec![Hint::new("Enter", "compare", Key::Enter), Hint::group("↑↓", "row"), Hint::BACK];
        }
        let is_among_players = seen.duel.runs.iter().all(|run| run.runner == Runner::Player);
        let again = Hint::new("R", if is_among_players { "rematch" } else { "again" }, Key::Char('r'));
        let hints = [
            seen.own().map(|_| again),
            Some(Hint::new("P", if self.next_step.is_some() { "pause" } else { "replay" }, Key::Char('p'))),
            self.own_dig(seen).map(|_| Hint::new("G", "review", Key::Char('g'))),
            Some(Hint::new("T", "table", Key::Char('t'))),
            (seen.duel.is_quick && is_among_players).then_some(Hint::new("N", "next", Key::Char('n'))),
            Some(Hint::BACK),
            Some(Hint::quit(world)),
        ];
        hints.into_iter().flatten().collect()
    }
}
