//! The one trait that screens share: events in, state change and effects out.

use std::{collections::VecDeque, sync::Arc, time::Instant};

use super::{Effect, Hint, Page, Reply, Request, World};
use crate::{model::Edit, term::Key};

pub enum Event {
    /// Unless the screen takes text, already translated by the player's `KeyLayout`.
    Key(Key),
    Paste(String),
    /// A tap on something that the screen numbered with `Tap::Pick`.
    Pick(usize),
    /// The time given by `wake_at` has come.
    Tick,
    /// The screen has come to the top, or a new day has begun.
    Shown,
    /// The screen is about to go, perhaps because the connection has.
    Closing,
    Reply(Reply),
}

pub trait Screen: Send {
    fn title(&self) -> &str;

    fn handle(&mut self, event: Event, cx: &mut Context);

    fn draw(&self, page: &mut Page);

    /// The keys that work now, the most useful first.
    fn hints(&self, world: &World) -> Vec<Hint>;

    /// There is no frame timer: a screen that moves by itself says when.
    fn wake_at(&self) -> Option<Instant> {
        None
    }

    /// Whether letters are text here, and not commands.
    fn takes_text(&self) -> bool {
        false
    }
}

/// What a screen can see and do while it handles an event.
pub struct Context<'a> {
    pub world: &'a World,
    effects: &'a mut VecDeque<Effect>,
}

impl<'a> Context<'a> {
    pub fn new(world: &'a World, effects: &'a mut VecDeque<Effect>) -> Self {
        Self { world, effects }
    }

    pub fn emit(&mut self, effect: Effect) {
        self.effects.push_back(effect);
    }

    pub fn ask(&mut self, request: Request) {
        self.emit(Effect::Ask(request));
    }

    pub fn push(&mut self, screen: impl Screen + 'static) {
        self.emit(Effect::Push(Box::new(screen)));
    }

    /// Writes to the slot that this screen was opened with.
    pub fn save(&mut self, edit: Edit) {
        self.emit(Effect::Save(edit));
    }

    /// Gives the keys that a screen has no use for their usual meaning.
    pub fn usual(&mut self, key: Key) {
        match key {
            Key::Esc => self.emit(Effect::Back),
            Key::Char('q') => self.ask(Request::Quit),
            _ => {}
        }
    }
}

/// What a slot held when it was opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Saved {
    /// Empty if nothing was saved.
    Text(String),
    /// The database is away. Nothing will be written, since there may be a game in the slot.
    Unknown,
}

type Build = dyn Fn(Saved, &mut Context) -> Box<dyn Screen> + Send + Sync;

/// A screen to be made, once its save slot has been taken.
#[derive(Clone)]
pub struct Opening {
    pub slot: Option<String>,
    pub build: Arc<Build>,
}

impl Opening {
    pub fn unsaved<S: Screen + 'static>(build: impl Fn(&World) -> S + Send + Sync + 'static) -> Self {
        Self { slot: None, build: Arc::new(move |_, cx| Box::new(build(cx.world))) }
    }

    pub fn saved<S: Screen + 'static>(
        slot: &str,
        build: impl Fn(Saved, &mut Context) -> S + Send + Sync + 'static,
    ) -> Self {
        Self { slot: Some(slot.into()), build: Arc::new(move |saved, cx| Box::new(build(saved, cx))) }
    }
}
