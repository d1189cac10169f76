//! A game that is played through stdin and stdout, and needs its player: for a save, or for the daily.

use std::ops::ControlFlow;

use super::{Attempt, Mode, Save, Seeded};
use crate::ui::Context;

/// Like a `Filter`, but it saves through `cx`, just as its screen does.
pub trait PlainGame: Send {
    /// Called with no input at the start, and when the input has ended.
    fn feed(&mut self, input: &[u8], out: &mut Vec<u8>, cx: &mut Context) -> ControlFlow<()>;

    /// Whether someone typing to it expects echo and Backspace.
    fn reads_lines(&self) -> bool;

    /// Whether it is a try that midnight will end.
    fn is_open_daily(&self) -> bool;

    /// A line for stderr about the input so far. Only the first is printed.
    fn warning(&self) -> Option<&'static str> {
        None
    }
}

/// Is given the save's text, as an `Opening` is. The error is for the player to read.
type Build = dyn FnOnce(Option<String>, &mut Context) -> Result<Box<dyn PlainGame>, String> + Send;

/// A plain game to be made. That happens away from the connections' threads, so it may deal.
pub struct PlainOpening {
    /// The save to take first.
    pub slot: Option<&'static str>,
    pub build: Box<Build>,
}

impl Mode {
    /// Plays this mode's saved attempt. Moves made through JSON make it a bot's.
    pub fn plain<G: Seeded>(
        &'static self,
        json: bool,
        build: impl FnOnce(Attempt<G>, &mut Context) -> Box<dyn PlainGame> + Send + 'static,
    ) -> PlainOpening {
        let build = move |text, cx: &mut Context| {
            let mut attempt = Attempt::resume(Save { mode: self, text, is_kept: false }, cx);
            attempt.is_bot = json;
            // A script could not tell a stand-in from the daily, so it gets none.
            match attempt.mode() {
                Some(_) => Ok(build(attempt, cx)),
                None => Err("Your save can't be loaded now, and is left untouched. Try again soon.".into()),
            }
        };
        PlainOpening { slot: Some(self.id), build: Box::new(build) }
    }
}
