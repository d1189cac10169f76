//! One connection's way through one duel: the waiting room, the countdown, its run and the results.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::{Stream, StreamExt, stream};
use tokio::{sync::watch, time::sleep};

use super::{OpenRun, SharedDuel, learn, player};
use crate::{
    arcade::Login,
    games::duel::usual_terms,
    link::within,
    model::{Duel, End, Error, Intent, PlayerId, Result, Run, RunId, TIME_LIMIT},
    store::Store,
    ui::{JoinRequest, RunWriter, SeenDuel},
};

/// How often a waiting player says that they are still there, in milliseconds.
const ATTEND_EVERY: i64 = 2000;
const RETRY: Duration = Duration::from_millis(500);
/// Between two updates, for each run in the duel, so that a crowd's moves gather.
const GATHER_PER_RUN: Duration = Duration::from_millis(2);

struct Participant {
    login: Arc<Login>,
    player: PlayerId,
    request: JoinRequest,
    copy: Arc<SharedDuel>,
    changes: watch::Receiver<Duel>,
    player_changes: watch::Receiver<()>,
    writer: Option<Arc<OpenRun>>,
    /// Whether the run is open, and its countdown has not been seen to end.
    owes_deal: bool,
    attended_at: Option<i64>,
    answers_seen: Option<usize>,
}

/// The duel each time that it changes. An error is the last item, and after one a run's clock goes on.
pub fn enter(login: Arc<Login>, request: JoinRequest) -> impl Stream<Item = Result<SeenDuel>> + Send {
    stream::once(Participant::take(login, request)).flat_map(|participant| {
        stream::unfold(Some((participant, true)), async |state| {
            let (participant, is_first) = state?;
            let step = async {
                let mut participant = participant?;
                if !is_first {
                    participant.wait_and_act().await?;
                }
                Ok((participant.seen(), participant))
            };
            Some(match step.await {
                Ok((seen, participant)) => (Ok(seen), Some((Ok(participant), false))),
                Err(error) => (Err(error), None),
            })
        })
    })
}

impl Participant {
    async fn take(login: Arc<Login>, request: JoinRequest) -> Result<Self> {
        login.identified().await?;
        let by_code = match &request.code {
            Some(code) => Some(player::find(&login, code).await?),
            None => None,
        };
        let (player, now) = (login.account().id, login.arcade.clock.unix_millis());
        let has_run =
            by_code.as_ref().is_some_and(|duel| duel.run_of(player).is_some_and(|run| run.due_at.is_some()));
        let terms = by_code.as_ref().map_or_else(usual_terms, |duel| duel.terms.clone());
        let game = terms.game.clone();
        let has_duelled = move |store: Store| async move { store.has_duelled(player, &game).await };
        match &by_code {
            _ if has_run || request.intent == Intent::Look => {}
            Some(duel) if duel.is_quick => return Err(Error::DuelFull),
            Some(duel) if now >= duel.closes_at => return Err(Error::DuelExpired),
            _ if request.intent == Intent::Arrive && !login.query(has_duelled).await? => {
                let host = by_code.and_then(|duel| duel.host);
                return Err(Error::NewToDuels(host.filter(|host| *host != login.name()), terms));
            }
            _ => drop(login.stored_player().await?),
        };
        let duel = match by_code {
            Some(duel) => duel,
            None => player::find_rival(&login, request.is_bot).await?,
        };
        let copy = login.arcade.duels.enter(duel);
        let changes = copy.subscribe();
        let mut participant = Self {
            player_changes: login.changes(),
            login,
            player,
            request,
            copy,
            changes,
            writer: None,
            owes_deal: false,
            attended_at: None,
            answers_seen: None,
        };
        participant.act().await.map(|()| participant)
    }

    fn now(&self) -> i64 {
        self.login.arcade.clock.unix_millis()
    }

