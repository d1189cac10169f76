//! Who gets sliding tiles, and who gets marks in their place.

use std::{sync::atomic::Ordering, time::Duration};

use crate::*;

const GAME: &str =
    "2187 --seed 1 --board .,.,1,1,.,1/.,.,.,.,.,./.,.,.,.,.,./.,.,.,.,.,./.,.,.,.,.,./.,.,.,.,.,.";

#[tokio::test]
async fn the_flag_turns_motion_on_or_off() {
    for (flag, is_marked) in [("on", false), ("auto", false), ("off", true)] {
        let server = Server::start(&["--motion", flag]);
        let mut terminal = open(&server, &new_key(), GAME).await;
        // The login alone makes an unoptimised server busy for a second.
        tokio::time::sleep(Duration::from_secs(2)).await;
        terminal.press("a", "Moves                 1").await;
        assert_eq!(terminal.text().contains("*3*"), is_marked, "--motion {flag}");
    }
}

#[tokio::test]
async fn a_link_that_falls_behind_gets_one_frame_a_move_and_loses_no_key() {
    let server = Server::start(&["--motion", "on"]);
    let mut terminal = open(&server, &new_key(), GAME).await;
    terminal.client.stalled.store(true, Ordering::Relaxed);
    terminal.send("a").await;
    tokio::time::sleep(Duration::from_secs(1)).await;
    terminal.send("s").await;
    tokio::time::sleep(Duration::from_millis(200)).await;
    terminal.client.stalled.store(false, Ordering::Relaxed);
    terminal.press("d", "Moves                 3").await;
    assert!(terminal.text().contains('['), "the new tile is not marked in\n{}", terminal.text());
}
