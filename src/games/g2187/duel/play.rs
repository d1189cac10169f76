//! The player's own run while it is played, on a screen or in plain mode.

use std::sync::Arc;

use super::dig_of;
use crate::{
    games::{
        Seeded,
        g2187::{
            dig::Dig,
            rules::{Move, Step},
        },
    },
    model::End,
    ui::{RunFile, Sight},
};

pub struct Play {
    pub dig: Dig,
    pub file: Arc<dyn RunFile>,
}

impl Play {
    /// `None` until the player's clock runs.
    pub fn begin(sight: &Sight) -> Option<Self> {
        let file = sight.file.clone()?;
        Some(Self { dig: dig_of(&sight.duel.deal, &file.run())?, file })
    }

    /// `None` if the key changes nothing. A move that the run does not take is never seen.
    pub fn press(&mut self, key: Move) -> Option<Step> {
        let mut next = self.dig.clone();
        let step = next.press(key)?;
        self.file.play(key.letter(), next.merges_made(), end_of(&next)).then(|| self.dig = next)?;
        Some(step)
    }

    pub fn is_over(&self) -> bool {
        self.file.run().finish.is_some()
    }
}

pub fn end_of(dig: &Dig) -> Option<End> {
    dig.is_over().then(|| if dig.is_dug() { End::Dug } else { End::Stuck })
}
