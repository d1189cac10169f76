//! Keeps `bests` and `tallies` true to `results`. Callers hold the turn.

use std::{collections::BTreeMap, ops::Range};

use sqlx::AnyConnection;

use super::{GameRow, finished};
use crate::{
    model::{Finished, Period, PlayerId},
    store::Result,
};

/// 32 bands to each doubling of the score. Part of the stored format.
const BAND_BITS: u32 = 5;

pub fn band(score: i64) -> Range<i64> {
    let shift = score.max(1).ilog2().saturating_sub(BAND_BITS);
    score >> shift << shift..((score >> shift) + 1) << shift
}

pub fn period_key(period: Period) -> i64 {
    match period {
        Period::AllTime => 0,
        Period::Day(day) => day.0.into(),
        Period::Week(day) => -i64::from(day.week()),
    }
}

/// A daily has one ranked try, so there the first game stands.
fn beats(game: &Finished, best: i64) -> bool {
    game.outcome.daily.is_none() && game.outcome.score as i64 > best
}

pub async fn record(connection: &mut AnyConnection, player: PlayerId, game: &Finished) -> Result<()> {
    let outcome = &game.outcome;
    let inserted = sqlx::query(
        "INSERT INTO results (id, player_id, board, score, feat, daily, finished_at, record)
         SELECT $1, id, $3, $4, $5, $6, $7, $8 FROM players WHERE id = $2 AND banned = 0 ON CONFLICT DO NOTHING",
    )
    .bind(outcome.id.0)
    .bind(player.0)
    .bind(&outcome.board)
    .bind(outcome.score as i64)
    .bind(outcome.feat as i64)
    .bind(outcome.daily.map_or(0, |day| i64::from(day.0)))
    .bind(game.at)
    .bind(&outcome.record)
    .execute(&mut *connection)
    .await?;
    if inserted.rows_affected() == 0 {
        return Ok(());
    }
    for period in game.periods().into_iter().map(period_key) {
        let best =
            sqlx::query_scalar("SELECT score FROM bests WHERE player_id = $1 AND period = $2 AND board = $3");
        match best.bind(player.0).bind(period).bind(&outcome.board).fetch_optional(&mut *connection).await? {
            // Periods widen, so a game that is not the best of one is not the best of the next.
            Some(best) if !beats(game, best) => break,
            Some(best) => tally(connection, &outcome.board, period, best, -1).await?,
            None => {}
        }
        put_best(connection, player, period, game).await?;
    }
    Ok(())
}

/// Takes a player off every board.
pub async fn unrank(connection: &mut AnyConnection, player: PlayerId) -> Result<()> {
    let removed = sqlx::query_as("DELETE FROM bests WHERE player_id = $1 RETURNING board, period, score")
        .bind(player.0);
    let removed: Vec<(String, i64, i64)> = removed.fetch_all(&mut *connection).await?;
    for (board, period, score) in removed {
        tally(connection, &board, period, score, -1).await?;
    }
    Ok(())
}

/// Works a player's places out again from their games.
pub async fn rank_afresh(connection: &mut AnyConnection, player: PlayerId) -> Result<()> {
    unrank(connection, player).await?;
    let games: Vec<GameRow> = sqlx::query_as(
        "SELECT r.id, r.board, r.score, r.feat, r.daily, r.finished_at, '' FROM results r
         JOIN players p ON p.id = r.player_id WHERE p.id = $1 AND p.banned = 0 ORDER BY r.finished_at",
    )
    .bind(player.0)
    .fetch_all(&mut *connection)
    .await?;
    let games: Vec<_> = games.into_iter().map(finished).collect();
    let mut bests = BTreeMap::new();
    for game in &games {
        for period in game.periods().into_iter().map(period_key) {
            let best = bests.entry((&game.outcome.board, period)).or_insert(game);
            if beats(game, best.outcome.score as i64) {
                *best = game;
            }
        }
    }
    for ((_, period), game) in bests {
        put_best(connection, player, period, game).await?;
    }
    Ok(())
}

async fn put_best(
    connection: &mut AnyConnection,
    player: PlayerId,
    period: i64,
    game: &Finished,
) -> Result<()> {
    let outcome = &game.outcome;
    sqlx::query(
        "INSERT INTO bests (player_id, period, board, score, feat, result_id, finished_at) VALUES ($1, $2, $3, $4, $5, $6, $7)
         ON CONFLICT (player_id, period, board) DO UPDATE SET score = excluded.score, feat = excluded.feat,
             result_id = excluded.result_id, finished_at = excluded.finished_at",
    )
    .bind(player.0)
    .bind(period)
    .bind(&outcome.board)
    .bind(outcome.score as i64)
    .bind(outcome.feat as i64)
    .bind(outcome.id.0)
    .bind(game.at)
    .execute(&mut *connection)
    .await?;
    tally(connection, &outcome.board, period, outcome.score as i64, 1).await
}

async fn tally(
    connection: &mut AnyConnection,
    board: &str,
    period: i64,
    score: i64,
    change: i64,
) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO tallies (board, period, band, players) VALUES ($1, $2, $3, $4)
         ON CONFLICT (board, period, band) DO UPDATE SET players = tallies.players + excluded.players",
    );
    query.bind(board).bind(period).bind(band(score).start).bind(change).execute(connection).await?;
    Ok(())
}
