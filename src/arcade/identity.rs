//! What players can do to their identity. Unlike play, each change waits for the database.

use super::{AWAY, Seat, account::Presence, login::BANNED, notices::refresh, patiently};
use crate::{
    games,
    model::{Credential, Name, Pass},
    store::{NAME_TAKEN, ONLY_WAY_IN},
    ui::Change,
};

impl Seat {
    /// Both the result and the error are sentences for the player.
    pub async fn change(&mut self, change: Change) -> Result<String, String> {
        if self.account.lock().presence == Presence::Detached {
            return Err(AWAY.into());
        }
        match change {
            Change::Rename(text) => self.rename(&text).await,
            Change::NewPass => self.replace_pass().await,
            Change::Link(text) => self.link(&text).await,
            Change::Unlink(fingerprint) => self.unlink(&fingerprint).await,
            Change::Delete => self.delete().await,
        }
    }

    /// Waits until the database has all that this player has done.
    pub(super) async fn settle(&self) -> Result<(), String> {
        patiently(async {
            self.arcade.saver.settle(std::slice::from_ref(&self.account)).await;
            Ok(())
        })
        .await
    }

    /// Such a player is refused ahead of the store, so that a refusal does not store them.
    fn is_unplayed(&self) -> bool {
        self.account.lock().presence == Presence::Unplayed
    }

    async fn become_stored(&self) -> Result<(), String> {
        self.account.lock().has_played();
        self.settle().await
    }

    async fn rename(&self, text: &str) -> Result<String, String> {
        let name = text.parse::<Name>().map_err(|error| error.to_string())?;
        if self.is_unplayed() && patiently(self.arcade.store.player_named(&name.to_string())).await?.is_some()
        {
            return Err(NAME_TAKEN.into());
        }
        self.become_stored().await?;
        patiently(self.arcade.store.rename(self.account.id, &name)).await?;
        self.account.lock().row.name = name.to_string();
        Ok(format!("You are now {name}."))
    }

    async fn replace_pass(&mut self) -> Result<String, String> {
        let pass = Pass::random();
        self.become_stored().await?;
        patiently(self.arcade.store.set_pass(self.account.id, &pass.hash())).await?;
        self.account.lock().row.pass_hash = Some(pass.hash());
        self.new_pass = Some(pass);
        if matches!(self.credential, Credential::PassHash(_)) {
            self.credential = Credential::PassHash(pass.hash());
        }
        Ok(pass.advice(&self.arcade.address))
    }

    async fn link(&mut self, text: &str) -> Result<String, String> {
        let arcade = self.arcade.clone();
        let (owner, pass) = arcade.owner_of_pass(text, self.visitor.origin).await?;
        if owner.id == self.account.id {
            return Err("That pass is yours already.".into());
        }
        if owner.lock().row.banned {
            return Err(BANNED.into());
        }
        let keys = self.account.lock().row.keys.clone();
        patiently(async {
            arcade.saver.settle(&[self.account.clone(), owner.clone()]).await;
            arcade.store.link(self.account.id, &keys, owner.id, games::merge_saves).await
        })
        .await?;
        self.account.lock().end();
        // If this fails, the notice that the link posted has the same effect a moment later.
        let is_fresh = refresh(&arcade, owner.id).await.is_ok();
        let credential = match &self.credential {
            key @ Credential::Fingerprint(_) if is_fresh => key.clone(),
            _ => pass,
        };
        self.move_to(owner, credential, None);
        Ok(format!("You are now {}. The games, words and scores of both are kept.", self.player().name))
    }

    async fn unlink(&self, fingerprint: &str) -> Result<String, String> {
        if !self.account.lock().row.keys.iter().any(|key| key.fingerprint == fingerprint) {
            return Err("You have no key with that fingerprint.".into());
        }
        if self.is_unplayed() {
            return Err(ONLY_WAY_IN.into());
        }
        self.settle().await?;
        patiently(self.arcade.store.unlink(self.account.id, fingerprint)).await?;
        let mut state = self.account.lock();
        state.row.keys.retain(|key| key.fingerprint != fingerprint);
        state.ring();
        Ok("That key is unlinked.".into())
    }

    async fn delete(&mut self) -> Result<String, String> {
        self.settle().await?;
        if self.account.lock().presence == Presence::Stored {
            patiently(self.arcade.store.delete(self.account.id)).await?;
        }
        self.account.lock().end();
        let (account, credential, pass) = self.arcade.newcomer(self.visitor.key.as_ref(), true);
        self.move_to(account, credential, pass);
        Ok("Your name, saves and scores are deleted.".into())
    }
}
