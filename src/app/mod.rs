//! One player's stack of screens: events in, state change and requests out.
//!
//! Knows nothing of tokio, sockets, SQL or the clock, so tests drive it as plain functions.

mod chrome;
mod lobby;
mod pointer;
mod profile;
mod replays;
mod scores;
mod settings;
#[cfg(test)]
mod tests;
mod watch;

use std::{collections::VecDeque, time::Instant};

use ratatui::layout::Size;

pub use self::replays::replay_opening;
use self::{lobby::Lobby, pointer::Pointer};
use crate::{
    term::{Input, Key, Look, Sheet},
    ui::{Context, Effect, Event, Notice, Opening, Reply, Request, Saved, Screen, World},
};

/// Daily results kept to print at the end.
const MOST_KEEPSAKES: usize = 4;

struct Layer {
    screen: Box<dyn Screen>,
    /// How it was opened, if it holds a save slot.
    opening: Option<Opening>,
}

impl Layer {
    fn slot(&self) -> Option<&String> {
        self.opening.as_ref()?.slot.as_ref()
    }
}

pub struct App {
    pub world: World,
    pub keepsakes: Vec<String>,
    /// The lobby is always at the bottom.
    stack: Vec<Layer>,
    effects: VecDeque<Effect>,
    /// Waiting for its slot.
    opening: Option<Opening>,
    /// The top screen has changed, and does not know yet.
    uncovered: bool,
    pointer: Pointer,
}

impl App {
    pub fn new(world: World, start: Option<Opening>) -> Self {
        Self {
            world,
            keepsakes: Vec::new(),
            stack: vec![Layer { screen: Box::new(Lobby::default()), opening: None }],
            effects: start.map(Effect::Open).into_iter().collect(),
            opening: None,
            uncovered: true,
            pointer: Pointer::default(),
        }
    }

    /// Mouse positions count from the stage's corner.
    pub fn input(&mut self, input: Input, window: Size) {
        let takes_text = self.top().takes_text();
        let event = match input {
            Input::Key(key) if takes_text => Some(Event::Key(key)),
            Input::Key(key) => Some(Event::Key(self.world.settings.keys.translate(key))),
            Input::Paste(text) => Some(Event::Paste(text)),
            mouse => self.pointer.event(&mouse).filter(|_| self.world.settings.mouse),
        };
        match event {
            Some(Event::Key(Key::Ctrl('c'))) => self.effects.push_back(Effect::Ask(Request::Quit)),
            Some(Event::Key(Key::Ctrl('l'))) => self.effects.push_back(Effect::Ask(Request::Repaint)),
            Some(event) if chrome::fits(window) => self.send(event),
            // The screen is hidden behind a notice, and a move made blind could spoil a game.
            Some(Event::Key(Key::Char('q'))) if !takes_text => {
                self.effects.push_back(Effect::Ask(Request::Quit))
            }
            _ => {}
        }
    }

    pub fn wake_at(&self) -> Option<Instant> {
        self.top().wake_at()
    }

    /// Returns whether anything was due.
    pub fn tick(&mut self) -> bool {
        let is_due = self.wake_at().is_some_and(|due| due <= self.world.now);
        if is_due {
            self.send(Event::Tick);
        }
        is_due
    }

    pub fn reply(&mut self, reply: Reply) {
        match reply {
            Reply::Slot(saved) => {
                if let Some(opening) = self.opening.take() {
                    self.build(opening, saved);
                }
            }
            reply => self.send(Event::Reply(reply)),
        }
    }

    pub fn day_turned(&mut self) {
        self.uncovered = true;
    }

    /// Another connection has opened the game in this slot.
    pub fn slot_taken(&mut self, slot: &str) {
        let Some(depth) = self.stack.iter().position(|layer| layer.slot().is_some_and(|held| held == slot))
        else {
            return;
        };
        let mut notice =
            Notice::new("Opened elsewhere", "This game has moved to a newer connection, and goes on there.");
        if let Some(opening) = self.stack[depth].opening.clone() {
            notice = notice.offering("bring it back here", opening);
        }
        self.effects.push_front(Effect::Push(Box::new(notice)));
        self.close_to(depth);
    }

