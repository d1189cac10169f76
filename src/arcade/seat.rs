//! One connection's place in the arcade: its player, the saves that it holds, and its broadcast.

use std::{
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use tokio::sync::{Notify, watch};

use super::{
    Arcade, Audience, Visitor,
    account::{Account, Presence},
    draft::Draft,
    live::Broadcast,
    login::BANNED,
    patiently,
};
use crate::{
    games,
    model::{Credential, Edit, Finished, Outcome, Pass, Player, Saves},
    store::StoredSave,
    ui::{Listing, Saved, Saving, Scene, SeatId, Settings, World},
};

/// How long another process has to hand over a save before it is taken to be dead.
const HANDOVER_WAIT: Duration = Duration::from_millis(1500);
const HANDOVER_POLL: Duration = Duration::from_millis(100);

pub struct Seat {
    pub arcade: Arc<Arcade>,
    /// Rung when something that `update` or `lost_slots` reports may have changed.
    pub bell: Arc<Notify>,
    pub(super) visitor: Visitor,
    pub(super) account: Arc<Account>,
    pub(super) credential: Credential,
    pub(super) new_pass: Option<Pass>,
    id: SeatId,
    slots: Vec<String>,
    broadcast: Option<Broadcast>,
}

impl Seat {
    pub(super) fn new(
        arcade: Arc<Arcade>,
        visitor: Visitor,
        account: Arc<Account>,
        credential: Credential,
        new_pass: Option<Pass>,
    ) -> Self {
        let (id, bell) =
            (SeatId(arcade.seats_given.fetch_add(1, Ordering::Relaxed)), Arc::new(Notify::new()));
        account.lock().bells.push((id, bell.clone()));
        Self { arcade, bell, visitor, account, credential, new_pass, id, slots: Vec::new(), broadcast: None }
    }

    /// Becomes another player, after a link or a deletion.
    pub(super) fn move_to(&mut self, account: Arc<Account>, credential: Credential, new_pass: Option<Pass>) {
        self.leave();
        account.lock().bells.push((self.id, self.bell.clone()));
        (self.account, self.credential, self.new_pass) = (account, credential, new_pass);
    }

    fn leave(&mut self) {
        for slot in self.slots.clone() {
            self.release(&slot);
        }
        self.account.lock().bells.retain(|(seat, _)| *seat != self.id);
    }

    pub fn player(&self) -> Player {
        let state = self.account.lock();
        let is_kept = matches!(state.presence, Presence::New | Presence::Stored);
        Player {
            id: self.account.id,
            name: state.row.name.clone(),
            guest: state.row.keys.is_empty(),
            new_pass: self.new_pass.filter(|pass| is_kept && state.row.pass_hash == Some(pass.hash())),
            bests: state.bests.clone(),
            daily_days: state.daily_days.clone(),
        }
    }

    pub fn world(&self) -> World {
        let arcade = &self.arcade;
        let mut world = World {
            now: Instant::now(),
            today: arcade.clock.today(),
            player: self.player(),
            settings: Settings::default(),
            saving: Saving::Fine,
            watchers: 0,
            live: self.listings().borrow().clone(),
            daily: arcade.store.daily,
            address: arcade.address.clone(),
        };
        self.update(&mut world);
        world
    }

    pub fn update(&self, world: &mut World) {
        world.player = self.player();
        world.watchers = self.broadcast.as_ref().map_or(0, Broadcast::watchers);
        let state = self.account.lock();
        let settings = state.drafts.get(Settings::SLOT).and_then(Draft::text);
        world.settings = settings.and_then(|text| serde_json::from_str(text).ok()).unwrap_or(world.settings);
        world.saving = match state.presence {
            Presence::Detached => Saving::Off,
            _ if state.late => Saving::Late,
            _ => Saving::Fine,
        };
    }

    /// Why this connection must end, if it must.
    pub fn dismissal(&self) -> Option<&'static str> {
        let state = self.account.lock();
        if state.row.banned {
            Some(BANNED)
        } else if state.presence == Presence::Gone {
            Some("This player was deleted, or linked to another. Connect again to go on.")
        } else if !state.row.credentials().any(|own| own == self.credential) {
            Some("The key or pass that you came in with no longer leads to this player.")
        } else {
            None
        }
    }

    pub fn saves(&self) -> Saves {
        let state = self.account.lock();
        state
            .drafts
            .iter()
            .filter_map(|(slot, draft)| Some((slot.clone(), draft.text()?.to_owned())))
            .collect()
    }

    /// Takes a slot over from whoever has it, here or in another process, with every move.
    pub async fn take(&mut self, slot: &str) -> Saved {
        let must_read = {
            let state = self.account.lock();
            match state.presence {
                Presence::Detached | Presence::Gone => return Saved::Unknown,
                presence => {
                    presence == Presence::Stored
                        && !state.late
                        && !state.drafts.get(slot).is_some_and(Draft::is_current)
                }
            }
        };
        // If the read fails, play goes on from what the login read: a stale write would be refused.
        let read = if must_read { self.read_when_free(slot).await.ok() } else { None };
        let mut state = self.account.lock();
        if let Some(stored) = read {
            state.learn_save(slot, stored);
        }
        let draft = state.drafts.entry(slot.into()).or_insert_with(|| Draft::new(None));
        let was_held = draft.seat.is_some();
        draft.hand_to(Some(self.id));
        let saved = draft.text().map_or(Saved::Unknown, |text| Saved::Text(text.into()));
        if was_held {
            state.ring();
        }
        self.arcade.saver.hurry(&self.account, &mut state);
        self.slots.push(slot.into());
        saved
    }

    async fn read_when_free(&self, slot: &str) -> Result<Option<StoredSave>, String> {
        let (Arcade { store, holder, .. }, player) = (&*self.arcade, self.account.id);
        let mut asked_at = None;
        loop {
            let stored = patiently(store.saves(player)).await?.remove(slot);
            let Some(other) =
                stored.as_ref().map(|save| save.holder).filter(|other| ![0, *holder].contains(other))
            else {
                return Ok(stored);
            };
            match asked_at {
                None if patiently(store.ask_to_let_go(other, player, slot)).await.is_ok() => {
                    asked_at = Some(Instant::now())
                }
                Some(asked_at) if asked_at.elapsed() < HANDOVER_WAIT => {
                    tokio::time::sleep(HANDOVER_POLL).await
                }
                _ => return Ok(stored),
            }
        }
    }

    pub fn release(&mut self, slot: &str) {
        self.slots.retain(|held| held != slot);
        let mut state = self.account.lock();
        if let Some(draft) = state.drafts.get_mut(slot).filter(|draft| draft.seat == Some(self.id)) {
            draft.hand_to(None);
            self.arcade.saver.hurry(&self.account, &mut state);
        }
    }

    /// The slots that a newer connection has taken from this one.
    pub fn lost_slots(&self) -> Vec<String> {
        let state = self.account.lock();
        self.slots
            .iter()
            .filter(|slot| state.drafts.get(*slot).is_none_or(|draft| draft.seat != Some(self.id)))
            .cloned()
            .collect()
    }

    pub fn edit(&self, slot: &str, edit: &Edit) {
        let mut state = self.account.lock();
        if let Some(draft) = state.drafts.get_mut(slot).filter(|draft| draft.seat == Some(self.id)) {
            draft.edit(edit);
            state.has_played();
            self.arcade.saver.queue(&self.account, &mut state);
        }
    }

    pub async fn save_settings(&mut self, settings: Settings) {
        self.take(Settings::SLOT).await;
        self.edit(Settings::SLOT, &Edit::replace(serde_json::to_string(&settings).unwrap_or_default()));
        self.release(Settings::SLOT);
        self.account.lock().ring();
    }

    pub fn finish(&self, outcome: Outcome) {
        if let Some(board) = games::leaderboard(&outcome.board).filter(|_| self.lost_slots().is_empty()) {
            self.arcade.metrics.games_finished.count(board.id);
            let mut state = self.account.lock();
            state.finish(Finished { outcome, at: self.arcade.clock.unix_seconds() });
            self.arcade.saver.queue(&self.account, &mut state);
        }
    }

    pub fn broadcast(&mut self, scene: Option<Arc<dyn Scene>>) {
        match (scene, &self.broadcast) {
            (Some(scene), Some(broadcast)) => broadcast.show(scene),
            (Some(scene), None) => {
                self.broadcast =
                    Some(Broadcast::start(&self.arcade, self.id, &self.account, &self.bell, scene))
            }
            (None, _) => self.broadcast = None,
        }
    }

    pub fn watch(&self, seat: SeatId) -> Option<Audience> {
        self.arcade.live.watch(seat)
    }

    pub fn listings(&self) -> watch::Receiver<Arc<Listing>> {
        self.arcade.live.listings()
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.leave();
    }
}
