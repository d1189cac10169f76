//! Players, their keys and their passes.

use sqlx::AnyConnection;

use super::{
    Error, Result, Store, notices,
    rows::{Value, write_many},
    scores,
};
use crate::model::{self, Credential, Name, PlayerId, PublicKey};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerRow {
    pub id: PlayerId,
    pub name: String,
    pub pass_hash: Option<String>,
    pub banned: bool,
    pub keys: Vec<PublicKey>,
    /// Unix seconds.
    pub created_at: i64,
}

impl PlayerRow {
    pub fn credentials(&self) -> impl Iterator<Item = Credential> {
        let keys = self.keys.iter().map(|key| Credential::Fingerprint(key.fingerprint.clone()));
        keys.chain(self.pass_hash.clone().map(Credential::PassHash))
    }
}

type Joined = (i64, String, Option<String>, i64, i64, Option<String>, Option<String>);

macro_rules! select_players {
    ($rest:literal) => {
        sqlx::query_as::<_, Joined>(concat!(
            "SELECT p.id, p.name, p.pass_hash, p.banned, p.created_at, k.fingerprint, k.kind
             FROM players p LEFT JOIN player_keys k ON k.player_id = p.id WHERE ",
            $rest,
            " ORDER BY p.name_key, k.fingerprint"
        ))
    };
}

fn gather(rows: &[Joined]) -> impl Iterator<Item = PlayerRow> {
    rows.chunk_by(|a, b| a.0 == b.0).map(|rows| {
        let (id, name, pass_hash, banned, created_at, ..) = rows[0].clone();
        let keys = rows
            .iter()
            .filter_map(|row| Some(PublicKey { fingerprint: row.5.clone()?, kind: row.6.clone()? }));
        PlayerRow { id: PlayerId(id), name, pass_hash, banned: banned != 0, keys: keys.collect(), created_at }
    })
}

impl Store {
    pub async fn player(&self, id: PlayerId) -> Result<Option<PlayerRow>> {
        self.pool
            .read(async |db| {
                Ok(gather(&select_players!("p.id = $1").bind(id.0).fetch_all(&mut *db).await?).next())
            })
            .await
    }

    pub async fn player_with(&self, credential: &Credential) -> Result<Option<PlayerRow>> {
        self.pool
            .read(async |db| {
                let query = match credential {
                    Credential::Fingerprint(key) => {
                        select_players!("p.id = (SELECT player_id FROM player_keys WHERE fingerprint = $1)")
                            .bind(key)
                    }
                    Credential::PassHash(hash) => select_players!("p.pass_hash = $1").bind(hash),
                };
                Ok(gather(&query.fetch_all(&mut *db).await?).next())
            })
            .await
    }

    pub async fn player_named(&self, name: &str) -> Result<Option<PlayerRow>> {
        self.pool
            .read(async |db| {
                Ok(gather(
                    &select_players!("p.name_key = $1")
                        .bind(name.trim().to_lowercase())
                        .fetch_all(&mut *db)
                        .await?,
                )
                .next())
            })
            .await
    }

    /// The next few hundred players by name, after the one named.
    pub async fn players_after(&self, name: &str) -> Result<Vec<PlayerRow>> {
        self.pool
            .read(async |db| {
                let query = select_players!(
                    "p.id IN (SELECT id FROM players WHERE name_key > $1 ORDER BY name_key LIMIT 500)"
                );
                Ok(gather(&query.bind(name.to_lowercase()).fetch_all(&mut *db).await?).collect())
            })
            .await
    }

    pub async fn rename(&self, id: PlayerId, name: &Name) -> Result<()> {
        self.in_turn(async |db| {
            let query = sqlx::query("UPDATE players SET name = $1, name_key = $2 WHERE id = $3");
            match query
                .bind(name.to_string())
                .bind(name.to_string().to_lowercase())
                .bind(id.0)
                .execute(&mut *db)
                .await
            {
                Err(sqlx::Error::Database(error)) if error.is_unique_violation() => {
                    Err(Error::Refused(model::Error::NameTaken))
                }
                Err(error) => Err(error.into()),
                Ok(_) => notices::changed(db, id).await,
            }
        })
        .await
    }

    pub async fn set_pass(&self, id: PlayerId, hash: &str) -> Result<()> {
        self.in_turn(async |db| {
            sqlx::query("UPDATE players SET pass_hash = $1 WHERE id = $2")
                .bind(hash)
                .bind(id.0)
                .execute(&mut *db)
                .await?;
            notices::changed(db, id).await
        })
        .await
    }

