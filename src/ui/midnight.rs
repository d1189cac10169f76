//! The warning that a try at a daily is about to end.

use std::time::Duration;

use crate::model::counted;

/// How long before midnight UTC the warning appears.
pub const NOTICE: Duration = Duration::from_secs(10 * MINUTE);
/// The time after midnight over which idle screens turn to the new day. All at once, they would hold up the
/// players who press a key.
pub const SPREAD: Duration = Duration::from_secs(15);
const MINUTE: u64 = 60;

/// The warning for a player whose try is open, if the time `left` until midnight calls for one.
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
