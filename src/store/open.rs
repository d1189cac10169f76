//! Opening a database, and making or migrating it if need be.

use std::{fs, io::ErrorKind, path::Path, sync::Arc, time::Duration};

use anyhow::{anyhow, ensure};
use sqlx::{
    AnyConnection, ConnectOptions, Connection, SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
};
use tempfile::{NamedTempFile, TempPath};
use tokio::time::timeout;

use super::{Location, Store, pool::Pool};
use crate::{model::DailySecret, paths};

/// In order. A released migration is never edited.
const MIGRATIONS: [(&str, &str); 5] = [
    ("players, saves and scores", include_str!("migrations/0001_players_saves_scores.sql")),
    ("no shared lock", include_str!("migrations/0002_no_shared_lock.sql")),
    ("duels", include_str!("migrations/0003_duels.sql")),
    ("moderation", include_str!("migrations/0004_moderation.sql")),
    ("indexes", include_str!("migrations/0005_indexes.sql")),
];
const CONNECT_WAIT: Duration = Duration::from_secs(5);

/// PostgreSQL is not there, or is still starting. Unlike a wrong password, this may pass by itself.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NotReady(String);

impl Store {
    /// Makes a new arcade if there is none.
    pub async fn open(location: &Location) -> anyhow::Result<Self> {
        if let Location::Sqlite(path) = location
            && !path.exists()
        {
            create(path).await?;
        }
        Self::migrate(location, connect(location).await?).await
    }

    /// Leaves alone a database that holds no arcade.
    pub async fn open_existing(location: &Location) -> anyhow::Result<Self> {
        Self::migrate(location, connect_to_arcade(location).await?).await
    }

    async fn migrate(location: &Location, mut db: AnyConnection) -> anyhow::Result<Self> {
        let is_new = !is_arcade(&mut db).await.map_err(|cause| failed(location, cause))?;
        refuse_newer(&mut db, location).await?;
        let file = if let Location::Sqlite(path) = location { Some(path.clone()) } else { None };
        let daily = prepare(&mut db, file.is_some()).await.map_err(|cause| failed(location, cause))?;
        db.close().await?;
        if is_new {
            tracing::info!(database = %location, "there was no arcade in the database, so this is a new one");
        }
        Ok(Self { pool: Arc::new(Pool::new(location.options()?, file)?), location: location.clone(), daily })
    }
}

fn failed(location: &Location, cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("cannot open the database {location}: {cause}\nTo mend this, {}.", location.remedy())
}

/// A connection with no deadlines, which changes nothing.
pub(super) async fn connect(location: &Location) -> anyhow::Result<AnyConnection> {
    if let Location::Sqlite(path) = location {
        // Opening and closing the file would drop the locks that SQLite holds for this process.
        rustix::fs::access(path, rustix::fs::Access::WRITE_OK)
            .map_err(|cause| paths::unwritable(path, &cause.into()))?;
        ensure!(
            fs::metadata(path)?.len() > 0,
            "the database {location} is an empty file, as a full disk or a failed copy leaves\n\
             Put a backup in its place with `admin restore`, or delete it to begin a new arcade."
        );
    }
    let options = location.options().map_err(|cause| failed(location, cause))?;
    let connecting = timeout(CONNECT_WAIT, options.connect()).await;
    connecting.unwrap_or_else(|_| Err(sqlx::Error::Io(ErrorKind::TimedOut.into()))).map_err(|cause| {
        let error = failed(location, &cause);
        if may_pass(&cause) { NotReady(error.to_string()).into() } else { error }
    })
}

fn may_pass(error: &sqlx::Error) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionReset, InvalidData, UnexpectedEof};
    match error {
        // These are how a program that is not PostgreSQL answers.
        sqlx::Error::Io(error) => {
            !matches!(error.kind(), BrokenPipe | ConnectionReset | InvalidData | UnexpectedEof)
        }
        // It is starting or stopping, or has too many connections.
        sqlx::Error::Database(error) => error.code().is_some_and(|code| code == "57P03" || code == "53300"),
        _ => false,
    }
}

