//! What the lobby offers of a game, given what the player has saved.

use super::{Game, Mode, Progress};
use crate::{
    model::{Day, Saves, copies},
    ui::Opening,
};

pub struct Choice {
    pub name: String,
    pub about: String,
    pub opening: Opening,
}

impl Choice {
    pub fn new(name: impl Into<String>, about: impl Into<String>, opening: Opening) -> Self {
        Self { name: name.into(), about: about.into(), opening }
    }
}

/// Each mode, and then the games that were kept when players were linked.
pub fn choices(game: &dyn Game, saves: &Saves, today: Day) -> Vec<Choice> {
    let progress = |mode: &Mode, slot: &str| (mode.format?.progress)(saves.get(slot)?);
    let mut choices: Vec<_> =
        game.modes().iter().map(|mode| choice(mode, progress(mode, mode.id), today)).collect();
    for mode in game.modes() {
        for (slot, _) in copies(saves, mode.id) {
            if let Some(Progress { summary, is_finished: false, .. }) = progress(mode, slot) {
                let about = format!("A game kept when you linked: {summary}.");
                choices.push(Choice::new("Kept", about, mode.opening_in(slot)));
            }
        }
    }
    choices
}

fn choice(mode: &'static Mode, progress: Option<Progress>, today: Day) -> Choice {
    let (name, about) = match progress.filter(|progress| progress.daily.is_none_or(|day| day == today)) {
        None if mode.daily => (mode.label, format!("{} for everyone on {today}. One try.", mode.about)),
        Some(Progress { summary, is_finished, .. }) if mode.daily => {
            let state = if is_finished { "Done for today" } else { "Today's try is under way" };
            (mode.label, format!("{state}: {summary}."))
        }
        Some(Progress { summary, is_finished: false, .. }) => (
            if mode.label == "Play" { "Continue" } else { mode.label },
            format!("Your game is waiting: {summary}."),
        ),
        _ => (mode.label, mode.about.into()),
    };
    Choice::new(name, about, mode.opening())
}
