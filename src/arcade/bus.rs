//! This replica's end of the bus: what it tells the others, and what it does about what it hears.

use std::{convert::Infallible, sync::Arc, time::Duration};

use tokio::time::sleep;

use super::Arcade;
use crate::{
    model::{Message, Sender},
    store::{self, Delivery},
};

const HEARTBEAT: Duration = Duration::from_secs(1);
const RECONNECT: Duration = Duration::from_millis(500);

pub async fn send(arcade: Arc<Arcade>) {
    for number in 0.. {
        sleep(HEARTBEAT).await;
        let sent = arcade.store.send_live(Sender { replica: arcade.replica, number }, &[]).await;
        arcade.health.heartbeat(&sent);
    }
}

pub async fn listen(arcade: Arc<Arcade>) {
    loop {
        let Err(error) = listen_until_cut_off(&arcade).await;
        if arcade.metrics.bus_up.set(0) == 1 {
            tracing::warn!(%error, "cut off from the bus; connecting again");
        }
        sleep(RECONNECT).await;
    }
}

async fn listen_until_cut_off(arcade: &Arcade) -> store::Result<Infallible> {
    let mut listener = arcade.store.listen().await?;
    arcade.metrics.bus_up.set(1);
    // Whatever was sent while nobody listened is made good from the tables.
    arcade.accounts.all().iter().for_each(|account| arcade.refresher.check(account.id));
    loop {
        for Delivery { messages, .. } in listener.next().await? {
            arcade.metrics.bus_messages.inc_by(messages.len() as u64);
            messages.into_iter().for_each(|message| act_on(arcade, message));
        }
    }
}

pub fn act_on(arcade: &Arcade, message: Message) {
    match message {
        Message::PlayerChanged(player) => arcade.refresher.check(player),
        Message::Release { holder, player, slot } => {
            if let Some(account) = arcade.accounts.get(player).filter(|_| holder == arcade.replica) {
                account.update(|state| state.release_save(&slot));
                arcade.saver.save_now(&account);
            }
        }
    }
}
