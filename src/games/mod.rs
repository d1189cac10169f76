//! The games, and the one trait that joins them to the arcade.
//!
//! A game is a folder here and a line in `ALL`. Like the app, it knows nothing of tokio, sockets,
//! SQL or the clock.

mod attempt;
mod g2187;
mod infinity;
mod menu;
mod mode;
mod record;

use std::ops::ControlFlow;

use ratatui::layout::Size;

pub use self::{
    attempt::Attempt,
    menu::{Choice, choices},
    mode::{Format, Leaderboard, Mode, Progress, Ranking, Save},
    record::{Record, Seeded},
};
use crate::{
    model::{Merged, slot_family},
    term::Caps,
    ui::Opening,
};

pub const ALL: [&dyn Game; 2] = [&g2187::Game2187, &infinity::InfinityWords];
/// The mode whose save `whoami` shows.
pub static MAIN_MODE: &Mode = &g2187::MODES[0];

pub trait Game: Sync {
    /// The name of its command, and the SSH user name that leads straight to it.
    fn name(&self) -> &'static str;

    fn title(&self) -> &'static str;

    /// One line for the lobby.
    fn blurb(&self) -> &'static str;

    /// The ways to play it, in the order that the lobby and the boards show them.
    fn modes(&self) -> &'static [Mode];

    fn command(&self) -> clap::Command;

    fn launch(&self, arguments: &clap::ArgMatches, console: Console) -> Result<Launch, clap::Error>;
}

/// Where a command is running.
#[derive(Clone, Copy)]
pub struct Console {
    /// What its output can show; `None` for a pipe or a dumb terminal.
    pub screen: Option<(Caps, Size)>,
    /// Whether its input comes from a keyboard.
    pub keyboard: bool,
    /// Whether this machine is the player's own. Only then may a command open a file.
    pub is_local: bool,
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

    /// A line for stderr about the input so far. Only the first is printed.
    fn warning(&self) -> Option<&'static str> {
        None
    }
}

/// A command that computes its output, a few milliseconds to a call.
pub trait Grind: Send {
    fn work(&mut self, out: &mut Vec<u8>) -> ControlFlow<()>;
}

pub fn modes() -> impl Iterator<Item = &'static Mode> {
    ALL.iter().flat_map(|game| game.modes())
}

pub fn leaderboards() -> impl Iterator<Item = Leaderboard> {
    modes().filter_map(Mode::leaderboard)
}

pub fn leaderboard(id: &str) -> Option<Leaderboard> {
    leaderboards().find(|board| board.id == id)
}

pub fn format_of(slot: &str) -> Option<Format> {
    modes().find(|mode| mode.id == slot_family(slot))?.format
}

/// Settings and anything else that no game owns stay as the joined player had them.
pub fn merge_saves(slot: &str, kept: &str, other: &str) -> Merged {
    format_of(slot).map_or_else(|| Merged::One(kept.into()), |format| (format.merge)(kept, other))
}

/// What a game says when it plays on without its slot.
const UNREADABLE: &str =
    "Your save can't be loaded now, and is left untouched. This game is not saved or ranked.";
