//! One player in memory, shared by all their connections to this process.
//!
//! Play changes it at once, under its own lock, and the saver writes it behind. It lives as long
//! as a connection or the saver holds it, so a quick return finds every move.

use std::{collections::BTreeMap, sync::Arc, time::Instant};

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::watch;

use super::draft::Draft;
use crate::{
    model::{Day, Finished, PlayerId, streak},
    store::{self, Batch, PlayerRow, Report, Store, StoredSave},
};

/// Finished games waiting for the database. Beyond this the lowest score goes.
const MAX_WAITING_GAMES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// Has not played, so nothing is stored.
    Unplayed,
    /// Has played, and is waiting to be stored.
    New,
    Stored,
    /// Came in while the database could not say who they are. Nothing is ever stored.
    Detached,
    /// Deleted, or linked to another player.
    Gone,
}

/// What the database holds of a player besides their row.
#[derive(Default)]
pub struct History {
    saves: BTreeMap<String, StoredSave>,
    bests: Vec<(String, u64)>,
    daily_days: Vec<Day>,
}

impl History {
    pub async fn read(store: &Store, id: PlayerId) -> store::Result<Self> {
        let mut daily_days = store.daily_days(id).await?;
        daily_days.truncate(daily_days.first().map_or(0, |&last| streak(&daily_days, last)));
        daily_days.shrink_to_fit();
        Ok(Self { saves: store.saves(id).await?, bests: store.bests(id).await?, daily_days })
    }
}

pub struct Account {
    pub id: PlayerId,
    state: Mutex<State>,
}

pub struct State {
    pub row: PlayerRow,
    pub presence: Presence,
    pub bests: Vec<(String, u64)>,
    pub daily_days: Vec<Day>,
    pub drafts: BTreeMap<String, Draft>,
    pub late: bool,
    /// When the oldest change that is in no batch yet was made. Set while in the saver's queue.
    pub queued_at: Option<Instant>,
    pub hurried: bool,
    pub bells: Vec<watch::Sender<()>>,
    waiting: Vec<Finished>,
    writing: Vec<Finished>,
}

impl Account {
    pub fn new(row: PlayerRow, presence: Presence, history: History) -> Arc<Self> {
        let mut state = State {
            row: row.clone(),
            presence,
            bests: Vec::new(),
            daily_days: Vec::new(),
            drafts: BTreeMap::new(),
            late: false,
            queued_at: None,
            hurried: false,
            bells: Vec::new(),
            waiting: Vec::new(),
            writing: Vec::new(),
        };
        state.learn(history);
        Arc::new(Self { id: row.id, state: Mutex::new(state) })
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }
}

impl State {
    /// Tells the player's connections to look at the account again.
    pub fn ring(&self) {
        self.bells.iter().for_each(|bell| bell.send_replace(()));
    }

    /// Takes in what the database holds, but for what is newer here.
    pub fn learn(&mut self, history: History) {
        (self.bests, self.daily_days) = (history.bests, history.daily_days);
        for game in [&self.writing[..], &self.waiting].concat() {
            self.count(&game);
        }
        for (slot, stored) in history.saves {
            self.learn_save(&slot, Some(stored));
        }
    }

    pub fn learn_save(&mut self, slot: &str, stored: Option<StoredSave>) {
        if !self.drafts.get(slot).is_some_and(Draft::is_current) {
            self.drafts.insert(slot.into(), Draft::new(stored));
        }
    }

    pub fn end(&mut self) {
        self.presence = Presence::Gone;
        self.ring();
    }

    pub fn has_played(&mut self) {
        if self.presence == Presence::Unplayed {
            self.presence = Presence::New;
            // A guest's pass is shown from now on.
            if self.row.pass_hash.is_some() {
                self.ring();
            }
        }
    }

    pub fn finish(&mut self, game: Finished) {
        self.has_played();
        self.count(&game);
        self.waiting.push(game);
        if self.waiting.len() > MAX_WAITING_GAMES {
            self.waiting.sort_by_key(|game| std::cmp::Reverse((game.outcome.daily, game.outcome.score)));
            self.waiting.truncate(MAX_WAITING_GAMES);
        }
        self.ring();
    }

    fn count(&mut self, Finished { outcome, .. }: &Finished) {
        match (outcome.daily, self.bests.iter_mut().find(|(board, _)| *board == outcome.board)) {
            (Some(day), _) => {
                if let Err(place) = self.daily_days.binary_search_by(|other| day.cmp(other)) {
                    self.daily_days.insert(place, day);
                }
            }
            (None, Some((_, best))) => *best = outcome.score.max(*best),
            (None, None) => self.bests.push((outcome.board.clone(), outcome.score)),
        }
    }

    pub fn is_settled(&self) -> bool {
        match self.presence {
            Presence::Unplayed | Presence::Detached | Presence::Gone => true,
            Presence::New => false,
            Presence::Stored => {
                self.waiting.is_empty()
                    && self.writing.is_empty()
                    && self.drafts.values().all(Draft::is_settled)
            }
        }
    }

    /// Returns when the oldest of the changes that it added was made.
    pub fn begin_write(&mut self, batch: &mut Batch, process: i64) -> Option<Instant> {
        self.hurried = false;
        let (id, since) = (self.row.id, self.queued_at.take());
        if self.is_settled() {
            return None;
        }
        batch.new_players.extend((self.presence == Presence::New).then(|| self.row.clone()));
        batch
            .saves
            .extend(self.drafts.iter_mut().filter_map(|(slot, draft)| draft.begin_write(id, slot, process)));
        self.writing = std::mem::take(&mut self.waiting);
        batch.finished.extend(self.writing.iter().map(|game| (id, game.clone())));
        Some(since.unwrap_or_else(Instant::now))
    }

    pub fn write_failed(&mut self, since: Instant) {
        self.drafts.values_mut().for_each(Draft::write_failed);
        self.waiting.append(&mut self.writing);
        self.queued_at = Some(since);
        if !std::mem::replace(&mut self.late, true) {
            self.ring();
        }
    }

    pub fn written(&mut self, report: &Report) {
        // A write that waited long is behind already, and then saving has not caught up yet.
        let is_behind = self.queued_at.is_some_and(|since| since.elapsed() > super::rota::ROUND);
        let mut news = self.late && !is_behind;
        self.late &= is_behind;
        self.writing = Vec::new();
        for draft in self.drafts.values_mut() {
            news |= draft.written(&report.stale_writers);
        }
        if self.presence == Presence::New {
            self.presence = Presence::Stored;
            if let Some((_, name)) = report.names.iter().find(|(id, _)| *id == self.row.id) {
                self.row.name.clone_from(name);
                news = true;
            }
        }
        if news {
            self.ring();
        }
    }
}
