//! What a player is told as they leave.

use std::time::Duration;

use tokio::time::timeout;

use super::visit::Visit;
use crate::{
    arcade::{Login, Refusals},
    model::Error,
    ui::Saving,
};

/// How long a player who leaves waits to hear that their last moves are stored.
const SAVE_WAIT: Duration = Duration::from_secs(1);

pub enum ExitReason {
    Quit,
    Idle,
    Stopping,
    Dismissed(Error),
}

pub async fn goodbye(reason: &ExitReason, visit: &mut Visit) -> String {
    let mut paragraphs = vec![match reason {
        ExitReason::Quit => "Thanks for playing Trilobyte.".into(),
        ExitReason::Idle => "You were away for a while, so the arcade has let you go.".into(),
        ExitReason::Stopping => "The arcade is shutting down. Come back in a moment.".into(),
        ExitReason::Dismissed(why) => return format!("{why}\n"),
    }];
    let _ = timeout(SAVE_WAIT, visit.finish_amending()).await;
    let login = visit.login();
    paragraphs.extend(why_unsaved(login, visit.refusals, SAVE_WAIT).await);
    paragraphs.extend(visit.app.exit_texts.iter().cloned().chain(login.world().pass_advice()));
    paragraphs.join("\n\n") + "\n"
}

/// Waits for the last moves to be stored, and says what became of them if they are not.
pub async fn why_unsaved(login: &Login, known: Refusals, wait: Duration) -> Option<String> {
    Some(match timeout(wait, login.flush_since(known)).await {
        Ok(Ok(())) => return None,
        Ok(Err(why @ Error::TooManyNewPlayers)) => format!("This visit was not saved. {why}"),
        Ok(Err(why @ (Error::Superseded | Error::PlayerGone))) => why.to_string(),
        _ if login.world().saving == Saving::Off => "This visit was not saved.".into(),
        _ => "Saving is late: your last moves are still waiting for the database.".into(),
    })
}
