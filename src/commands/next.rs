//! What the session does once a command has run.

use crate::{games::Computation, ui::Opening};

pub enum Next {
    /// Exits with this status.
    Status(u8),
    Show(Opening),
    Compute(Box<dyn Computation>),
}
