//! What calls to the database cost, so that the work can be charged to whoever asked for it.
//!
//! Only the time of a whole call is known. Where that may include waiting, only a little of it is charged.

use std::{cell::Cell, time::Duration};

use super::{Error, Result};

/// The most that a read of SQLite is charged. It waits for no lock or network, so a longer one means a slow
/// disk.
pub const MAX_LOCAL_READ: Duration = Duration::from_secs(1);
/// The most that any other call is charged. One that takes longer is usually waiting for a lock, a commit or
/// the network.
pub const MAX_OTHER_CALL: Duration = Duration::from_millis(5);

tokio::task_local! {
    static COST: Cell<Duration>;
}

/// Runs `work`, and also returns the cost of the calls that it made.
pub async fn with_cost<T>(work: impl Future<Output = T>) -> (T, Duration) {
    COST.scope(Cell::default(), async { (work.await, COST.with(Cell::get)) }).await
}

/// Counts one call. One that the database failed is free, so an outage leaves nobody in debt.
pub fn count<T>(cost: Duration, result: &Result<T>) {
    if matches!(result, Ok(_) | Err(Error::Refused(_))) {
        // Background work, such as saving, is charged to nobody.
        let _ = COST.try_with(|total| total.set(total.get() + cost));
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::sleep;

    use super::*;
    use crate::store::{Location, Store};

    #[tokio::test]
    async fn a_slow_read_counts_whole_a_slow_write_little_and_a_failure_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let pool = Store::open(&Location::Sqlite(folder.path().join("db"))).await.unwrap().pool;
        let slow = Duration::from_millis(40);
        let answer = async |result: Result<()>| {
            sleep(slow).await;
            result
        };
        let (_, read) = with_cost(pool.read(async |_| answer(Ok(())).await)).await;
        let (_, write) = with_cost(pool.write(async |_| answer(Ok(())).await)).await;
        let (_, failed) =
            with_cost(pool.read(async |_| answer(Err(Error::Unavailable("away".into()))).await)).await;
        assert!(read >= slow);
        assert_eq!((write, failed), (MAX_OTHER_CALL, Duration::ZERO));
    }
}
