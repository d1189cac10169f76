//! What a player is told as they leave.

use std::time::Duration;

use tokio::time::timeout;

use super::visit::Visit;
use crate::{
    arcade::{Login, Refusals, clubs},
    commands::card,
    games::{CardForm, club::ClubRank},
    model::{Day, Error, Pass},
    term::Caps,
    ui::{Saving, World},
};

/// How long a player who leaves waits to hear that their last moves are stored.
const SAVE_WAIT: Duration = Duration::from_secs(1);
const CARD_WAIT: Duration = Duration::from_secs(2);

pub enum ExitReason {
    Quit,
    Idle,
    Stopping,
    Dismissed(Error),
}

pub async fn goodbye(reason: &ExitReason, visit: &mut Visit, caps: Caps) -> String {
    let mut paragraphs = vec![match reason {
        ExitReason::Quit => "Thanks for playing Trilobyte.".into(),
        ExitReason::Idle => "You were away for a while, so the arcade has let you go.".into(),
        ExitReason::Stopping => "The arcade is shutting down. Come back in a moment.".into(),
        ExitReason::Dismissed(why) => return format!("{why}\n"),
    }];
    let _ = timeout(SAVE_WAIT, visit.finish_rewriting()).await;
    let login = visit.login();
    paragraphs.extend(why_unsaved(login, visit.refusals, SAVE_WAIT).await);
    let mut texts = visit.app.exit_texts.clone();
    let form = CardForm::emoji_if(visit.app.world.settings.look(caps).unicode);
    texts.extend(exit_card(login, visit.app.exit_card, form).await);
    let (secret, others) = split_off_secret(&login.world(), texts);
    Vec::from_iter(paragraphs.into_iter().chain(secret).chain(others)).join("\n\n") + "\n"
}

/// What shows a new guest's pass, and the other `texts`, which may be for pasting. The secret is to be
/// printed first. A line ends it, so that nobody posts it by selecting too much.
pub fn split_off_secret(world: &World, texts: Vec<String>) -> (Option<String>, Vec<String>) {
    let Some(pass) = world.player.new_pass else { return (None, texts) };
    let (secret, others): (Vec<_>, _) = texts.into_iter().partition(|text| text.contains(&pass.reveal()));
    let paragraphs = [vec![pass.advice(&world.address)], secret, vec![Pass::END_OF_SECRET.into()]];
    (Some(paragraphs.concat().join("\n\n")), others)
}

/// Waits for the last moves to be stored, and says what became of them if they are not.
pub async fn why_unsaved(login: &Login, known: Refusals, wait: Duration) -> Option<String> {
    Some(match timeout(wait, login.flush_since(known)).await {
        Ok(Ok(())) => return None,
        Ok(Err(why @ Error::TooManyNewPlayers)) => format!("This visit was not saved. {why}"),
        Ok(Err(why @ (Error::Superseded | Error::RunSuperseded | Error::PlayerGone))) => why.to_string(),
        _ if login.world().saving == Saving::Off => "This visit was not saved.".into(),
        _ => "Saving is late: your last moves are still waiting for the database.".into(),
    })
}

/// The card of `day`, unless it would keep the player waiting. `share` still gives it then.
pub async fn exit_card(login: &Login, day: Option<Day>, form: CardForm) -> Option<String> {
    Some(timeout(CARD_WAIT, card(login, day?)).await.ok()?.ok()??.text(form))
}

/// Where the player stands in their club, unless they have none or it would keep them waiting.
pub async fn exit_club_rank(login: &Login) -> Option<String> {
    let today = login.arcade.clock.today();
    let results =
        timeout(CARD_WAIT, clubs::results(login, None, ClubRank::days(today))).await.ok()?.ok()??;
    Some(format!("This week: {}.", ClubRank::of(&results, today)?))
}
