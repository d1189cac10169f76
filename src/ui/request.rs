//! What screens ask of the world outside them.

use std::sync::{Arc, Weak};

use super::{ClubRequest, DuelRequest, Opened, Opening, Reply, Scene, Screen, Settings, World};
use crate::model::{
    Club, ClubAction, ClubId, DailyScore, DatedResult, Day, Error, GameId, Pass, Period, PlayerId, Profile,
    Result, Saves, ScorePage,
};

/// Carried out by the app, on its stack of screens.
pub enum Effect {
    Push(Box<dyn Screen>),
    Open(Opening),
    Back,
    /// Opens the scores at this board.
    ShowScores(&'static str),
    /// Opens the table of this club, or else of the one last joined.
    ShowClub(Option<ClubId>),
    Configure(Settings),
    /// Text to print as the player leaves, where it is easy to copy.
    PrintOnExit(String),
    /// Prints this day's card too, as it stands then.
    PrintCardOnExit(Day),
    Request(Request),
}

/// Carried out by the session. Those with a `Reply` run beside input, and never hold it up.
pub enum Request {
    Open(Opening, Box<World>, Reply<Opened>),
    /// The settings as they were, and as they are now.
    SaveSettings(Settings, Settings),
    /// Answers once the database has all that the player has done.
    Flush(Reply<()>),
    /// Shows a game to watchers, or stops.
    Broadcast(Option<Arc<dyn Scene>>),
    /// Answers with each new scene, and with `None` while that player is in no game.
    Watch(PlayerId, Reply<Option<Arc<dyn Scene>>>),
    /// The solver's work, which gives way to everything else.
    Solve(Job<()>),
    /// Work on the player's saves, whose cost grows with their length.
    ReadSaves(Job<Saves>),
    /// Changes a save other than the screen's own. It is carried out even if the screen has gone.
    RewriteSave(SaveRewrite),
    Scores(&'static str, Period, Reply<ScorePage>),
    /// The pages of scores that the player is on, each as a leaderboard and a period, the latest first.
    OwnPages(Reply<Vec<(String, Period)>>),
    /// How each of the player's dailies went, newest first.
    DailyScores(Reply<Vec<DailyScore>>),
    /// A finished game and its player's name; with no id, the player's own last that has a replay.
    Replay(Option<GameId>, Reply<(String, DatedResult)>),
    /// A finished game, which may be the player's own daily of today.
    Review(GameId, Reply<DatedResult>),
    /// The next few of the player's finished games after this one, newest first.
    History(Option<DatedResult>, Reply<Vec<DatedResult>>),
    Profile(Reply<Profile>),
    Change(Change, Reply<()>),
    Duel(DuelRequest),
    Club(ClubRequest),
    /// Asks the terminal to put this text on its clipboard.
    Copy(String),
    Repaint,
    Quit,
}

/// Gives a save's new text, or `None` to leave it as it is.
type Rewrite = dyn Fn(&str) -> Option<String> + Send + Sync;

pub struct SaveRewrite {
    pub slot: &'static str,
    pub change: Arc<Rewrite>,
}

/// Heavy work, done away from the connections' threads. It sends its own answer.
pub struct Job<Input> {
    pub asker: Weak<dyn Send + Sync>,
    /// Is given an error in place of its input if there was no room to run it.
    pub run: Arc<dyn Fn(Result<Input>) + Send + Sync>,
}

impl<Input> Job<Input> {
    pub fn new<T: Send + 'static>(
        work: impl Fn(Input) -> T + Send + Sync + 'static,
        reply: Reply<T>,
    ) -> Self {
        Self { asker: reply.asker(), run: Arc::new(move |input| reply.send(input.map(&work))) }
    }
}

#[derive(Clone, PartialEq, Eq)]
pub enum Change {
    Rename(String),
    /// The pass must have been shown already, so that no failure can leave it unknown.
    SetPass(Pass),
    /// Joins the player who owns this pass.
    Link(String),
    Unlink(String),
    Delete,
    Club(Club, ClubAction),
}

impl Change {
    /// What to say once it is done. `world` is the one after it.
    pub fn success(&self, world: &World) -> String {
        let name = &world.player.name;
        match self {
            Self::Rename(_) => format!("You are now {name}."),
            Self::SetPass(pass) => pass.advice(&world.address),
            Self::Link(_) => format!("You are now {name}. The games, words and scores of both are kept."),
            Self::Unlink(_) => "That key is unlinked.".into(),
            Self::Delete => "Your name, saves and scores are deleted.".into(),
            Self::Club(club, action) => action.success(club, &world.address),
        }
    }

    pub fn failure(&self, error: &Error) -> String {
        match (self, error) {
            (Self::SetPass(_), Error::Unconfirmed) => {
                format!("{error} Keep your old pass as well as the new one: one of them works.")
            }
            (Self::SetPass(_), _) => format!("{error} The new pass is not in force."),
            (Self::Link(_), Error::Unconfirmed) => {
                format!("{error} If it was, the pass that you entered now leads to your games.")
            }
            _ => error.to_string(),
        }
    }
}
