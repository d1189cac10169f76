//! What the players of one process share: accounts, the saver, live games and the solver's pool.
//!
//! A session reaches all of it through its `Login`. Knows no transport.

mod account;
mod draft;
mod identity;
mod live;
mod login;
mod notices;
mod player;
mod pool;
mod records;
mod registry;
mod rota;
mod saver;

use std::{
    sync::{Arc, atomic::AtomicU64},
    time::Duration,
};

pub use live::Broadcast;
pub use login::Visitor;
pub use player::Login;
pub use pool::Pool;
use tokio_util::task::AbortOnDropHandle;

use self::{live::Live, registry::Registry, saver::Saver};
use crate::{
    clock::Clock,
    metrics::Metrics,
    model::{Address, Error},
    rate::Rate,
    store::{self, Store},
};

const WRONG_PASSES_PER_MINUTE: u32 = 10;
/// How long a player waits for the database before being told that it is away.
const DATABASE_WAIT: Duration = Duration::from_secs(3);

pub struct Arcade {
    pub metrics: Metrics,
    pub clock: Clock,
    pub pool: Pool,
    store: Store,
    pub address: Arc<Address>,
    accounts: Registry,
    saver: Saver,
    live: Live,
    wrong_passes: Rate,
    /// Marks the saves that this process has open.
    holder: i64,
    seats_given: AtomicU64,
}

/// The arcade's background tasks, which end when this is dropped.
pub struct Staff {
    arcade: Arc<Arcade>,
    _tasks: [AbortOnDropHandle<()>; 3],
}

impl Arcade {
    pub async fn open(store: Store, address: Address) -> store::Result<(Arc<Self>, Staff)> {
        let latest_notice = store.latest_notice().await?;
        let (saver, queue) = Saver::new();
        let arcade = Arc::new(Self {
            metrics: Metrics::default(),
            clock: Clock::default(),
            pool: Pool::new(),
            store,
            address: Arc::new(address),
            accounts: Registry::default(),
            saver,
            live: Live::default(),
            wrong_passes: Rate::per_minute(WRONG_PASSES_PER_MINUTE),
            holder: rand::random_range(1..i64::MAX),
            seats_given: AtomicU64::new(0),
        });
        let tasks = [
            tokio::spawn(saver::run(arcade.clone(), queue)),
            tokio::spawn(notices::follow(arcade.clone(), latest_notice)),
            tokio::spawn(live::keep_listing(arcade.clone())),
        ];
        Ok((arcade.clone(), Staff { arcade, _tasks: tasks.map(AbortOnDropHandle::new) }))
    }
}

impl Arcade {
    pub fn listings(&self) -> tokio::sync::watch::Receiver<Arc<crate::ui::Listing>> {
        self.live.listings()
    }
}

impl Staff {
    /// Stores what is left to store, and fails if that takes longer than `patience`.
    pub async fn close(self, patience: Duration) -> anyhow::Result<()> {
        let Arcade { accounts, saver, store, .. } = &*self.arcade;
        let deadline = tokio::time::Instant::now() + patience;
        let accounts = accounts.all();
        saver.closing.cancel();
        let _ = tokio::time::timeout_at(deadline, saver.settle(&accounts)).await;
        let unsaved = accounts.iter().filter(|account| !account.lock().is_settled()).count();
        anyhow::ensure!(unsaved == 0, "the database did not take the last moves of {unsaved} players");
        // Lets SQLite fold its log into the main file.
        let _ = tokio::time::timeout_at(deadline, store.close()).await;
        Ok(())
    }
}

/// Waits a short while for the store.
async fn patiently<T>(work: impl Future<Output = store::Result<T>>) -> Result<T, Error> {
    // Boxed, so that a session's future does not carry room for sqlx all its life.
    match tokio::time::timeout(DATABASE_WAIT, Box::pin(work)).await {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(store::Error::Refused(why))) => Err(why),
        Ok(Err(error)) => {
            tracing::warn!(%error, "the database failed a request");
            Err(Error::Unavailable)
        }
        Err(_) => {
            tracing::warn!("the database did not answer a request");
            Err(Error::Unconfirmed)
        }
    }
}
