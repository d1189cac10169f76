//! What a player is told as they leave.

use std::time::Duration;

use tokio::time::timeout;

use crate::{arcade::Login, model::Error, ui::Saving};

/// How long a player who leaves waits to hear that their last moves are stored.
const SAVE_WAIT: Duration = Duration::from_secs(1);

pub enum Ending {
    Quit,
    Idle,
    Stopping,
    Dismissed(Error),
}

pub async fn goodbye(ending: &Ending, login: &Login, exit_texts: &[String]) -> String {
    let mut paragraphs = vec![match ending {
        Ending::Quit => "Thanks for playing Trilobyte.".into(),
        Ending::Idle => "You were away for a while, so the arcade has let you go.".into(),
        Ending::Stopping => "The arcade is shutting down. Come back in a moment.".into(),
        Ending::Dismissed(why) => return format!("{why}\n"),
    }];
    let (flushed, world) = (timeout(SAVE_WAIT, login.flush()).await, login.world());
    paragraphs.extend(match flushed {
        Ok(Ok(())) => None,
        Ok(Err(why @ Error::TooManyNewPlayers)) => Some(format!("This visit was not saved. {why}")),
        Ok(Err(why @ (Error::Superseded | Error::PlayerGone))) => Some(why.to_string()),
        _ if world.saving == Saving::Off => Some("This visit was not saved.".into()),
        _ => Some("Saving is late: your last moves are still waiting for the database.".into()),
    });
    paragraphs.extend(exit_texts.iter().cloned().chain(world.pass_advice()));
    paragraphs.join("\n\n") + "\n"
}
