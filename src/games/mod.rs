//! The games, and the one trait that joins them to the arcade.
//!
//! A game is a folder here and a line in `ALL`. Like the app, it knows nothing of tokio, sockets,
//! SQL or the clock.

mod g2187;
mod infinity;

use std::ops::ControlFlow;

use ratatui::layout::Size;
use serde_json::Value;

use crate::{
    model::{Day, Merged, Period, Saves, slot_family},
    term::Caps,
    ui::{Opening, Screen, World},
};

pub const ALL: [&dyn Game; 2] = [&g2187::Game2187, &infinity::InfinityWords];

pub trait Game: Sync {
    /// The name of its command, and the SSH user name that leads straight to it.
    fn name(&self) -> &'static str;

    fn title(&self) -> &'static str;

    /// One line for the lobby.
    fn blurb(&self) -> &'static str;

    /// The ways to play it, given what the player has saved.
    fn modes(&self, saves: &Saves, world: &World) -> Vec<Mode>;

    fn leaderboards(&self) -> &'static [Leaderboard];

    fn command(&self) -> clap::Command;

    fn launch(&self, arguments: &clap::ArgMatches, console: Console) -> Result<Launch, clap::Error>;

    /// The families of save slots that it owns.
    fn slots(&self) -> &'static [&'static str];

    /// A save as its player may see it: never with the seed, which would foretell the game.
    fn describe(&self, slot: &str, text: &str) -> Option<Value>;

    /// Settles two saves for one slot when players are linked, losing neither's progress.
    fn merge(&self, slot: &str, kept: &str, other: &str) -> Merged;
}

pub struct Mode {
    pub name: String,
    pub about: String,
    pub opening: Opening,
}

impl Mode {
    pub fn new(name: impl Into<String>, about: impl Into<String>, opening: Opening) -> Self {
        Self { name: name.into(), about: about.into(), opening }
    }
}

/// Makes a replay from a record, its player's name and the command that shares it; `None` if the record cannot be read.
pub type Replayer = fn(&str, String, String) -> Option<Box<dyn Screen>>;

pub struct Leaderboard {
    /// Stored with each score, so it must never change.
    pub id: &'static str,
    pub title: &'static str,
    /// What `Outcome::feat` counts.
    pub feat: &'static str,
    pub daily: bool,
    pub replay: Option<Replayer>,
}

impl Leaderboard {
    /// Its pages, each with a name for scripts and one for people.
    pub fn periods(&self, today: Day) -> Vec<(&'static str, &'static str, Period)> {
        let day = ("today", "Today", Period::Day(today));
        if self.daily {
            vec![day, ("yesterday", "Yesterday", Period::Day(today.previous()))]
        } else {
            vec![day, ("week", "This week", Period::Week(today)), ("all", "All time", Period::AllTime)]
        }
    }
}

/// Where a command is running.
#[derive(Clone, Copy)]
pub struct Console {
    /// What its output can show; `None` for a pipe or a dumb terminal.
    pub screen: Option<(Caps, Size)>,
    /// Whether its input comes from a keyboard.
    pub keyboard: bool,
}

impl Console {
    pub fn is_interactive(&self) -> bool {
        self.screen.is_some() && self.keyboard
    }
}

pub enum Launch {
    Screen(Opening),
    Filter(Box<dyn Filter>),
    /// Too heavy for a connection's thread.
    Grind(Box<dyn Grind>),
    Print {
        text: Vec<u8>,
        status: u8,
    },
}

/// A command that turns its input into output piece by piece, in constant memory.
pub trait Filter: Send {
    /// Called with no input at the start.
    fn feed(&mut self, input: &[u8], out: &mut Vec<u8>) -> ControlFlow<()>;

    /// Returns the exit status.
    fn finish(&mut self, out: &mut Vec<u8>) -> u8;

    /// Whether someone typing to it expects echo and Backspace.
    fn reads_lines(&self) -> bool;
}

/// A command that computes its output, a few milliseconds to a call.
pub trait Grind: Send {
    fn work(&mut self, out: &mut Vec<u8>) -> ControlFlow<()>;
}

pub fn leaderboards() -> impl Iterator<Item = &'static Leaderboard> {
    ALL.iter().flat_map(|game| game.leaderboards())
}

pub fn leaderboard(id: &str) -> Option<&'static Leaderboard> {
    leaderboards().find(|board| board.id == id)
}

pub fn owner_of(slot: &str) -> Option<&'static dyn Game> {
    ALL.into_iter().find(|game| game.slots().contains(&slot_family(slot)))
}

/// Settings and anything else that no game owns stay as the joined player had them.
pub fn merge_saves(slot: &str, kept: &str, other: &str) -> Merged {
    owner_of(slot).map_or_else(|| Merged::One(kept.into()), |game| game.merge(slot, kept, other))
}

/// What a game says when it plays on without its slot.
const UNREADABLE: &str =
    "Your save can't be loaded now, and is left untouched. This game is not saved or ranked.";
