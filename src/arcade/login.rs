//! Decides who a visitor is: a known player, a new one, or nobody that we will let in.

use std::{sync::Arc, time::Instant};

use super::{
    Arcade, Login,
    account::{Account, History, Presence},
    patiently,
};
use crate::{
    model::{Credential, Error, Name, Pass, PlayerId, PublicKey},
    rate::Origin,
    store::PlayerRow,
};

/// Players whose saves may wait in memory. Beyond this, those who come in play unsaved.
const MAX_BACKLOG: i64 = 20_000;

/// What a transport knows of whoever has come in.
#[derive(Clone)]
pub struct Visitor {
    /// A key that has signed.
    pub key: Option<PublicKey>,
    /// Text that was meant as a pass.
    pub pass: Option<String>,
    pub origin: Origin,
}

impl Arcade {
    pub async fn log_in(self: &Arc<Self>, visitor: Visitor) -> Result<Arc<Login>, Error> {
        let (account, credential, new_pass) = match (&visitor.pass, &visitor.key) {
            (Some(text), _) => {
                let (account, credential) = self.owner_of_pass(text, visitor.origin).await?;
                (account, credential, None)
            }
            (None, Some(key)) => {
                let credential = Credential::Fingerprint(key.fingerprint.clone());
                match self.find(&credential).await {
                    Ok(Some(account)) => (account, credential, None),
                    found => self.newcomer(Some(key), found.is_ok()),
                }
            }
            (None, None) => self.newcomer(None, true),
        };
        if account.lock().row.banned {
            self.metrics.refusals.count("banned");
            return Err(Error::Banned);
        }
        Ok(Login::new(self.clone(), visitor, account, credential, new_pass))
    }

    /// Wrong guesses are limited, and while they are, right ones are refused too.
    pub(super) async fn owner_of_pass(
        &self,
        text: &str,
        origin: Origin,
    ) -> Result<(Arc<Account>, Credential), Error> {
        if !self.wrong_passes.allows(origin, Instant::now()) {
            self.metrics.refusals.count("pass_rate");
            return Err(Error::TooManyWrongPasses);
        }
        if let Some(credential) = Pass::parse(text).map(|pass| Credential::PassHash(pass.hash()))
            && let Some(account) = self.find(&credential).await?
        {
            return Ok((account, credential));
        }
        self.wrong_passes.spend(origin, Instant::now());
        self.metrics.refusals.count("wrong_pass");
        Err(Error::WrongPass)
    }

    async fn find(&self, credential: &Credential) -> Result<Option<Arc<Account>>, Error> {
        if let Some(account) = self.accounts.find(credential) {
            return Ok(Some(account));
        }
        if self.is_backlog_full() {
            return Err(Error::Unavailable);
        }
        patiently(async {
            let Some(row) = self.store.player_with(credential).await? else { return Ok(None) };
            let history = History::read(&self.store, row.id).await?;
            let account = self.accounts.enter(Account::new(row.clone(), Presence::Stored, history));
            // One that was in memory already may not have heard of this credential yet.
            account.lock().row = row;
            Ok(Some(account))
        })
        .await
    }

    /// A keyless newcomer has a pass from the start, and sees it once they have played.
    pub(super) fn newcomer(
        &self,
        key: Option<&PublicKey>,
        is_surely_new: bool,
    ) -> (Arc<Account>, Credential, Option<Pass>) {
        let (name, credential, pass) = match key {
            Some(key) => {
                (Name::made_up_from(&key.fingerprint), Credential::Fingerprint(key.fingerprint.clone()), None)
            }
            None => {
                let pass = Pass::random();
                (Name::random(), Credential::PassHash(pass.hash()), Some(pass))
            }
        };
        let row = PlayerRow {
            id: PlayerId::random(),
            name: name.to_string(),
            pass_hash: pass.map(|pass| pass.hash()),
            banned: false,
            keys: key.cloned().into_iter().collect(),
            created_at: self.clock.unix_seconds(),
        };
        let account = if is_surely_new && !self.is_backlog_full() {
            self.accounts.enter(Account::new(row, Presence::Unplayed, History::default()))
        } else {
            Account::new(row, Presence::Detached, History::default())
        };
        (account, credential, pass)
    }

    fn is_backlog_full(&self) -> bool {
        self.metrics.save_backlog.get() >= MAX_BACKLOG
    }
}
