//! What screens ask of the world outside them, and what comes back.

use std::{any::Any, sync::Arc};

use super::{Opening, Saved, Scene, Screen, SeatId, Settings};
use crate::model::{Edit, Finished, GameId, Outcome, Period, Profile, Saves, ScorePage};

/// Carried out by the app, on its stack of screens.
pub enum Effect {
    Push(Box<dyn Screen>),
    Open(Opening),
    Back,
    Save(Edit),
    Configure(Settings),
    /// A line to print as the player leaves, where it is easy to copy.
    Keepsake(String),
    Ask(Request),
}

/// Heavy work, done away from the connections' threads.
pub type Job = Box<dyn FnOnce() -> Box<dyn Any + Send> + Send>;

/// Carried out by the session, in order. A reply goes to the top screen before the next key does.
pub enum Request {
    TakeSlot(String),
    ReleaseSlot(String),
    Save(String, Edit),
    SaveSettings(Settings),
    Finish(Outcome),
    /// Shows a game to watchers, or stops.
    Broadcast(Option<Arc<dyn Scene>>),
    Watch(Option<SeatId>),
    Compute(Job),
    Saves,
    Scores(&'static str, Period),
    /// A finished game; `None` asks for the player's own last one that has a replay.
    Replay(Option<GameId>),
    Profile,
    Change(Change),
    Repaint,
    Quit,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Change {
    Rename(String),
    NewPass,
    /// Joins the player who owns this pass.
    Link(String),
    Unlink(String),
    Delete,
}

/// Errors are sentences for the player.
pub enum Reply {
    Slot(Saved),
    /// The watched game; `None` once its player has left.
    Scene(Option<Arc<dyn Scene>>),
    /// `None` if the pool is too busy.
    Computed(Option<Box<dyn Any + Send>>),
    Saves(Saves),
    Scores(Result<ScorePage, String>),
    /// The player's name and the game.
    Replay(Result<(String, Finished), String>),
    Profile(Result<Profile, String>),
    Changed(Result<String, String>),
}
