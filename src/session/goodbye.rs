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
    let is_stored = matches!(timeout(SAVE_WAIT, login.flush()).await, Ok(Ok(())));
    let world = login.world();
    if world.saving == Saving::Off {
        paragraphs.push("This visit was not saved.".into());
    } else if !is_stored {
        paragraphs.push("Saving is late: your last moves are still waiting for the database.".into());
    }
    paragraphs.extend(exit_texts.iter().cloned().chain(world.pass_advice()));
    paragraphs.join("\n\n") + "\n"
}
