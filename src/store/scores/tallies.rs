//! How many players lie in each band of scores, so that a rank is a short sum and not a long count.
//!
//! All players would have to share a band's row, so they add to `tally_changes` instead. Readers sum
//! both tables, and a background task moves the changes over. Nobody waits for that task.

use std::{collections::BTreeMap, ops::Range};

use sqlx::{AnyConnection, AssertSqlSafe};

use crate::store::{
    Result, Store,
    dialect::Dialect,
    rows::{Value, write_many},
};

/// How finely scores are divided: 32 bands to each doubling. It is part of the stored format.
const BAND_BITS: u32 = 5;
/// How many changes one transaction moves, which keeps it short.
const CHANGES_AT_ONCE: usize = 2000;

fn band(score: i64) -> Range<i64> {
    let shift = score.max(1).ilog2().saturating_sub(BAND_BITS);
    score >> shift << shift..((score >> shift) + 1) << shift
}

/// How many players a page has, and how many of them are ahead of `score`.
pub async fn count(db: &mut AnyConnection, leaderboard: &str, period: i64, score: i64) -> Result<(i64, i64)> {
    let query = sqlx::query_as(
        "SELECT CAST(COALESCE(SUM(players), 0) AS BIGINT),
            CAST(COALESCE(SUM(CASE WHEN band >= $4 THEN players END), 0) AS BIGINT)
            + (SELECT COUNT(*) FROM bests WHERE board = $1 AND period = $2 AND score > $3 AND score < $4)
         FROM (SELECT band, players FROM tallies WHERE board = $1 AND period = $2
            UNION ALL SELECT score, players FROM tally_changes WHERE board = $1 AND period = $2) AS counts",
    );
    Ok(query.bind(leaderboard).bind(period).bind(score).bind(band(score).end).fetch_one(db).await?)
}

impl Store {
    /// Moves some changes into the tallies. Returns whether there were any.
    pub async fn update_tallies(&self) -> Result<bool> {
        let any = sqlx::query("SELECT 1 FROM tally_changes LIMIT 1");
        if self.pool.read(async |db| Ok(any.fetch_optional(db).await?)).await?.is_none() {
            return Ok(false);
        }
        self.pool.write(async |db| move_changes(db).await).await.map(|()| true)
    }
}

async fn move_changes(db: &mut AnyConnection) -> Result<()> {
    let row = Dialect::of(db).row_id();
    let take = format!(
        "DELETE FROM tally_changes WHERE {row} IN (SELECT {row} FROM tally_changes LIMIT {CHANGES_AT_ONCE})
         RETURNING board, period, score, players"
    );
    let changes: Vec<(String, i64, i64, i64)> =
        sqlx::query_as(AssertSqlSafe(take)).fetch_all(&mut *db).await?;
    let mut sums = BTreeMap::new();
    for (leaderboard, period, score, players) in changes {
        *sums.entry((leaderboard, period, band(score).start)).or_insert(0) += players;
    }
    let statement = "INSERT INTO tallies (board, period, band, players) VALUES {rows}
        ON CONFLICT (board, period, band) DO UPDATE SET players = tallies.players + excluded.players";
    write_many(db, statement, &Vec::from_iter(sums), |((leaderboard, period, band), players)| {
        [Value::Text(leaderboard), Value::Int(*period), Value::Int(*band), Value::Int(*players)]
    })
    .await?;
    Ok(())
}
