//! One line of a menu.

use crate::{term::Ink, ui::Opening};

/// One line of a menu, and the screen that it opens.
pub struct Choice {
    pub name: String,
    /// A short status to go beside the name. It may be cut short at a comma.
    pub status: String,
    pub ink: Ink,
    /// A sentence or two, shown while it is chosen.
    pub about: String,
    pub opening: Opening,
}

impl Choice {
    pub fn new(name: impl Into<String>, about: impl Into<String>, opening: Opening) -> Self {
        Self { name: name.into(), status: String::new(), ink: Ink::DIM, about: about.into(), opening }
    }
}
