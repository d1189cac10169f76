//! How one player's frames are drawn.

use super::{Caps, Depth, Theme};

/// A terminal's abilities with the player's preferences applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Look {
    pub theme: Theme,
    pub depth: Depth,
    pub unicode: bool,
}

impl Look {
    pub fn new(caps: Caps, theme: Theme, ascii_only: bool) -> Self {
        Self {
            theme,
            depth: if theme == Theme::Mono { Depth::Mono } else { caps.depth },
            unicode: caps.unicode && !ascii_only,
        }
    }

    /// Whether shapes can be made of coloured half blocks.
    pub fn has_blocks(self) -> bool {
        self.unicode && self.depth != Depth::Mono
    }
}
