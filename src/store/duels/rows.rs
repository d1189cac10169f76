//! Between duels and their rows.

use std::collections::HashMap;

use serde::{Serialize, de::DeserializeOwned};
use sqlx::{AnyConnection, FromRow, Row, any::AnyRow};

use crate::{
    model::{Duel, DuelCode, DuelId, Finish, PlayerId, Run, RunId, StoredDeal, Turn},
    store::{Result, rows::with_ids},
};

pub const SELECT_RUNS: &str = "SELECT r.*, d.is_quick,
        (SELECT name FROM players WHERE id = r.player_id AND banned = 0) AS name
    FROM duel_runs r JOIN duels d ON d.id = r.duel_id";

/// The duels are read before their runs, so the runs are at least as new as the revision.
pub async fn read(db: &mut AnyConnection, ids: &[DuelId]) -> Result<Vec<Duel>> {
    let ids: Vec<_> = ids.iter().map(|id| id.0).collect();
    let statement = "SELECT d.*,
            (SELECT name FROM players WHERE id = d.host_id AND banned = 0) AS host,
            (SELECT p.name FROM duels r JOIN players p ON p.id = r.host_id
                WHERE r.rematch_of = d.id AND p.banned = 0) AS rematch_by
        FROM duels d WHERE d.id IN {ids}";
    let duels: Vec<Duel> = with_ids(db, statement, &ids).await?;
    let mut duels: HashMap<_, _> = duels.into_iter().map(|duel| (duel.id, duel)).collect();
    let statement = format!("{SELECT_RUNS} WHERE r.duel_id IN {{ids}} ORDER BY r.joined_at, r.id");
    for run in with_ids::<Run>(db, &statement, &ids).await? {
        duels.entry(run.duel).and_modify(|duel| duel.runs.push(run));
    }
    Ok(duels.into_values().collect())
}

impl FromRow<'_, AnyRow> for Duel {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let number = |column| row.try_get::<i64, _>(column);
        Ok(Self {
            id: DuelId(number("id")?),
            code: DuelCode(number("code")?),
            is_quick: number("is_quick")? != 0,
            host: row.try_get("host")?,
            deal: StoredDeal {
                level: number("level")? as u8,
                par: number("par")? as usize,
                secret: Some((number("seed")? as u64, row.try_get("deal")?)),
            },
            closes_at: number("closes_at")?,
            is_settled: number("is_settled")? != 0,
            rematch_by: row.try_get("rematch_by")?,
            revision: number("revision")?,
            runs: Vec::new(),
        })
    }
}

impl FromRow<'_, AnyRow> for Run {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let (number, text) =
            (|column| row.try_get::<i64, _>(column), |column| row.try_get::<String, _>(column));
        let millis = number("millis")?;
        Ok(Self {
            id: RunId(number("id")?),
            duel: DuelId(number("duel_id")?),
            is_quick: number("is_quick")? != 0,
            player: row.try_get::<Option<i64>, _>("player_id")?.map(PlayerId),
            name: row.try_get("name")?,
            runner: from_word(text("runner")?).unwrap_or_default(),
            is_bot: number("is_bot")? != 0,
            is_ready: number("is_ready")? != 0,
            seen_at: number("seen_at")?,
            due_at: row.try_get("due_at")?,
            started_at: row.try_get("started_at")?,
            turns: text("turns")?.split_whitespace().map_while(read_turn).collect(),
            finish: from_word(text("ending")?).map(|end| Finish { end, millis }),
            rating: (number("rating")?, number("deviation")?),
            new_rating: row.try_get("new_rating")?,
        })
    }
}

/// Each turn is its key, its merges and its time: `a1:2500`.
pub fn turns_text(turns: &[Turn]) -> String {
    turns.iter().map(|Turn { key, millis, merges }| format!("{key}{merges}:{millis} ")).collect()
}

fn read_turn(text: &str) -> Option<Turn> {
    let (merges, millis) = text.get(1..)?.split_once(':')?;
    Some(Turn { key: text.chars().next()?, millis: millis.parse().ok()?, merges: merges.parse().ok()? })
}

/// The name of an enum's variant, or nothing for `None`.
pub fn word(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().into()
}

fn from_word<T: DeserializeOwned>(word: String) -> Option<T> {
    serde_json::from_value(word.into()).ok()
}

pub struct NewDuel<'a> {
    pub code: DuelCode,
    /// A quick duel has none.
    pub host: Option<PlayerId>,
    pub rematch_of: Option<DuelId>,
    pub deal: &'a StoredDeal,
    pub closes_at: i64,
}

pub async fn insert_duel(db: &mut AnyConnection, duel: NewDuel<'_>) -> Result<DuelId> {
    let (id, (seed, text)) = (rand::random_range(1..i64::MAX), duel.deal.secret.clone().unwrap_or_default());
    let mut insert = sqlx::query(
        "INSERT INTO duels (id, code, is_quick, host_id, rematch_of, level, par, seed, closes_at, deal)
         VALUES ($1, $2, $3, NULLIF($4, 0), NULLIF($5, 0), $6, $7, $8, $9, $10)",
    );
    let (host, rematch_of) = (duel.host.map_or(0, |host| host.0), duel.rematch_of.map_or(0, |id| id.0));
    let (level, par) = (duel.deal.level.into(), duel.deal.par as i64);
    for number in
        [id, duel.code.0, (host == 0).into(), host, rematch_of, level, par, seed as i64, duel.closes_at]
    {
        insert = insert.bind(number);
    }
    insert.bind(text).execute(db).await?;
    Ok(DuelId(id))
}

/// Gives the run an id of its own. Only a quick duel has runs that come finished.
pub async fn insert_run(db: &mut AnyConnection, duel: DuelId, run: &Run) -> Result<()> {
    let mut insert = sqlx::query(
        "INSERT INTO duel_runs (id, duel_id, seed, player_id, is_bot, joined_at, seen_at, due_at, started_at,
            millis, score, rating, deviation, runner, turns, ending)
         VALUES ($1, $2, (SELECT seed FROM duels WHERE id = $2), NULLIF($3, 0), $4, $5, $5, NULLIF($6, 0),
            NULLIF($7, 0), $8, $9, $10, $11, $12, $13, $14)",
    );
    for number in [
        rand::random_range(1..i64::MAX),
        duel.0,
        run.player.map_or(0, |player| player.0),
        run.is_bot.into(),
        run.seen_at,
        run.due_at.unwrap_or(0),
        run.started_at.unwrap_or(0),
        run.finish.map_or(0, |finish| finish.millis),
        run.score().unwrap_or(0),
        run.rating.0,
        run.rating.1,
    ] {
        insert = insert.bind(number);
    }
    let ending = word(run.finish.map(|finish| finish.end));
    insert.bind(word(run.runner)).bind(turns_text(&run.turns)).bind(ending).execute(db).await?;
    Ok(())
}
