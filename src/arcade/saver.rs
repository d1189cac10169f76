//! Writes accounts behind play, in batches, and keeps trying until the database takes them.

use std::{
    collections::BTreeMap,
    iter,
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::{
    sync::{Notify, mpsc},
    time::{sleep, sleep_until, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{
    Arcade,
    account::{Account, State},
    notices,
    rota::Rota,
};
use crate::{
    games,
    model::PlayerId,
    store::{Batch, Report},
};

/// Lets hurried accounts gather into one transaction.
const GATHER: Duration = Duration::from_millis(20);
/// Keeps each transaction short, so that it never holds up others for long.
const ACCOUNTS_PER_BATCH: usize = 2000;
/// From one try at a database that is in trouble to the next. More often would only hammer it.
const RETRY: Duration = Duration::from_secs(1);
const RETRY_WHEN_CLOSING: Duration = Duration::from_millis(100);
const WRITE_WAIT: Duration = Duration::from_secs(5);

/// An account joins a queue only when it is not waiting already, so neither grows with play.
pub struct Saver {
    routine: mpsc::UnboundedSender<Arc<Account>>,
    hurried: mpsc::UnboundedSender<Arc<Account>>,
    wrote: Notify,
    pub closing: CancellationToken,
}

pub struct Queues {
    routine: mpsc::UnboundedReceiver<Arc<Account>>,
    hurried: mpsc::UnboundedReceiver<Arc<Account>>,
}

impl Saver {
    pub fn new() -> (Self, Queues) {
        let (routine, hurried) = (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        (
            Self {
                routine: routine.0,
                hurried: hurried.0,
                wrote: Notify::new(),
                closing: CancellationToken::new(),
            },
            Queues { routine: routine.1, hurried: hurried.1 },
        )
    }

    /// Asks for a write within the second. That and the write's own time are all that `kill -9` can lose.
    pub fn queue(&self, account: &Arc<Account>, state: &mut State) {
        if state.queued_at.is_none() && !state.is_settled() {
            state.queued_at = Some(Instant::now());
            let _ = self.routine.send(account.clone());
        }
    }

    /// Asks for a write at once, since another process or a query may be waiting for it.
    pub fn hurry(&self, account: &Arc<Account>, state: &mut State) {
        self.queue(account, state);
        if !state.is_settled() && !std::mem::replace(&mut state.hurried, true) {
            let _ = self.hurried.send(account.clone());
        }
    }

    /// Ends when the database has all that these accounts hold.
    pub async fn settle(&self, accounts: &[Arc<Account>]) {
        loop {
            let wrote = self.wrote.notified();
            accounts.iter().for_each(|account| self.hurry(account, &mut account.lock()));
            if accounts.iter().all(|account| account.lock().is_settled()) {
                return;
            }
            wrote.await;
        }
    }
}

pub async fn run(arcade: Arc<Arcade>, mut queues: Queues) {
    let mut rota = Rota::new(Instant::now());
    let mut due: BTreeMap<PlayerId, Arc<Account>> = BTreeMap::new();
    loop {
        let had_backlog = !due.is_empty();
        if !had_backlog {
            let next_at = rota.next_at();
            tokio::select! {
                () = sleep_until(next_at.unwrap_or_else(Instant::now).into()), if next_at.is_some() => {}
                Some(account) = queues.routine.recv(), if next_at.is_none() => rota.add(account.id, account),
                Some(account) = queues.hurried.recv() => {
                    due.insert(account.id, account);
                    sleep(GATHER).await;
                }
            }
        }
        while let Ok(account) = queues.routine.try_recv() {
            rota.add(account.id, account);
        }
        let (began, hurried) = (Instant::now(), iter::from_fn(|| queues.hurried.try_recv().ok()));
        due.extend(hurried.chain(rota.take_due(began)).map(|account| (account.id, account)));

        let accounts: Vec<_> = std::mem::take(&mut due).into_values().collect();
        let mut failure = None;
        for accounts in accounts.chunks(ACCOUNTS_PER_BATCH) {
            if let Err(error) = write(&arcade, accounts, failure.is_some()).await {
                failure.get_or_insert(error);
                due.extend(accounts.iter().map(|account| (account.id, account.clone())));
            }
        }
        match failure {
            Some(error) if !had_backlog => {
                tracing::error!(error, "saving is late; play goes on and saves wait in memory")
            }
            None if had_backlog => tracing::info!("saving has caught up"),
            _ => {}
        }
        arcade.metrics.save_backlog.set(due.len() as i64);
        arcade.saver.wrote.notify_waiters();
        if !due.is_empty() {
            arcade.saver.closing.run_until_cancelled(sleep_until((began + RETRY).into())).await;
            sleep_until((began + RETRY_WHEN_CLOSING).into()).await;
        }
    }
}

/// After one batch has failed, the rest of the round is marked late without being tried.
async fn write(arcade: &Arcade, accounts: &[Arc<Account>], hopeless: bool) -> Result<(), String> {
    let mut batch = Batch::default();
    let changed: Vec<_> = accounts
        .iter()
        .filter_map(|account| Some((account, account.lock().begin_write(&mut batch, arcade.holder)?)))
        .collect();
    let outcome = match batch.is_empty() {
        true => return Ok(()),
        false if hopeless => Err(String::new()),
        false => match timeout(WRITE_WAIT, arcade.store.write(&batch)).await {
            Ok(written) => written.map_err(|error| error.to_string()),
            Err(_) => Err("the database did not answer".into()),
        },
    };
    let report = outcome.inspect_err(|_| {
        changed.iter().for_each(|(account, since)| account.lock().write_failed(*since));
        arcade.metrics.save_failures.inc();
    })?;
    changed.iter().for_each(|(account, _)| account.lock().written(&report));
    arcade
        .metrics
        .save_lag
        .observe(changed.iter().map(|(_, since)| since.elapsed()).max().unwrap_or_default().as_secs_f64());
    join_twins(arcade, &report).await;
    Ok(())
}

/// A new key that played on two replicas at once has made two players. They become one.
async fn join_twins(arcade: &Arcade, report: &Report) {
    for &(twin, owner) in &report.twins {
        let joined = super::patiently(arcade.store.link(twin, &[], owner, games::merge_saves)).await;
        if let Err(error) = joined.and(notices::refresh(arcade, twin).await) {
            tracing::warn!(%error, "two players made by one key could not be joined");
        }
    }
}