pub(super) async fn connect_to_arcade(location: &Location) -> anyhow::Result<AnyConnection> {
    ensure!(
        !matches!(location, Location::Sqlite(path) if !path.exists()),
        "there is no database at {location}\nRun this in the server's folder, or give the server's --database."
    );
    let mut db = connect(location).await?;
    ensure!(
        is_arcade(&mut db).await.map_err(|cause| failed(location, cause))?,
        "the database {location} holds no arcade, and is untouched\nGive the server's --database."
    );
    Ok(db)
}

/// Other programs use sqlx too, so its table alone proves nothing.
pub(super) async fn is_arcade(db: &mut AnyConnection) -> sqlx::Result<bool> {
    let first = sqlx::query("SELECT 1 FROM _sqlx_migrations WHERE description = $1").bind(MIGRATIONS[0].0);
    match first.fetch_optional(db).await {
        // There is no such table, as SQLite and PostgreSQL say it.
        Err(sqlx::Error::Database(error))
            if error.code().is_some_and(|code| code == "1" || code == "42P01") =>
        {
            Ok(false)
        }
        found => Ok(found?.is_some()),
    }
}

pub(super) async fn refuse_newer(db: &mut AnyConnection, name: impl std::fmt::Display) -> anyhow::Result<()> {
    let newest = sqlx::query_scalar::<_, i64>("SELECT MAX(version) FROM _sqlx_migrations");
    let version = newest.fetch_one(db).await.unwrap_or(0);
    ensure!(
        version <= MIGRATIONS.len() as i64,
        "the database {name} has schema version {version}, from a newer release; this one knows version {}.\n\
         It is untouched. Run the newer release, or restore a backup from before the upgrade.",
        MIGRATIONS.len()
    );
    Ok(())
}

/// An empty file in the folder of `path`, which is deleted when it is dropped. Only its owner may
/// read it, since a database holds the daily secret and the seeds of ranked games.
pub(super) fn temporary_beside(path: &Path) -> anyhow::Result<TempPath> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let file = fs::create_dir_all(folder).and_then(|()| NamedTempFile::new_in(folder));
    Ok(file.map_err(|cause| paths::unwritable(path, &cause))?.into_temp_path())
}

/// The file appears with its header already written, so an empty one is never of our making.
async fn create(path: &Path) -> anyhow::Result<()> {
    let new = temporary_beside(path)?;
    let write_header = async {
        let mut db = Location::Sqlite(new.to_path_buf()).options()?.connect().await?;
        sqlx::query("PRAGMA journal_mode = WAL").execute(&mut db).await?;
        anyhow::Ok(db.close().await?)
    };
    write_header.await.map_err(|cause| failed(&Location::Sqlite(path.into()), cause))?;
    paths::place_once(new, path).map_err(|cause| paths::unwritable(path, &cause))
}

async fn prepare(connection: &mut AnyConnection, is_sqlite: bool) -> anyhow::Result<DailySecret> {
    if is_sqlite {
        sqlx::query("PRAGMA journal_mode = WAL").execute(&mut *connection).await?;
    }
    let migrations = (1..).zip(MIGRATIONS).map(|(version, (name, sql))| {
        Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
    });
    Migrator::with_migrations(migrations.collect()).run_direct(None, &mut *connection, false).await?;
    let mut secret = [0; 2];
    for (half, name) in secret.iter_mut().zip(["daily-secret-1", "daily-secret-2"]) {
        let read = || sqlx::query_scalar("SELECT value FROM meta WHERE name = $1").bind(name);
        if read().fetch_optional(&mut *connection).await?.is_none() {
            let make = sqlx::query("INSERT INTO meta (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING");
            make.bind(name).bind(rand::random::<i64>()).execute(&mut *connection).await?;
        }
        *half = read().fetch_one(&mut *connection).await?;
    }
    Ok(DailySecret(secret))
}