    /// What is to be done next, and when.
    fn next_step(&self) -> Option<(Step, i64)> {
        let (duel, now) = (self.copy.borrow(), self.now());
        let own = duel.run_of(self.player);
        if self.request.intent == Intent::Look || own.is_some_and(|run| run.finish.is_some()) {
            return None;
        }
        if let Some(writer) = &self.writer {
            let run = writer.run();
            let started_at = run.started_at.filter(|_| run.finish.is_none())?;
            return Some(if !self.owes_deal || own.is_none_or(|run| run.started_at.is_none()) {
                (Step::End, started_at + TIME_LIMIT)
            } else {
                (Step::Show, started_at)
            });
        }
        Some(match own {
            // A quick duel counts from its pairing, so leaving during the countdown loses it.
            Some(run) if run.started_at.is_some() || duel.is_quick => (Step::Open(run.id), now),
            Some(run) if let Some(due_at) = run.due_at.filter(|_| run.is_waiting(now)) => {
                (Step::Open(run.id), due_at)
            }
            _ => (Step::Attend, self.attended_at.map_or(now, |at| at + ATTEND_EVERY)),
        })
    }

    async fn wait_and_act(&mut self) -> Result<()> {
        let runs = self.copy.borrow().runs.len() as u32;
        sleep(GATHER_PER_RUN * runs).await;
        let pause =
            self.next_step().map(|(_, at)| Duration::from_millis((at - self.now()).max(0) as u64 + 1));
        let news = async {
            tokio::select! { _ = self.changes.changed() => {}, _ = self.player_changes.changed() => {} }
        };
        within(pause, news).await;
        match self.act().await {
            Err(Error::Unavailable | Error::Unconfirmed) => {
                sleep(RETRY).await;
                Ok(())
            }
            result => result,
        }
    }

    async fn act(&mut self) -> Result<()> {
        if self.writer.as_ref().is_some_and(|writer| writer.is_lost()) {
            self.let_go().await?;
        }
        let (step, login, player, now) = (self.next_step(), &self.login, self.player, self.now());
        match step.filter(|&(_, at)| at <= now) {
            Some((Step::Attend, _)) => {
                let (id, intent) = (self.copy.borrow().id, self.request.intent);
                let duel = login
                    .commit(move |store| async move { store.attend_duel(id, player, intent, now).await });
                learn(&self.copy, duel.await?);
                self.attended_at = Some(now);
            }
            Some((Step::Open(run), _)) => {
                let stored = self.copy.borrow().run(run).cloned().unwrap_or_default();
                if self.request.is_bot && stored.is_quick && !stored.is_bot {
                    return Err(Error::DuelNotForBots);
                }
                self.owes_deal = true;
                let open = OpenRun::open(login, run, self.request.is_bot).await?;
                // Until the database knows that the player is here, it could end their run as left.
                login.flush().await.inspect_err(|_| open.interrupt())?;
                self.writer = Some(Arc::new(open));
            }
            Some((Step::End, _)) => self.writer.iter().for_each(|writer| writer.end(End::OutOfTime)),
            Some((Step::Show, _)) | None => {}
        }
        Ok(())
    }

    /// Drops a run that is lost. That is an error if it goes on elsewhere, and not if it has ended.
    async fn let_go(&mut self) -> Result<()> {
        let id = self.copy.borrow().id;
        let read = self.login.query(|store| async move { store.duels(&[id]).await }).await?;
        read.into_iter().for_each(|duel| learn(&self.copy, duel));
        self.writer = None;
        let goes_on = |run: &Run| run.started_at.is_some() && run.finish.is_none();
        if self.copy.borrow().run_of(self.player).is_some_and(goes_on) {
            Err(Error::DuelMoved)
        } else {
            Ok(())
        }
    }

    fn seen(&mut self) -> SeenDuel {
        let clock = (Instant::now(), self.now());
        let duel = self.changes.borrow_and_update().seen_by(self.player, clock.1);
        self.owes_deal &= duel.deal.secret.is_none();
        let answers = duel.runs.iter().filter(|run| run.finish.is_some() && !run.is_by(self.player)).count();
        if !duel.is_quick && self.answers_seen.replace(answers) != Some(answers) {
            let (login, id, player) = (self.login.clone(), duel.id, self.player);
            tokio::spawn(async move {
                login.query(|store| async move { store.mark_answers_seen(id, player, answers).await }).await
            });
        }
        SeenDuel {
            player: self.player,
            writer: self
                .writer
                .clone()
                .filter(|_| duel.deal.secret.is_some())
                .map(|writer| writer as Arc<dyn RunWriter>),
            duel,
            clock,
        }
    }
}

enum Step {
    Attend,
    Open(RunId),
    /// The countdown ends, and the deal may be shown.
    Show,
    End,
}
