//! Hands a finished game to the replay screen of whichever game it is.

use std::sync::Arc;

use crate::{
    games,
    model::Finished,
    ui::{Notice, Opening, Screen, World},
};

/// The replay, or a notice of why there is none.
pub fn replay_screen(found: Result<(String, Finished), String>, world: &World) -> Box<dyn Screen> {
    let replay = found.and_then(|(name, Finished { outcome, .. })| {
        let link = world.address.replay(outcome.id);
        let replay =
            games::leaderboard(&outcome.board).and_then(|board| board.replay?(&outcome.record, name, link));
        replay.ok_or_else(|| "This game has no replay.".into())
    });
    replay.unwrap_or_else(|why| Box::new(Notice::new("No replay", why)))
}

pub fn replay_opening(name: String, game: Finished) -> Opening {
    Opening {
        slot: None,
        build: Arc::new(move |_, cx| replay_screen(Ok((name.clone(), game.clone())), cx.world)),
    }
}
