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
    ui::{RunWriter, SeenDuel},
};

pub struct Play {
    pub dig: Dig,
    pub writer: Arc<dyn RunWriter>,
}

impl Play {
    /// `None` until the player's clock runs.
    pub fn begin(seen: &SeenDuel) -> Option<Self> {
        let writer = seen.writer.clone()?;
        Some(Self { dig: dig_of(&seen.duel.deal, &writer.run())?, writer })
    }

    /// `None` if the key changes nothing. A move that the run does not take is never seen.
    pub fn press(&mut self, key: Move) -> Option<Step> {
        let mut next = self.dig.clone();
        let step = next.press(key)?;
        self.writer.play(key.letter(), next.merges_made(), end_of(&next)).then(|| self.dig = next)?;
        Some(step)
    }

    pub fn is_over(&self) -> bool {
        self.writer.run().finish.is_some()
    }
}

pub fn end_of(dig: &Dig) -> Option<End> {
    dig.is_over().then(|| if dig.is_dug() { End::Dug } else { End::Stuck })
}
