//! Finds the game that a review is of.

use crate::{
    arcade::{Login, duels},
    games,
    model::{Finished, GameId, Result},
};

/// With no id, the player's last game that has a review, or their last duel if that is later.
///
/// Unlike a replay, the player's own daily opens at once: their try is over, and it shows them no
/// tile that they have not seen.
pub async fn game_to_review(login: &Login, id: Option<GameId>) -> Result<Finished> {
    let has_review =
        |game: &Finished| games::leaderboard(&game.outcome.board).is_some_and(|board| board.review.is_some());
    let is_wanted = |game: &Finished| id.map_or_else(|| has_review(game), |id| game.outcome.id == id);
    let game = login.games_before(None).await?.into_iter().find(is_wanted);
    let duel = if id.is_none() { last_duel(login).await? } else { None };
    match game.into_iter().chain(duel).max_by_key(|game| game.at) {
        Some(own) => Ok(own),
        None => Ok(login.replay(id).await?.1),
    }
}

async fn last_duel(login: &Login) -> Result<Option<Finished>> {
    let (player, duels) = duels::finished(login, None).await?;
    Ok(duels.iter().find_map(|duel| games::duel::for_review(duel, player)))
}
