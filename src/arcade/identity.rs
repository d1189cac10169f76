//! What players can do to their identity. Unlike play, each change waits for the database.

use std::sync::Arc;

use super::{Login, account::Presence, notices::refresh, patiently};
use crate::{
    games,
    model::{Credential, Error, Name, Pass, Result},
    ui::Change,
};

impl Login {
    /// Goes on to its end even if nobody waits for it any more.
    pub async fn change(self: Arc<Self>, change: Change) -> Result<()> {
        tokio::spawn(async move { self.make(change).await }).await.unwrap_or(Err(Error::Unconfirmed))
    }

    async fn make(&self, change: Change) -> Result<()> {
        if self.account().lock().presence == Presence::Detached {
            return Err(Error::Unavailable);
        }
        match change {
            Change::Rename(text) => self.rename(&text).await,
            Change::SetPass(pass) => self.replace_pass(pass).await,
            Change::Link(text) => self.link(&text).await,
            Change::Unlink(fingerprint) => self.unlink(&fingerprint).await,
            Change::Delete => self.delete().await,
        }
    }

    /// Waits until the database has all that this player has done.
    pub async fn flush(&self) -> Result<()> {
        patiently(async {
            self.arcade.saver.settle(std::slice::from_ref(&self.account())).await;
            Ok(())
        })
        .await
    }

    /// Such a player is refused ahead of the store, so that a refusal does not store them.
    fn is_unplayed(&self) -> bool {
        self.account().lock().presence == Presence::Unplayed
    }

    async fn become_stored(&self) -> Result<()> {
        self.account().lock().has_played();
        self.flush().await
    }

    async fn rename(&self, text: &str) -> Result<()> {
        let name = text.parse::<Name>()?;
        if self.is_unplayed() && patiently(self.arcade.store.player_named(&name.to_string())).await?.is_some()
        {
            return Err(Error::NameTaken);
        }
        self.become_stored().await?;
        patiently(self.arcade.store.rename(self.account().id, &name)).await?;
        self.account().lock().row.name = name.to_string();
        Ok(())
    }

    async fn replace_pass(&self, pass: Pass) -> Result<()> {
        self.become_stored().await?;
        patiently(self.arcade.store.set_pass(self.account().id, &pass.hash())).await?;
        let mut who = self.who.lock();
        who.account.lock().row.pass_hash = Some(pass.hash());
        who.new_pass = Some(pass);
        if matches!(who.credential, Credential::PassHash(_)) {
            who.credential = Credential::PassHash(pass.hash());
        }
        Ok(())
    }

    async fn link(&self, text: &str) -> Result<()> {
        let arcade = self.arcade.clone();
        let (owner, pass) = arcade.owner_of_pass(text, self.visitor.origin).await?;
        if owner.id == self.account().id {
            return Err(Error::OwnPass);
        }
        if owner.lock().row.banned {
            return Err(Error::Banned);
        }
        let keys = self.account().lock().row.keys.clone();
        patiently(async {
            arcade.saver.settle(&[self.account(), owner.clone()]).await;
            arcade.store.link(self.account().id, &keys, owner.id, games::merge_saves).await
        })
        .await?;
        let joined = self.account();
        // If this fails, the notice that the link posted has the same effect a moment later.
        let is_fresh = refresh(&arcade, owner.id).await.is_ok();
        let credential = match &self.who().credential {
            key @ Credential::Fingerprint(_) if is_fresh => key.clone(),
            _ => pass,
        };
        self.move_to(owner, credential, None);
        joined.lock().end();
        Ok(())
    }

    async fn unlink(&self, fingerprint: &str) -> Result<()> {
        if !self.account().lock().row.keys.iter().any(|key| key.fingerprint == fingerprint) {
            return Err(Error::NoSuchKey);
        }
        if self.is_unplayed() {
            return Err(Error::OnlyWayIn);
        }
        self.flush().await?;
        patiently(self.arcade.store.unlink(self.account().id, fingerprint)).await?;
        let account = self.account();
        let mut state = account.lock();
        state.row.keys.retain(|key| key.fingerprint != fingerprint);
        state.ring();
        Ok(())
    }

    async fn delete(&self) -> Result<()> {
        self.flush().await?;
        if self.account().lock().presence == Presence::Stored {
            patiently(self.arcade.store.delete(self.account().id)).await?;
        }
        self.account().lock().presence = Presence::Gone;
        let deleted = self.account();
        let (account, credential, pass) = self.arcade.newcomer(self.visitor.key.as_ref(), true);
        self.move_to(account, credential, pass);
        deleted.lock().end();
        Ok(())
    }
}
