//! The screen of one duel, from the rule and the waiting room to the results: its state and its keys.

mod race;
mod room;
mod rule;

use std::{sync::Arc, time::Instant};

use ratatui::layout::Rect;

pub use self::rule::RULE;
use self::{race::Racing, rule::Rule};
use super::{DuelScene, lanes::Race, play::Play, results::Results};
use crate::{
    games::g2187::help::Help,
    model::{DuelCode, Error, Intent, Runner},
    term::Key,
    ui::{
        Context, DuelRequest, Effect, Entrance, Event, Frame, Hint, Notice, Opening, Pending, Request,
        Screen, Sight, World,
    },
};

pub struct DuelScreen {
    entrance: Entrance,
    /// `None` until it has been asked for.
    sights: Option<Pending<Sight>>,
    sight: Option<Sight>,
    stage: Stage,
    rematch: Pending<DuelCode>,
    /// What watchers were last sent.
    scene: Option<DuelScene>,
    due: Option<Instant>,
}

enum Stage {
    Rule(Rule),
    /// Looking for the duel, in its waiting room or counting down.
    Waiting,
    Racing(Box<Racing>),
    Results(Box<Results>),
}

impl DuelScreen {
    /// With no code, a quick duel.
    pub fn new(code: Option<String>, intent: Intent) -> Self {
        let (sights, sight, rematch, scene, due) = Default::default();
        let entrance = Entrance { code, intent, is_bot: false };
        Self { entrance, sights, sight, stage: Stage::Waiting, rematch, scene, due }
    }

    fn enter(&mut self, intent: Intent, cx: &mut Context) {
        (self.entrance.intent, self.stage) = (intent, Stage::Waiting);
        self.sights = Some(cx.ask(|reply| Request::Duel(DuelRequest::Enter(self.entrance.clone(), reply))));
    }

    fn take_answers(&mut self, cx: &mut Context) {
        match self.sights.as_mut().and_then(Pending::take) {
            Some(Ok(sight)) => self.see(sight),
            Some(Err(Error::NewToDuels(host))) => self.stage = Stage::Rule(Rule::new(host)),
            Some(Err(error)) => {
                let code = self
                    .sight
                    .as_ref()
                    .map(|sight| sight.duel.code.to_string())
                    .or(self.entrance.code.clone());
                let again = Opening::unsaved(move |_| Self::new(code.clone(), Intent::Wait));
                let (title, again) = match error {
                    Error::DuelMoved => ("Opened elsewhere", Some(again)),
                    Error::Unavailable | Error::Unconfirmed | Error::Busy => {
                        ("No duel just now", Some(again))
                    }
                    _ => ("No duel", None),
                };
                cx.emit(Effect::Back);
                cx.push(Notice::new(title, error.to_string()).offering("open it here", again));
            }
            None => {}
        }
        match self.rematch.take() {
            Some(Ok(code)) => self.go_to(Some(code.to_string()), cx),
            Some(Err(error)) => cx.push(Notice::new("No rematch", error.to_string()).overlaid()),
            None => {}
        }
    }

    fn see(&mut self, sight: Sight) {
        let is_over =
            self.entrance.intent == Intent::Look || sight.own().is_some_and(|run| run.finish.is_some());
        match self.stage {
            Stage::Results(_) => {}
            _ if is_over => self.stage = Stage::Results(Box::default()),
            Stage::Waiting if let Some(play) = Play::begin(&sight) => {
                self.stage = Stage::Racing(Box::new(Racing::new(play)))
            }
            _ => {}
        }
        self.sight = Some(sight);
    }

    fn go_to(&mut self, code: Option<String>, cx: &mut Context) {
        cx.tell(Request::Broadcast(None));
        *self = Self::new(code, Intent::Wait);
        self.enter(Intent::Wait, cx);
    }

    /// Against a recording or the computer there is nobody to ask, so it is another quick duel.
    fn rematch(&mut self, cx: &mut Context) {
        let Some(Sight { duel, .. }) = self.sight.as_ref().filter(|sight| sight.own().is_some()) else {
            return;
        };
        if duel.runs.iter().any(|run| run.runner != Runner::Player) {
            return self.go_to(None, cx);
        }
        self.rematch =
            cx.ask(|reply| Request::Duel(DuelRequest::Create(duel.deal.level, Some(duel.id), reply)));
    }

    fn close(&self, cx: &mut Context) {
        cx.tell(Request::Broadcast(None));
        let is_running = |sight: &&Sight| sight.file.as_ref().is_some_and(|file| file.run().finish.is_none());
        if let Some(sight) = self.sight.as_ref().filter(is_running) {
            let command = cx.world.address.screen(&format!("duel {}", sight.duel.code));
            cx.emit(Effect::PrintOnExit(format!(
                "You left a duel with your clock running. To go on:\n{command}"
            )));
        }
    }

