//! One connection's player, and the saves that it holds.

use std::{
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use futures_util::{Stream, stream};
use parking_lot::Mutex;
use tokio::sync::watch;

use super::{
    Arcade, Visitor,
    account::{Account, Presence},
    draft::Draft,
    live::Broadcast,
    patiently,
};
use crate::{
    games,
    model::{Credential, Edit, Error, Finished, Outcome, Pass, Player, PlayerId, Result, Saves},
    store::StoredSave,
    ui::{SaveFile, Saving, Scene, Settings, World},
};

/// How long another process has to hand over a save before it is taken to be dead.
const HANDOVER_WAIT: Duration = Duration::from_millis(1500);
const HANDOVER_POLL: Duration = Duration::from_millis(100);

/// The solver runs at the lowest priority, so on a busy server an answer may be slow.
const SOLVER_WAIT: Duration = Duration::from_secs(2);

pub struct Login {
    pub arcade: Arc<Arcade>,
    bell: watch::Sender<()>,
    pub(super) visitor: Visitor,
    pub(super) who: Mutex<Who>,
}

#[derive(Clone)]
pub(super) struct Who {
    pub account: Arc<Account>,
    pub credential: Credential,
    pub new_pass: Option<Pass>,
}

impl Login {
    pub(super) fn new(
        arcade: Arc<Arcade>,
        visitor: Visitor,
        account: Arc<Account>,
        credential: Credential,
        new_pass: Option<Pass>,
    ) -> Arc<Self> {
        let bell = watch::Sender::new(());
        account.lock().bells.push(bell.clone());
        Arc::new(Self { arcade, bell, visitor, who: Mutex::new(Who { account, credential, new_pass }) })
    }

    pub(super) fn who(&self) -> Who {
        self.who.lock().clone()
    }

    pub(super) fn account(&self) -> Arc<Account> {
        self.who.lock().account.clone()
    }

    /// Fires when what `update` or `check` reports may have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.bell.subscribe()
    }

    /// Becomes another player, after a link or a deletion.
    pub(super) fn move_to(&self, account: Arc<Account>, credential: Credential, new_pass: Option<Pass>) {
        self.leave();
        account.lock().bells.push(self.bell.clone());
        *self.who.lock() = Who { account, credential, new_pass };
    }

    fn leave(&self) {
        self.account().lock().bells.retain(|bell| !bell.same_channel(&self.bell));
    }

    pub fn player(&self) -> Player {
        let who = self.who();
        let state = who.account.lock();
        let is_kept = matches!(state.presence, Presence::New | Presence::Stored);
        Player {
            name: state.row.name.clone(),
            guest: state.row.keys.is_empty(),
            new_pass: who.new_pass.filter(|pass| is_kept && state.row.pass_hash == Some(pass.hash())),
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
            may_move: true,
            saving: Saving::Fine,
            watchers: 0,
            live: arcade.listings().borrow().clone(),
            daily: arcade.store.daily,
            address: arcade.address.clone(),
        };
        self.update(&mut world);
        world
    }

    pub fn update(&self, world: &mut World) {
        world.player = self.player();
        let account = self.account();
        let state = account.lock();
        let settings = state.drafts.get(Settings::SLOT).and_then(Draft::text);
        world.settings = settings.and_then(|text| serde_json::from_str(text).ok()).unwrap_or(world.settings);
        world.saving = match state.presence {
            Presence::Detached => Saving::Off,
            _ if state.late => Saving::Late,
            _ => Saving::Fine,
        };
    }

    /// The error is why this connection must end.
    pub fn check(&self) -> Result<()> {
        let who = self.who();
        let state = who.account.lock();
        if state.row.banned {
            Err(Error::Banned)
        } else if state.presence == Presence::Gone {
            Err(Error::PlayerGone)
        } else if !state.row.credentials().any(|own| own == who.credential) {
            Err(Error::CredentialGone)
        } else {
            Ok(())
        }
    }

    pub async fn solve<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        tokio::time::timeout(SOLVER_WAIT, self.arcade.pool.run(work)).await.ok().flatten().ok_or(Error::Busy)
    }

    /// Runs work that a player is waiting for, away from the connections' threads.
    pub async fn load<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let done = tokio::task::spawn_blocking(work).await;
        done.map_err(|error| {
            error.try_into_panic().map_or(Error::Busy, |panic| std::panic::resume_unwind(panic))
        })
    }

    pub async fn read_saves<T: Send + 'static>(
        &self,
        work: impl FnOnce(Saves) -> T + Send + 'static,
    ) -> Result<T> {
        let text = |(slot, draft): (&String, &Draft)| Some((slot.clone(), draft.text()?.to_owned()));
        let saves = self.account().lock().drafts.iter().filter_map(text).collect();
        self.load(move || work(saves)).await
    }

    /// Takes a slot over from whoever has it, here or in another process, with every move.
    pub async fn open_save(&self, slot: &str) -> Option<(String, OpenSave)> {
        let (account, id) = (self.account(), self.arcade.seats_given.fetch_add(1, Ordering::Relaxed));
        let must_read = {
            let state = account.lock();
            match state.presence {
                Presence::Detached | Presence::Gone => return None,
                presence => {
                    presence == Presence::Stored
                        && !state.late
                        && !state.drafts.get(slot).is_some_and(Draft::is_current)
                }
            }
        };
        // If the read fails, play goes on from what the login read: a stale write would be refused.
        let read = if must_read { self.read_when_free(slot).await.ok() } else { None };
        let mut state = account.lock();
        if let Some(stored) = read {
            state.learn_save(slot, stored);
        }
        let draft = state.drafts.entry(slot.into()).or_insert_with(|| Draft::new(None));
        let was_held = draft.seat.is_some();
        draft.hand_to(Some(id));
        let text = draft.text()?.to_owned();
        if was_held {
            state.ring();
        }
        self.arcade.saver.hurry(&account, &mut state);
        Some((
            text,
            OpenSave { arcade: self.arcade.clone(), account: account.clone(), slot: slot.into(), id },
        ))
    }

    async fn read_when_free(&self, slot: &str) -> Result<Option<StoredSave>> {
        let (Arcade { store, holder, .. }, player) = (&*self.arcade, self.account().id);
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

    pub fn change_settings(&self, _before: Settings, after: Settings) {
        let account = self.account();
        let mut state = account.lock();
        let text = serde_json::to_string(&after).unwrap_or_default();
        state
            .drafts
            .entry(Settings::SLOT.into())
            .or_insert_with(|| Draft::new(None))
            .edit(&Edit::replace(text));
        state.has_played();
        self.arcade.saver.hurry(&account, &mut state);
        state.ring();
    }

    pub fn broadcast(&self, scene: Arc<dyn Scene>) -> Broadcast {
        let id = self.arcade.seats_given.fetch_add(1, Ordering::Relaxed);
        Broadcast::start(&self.arcade, id, &self.account(), &self.bell, scene)
    }

    pub fn watch(&self, player: PlayerId) -> impl Stream<Item = Option<Arc<dyn Scene>>> + use<> {
        stream::unfold(Some(self.arcade.live.watch(player)), async |audience| {
            let Some(mut audience) = audience? else { return Some((None, None)) };
            let scene = audience.next().await;
            Some((scene.clone(), scene.map(|_| Some(audience))))
        })
    }
}