    /// Closes every screen, so that each can settle its score.
    pub fn close(&mut self) {
        self.effects.retain(|effect| matches!(effect, Effect::Ask(_) | Effect::Keepsake(_)));
        self.close_to(1);
        self.uncovered = false;
    }

    pub fn is_in_lobby(&self) -> bool {
        self.stack.len() == 1
    }

    /// Call until it gives `None` after anything else, answering each request before the next.
    pub fn next_request(&mut self) -> Option<Request> {
        loop {
            let Some(effect) = self.effects.pop_front() else {
                std::mem::take(&mut self.uncovered).then(|| self.send(Event::Shown))?;
                continue;
            };
            match effect {
                Effect::Ask(request) => return Some(request),
                Effect::Push(screen) => self.push(screen, None),
                Effect::Open(opening) => match opening.slot.clone() {
                    Some(slot) => {
                        self.opening = Some(opening);
                        return Some(Request::TakeSlot(slot));
                    }
                    None => self.build(opening, Saved::Unknown),
                },
                Effect::Back => self.close_to(self.stack.len() - 1),
                Effect::Configure(settings) => {
                    self.world.settings = settings;
                    return Some(Request::SaveSettings(settings));
                }
                Effect::Keepsake(line) => self.keep(line),
                // `queue` has turned those of screens with a slot into requests.
                Effect::Save(_) => {}
            }
        }
    }

    pub fn draw(&mut self, sheet: &mut Sheet, look: Look) {
        let top = self.stack.len() - 1;
        chrome::draw(&*self.stack[top].screen, &self.world, look, sheet, self.pointer.fresh_hotspots());
    }

    fn top(&self) -> &dyn Screen {
        &*self.stack[self.stack.len() - 1].screen
    }

    fn send(&mut self, event: Event) {
        let (top, mut effects) = (self.stack.len() - 1, VecDeque::new());
        let layer = &mut self.stack[top];
        layer.screen.handle(event, &mut Context::new(&self.world, &mut effects));
        queue(&mut self.effects, effects, layer.slot());
    }

    fn build(&mut self, opening: Opening, saved: Saved) {
        let mut effects = VecDeque::new();
        let screen = (opening.build)(saved, &mut Context::new(&self.world, &mut effects));
        queue(&mut self.effects, effects, opening.slot.as_ref());
        self.push(screen, Some(opening));
    }

    fn push(&mut self, screen: Box<dyn Screen>, opening: Option<Opening>) {
        self.stack.push(Layer { screen, opening });
        self.uncovered = true;
    }

    fn close_to(&mut self, depth: usize) {
        for mut layer in self.stack.split_off(depth.max(1)) {
            let mut effects = VecDeque::new();
            layer.screen.handle(Event::Closing, &mut Context::new(&self.world, &mut effects));
            effects.extend(layer.slot().map(|slot| Effect::Ask(Request::ReleaseSlot(slot.clone()))));
            queue(&mut self.effects, effects, layer.slot());
            self.uncovered = true;
        }
    }

    fn keep(&mut self, line: String) {
        if !self.keepsakes.contains(&line) {
            self.keepsakes.drain(..(self.keepsakes.len() + 1).saturating_sub(MOST_KEEPSAKES));
            self.keepsakes.push(line);
        }
    }
}

/// Puts a screen's effects ahead of those that are waiting, and its saves into its own slot.
fn queue(waiting: &mut VecDeque<Effect>, effects: VecDeque<Effect>, slot: Option<&String>) {
    for effect in effects.into_iter().rev() {
        waiting.push_front(match (effect, slot) {
            (Effect::Save(edit), Some(slot)) => Effect::Ask(Request::Save(slot.clone(), edit)),
            (effect, _) => effect,
        });
    }
}