    /// Refuses to take away a player's last way in.
    pub async fn unlink(&self, id: PlayerId, fingerprint: &str) -> Result<()> {
        self.in_turn(async |db| {
            let query = sqlx::query("DELETE FROM player_keys WHERE player_id = $1 AND fingerprint = $2");
            query.bind(id.0).bind(fingerprint).execute(&mut *db).await?;
            let rows = select_players!("p.id = $1").bind(id.0).fetch_all(&mut *db).await?;
            if gather(&rows).all(|player| player.credentials().next().is_none()) {
                return Err(Error::Refused(model::Error::OnlyWayIn));
            }
            notices::changed(db, id).await
        })
        .await
    }

    /// A banned player's scores leave the boards, and come back if the ban is lifted.
    pub async fn set_banned(&self, id: PlayerId, banned: bool) -> Result<()> {
        self.in_turn(async |db| {
            sqlx::query("UPDATE players SET banned = $1 WHERE id = $2")
                .bind(i64::from(banned))
                .bind(id.0)
                .execute(&mut *db)
                .await?;
            scores::rank_afresh(db, id).await?;
            notices::changed(db, id).await
        })
        .await
    }

    pub async fn delete(&self, id: PlayerId) -> Result<()> {
        self.in_turn(async |db| {
            delete(db, id).await?;
            notices::changed(db, id).await
        })
        .await
    }
}

pub async fn delete(connection: &mut AnyConnection, id: PlayerId) -> Result<()> {
    scores::unrank(connection, id).await?;
    sqlx::query("DELETE FROM players WHERE id = $1").bind(id.0).execute(connection).await?;
    Ok(())
}

/// Stores new players. Returns the names of any whose made-up name may have been taken.
pub async fn insert(
    connection: &mut AnyConnection,
    players: &[PlayerRow],
) -> Result<Vec<(PlayerId, String)>> {
    async fn try_names<'a>(
        connection: &mut AnyConnection,
        rows: &'a [(&'a PlayerRow, String, String)],
    ) -> Result<Vec<&'a PlayerRow>> {
        let statement = "INSERT INTO players (id, name, name_key, pass_hash, created_at) VALUES {rows} ON CONFLICT DO NOTHING";
        let doubtful = write_many(connection, statement, rows, |(player, name, key)| {
            let pass = Value::MaybeText(player.pass_hash.as_deref());
            [
                Value::Int(player.id.0),
                Value::Text(name),
                Value::Text(key),
                pass,
                Value::Int(player.created_at),
            ]
        });
        Ok(doubtful.await?.into_iter().map(|row| row.0).collect())
    }

    let rows: Vec<_> =
        players.iter().map(|player| (player, player.name.clone(), player.name.to_lowercase())).collect();
    let mut names = Vec::new();
    for player in try_names(connection, &rows).await? {
        for _ in 0..20 {
            let stored = sqlx::query_scalar("SELECT name FROM players WHERE id = $1").bind(player.id.0);
            if let Some(name) = stored.fetch_optional(&mut *connection).await? {
                names.push((player.id, name));
                break;
            }
            let name = Name::random().to_string();
            try_names(connection, &[(player, name.clone(), name.to_lowercase())]).await?;
        }
    }
    Ok(names)
}

/// Stores new players' keys. Returns each player whose key proves to be another's, with its owner.
pub async fn insert_keys(
    connection: &mut AnyConnection,
    players: &[PlayerRow],
) -> Result<Vec<(PlayerId, PlayerId)>> {
    let keys: Vec<_> =
        players.iter().flat_map(|player| player.keys.iter().map(|key| (player.id, key))).collect();
    let mut twins = Vec::new();
    for &(id, key) in add_keys(connection, &keys).await? {
        let owner = sqlx::query_scalar("SELECT player_id FROM player_keys WHERE fingerprint = $1")
            .bind(&key.fingerprint);
        let owner = PlayerId(owner.fetch_one(&mut *connection).await?);
        twins.extend((owner != id).then_some((id, owner)));
    }
    Ok(twins)
}

/// A key that has an owner keeps that owner. Returns the keys for which this may be so.
pub async fn add_keys<'a>(
    connection: &mut AnyConnection,
    keys: &'a [(PlayerId, &'a PublicKey)],
) -> Result<Vec<&'a (PlayerId, &'a PublicKey)>> {
    let statement =
        "INSERT INTO player_keys (fingerprint, player_id, kind) VALUES {rows} ON CONFLICT DO NOTHING";
    let columns = |(id, key): &'a (PlayerId, &PublicKey)| {
        [Value::Text(&key.fingerprint), Value::Int(id.0), Value::Text(&key.kind)]
    };
    Ok(write_many(connection, statement, keys, columns).await?)
}
