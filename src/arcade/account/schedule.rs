//! The saver's own note on each account.

use std::time::Instant;

/// When one account is due to be written.
#[derive(Default)]
pub struct Schedule {
    /// The time at which it is due. A queue entry for any other time is out of date, and is ignored.
    pub due: Option<Instant>,
    /// Whether the saver has taken it, to write it or to try again. Only the saver clears this.
    pub is_taken: bool,
    /// Whether an urgent write was asked for while it was taken.
    pub is_urgent: bool,
}
