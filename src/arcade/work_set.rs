//! A set of things that wait for a background task. One that is added twice is handled once.

use std::{collections::HashSet, hash::Hash};

use parking_lot::Mutex;
use tokio::sync::Notify;

pub struct WorkSet<T> {
    items: Mutex<HashSet<T>>,
    added: Notify,
}

impl<T> Default for WorkSet<T> {
    fn default() -> Self {
        Self { items: Mutex::default(), added: Notify::new() }
    }
}

impl<T: Eq + Hash> WorkSet<T> {
    pub fn add(&self, item: T) {
        self.items.lock().insert(item);
        self.added.notify_one();
    }

    /// Waits until something has been added since the last wait. It is safe to cancel.
    pub async fn wait(&self) {
        self.added.notified().await;
    }

    pub fn take(&self) -> HashSet<T> {
        std::mem::take(&mut self.items.lock())
    }
}
