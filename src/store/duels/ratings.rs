//! Glicko-2 ratings, and their board.

use std::cmp::Ordering;

use skillratings::{
    Outcomes,
    glicko2::{Glicko2Config, Glicko2Rating, glicko2},
};
use sqlx::AnyConnection;

use crate::{
    model::{Duel, Entry, GameId, PlayerId, Run, Runner, ScorePage},
    store::{Result, Store},
};

const TOP: i64 = 20;

pub async fn read(db: &mut AnyConnection, player: PlayerId, is_bot: bool) -> Result<Glicko2Rating> {
    let read = sqlx::query_as::<_, (f64, f64, f64)>(
        "SELECT rating, deviation, volatility FROM duel_ratings WHERE player_id = $1 AND is_bot = $2",
    );
    let row = read.bind(player.0).bind(i64::from(is_bot)).fetch_optional(db).await?;
    Ok(row.map(Glicko2Rating::from).unwrap_or_default())
}

/// Rates each player against their rival as the rival stood at the start, so a recording's owner is
/// untouched. Returns false for a duel against the computer, or one to which a player never came.
pub async fn rate(db: &mut AnyConnection, duel: &Duel) -> Result<bool> {
    let counts =
        |run: &Run| matches!(run.runner, Runner::Player | Runner::Recording) && run.started_at.is_some();
    let ([first, second], true) = (&duel.runs[..], duel.runs.iter().all(counts)) else { return Ok(false) };
    let mut sides = [(first, second), (second, first)];
    // Two duels that share their players then lock the ratings in the same order.
    sides.sort_by_key(|(run, _)| run.player);
    for (run, rival) in sides {
        if let (Some(player), Runner::Player) = (run.player, run.runner) {
            rate_one(db, player, run, rival).await?;
        }
    }
    Ok(true)
}

async fn rate_one(db: &mut AnyConnection, player: PlayerId, run: &Run, rival: &Run) -> Result<()> {
    let first = Glicko2Rating::default();
    // Counting the duel first locks the row, so that no other duel's change is lost.
    let count = sqlx::query_as::<_, (f64, f64, f64)>(
        "INSERT INTO duel_ratings VALUES ($1, $2, $3, $4, $5, 1)
         ON CONFLICT (player_id, is_bot) DO UPDATE SET duels = duel_ratings.duels + 1
         RETURNING CAST(rating AS DOUBLE PRECISION), CAST(deviation AS DOUBLE PRECISION), volatility",
    );
    let count = count.bind(player.0).bind(i64::from(run.is_bot)).bind(first.rating).bind(first.deviation);
    let before = count.bind(first.volatility).fetch_one(&mut *db).await?.into();
    let against = Glicko2Rating { rating: rival.rating.0 as f64, deviation: rival.rating.1 as f64, ..first };
    let outcome = match run.score().cmp(&rival.score()) {
        Ordering::Greater => Outcomes::WIN,
        Ordering::Equal => Outcomes::DRAW,
        Ordering::Less => Outcomes::LOSS,
    };
    let (after, _) = glicko2(&before, &against, &outcome, &Glicko2Config::new());
    let update = sqlx::query(
        "UPDATE duel_ratings SET rating = $1, deviation = $2, volatility = $3 WHERE player_id = $4 AND is_bot = $5",
    );
    let update = update.bind(after.rating).bind(after.deviation).bind(after.volatility);
    update.bind(player.0).bind(i64::from(run.is_bot)).execute(&mut *db).await?;
    let note = sqlx::query("UPDATE runs SET new_rating = $1 WHERE id = $2");
    note.bind(after.rating.round() as i64).bind(run.id.0).execute(db).await?;
    Ok(())
}

macro_rules! select_ratings {
    ($rest:literal) => {
        sqlx::query_as::<_, (String, f64, i64)>(concat!(
            "SELECT p.name, r.rating, r.duels FROM duel_ratings r JOIN players p ON p.id = r.player_id
             WHERE r.is_bot = $1 AND p.banned = 0 ",
            $rest
        ))
    };
}

impl Store {
    /// An entry's score is its rating, and its feat is its number of rated duels.
    pub async fn ratings(&self, is_bot: bool, player: PlayerId) -> Result<ScorePage> {
        let top = select_ratings!("ORDER BY r.rating DESC LIMIT $2").bind(i64::from(is_bot)).bind(TOP);
        let own = select_ratings!("AND r.player_id = $2").bind(i64::from(is_bot)).bind(player.0);
        // Everyone less the few who are banned, since each of those can be counted from an index.
        let count = sqlx::query_as::<_, (i64, i64)>(
            "SELECT everyone.players - banned.players, everyone.ahead - banned.ahead
             FROM (SELECT COUNT(*) AS players, COUNT(*) FILTER (WHERE rating > $2) AS ahead
                    FROM duel_ratings WHERE is_bot = $1) AS everyone,
                (SELECT COUNT(rating) AS players, COUNT(*) FILTER (WHERE rating > $2) AS ahead
                    FROM players LEFT JOIN duel_ratings ON player_id = id AND is_bot = $1
                    WHERE banned <> 0) AS banned",
        );
        let entry = |ahead: usize, (name, rating, duels): (String, f64, i64)| Entry {
            rank: ahead as u64 + 1,
            id: GameId::standing_for(&name),
            name,
            score: rating.round() as u64,
            feat: duels as u64,
        };
        self.pool
            .read(async |db| {
                let (top, own) = (top.fetch_all(&mut *db).await?, own.fetch_optional(&mut *db).await?);
                let count = count.bind(i64::from(is_bot)).bind(own.as_ref().map_or(0.0, |own| own.1));
                let (players, ahead) = count.fetch_one(db).await?;
                let ranked =
                    top.iter().map(|row| entry(top.partition_point(|other| other.1 > row.1), row.clone()));
                let you = own.map(|own| entry(ahead as usize, own));
                Ok(ScorePage { top: ranked.collect(), you, players: players as u64 })
            })
            .await
    }
}
