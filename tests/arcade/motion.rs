//! Who gets sliding tiles, and who gets marks in their place.

use std::{sync::atomic::Ordering, time::Duration};

use tokio::time::sleep;

use crate::*;

const GAME: &str =
    "2187 --seed 1 --board .,.,1,1,.,1/.,.,.,.,.,./.,.,.,.,.,./.,.,.,.,.,./.,.,.,.,.,./.,.,.,.,.,.";

/// Whether a new player's first move gets marks in place of motion.
async fn is_marked(server: &Server, pause: Duration) -> bool {
    let mut terminal = open(server, &new_key(), GAME).await;
    sleep(pause).await;
    terminal.press("a", "Moves                 1").await.text().contains("*3*")
}

#[tokio::test]
async fn the_flag_turns_motion_on_or_off() {
    assert!(is_marked(&Server::start(&["--motion", "off"]), Duration::ZERO).await);
    // The login alone makes an unoptimised server busy for a second.
    for (flag, pause) in [("on", Duration::ZERO), ("auto", Duration::from_secs(2))] {
        let server = Server::start(&["--motion", flag]);
        eventually("tiles slide", async || (!is_marked(&server, pause).await).then_some(())).await;
    }
}

#[tokio::test]
async fn a_link_that_falls_behind_gets_one_frame_a_move_and_loses_no_key() {
    let server = Server::start(&["--motion", "on"]);
    let mut terminal = open(&server, &new_key(), GAME).await;
    terminal.see("Moves").await.client.stalled.store(true, Ordering::Relaxed);
    let answered = || server.metric("key_to_frame_seconds_count");
    terminal.send("a").await;
    until("the first key is answered", || answered() == 1.0).await;
    // The server's ping went with that frame, and is late after half a second.
    sleep(Duration::from_millis(600)).await;
    terminal.send("s").await;
    until("the second key is answered", || answered() == 2.0).await;
    terminal.client.stalled.store(false, Ordering::Relaxed);
    terminal.press("d", "Moves                 3").await;
    assert!(terminal.text().contains('['), "the new tile is not marked in\n{}", terminal.text());
}
