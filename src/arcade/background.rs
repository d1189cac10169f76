//! Starts and stops an arcade's background tasks.

use std::{sync::Arc, time::Duration};

use anyhow::{anyhow, ensure};
use futures_util::FutureExt;
use tokio::{
    task::JoinSet,
    time::{Instant, sleep, timeout_at},
};

use super::{
    Arcade,
    account::PlayerState,
    bus, chooser, duels, moderation, refresher,
    saver::{self, QueueKind},
};

const TALLY_EVERY: Duration = Duration::from_secs(5);
/// The pause between two batches of tally changes, which lets others use the database.
const TALLY_PAUSE: Duration = Duration::from_millis(100);
const CLOSING_POLL: Duration = Duration::from_millis(10);

/// The running tasks. They end when this is dropped.
pub struct Background {
    arcade: Arc<Arcade>,
    tasks: JoinSet<()>,
}

impl Background {
    pub(super) fn start(arcade: &Arc<Arcade>) -> Self {
        let mut tasks = JoinSet::new();
        for kind in QueueKind::ALL {
            tasks.spawn(saver::run(arcade.clone(), kind));
        }
        tasks.spawn(bus::send(arcade.clone()));
        tasks.spawn(bus::listen(arcade.clone()));
        tasks.spawn(refresher::run(arcade.clone()));
        tasks.spawn(moderation::run(arcade.clone()));
        tasks.spawn(duels::keep_reading(arcade.clone()));

        tasks.spawn(duels::keep_settling(arcade.clone()));
        tasks.spawn(keep_tallies(arcade.clone()));
        tasks.spawn(chooser::run(arcade.clone()));
        Self { arcade: arcade.clone(), tasks }
    }

    /// Waits until a task ends, which none should. The process must then stop, since it may no longer be
    /// saving.
    pub async fn failure(&mut self) -> anyhow::Error {
        let ended = self.tasks.join_next().await;
        anyhow!("a background task has stopped: {ended:?}")
    }

    /// Stores what is left to store, and fails if any moves are not stored within `limit`.
    pub async fn close(mut self, limit: Duration) -> anyhow::Result<()> {
        let Arcade { accounts, saver, store, .. } = &*self.arcade;
        let accounts = accounts.all();
        let deadline = Instant::now() + limit;
        saver.closing.cancel();
        accounts.iter().for_each(|account| saver.save_now(account));
        while Instant::now() < deadline
            && accounts.iter().any(|account| account.read(PlayerState::needs_write))
        {
            sleep(CLOSING_POLL).await;
        }
        let unsaved = accounts
            .iter()
            .filter(|account| account.read(|state| !state.has_answered(state.edits())))
            .count();
        ensure!(unsaved == 0, "the database did not take the last moves of {unsaved} players");
        self.tasks.shutdown().await;
        timeout_at(deadline, store.close()).await.unwrap_or(Ok(())).map_err(anyhow::Error::from)
    }
}

async fn keep_tallies(arcade: Arc<Arcade>) {
    loop {
        sleep(TALLY_EVERY).await;
        // After a failure the changes stay where they are, and the leaderboards still count them.
        while arcade.store.update_tallies().inspect(|result| arcade.note_write(result)).await.unwrap_or(false)
        {
            sleep(TALLY_PAUSE).await;
        }
    }
}
