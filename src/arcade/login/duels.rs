//! What a connection can do about duels: make one, find one, open its run, and list its own.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::{Stream, stream};
use tokio::time::{sleep, timeout};

use super::Login;
use crate::{
    arcade::{account::PlayerState, duels, shares::Guess},
    games,
    model::{Duel, DuelCode, DuelId, DuelSummary, Error, HeadToHead, Message, PlayerId, Result},
    store::{Search, Seeker},
};

/// How long a quick duel waits for a live rival.
const RIVAL_WAIT: Duration = Duration::from_secs(5);
/// At least so long between two questions, and by chance up to twice that, so two seekers drift apart.
const SEEK_EVERY: Duration = Duration::from_millis(150);

/// In case the news of an answer is lost.
const LIST_EVERY: Duration = Duration::from_secs(60);

impl Login {
    pub async fn create_duel(&self, level: u8, rematch_of: Option<DuelId>) -> Result<DuelCode> {
        let (host, code) = (self.stored_player().await?, DuelCode::random());
        let deal = self.load(move || games::duel::deal(level)).await?;
        let now = self.arcade.clock.unix_millis();
        let code = self
            .commit(move |store| async move { store.create_duel(code, host, &deal, rematch_of, now).await })
            .await?;
        rematch_of.inspect(|&id| duels::hear(&self.arcade, &Message::DuelChanged(id)));
        Ok(code)
    }

    /// The player's list now, and again whenever it may have changed.
    pub fn duel_lists(self: Arc<Self>) -> impl Stream<Item = Result<Vec<DuelSummary>>> {
        stream::unfold((self, None), async |(login, last)| {
            match last {
                Some((news, true)) => drop(timeout(LIST_EVERY, news).await),
                Some((news, false)) => news.await,
                None => drop(login.identified().await),
            }
            let (account, now) = (login.account(), login.arcade.clock.unix_millis());
            let (news, player) = (account.duel_news.clone().notified_owned(), account.id);
            let list = match account.read(PlayerState::is_kept) {
                true => {
                    Box::pin(login.query(|store| async move { store.duel_list(player, now).await })).await
                }
                false => Ok(Vec::new()),
            };
            let may_change = list.as_ref().map_or(true, |list| list.iter().any(|duel| duel.is_open));
            Some((list, (login, Some((news, may_change)))))
        })
    }

    pub async fn head_to_head(&self, rival: PlayerId) -> Result<HeadToHead> {
        let player = self.account().id;
        self.query(|store| async move { store.head_to_head(player, rival).await }).await
    }

    /// The next few of the duels that this player has finished, newest first, each as they may see it.
    pub async fn finished_duels(&self, last: Option<DuelId>) -> Result<(PlayerId, Vec<Duel>)> {
        let (player, now) = (self.account().id, self.arcade.clock.unix_millis());
        let duels = self.query(|store| async move { store.finished_duels(player, last).await }).await?;
        Ok((player, duels.iter().map(|duel| duel.seen_by(player, now)).collect()))
    }

    /// Whether this player has never begun a duel, and so should see the rule first.
    pub(super) async fn is_new_to_duels(&self) -> Result<bool> {
        let player = self.account().id;
        Ok(!self.query(|store| async move { store.has_duelled(player).await }).await?)
    }

    pub(super) async fn stored_player(&self) -> Result<PlayerId> {
        self.identified().await?;
        self.check()?;
        let account = self.account();
        self.become_stored(&account).await.map(|()| account.id)
    }

    pub(super) async fn duel_with(&self, text: &str) -> Result<Duel> {
        let look_up = async {
            let Some(code) = DuelCode::parse(text) else { return Ok(None) };
            self.query(|store| async move { store.duel_with(code).await }).await
        };
        let (reason, error) = match self.share.guess(&self.arcade.shares.wrong_codes, look_up).await? {
            Guess::Right(duel) => return Ok(duel),
            Guess::Wrong => ("wrong_code", Error::WrongCode),
            Guess::TooMany => ("code_rate", Error::TooManyWrongCodes),
        };
        self.arcade.metrics.refusals.count(reason);
        Err(error)
    }

    /// Waits for a live rival, and then takes a recording or the computer.
    pub(super) async fn quick_duel(self: &Arc<Self>, is_bot: bool) -> Result<Duel> {
        let (began, since) = (Instant::now(), self.arcade.clock.unix_millis());
        let player = self.stored_player().await?;
        let deal = self.load(|| games::duel::deal(games::duel::USUAL_LEVEL)).await?;
        let mut seeker = Seeker { player, is_bot, since, deal, computer: None };
        let mut queued = Queued(Some((self.clone(), player, since)));
        loop {
            let (asking, now) = (seeker.clone(), self.arcade.clock.unix_millis());
            let rating =
                match self.commit(move |store| async move { store.seek_duel(&asking, now).await }).await? {
                    Search::Found(duel) => {
                        queued.0 = None;
                        return Ok(*duel);
                    }
                    Search::Waiting { rating } => rating,
                };
            let (pause, left) =
                (SEEK_EVERY.mul_f64(1.0 + rand::random::<f64>()), RIVAL_WAIT.saturating_sub(began.elapsed()));
            sleep(pause.min(left)).await;
            if left <= pause {
                let deal = seeker.deal.clone();
                seeker.computer = Some(self.load(move || games::duel::computer_run(&deal, rating)).await?);
            }
        }
    }
}

/// Takes a player who stops waiting out of the queue.
struct Queued(Option<(Arc<Login>, PlayerId, i64)>);

impl Drop for Queued {
    fn drop(&mut self) {
        if let (Some((login, player, since)), Ok(runtime)) =
            (self.0.take(), tokio::runtime::Handle::try_current())
        {
            runtime.spawn(async move {
                login.query(|store| async move { store.stop_seeking(player, since).await }).await
            });
        }
    }
}
