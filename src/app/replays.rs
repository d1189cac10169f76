//! Hands a finished game to the replay screen of whichever game it is.

use std::sync::Arc;

use crate::{
    games,
    model::{Error, Finished},
    ui::{Notice, Opening},
};

pub fn no_replay(error: &Error) -> Notice {
    Notice::new("No replay", error.to_string())
}

pub fn replay_opening(name: String, Finished { outcome, .. }: Finished) -> Opening {
    let replayer = games::leaderboard(&outcome.board).and_then(|board| board.replay);
    Opening {
        slot: None,
        build: Arc::new(move |_, cx| {
            let link = cx.world.address.replay(outcome.id);
            let replay = replayer.and_then(|replayer| replayer(&outcome.record, name.clone(), link));
            replay.unwrap_or_else(|| Box::new(no_replay(&Error::NoReplay)))
        }),
    }
}
