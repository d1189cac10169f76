//! Games that can be watched, on every replica.
//!
//! Each second a replica repeats all that the others need: its best games, whom its players are watching, and
//! the scenes that other replicas watch. So a missed message is replaced by the next, and what a dead replica
//! has said expires. In between, only changes to watched games are sent.

mod channel;

use std::{
    cmp::Reverse,
    collections::HashMap,
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::{Notify, watch};

pub use self::channel::Broadcast;
use self::channel::Channel;
use crate::{
    games,
    model::{ListedGame, Message, PlayerId, ReplicaId},
    ui::{Listing, LiveGame},
};

const MAX_LISTED: usize = 12;
/// About how many games are ranked for each heartbeat. With more games than this, some heartbeats skip the
/// ranking.
const RANKED_PER_HEARTBEAT: usize = 2000;
/// How long another replica's message counts: three heartbeats, and some slack.
const EXPIRY: Duration = Duration::from_millis(3500);

/// The live games that this replica knows of, and the lobby's list of the best.
#[derive(Default)]
pub struct Live {
    /// Each player's channel. The lock is taken when a game or a watcher begins, and never for a move that
    /// only this replica watches.
    channels: Mutex<HashMap<PlayerId, Arc<Channel>>>,
    changed: Mutex<HashMap<PlayerId, Arc<Channel>>>,
    pub has_changes: Notify,
    /// The channels that each heartbeat reports on. Few channels are watched, so this is far shorter than
    /// `channels`.
    watched: Mutex<HashMap<PlayerId, Arc<Channel>>>,
    best: Mutex<BestGames>,
    remote_lists: Mutex<HashMap<ReplicaId, RemoteList>>,
    listing: watch::Sender<Arc<Listing>>,
}

/// This replica's best games when they were last ranked.
#[derive(Default)]
struct BestGames {
    channels: Vec<Weak<Channel>>,
    heartbeats_to_skip: usize,
}

struct RemoteList {
    games: Vec<ListedGame>,
    received_at: Instant,
}

impl Live {
    pub fn listings(&self) -> watch::Receiver<Arc<Listing>> {
        self.listing.subscribe()
    }

    fn channel(&self, player: PlayerId) -> Arc<Channel> {
        self.channels.lock().entry(player).or_insert_with(|| Arc::new(Channel::new(player))).clone()
    }

    fn announce(&self, channel: &Arc<Channel>) {
        self.changed.lock().insert(channel.player, channel.clone());
        self.has_changes.notify_one();
    }

    /// Takes a game off the list at once, so that the lobby never lists the game that its player has just
    /// left.
    fn unlist(&self, player: PlayerId) {
        self.listing.send_if_modified(|listing| {
            let games: Vec<_> = listing.games.iter().filter(|game| game.player != player).cloned().collect();
            let was_listed = games.len() < listing.games.len();
            if was_listed {
                *listing = Arc::new(Listing { games });
            }
            was_listed
        });
    }

    /// The messages about what has changed since the last call.
    pub fn changes(&self) -> Vec<Message> {
        let changed = std::mem::take(&mut *self.changed.lock());
        let mut messages = Vec::new();
        changed.values().for_each(|channel| channel.add_messages(&mut messages));
        self.watched.lock().extend(changed);
        messages
    }

    /// Rebuilds the list of games, and returns the messages that other replicas need.
    pub fn heartbeat(&self) -> Vec<Message> {
        let mut messages = Vec::new();
        self.watched.lock().retain(|_, channel| {
            channel.expire();
            channel.add_messages(&mut messages);
            channel.is_watched()
        });
        let games = self.best_games();
        self.list(games.clone());
        messages.push(Message::Games { games });
        messages
    }

    fn best_games(&self) -> Vec<ListedGame> {
        let mut best = self.best.lock();
        match best.heartbeats_to_skip {
            0 => *best = self.rank(),
            _ => best.heartbeats_to_skip -= 1,
        }
        let channels = best.channels.iter().filter_map(Weak::upgrade);
        channels.filter(|channel| channel.rank().is_some()).filter_map(|channel| channel.listing()).collect()
    }

    /// Finds this replica's best games, and drops the channels that nobody holds.
    fn rank(&self) -> BestGames {
        let channels: Vec<_> = {
            let mut channels = self.channels.lock();
            channels.retain(|_, channel| Arc::strong_count(channel) > 1);
            channels.values().cloned().collect()
        };
        let mut ranked: Vec<_> =
            channels.iter().filter_map(|channel| Some((Reverse(channel.rank()?), channel))).collect();
        if ranked.len() > MAX_LISTED {
            ranked.select_nth_unstable_by_key(MAX_LISTED, |(rank, channel)| (*rank, channel.player));
        }
        BestGames {
            channels: ranked.iter().take(MAX_LISTED).map(|(_, channel)| Arc::downgrade(channel)).collect(),
            heartbeats_to_skip: channels.len() / RANKED_PER_HEARTBEAT,
        }
    }

    fn list(&self, mut games: Vec<ListedGame>) {
        let mut remote_lists = self.remote_lists.lock();
        remote_lists.retain(|_, list| list.received_at.elapsed() < EXPIRY);
        games.extend(remote_lists.values().flat_map(|list| list.games.iter().cloned()));
        games.sort_by_key(|game| (Reverse((game.kind, game.score)), game.player));
        let mut listing = Listing::default();
        for ListedGame { player, name, summary, .. } in games {
            if listing.games.len() < MAX_LISTED && listing.games.iter().all(|listed| listed.player != player)
            {
                listing.games.push(LiveGame { player, name, summary });
            }
        }
        self.listing.send_if_modified(|shown| *std::mem::replace(shown, Arc::new(listing)) != **shown);
    }

    pub fn set_remote_games(&self, replica: ReplicaId, games: Vec<ListedGame>) {
        self.remote_lists.lock().insert(replica, RemoteList { games, received_at: Instant::now() });
    }

    pub fn set_remote_watchers(&self, replica: ReplicaId, player: PlayerId, watchers: usize) {
        let channel = self.channels.lock().get(&player).cloned();
        if let Some(channel) = channel.filter(|channel| channel.set_remote_watchers(replica, watchers)) {
            self.announce(&channel);
        }
    }

    pub fn set_remote_scene(&self, replica: ReplicaId, player: PlayerId, scene: Option<String>) {
        let channel = self.channels.lock().get(&player).cloned();
        if let Some(channel) = channel {
            channel.set_remote_scene(replica, scene.as_deref().and_then(games::read_scene));
        }
    }
}