impl Drop for Login {
    fn drop(&mut self) {
        self.leave();
    }
}

pub struct OpenSave {
    arcade: Arc<Arcade>,
    account: Arc<Account>,
    slot: String,
    id: u64,
}

impl SaveFile for OpenSave {
    fn write(&self, edit: Edit, result: Option<Outcome>) {
        let mut state = self.account.lock();
        let Some(draft) = state.drafts.get_mut(&self.slot).filter(|draft| draft.seat == Some(self.id)) else {
            return;
        };
        draft.edit(&edit);
        state.has_played();
        if let Some((board, outcome)) =
            result.and_then(|outcome| Some((games::leaderboard(&outcome.board)?, outcome)))
        {
            self.arcade.metrics.games_finished.count(board.id);
            state.finish(Finished { outcome, at: self.arcade.clock.unix_seconds() });
        }
        self.arcade.saver.queue(&self.account, &mut state);
    }

    fn is_lost(&self) -> bool {
        self.account.lock().drafts.get(&self.slot).is_none_or(|draft| draft.seat != Some(self.id))
    }
}

impl Drop for OpenSave {
    fn drop(&mut self) {
        let mut state = self.account.lock();
        if let Some(draft) = state.drafts.get_mut(&self.slot).filter(|draft| draft.seat == Some(self.id)) {
            draft.hand_to(None);
            self.arcade.saver.hurry(&self.account, &mut state);
        }
    }
}
