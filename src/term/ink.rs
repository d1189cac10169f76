//! Colours by role. Views draw with inks; each client's palette decides what they look like.

use ratatui::style::{Color, Style};

/// A colour by its role. It travels through ratatui as `Color::Indexed`, and fits six bits of a packed cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ink(pub(super) u8);

impl Ink {
    pub const GROUND: Self = Self(0);
    /// Bars, dialogs and empty cells.
    pub const PANEL: Self = Self(1);
    /// Lines and dots that carry no meaning.
    pub const FAINT: Self = Self(2);
    pub const DIM: Self = Self(3);
    pub const TEXT: Self = Self(4);
    pub const ACCENT: Self = Self(5);
    pub const GOOD: Self = Self(6);
    pub const BAD: Self = Self(7);
    pub const COOL: Self = Self(8);
    /// A tile at the moment it is made.
    pub const FLASH: Self = Self(9);

    pub(super) const ROLES: usize = 10;
    pub(super) const TILES: usize = 11;
    pub(super) const PLAIN: usize = Self::ROLES + Self::TILES;
    pub(super) const COUNT: usize = 2 * Self::PLAIN;

    /// The `step`th colour of the theme's tile scale.
    pub fn tile(step: usize) -> Self {
        Self((Self::ROLES + step.min(Self::TILES - 1)) as u8)
    }

    /// Black or white, whichever reads better on this ink.
    pub fn contrast(self) -> Self {
        Self(self.0 % Self::PLAIN as u8 + Self::PLAIN as u8)
    }

    pub fn bold(self) -> Style {
        Style::from(self).bold()
    }

    /// A style with this ink as its background.
    pub fn background(self) -> Style {
        Style::new().bg(self.into())
    }

    /// A style for readable text on a patch of this ink.
    pub fn patch(self) -> Style {
        Style::from(self.contrast()).bg(self.into())
    }
}

impl From<Ink> for Color {
    fn from(ink: Ink) -> Self {
        Self::Indexed(ink.0)
    }
}

impl From<Ink> for Style {
    fn from(ink: Ink) -> Self {
        Self::new().fg(ink.into())
    }
}
