//! Ending duels, also those whose players have all gone, and forgetting old ones.

use sqlx::AnyConnection;

use super::{
    DAY, announce, lists, lock, ratings, read,
    rows::{turns_text, word},
};
use crate::{
    model::{Duel, DuelId, End, Finish, GRACE, PlayerId, Run, TIME_LIMIT},
    store::{Result, Store, rows::with_ids},
};

/// Of the duels that nobody can enter any more, so many are kept, for so long.
const KEPT_DUELS: i64 = 100_000;
const KEPT_FOR: i64 = 90 * DAY;
const DUELS_PER_STEP: i64 = 200;

pub struct Settled {
    pub duel: Duel,
    pub is_newly_rated: bool,
    /// The players whose lists may have changed.
    pub news_for: Vec<PlayerId>,
}

impl Store {
    /// The duels for which `Duel::needs_settling` holds.
    pub async fn overdue_duels(&self, now: i64) -> Result<Vec<DuelId>> {
        let find = sqlx::query_scalar(
            "SELECT r.duel_id FROM runs r JOIN rounds d ON d.id = r.duel_id
             WHERE r.ending = '' AND r.due_at <= $1
                AND (r.started_at <= $2 OR (r.started_at IS NULL AND d.is_quick = 1))
             UNION SELECT id FROM rounds d WHERE is_quick = 1 AND is_settled = 0
                AND NOT EXISTS (SELECT 1 FROM runs WHERE duel_id = d.id AND ending = '')
             LIMIT $3",
        );
        let find = find.bind(now - GRACE).bind(now - GRACE - TIME_LIMIT).bind(DUELS_PER_STEP);
        let ids = self.pool.read(async |db| Ok(find.fetch_all(db).await?));
        Ok(ids.await?.into_iter().map(DuelId).collect())
    }

    /// Ends the runs that are overdue, and rates a quick duel whose runs have all ended.
    pub async fn settle_duel(&self, id: DuelId, now: i64) -> Result<Settled> {
        self.pool
            .write(async |db| {
                let mut duel = lock(db, id).await?;
                if duel.check_at().is_some_and(|overdue_at| overdue_at <= now) {
                    end_overdue(db, &duel, now).await?;
                    duel = read(db, id).await?;
                }
                let is_final = duel.is_quick && !duel.is_settled && !duel.is_anyone_playing();
                let is_newly_rated = is_final && ratings::rate(db, &duel).await?;
                if is_final {
                    close(db, id).await?;
                }
                let news_for = if duel.is_quick { Vec::new() } else { lists::touch(db, id, now).await? };
                Ok(Settled { duel: announce(db, id, &news_for).await?, is_newly_rated, news_for })
            })
            .await
    }

    /// Returns whether there may be more to do. The oldest go first, so a recording never outlives
    /// the duels which show who has seen its deal.
    pub async fn prune_duels(&self, now: i64) -> Result<bool> {
        let find = sqlx::query_scalar(
            "SELECT id FROM rounds WHERE closes_at <= COALESCE(
                (SELECT closes_at FROM rounds WHERE closes_at < $1 AND closes_at > $2 ORDER BY closes_at DESC LIMIT 1 OFFSET $3),
                $2)
             ORDER BY closes_at LIMIT $4",
        );
        let find = find.bind(now - 2 * TIME_LIMIT).bind(now - KEPT_FOR).bind(KEPT_DUELS).bind(DUELS_PER_STEP);
        let left =
            sqlx::query_scalar("SELECT player_id FROM duel_queue WHERE seen_at < $1").bind(now - TIME_LIMIT);
        let read =
            self.pool.read(async |db| Ok((find.fetch_all(&mut *db).await?, left.fetch_all(db).await?)));
        let (old, left): (Vec<i64>, Vec<i64>) = read.await?;
        if !old.is_empty() || !left.is_empty() {
            let delete = async |db: &mut AnyConnection| {
                with_ids::<()>(db, "DELETE FROM rounds WHERE id IN {ids}", &old).await?;
                Ok(with_ids::<()>(db, "DELETE FROM duel_queue WHERE player_id IN {ids}", &left).await?)
            };
            self.pool.write(delete).await?;
        }
        Ok(old.len() as i64 == DUELS_PER_STEP)
    }
}

async fn end_overdue(db: &mut AnyConnection, duel: &Duel, now: i64) -> Result<()> {
    for run in duel.runs.iter().filter(|run| run.overdue_at().is_some_and(|at| at <= now)) {
        let ended = Run { finish: Some(Finish { end: End::Left, millis: TIME_LIMIT }), ..run.clone() };
        // A run that has had a move since it was read is left for the next check.
        let end = sqlx::query(
            "UPDATE runs SET ending = $1, millis = $2, score = $3 WHERE id = $4 AND ending = '' AND turns = $5",
        );
        let end = end.bind(word(End::Left)).bind(TIME_LIMIT).bind(ended.score().unwrap_or(0));
        end.bind(run.id.0).bind(turns_text(run)).execute(&mut *db).await?;
    }
    Ok(())
}

/// The runs that were played to their end become recordings, unless their deal has one already.
async fn close(db: &mut AnyConnection, id: DuelId) -> Result<()> {
    for statement in [
        "UPDATE rounds SET is_settled = 1 WHERE id = $1",
        "UPDATE runs SET is_recording = 1 WHERE duel_id = $1 AND runner = 'player' AND ending <> 'left'
            AND turns <> '' AND NOT EXISTS (SELECT 1 FROM runs WHERE duel_id = $1 AND runner = 'recording')",
    ] {
        sqlx::query(statement).bind(id.0).execute(&mut *db).await?;
    }
    Ok(())
}