    fn is_in_the_room(&self) -> bool {
        self.sight.as_ref().and_then(Sight::own).is_some_and(|run| run.due_at.is_none())
    }

    fn key(&mut self, key: Key, cx: &mut Context) {
        match (&self.stage, key) {
            (Stage::Rule(_), Key::Enter) => self.enter(Intent::Ready, cx),
            (Stage::Waiting, Key::Enter) if self.is_in_the_room() => self
                .enter(if self.entrance.intent < Intent::Ready { Intent::Ready } else { Intent::Start }, cx),
            (Stage::Results(_), Key::Char('r')) => self.rematch(cx),
            (Stage::Results(_), Key::Char('n')) => self.go_to(None, cx),
            (Stage::Rule(_), Key::Char('?')) => cx.push(Help),
            (_, Key::Char('?')) => cx.push(
                Notice::new("How to duel", RULE)
                    .offering("the rule in pictures", Some(Opening::unsaved(|_| Help))),
            ),
            _ => cx.usual(key),
        }
    }

    /// Tells watchers what has changed, and works out when the picture next changes by itself.
    fn follow_clock(&mut self, cx: &mut Context) {
        let Some(sight) = &self.sight else { return };
        let now = sight.unix_millis(cx.world.now);
        let countdown = sight.own().and_then(|run| run.due_at).filter(|&due_at| due_at > now);
        let next_second = countdown.map(|due_at| now + (due_at - now - 1) % 1000 + 1);
        self.due = next_second.or_else(|| Race::at(sight, now).changes_at).map(|at| sight.instant(at));
        let scene = DuelScene::of(sight, cx.world.now);
        if let Some(scene) = scene.filter(|scene| sight.file.is_some() && self.scene.as_ref() != Some(scene))
        {
            cx.tell(Request::Broadcast(Some(Arc::new(scene.clone()))));
            self.scene = Some(scene);
        }
    }
}

impl Screen for DuelScreen {
    fn title(&self) -> &str {
        let is_quick = self.sight.as_ref().map_or(self.entrance.code.is_none(), |sight| sight.duel.is_quick);
        if is_quick { "Quick duel" } else { "Duel" }
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Closing => return self.close(cx),
            Event::Shown if self.sights.is_none() => self.enter(self.entrance.intent, cx),
            Event::Answered => self.take_answers(cx),
            _ => {}
        }
        let is_used = match (&mut self.stage, &self.sight) {
            (Stage::Rule(rule), _) => rule.handle(&event, cx),
            (Stage::Racing(racing), _) => racing.handle(&event, cx),
            (Stage::Results(results), Some(sight)) => results.handle(&event, sight, cx),
            _ => false,
        };
        match (&self.stage, event) {
            (Stage::Rule(rule), _) if rule.is_linked => self.enter(Intent::Arrive, cx),
            (_, Event::Key(key)) if !is_used => self.key(key, cx),
            _ => {}
        }
        self.follow_clock(cx);
    }

    fn render(&self, frame: &mut Frame, area: Rect) {
        match (&self.stage, &self.sight) {
            (Stage::Rule(rule), _) => rule.render(frame, area),
            (_, None) => room::render_search(self.entrance.code.is_none(), frame, area),
            (Stage::Waiting, Some(sight)) => room::render(sight, frame, area),
            (Stage::Racing(racing), Some(sight)) => racing.render(sight, frame, area),
            (Stage::Results(results), Some(sight)) => results.render(sight, frame, area),
        }
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        match (&self.stage, &self.sight) {
            (Stage::Rule(rule), _) => rule.hints(world),
            (Stage::Racing(racing), _) => racing.hints(world),
            (Stage::Results(results), Some(sight)) => results.hints(sight, world),
            (_, Some(sight)) if self.is_in_the_room() => {
                let is_alone = room::others(sight, world.now).next().is_none();
                let does =
                    if is_alone || self.entrance.intent >= Intent::Ready { "start now" } else { "ready" };
                vec![Hint::new("Enter", does, Key::Enter), Hint::help(world), Hint::BACK, Hint::quit(world)]
            }
            _ => vec![Hint::BACK, Hint::quit(world)],
        }
    }

    fn wake_at(&self) -> Option<Instant> {
        let stage = match &self.stage {
            Stage::Racing(racing) => racing.wake_at(),
            Stage::Results(results) => results.wake_at(),
            _ => None,
        };
        self.due.into_iter().chain(stage).min()
    }

    fn takes_text(&self) -> bool {
        matches!(&self.stage, Stage::Rule(rule) if rule.takes_text())
    }

    fn is_saving_late(&self) -> bool {
        self.sight.as_ref().and_then(|sight| sight.file.as_ref()).is_some_and(|file| file.is_late())
    }

    fn is_loading(&self) -> bool {
        self.rematch.is_waiting()
            || (self.entrance.code.is_some() && self.sights.as_ref().is_some_and(Pending::is_waiting))
    }
}
