//! `watch`: another player's live game, on a screen or as the lines of plain mode.

use std::{pin::pin, sync::Arc};

use futures_util::StreamExt;

use super::Next;
use crate::{
    app::Watch,
    arcade::Login,
    link::{Arrival, Cut, Link, Stream, within},
    ui::Opening,
};

pub async fn run(name: &str, plain: bool, json: bool, login: &Arc<Login>, link: &Link) -> Result<Next, Cut> {
    let (player, name) = match login.player_named(name).await {
        Ok(found) => found,
        Err(why) => return link.refuse(&why.to_string()).await.map(Next::Status),
    };
    if link.console.is_interactive() && !plain && !json {
        return Ok(Next::Show(Opening::unsaved(move |_| Watch::new(player, name.clone()))));
    }
    link.output.begin_input(false);
    let (mut scenes, mut has_shown) = (pin!(login.arcade.watch(player)), false);
    loop {
        let scene = tokio::select! {
            scene = within(link.timeouts.idle, scenes.next()) => scene.flatten().flatten(),
            () = interrupted(link) => return Ok(Next::Status(0)),
            () = link.stop.cancelled() => return Ok(Next::Status(0)),
        };
        match scene {
            Some(scene) => link.print(Stream::Out, scene.lines(json)).await?,
            None if has_shown => return Ok(Next::Status(0)),
            None => {
                return link
                    .refuse(&format!("{name} is in no game that you can watch."))
                    .await
                    .map(Next::Status);
            }
        }
        has_shown = true;
    }
}

/// Throws input away, and ends at Ctrl-C or Q from a terminal. A pipe's input may end long before the game.
async fn interrupted(link: &Link) {
    loop {
        match link.inbox.next().await {
            Arrival::Bytes(bytes)
                if link.raw_terminal && bytes.iter().any(|byte| b"\x03qQ".contains(byte)) =>
            {
                return;
            }
            Arrival::End => return link.output.closed().await,
            _ => {}
        }
    }
}
