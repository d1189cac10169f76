//! The warning that a try at a daily is about to end.

use std::time::Duration;

use crate::model::counted;

/// The warning stands for this long before midnight UTC.
pub const NOTICE: Duration = Duration::from_secs(10 * MINUTE);
const MINUTE: u64 = 60;

/// What to tell a player whose try is open, with so long `left` until midnight.
pub fn warning(left: Duration) -> Option<String> {
    let minutes = left.as_secs().div_ceil(MINUTE);
    (left <= NOTICE).then(|| format!("Today's try ends at midnight UTC, in {}.", counted(minutes, "minute")))
}

/// How long until the warning appears, reads differently or goes.
pub fn until_change(left: Duration) -> Duration {
    if left > NOTICE {
        left - NOTICE
    } else {
        Duration::from_secs(left.as_secs().saturating_sub(1) % MINUTE + 1)
    }
}
