//! What a login can read: scores, replays and its own player's data.

use super::{Login, account::Presence, patiently};
use crate::{
    games,
    model::{Credential, Error, Finished, GameId, Period, Profile, ScorePage},
};

impl Login {
    /// A page should show the game that has just ended, but not wait on a database in trouble.
    async fn catch_up(&self) {
        if !self.account().lock().late {
            let _ = self.flush().await;
        }
    }

    pub async fn scores(&self, board: &str, period: Period) -> Result<ScorePage, Error> {
        self.catch_up().await;
        patiently(self.arcade.store.scores(board, period, self.account().id)).await
    }

    /// A finished game with its player's name; with no id, this player's last that has a replay.
    pub async fn replay(&self, id: Option<GameId>) -> Result<(String, Finished), Error> {
        self.catch_up().await;
        let (store, today) = (&self.arcade.store, self.arcade.clock.today());
        let Some(id) = id else {
            let mut games = Vec::new();
            for board in games::leaderboards().filter(|board| board.replay.is_some()) {
                games.extend(patiently(store.last_game(self.account().id, board.id, today)).await?);
            }
            let last = games.into_iter().max_by_key(|game| game.at).map(|game| (self.player().name, game));
            return last.ok_or(Error::NoGames);
        };
        match patiently(store.game(id)).await? {
            None => Err(Error::NoSuchGame(id)),
            Some((_, game)) if game.is_secret(today) => Err(Error::DayNotOver),
            Some((_, game))
                if games::leaderboard(&game.outcome.board).is_none_or(|board| board.replay.is_none()) =>
            {
                Err(Error::NoReplay)
            }
            Some(found) => Ok(found),
        }
    }

    pub async fn profile(&self) -> Result<Profile, Error> {
        self.catch_up().await;
        let statistics = patiently(self.arcade.store.statistics(self.account().id)).await?;
        let who = self.who();
        let state = who.account.lock();
        if state.presence == Presence::Detached {
            return Err(Error::Unavailable);
        }
        Ok(Profile {
            keys: state.row.keys.clone(),
            key_in_use: if let Credential::Fingerprint(key) = &who.credential {
                Some(key.clone())
            } else {
                None
            },
            has_pass: state.row.pass_hash.is_some() && state.presence != Presence::Unplayed,
            statistics,
            created_at: state.row.created_at,
        })
    }

    /// The next few of this player's finished games, newest first.
    pub async fn games_before(&self, last: Option<&Finished>) -> Result<Vec<Finished>, Error> {
        patiently(self.arcade.store.games_before(self.account().id, last)).await
    }
}
