//! An index of the accounts in memory, so that a player has one account however they log in.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;

use super::account::{Account, PlayerState, StoreStatus};
use crate::{
    model::{Credential, PlayerId},
    store::{PlayerRow, StoredPlayer},
};

/// The accounts by id and by credential. Logins and bus messages take this lock for a lookup, and a move
/// never does.
#[derive(Default)]
pub struct Accounts(Mutex<Tables>);

#[derive(Default)]
struct Tables {
    by_id: HashMap<PlayerId, Weak<Account>>,
    by_credential: HashMap<Credential, Weak<Account>>,
    /// The size at which dead entries are next removed, which is when the tables have doubled.
    sweep_at: usize,
}

impl Tables {
    fn find(&self, credential: &Credential) -> Option<Arc<Account>> {
        self.by_credential.get(credential)?.upgrade().filter(|account| {
            account.read(|state| state.store_status() != StoreStatus::Gone && state.row().has(credential))
        })
    }

    fn insert(&mut self, account: &Arc<Account>, row: &PlayerRow) {
        self.by_id.insert(account.id, Arc::downgrade(account));
        self.by_credential.extend(row.credentials().map(|credential| (credential, Arc::downgrade(account))));
        if self.by_credential.len() > self.sweep_at {
            self.by_id.retain(|_, account| account.strong_count() > 0);
            self.by_credential.retain(|_, account| account.strong_count() > 0);
            self.sweep_at = 64 + 2 * self.by_credential.len();
        }
    }
}

impl Accounts {
    pub fn find(&self, credential: &Credential) -> Option<Arc<Account>> {
        self.0.lock().find(credential)
    }

    pub fn get(&self, id: PlayerId) -> Option<Arc<Account>> {
        self.0.lock().by_id.get(&id)?.upgrade()
    }

    pub fn all(&self) -> Vec<Arc<Account>> {
        self.0.lock().by_id.values().filter_map(Weak::upgrade).collect()
    }

    /// Returns the account of a player who has just been read from the database. An account that is in memory
    /// already is updated.
    pub fn add_stored(&self, stored: StoredPlayer) -> Arc<Account> {
        let mut tables = self.0.lock();
        let known = tables.by_id.get(&stored.row.id).and_then(Weak::upgrade);
        let account =
            known.unwrap_or_else(|| Account::new(PlayerState::new(stored.row.clone(), StoreStatus::Stored)));
        tables.insert(&account, &stored.row);
        // This is done under the lock, so that nobody finds an account that lacks its saves.
        account.update(|state| state.merge_stored(stored));
        account
    }

    /// Makes a new account, or returns the one that another login with the same key has just made.
    pub fn add_new(&self, row: PlayerRow) -> Arc<Account> {
        let mut tables = self.0.lock();
        if let Some(first) = row.credentials().find_map(|credential| tables.find(&credential)) {
            return first;
        }
        let account = Account::new(PlayerState::new(row.clone(), StoreStatus::Unplayed));
        tables.insert(&account, &row);
        account
    }
}
