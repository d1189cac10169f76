//! Acts on what other replicas and `admin` have done to players who are connected here.

use std::{sync::Arc, time::Duration};

use super::{
    Arcade,
    account::{History, Presence},
    patiently,
};
use crate::{
    model::{Error, PlayerId},
    store::Notice,
};

const POLL_EVERY: Duration = Duration::from_millis(500);
const POLL_WAIT: Duration = Duration::from_secs(5);

pub async fn follow(arcade: Arc<Arcade>, mut seen: i64) {
    loop {
        tokio::time::sleep(POLL_EVERY).await;
        // `seen` moves on only when every notice has been acted on; acting twice does no harm.
        let mut next = seen;
        let polled = tokio::time::timeout(POLL_WAIT, arcade.store.notices(arcade.holder, &mut next)).await;
        if let Ok(Ok(notices)) = polled
            && act(&arcade, notices).await.is_ok()
        {
            seen = next;
        }
    }
}

async fn act(arcade: &Arcade, notices: Vec<Notice>) -> Result<(), Error> {
    for notice in notices {
        match notice {
            Notice::Changed(player) => refresh(arcade, player).await?,
            Notice::LetGo(player, slot) => {
                if let Some(account) = arcade.accounts.get(player) {
                    let mut state = account.lock();
                    state.drafts.entry(slot).and_modify(|draft| draft.hand_to(None));
                    arcade.saver.hurry(&account, &mut state);
                    state.ring();
                }
            }
            Notice::Missed => {
                for account in arcade.accounts.all() {
                    refresh(arcade, account.id).await?;
                }
            }
        }
    }
    Ok(())
}

/// Reads a player again, if they are in memory.
pub async fn refresh(arcade: &Arcade, player: PlayerId) -> Result<(), Error> {
    let Some(account) =
        arcade.accounts.get(player).filter(|account| account.lock().presence == Presence::Stored)
    else {
        return Ok(());
    };
    let store = &arcade.store;
    let (row, history) =
        patiently(async { Ok((store.player(player).await?, History::read(store, player).await?)) }).await?;
    let Some(row) = row else {
        account.lock().end();
        return Ok(());
    };
    {
        let mut state = account.lock();
        state.row = row;
        state.learn(history);
        state.ring();
    }
    arcade.accounts.enter(account);
    Ok(())
}
