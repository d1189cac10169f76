//! One player in memory, shared by all their connections to this replica.
//!
//! Play changes the account at once, and the saver writes it to the database later. An account lives as long
//! as a connection or the saver holds it, so a player who reconnects quickly finds every move.

mod save;
mod schedule;
mod state;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::{Notify, watch};

pub use self::{
    save::OwnerId,
    state::{PlayerState, StoreStatus},
};

use self::schedule::Schedule;
use crate::model::PlayerId;

/// One player's state in memory, with the signals that say when it has changed.
pub struct Account {
    pub id: PlayerId,
    /// The player's data. Only their own connections and the saver take this lock, and never across an await.
    state: Mutex<PlayerState>,
    listeners: Mutex<Vec<watch::Sender<()>>>,
    pub(super) schedule: Mutex<Schedule>,
    /// A signal that fires each time the saver has finished with the account.
    pub(super) written: Notify,
    /// A signal that fires when one of the player's duels is answered, or they are invited to one.
    pub(super) duel_news: Arc<Notify>,
}

impl Account {
    pub fn new(state: PlayerState) -> Arc<Self> {
        Arc::new(Self {
            id: state.row().id,
            state: Mutex::new(state),
            listeners: Mutex::default(),
            schedule: Mutex::default(),
            written: Notify::new(),
            duel_news: Arc::default(),
        })
    }

    pub fn read<T>(&self, look: impl FnOnce(&PlayerState) -> T) -> T {
        look(&self.state.lock())
    }

    /// Changes the state, and notifies the player's connections if the change is one that they show.
    pub fn update<T>(&self, transition: impl FnOnce(&mut PlayerState) -> T) -> T {
        let (result, has_news) = {
            let mut state = self.state.lock();
            (transition(&mut state), state.take_news())
        };
        if has_news {
            self.listeners.lock().iter().for_each(|listener| listener.send_replace(()));
        }
        result
    }

    pub fn add_listener(&self, listener: &watch::Sender<()>) {
        let mut listeners = self.listeners.lock();
        listeners.reserve_exact(1);
        listeners.push(listener.clone());
    }

    pub fn remove_listener(&self, listener: &watch::Sender<()>) {
        self.listeners.lock().retain(|other| !other.same_channel(listener));
    }
}
