//! Hands a finished game to the replay screen of whichever game it is.

use std::sync::Arc;

use crate::{
    games,
    model::{DatedResult, Error},
    ui::{Notice, Opening},
};

pub fn no_replay(error: &Error) -> Notice {
    Notice::new("No replay", error.to_string())
}

pub fn replay_opening(name: String, DatedResult { result, .. }: DatedResult) -> Opening {
    let replayer = games::leaderboard(&result.leaderboard).and_then(|leaderboard| leaderboard.replay);
    Opening {
        slot: None,
        build: Arc::new(move |_, cx| {
            let command = cx.world.address.replay(result.id);
            let replay = replayer.and_then(|replayer| replayer(&result.record, name.clone(), command));
            replay.unwrap_or_else(|| Box::new(no_replay(&Error::NoReplay)))
        }),
    }
}
