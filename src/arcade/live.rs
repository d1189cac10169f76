//! Games that can be watched, on this process alone.
//!
//! A broadcast holds only its latest scene, so a slow watcher skips frames and holds nobody up.

use std::{cmp::Reverse, collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::sync::watch;

use super::{Arcade, account::Account};
use crate::{
    model::PlayerId,
    ui::{Listing, LiveGame, Scene},
};

const LISTED: usize = 12;
const LIST_EVERY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Live {
    stages: Mutex<HashMap<u64, Stage>>,
    listing: watch::Sender<Arc<Listing>>,
}

struct Stage {
    scenes: watch::Sender<Arc<dyn Scene>>,
    account: Arc<Account>,
    bell: watch::Sender<()>,
}

impl Live {
    pub fn listings(&self) -> watch::Receiver<Arc<Listing>> {
        self.listing.subscribe()
    }

    pub fn watch(&self, player: PlayerId) -> Option<Audience> {
        let stages = self.stages.lock();
        let stage = stages.values().find(|stage| stage.account.id == player)?;
        let mut scenes = stage.scenes.subscribe();
        scenes.mark_changed();
        stage.bell.send_replace(());
        Some(Audience { scenes, _leaving: RingOnDrop(stage.bell.clone()) })
    }

    fn list(&self) -> Listing {
        let stages = self.stages.lock();
        let mut ranked: Vec<_> =
            stages.iter().map(|(seat, stage)| (Reverse(stage.scenes.borrow().score()), *seat)).collect();
        if ranked.len() > LISTED {
            ranked.select_nth_unstable(LISTED);
            ranked.truncate(LISTED);
        }
        ranked.sort_unstable();
        let games = ranked.into_iter().map(|(_, seat)| {
            let stage = &stages[&seat];
            LiveGame {
                player: stage.account.id,
                name: stage.account.read(|state| state.row().name.clone()),
                summary: stage.scenes.borrow().summary(),
            }
        });
        Listing { games: games.collect(), total: stages.len() }
    }
}

/// Lists on a timer, so that a move never takes a lock that other players share.
pub async fn keep_listing(arcade: Arc<Arcade>) {
    loop {
        tokio::time::sleep(LIST_EVERY).await;
        let listing = Arc::new(arcade.live.list());
        arcade.live.listing.send_if_modified(|shown| std::mem::replace(shown, listing.clone()) != listing);
    }
}

/// The player's end. Dropping it ends the show.
pub struct Broadcast {
    arcade: Arc<Arcade>,
    seat: u64,
    scenes: watch::Sender<Arc<dyn Scene>>,
}

impl Broadcast {
    pub fn start(
        arcade: &Arc<Arcade>,
        seat: u64,
        account: &Arc<Account>,
        bell: &watch::Sender<()>,
        scene: Arc<dyn Scene>,
    ) -> Self {
        let scenes = watch::Sender::new(scene);
        arcade
            .live
            .stages
            .lock()
            .insert(seat, Stage { scenes: scenes.clone(), account: account.clone(), bell: bell.clone() });
        Self { arcade: arcade.clone(), seat, scenes }
    }

    pub fn show(&self, scene: Arc<dyn Scene>) {
        // Announcing a change takes several locks, even with nobody to hear it.
        self.scenes.send_if_modified(|shown| {
            *shown = scene;
            self.watchers() > 0
        });
    }

    pub fn watchers(&self) -> usize {
        self.scenes.receiver_count()
    }
}

impl Drop for Broadcast {
    fn drop(&mut self) {
        self.arcade.live.stages.lock().remove(&self.seat);
    }
}

/// A watcher's end.
pub struct Audience {
    scenes: watch::Receiver<Arc<dyn Scene>>,
    /// After `scenes`, so that the player is rung once the count has gone down.
    _leaving: RingOnDrop,
}

impl Audience {
    /// `None` once the player has left.
    pub async fn next(&mut self) -> Option<Arc<dyn Scene>> {
        self.scenes.changed().await.ok()?;
        Some(self.scenes.borrow_and_update().clone())
    }
}

struct RingOnDrop(watch::Sender<()>);

impl Drop for RingOnDrop {
    fn drop(&mut self) {
        self.0.send_replace(());
    }
}
