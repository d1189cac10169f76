//! Finds the accounts that are in memory, so that a player has one however they come in.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;

use super::account::{Account, Presence};
use crate::model::{Credential, PlayerId};

#[derive(Default)]
pub struct Registry(Mutex<Tables>);

#[derive(Default)]
struct Tables {
    by_id: HashMap<PlayerId, Weak<Account>>,
    by_credential: HashMap<Credential, Weak<Account>>,
    /// Dead entries are swept out when the tables have doubled.
    sweep_at: usize,
}

impl Tables {
    fn find(&self, credential: &Credential) -> Option<Arc<Account>> {
        self.by_credential.get(credential)?.upgrade().filter(|account| {
            let state = account.lock();
            state.presence != Presence::Gone && state.row.credentials().any(|own| own == *credential)
        })
    }
}

impl Registry {
    pub fn find(&self, credential: &Credential) -> Option<Arc<Account>> {
        self.0.lock().find(credential)
    }

    pub fn get(&self, id: PlayerId) -> Option<Arc<Account>> {
        self.0.lock().by_id.get(&id)?.upgrade()
    }

    pub fn all(&self) -> Vec<Arc<Account>> {
        self.0.lock().by_id.values().filter_map(Weak::upgrade).collect()
    }

    /// Returns the account to use: this one, unless another login of the same player came first.
    pub fn enter(&self, account: Arc<Account>) -> Arc<Account> {
        let (credentials, is_new): (Vec<_>, _) = {
            let state = account.lock();
            (state.row.credentials().collect(), state.presence == Presence::Unplayed)
        };
        let mut tables = self.0.lock();
        let same_id = tables.by_id.get(&account.id).and_then(Weak::upgrade);
        let same_key =
            || credentials.iter().filter(|_| is_new).find_map(|credential| tables.find(credential));
        let account = same_id.or_else(same_key).unwrap_or(account);
        tables.by_id.insert(account.id, Arc::downgrade(&account));
        tables
            .by_credential
            .extend(credentials.into_iter().map(|credential| (credential, Arc::downgrade(&account))));
        if tables.by_credential.len() > tables.sweep_at {
            tables.by_id.retain(|_, account| account.strong_count() > 0);
            tables.by_credential.retain(|_, account| account.strong_count() > 0);
            tables.sweep_at = 64 + 2 * tables.by_credential.len();
        }
        account
    }
}
