//! Watching other players.

use std::sync::atomic::Ordering;

use crate::*;

async fn watcher(server: &Server) -> Terminal {
    let mut watcher = open(server, &new_key(), "").await;
    watcher
        .until(|screen| screen.contains("Watch") && !screen.contains("nobody now"))
        .await
        .choose("Watch")
        .await
        .see("is playing, live")
        .await;
    watcher
}

#[tokio::test]
async fn a_watcher_sees_each_move_and_the_player_sees_the_watcher() {
    let server = Server::start(&[]);
    let mut player = open(&server, &new_key(), "2187 --seed 987654321").await;
    let mut watcher = watcher(&server).await;
    let moves = player.see("1 watching").await.play("asdwasdw").await;
    watcher.see(&format!("Moves{moves:>18}")).await;
    assert!(!String::from_utf8_lossy(&watcher.raw).contains("987654321"));
    watcher.press("\x1b", "Lobby").await;
    player.until(|screen| !screen.contains("watching")).await;
    watcher.press("\r", "is playing, live").await;
    drop(player);
    watcher.see("has left the game").await;
}

#[tokio::test]
async fn dailies_and_players_who_opt_out_are_not_listed() {
    let (server, shy) = (Server::start(&[]), new_key());
    let mut daily = open(&server, &new_key(), "2187 --daily").await;
    daily.play("asdw").await;
    daily.press("ry", "Game over").await.press("r", "2187 unranked").await.play("asdw").await;
    let mut playing = open(&server, &shy, "2187").await;
    let mut watcher = watcher(&server).await;
    open(&server, &shy, "").await.choose("Settings").await.press("w\r", "Lists your 2187 games").await;
    playing.play("asdw").await;
    watcher.see("has left the game").await.press("\x1b", "nobody now").await;
}

#[tokio::test]
async fn a_stalled_watcher_does_not_hold_the_player_up() {
    let server = Server::start(&["--stall-timeout", "1s"]);
    let mut player = open(&server, &new_key(), "2187 --practice").await;
    let client =
        Client::connect(server.port, 16 << 10, "").await.unwrap().log_in("guest", None).await.unwrap();
    let mut watcher = client.terminal("").await;
    watcher
        .until(|screen| screen.contains("Watch") && !screen.contains("nobody now"))
        .await
        .choose("Watch")
        .await
        .see("is playing, live")
        .await
        .client
        .stalled
        .store(true, Ordering::Relaxed);
    eventually("the watcher is dropped", async || {
        player.play("asdw").await;
        player.play("uuuu").await;
        (server.refusals("stalled") == 1.0).then_some(())
    })
    .await;
}
