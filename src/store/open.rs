//! Finding, opening, migrating and copying a database.

use std::{
    fmt, fs,
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
    str::FromStr,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, anyhow, bail, ensure};
use sqlx::{
    AnyConnection, ConnectOptions, Connection, SqlSafeStr,
    any::AnyConnectOptions,
    migrate::{Migration, MigrationType, Migrator},
};
use url::Url;

use super::{Store, pool::Pool};
use crate::{model::DailySecret, paths};

/// In order. A released migration is never edited.
const MIGRATIONS: [(&str, &str); 2] = [
    ("players, saves and scores", include_str!("migrations/0001_players_saves_scores.sql")),
    ("no shared lock", include_str!("migrations/0002_no_shared_lock.sql")),
];
const CONNECT_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone, PartialEq, Eq)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(Url),
}

impl FromStr for Location {
    type Err = anyhow::Error;

    /// No error repeats the text, which may hold a password.
    fn from_str(text: &str) -> anyhow::Result<Self> {
        let text = text.trim();
        if let Some(path) = text.strip_prefix("sqlite://").or_else(|| text.strip_prefix("sqlite:")) {
            let path = path.split_once('?').map_or(path, |(path, _)| path);
            ensure!(
                !path.is_empty() && path != ":memory:",
                "--database needs a file, as in sqlite://data/trilobyte.db"
            );
            Ok(Self::Sqlite(path.into()))
        } else if text.starts_with("postgres://") || text.starts_with("postgresql://") {
            let remedy = "percent-encode any / ? # or @ in the password";
            let url = Url::parse(text)
                .map_err(|cause| anyhow!("--database is not a valid URL ({cause}); {remedy}"))?;
            // An unescaped delimiter moves the rest of the password into a part that we would print.
            ensure!(
                !url.path().contains('@') && url.fragment().is_none(),
                "--database is not a valid URL; {remedy}"
            );
            Ok(Self::Postgres(url))
        } else {
            bail!("--database must be sqlite://PATH or postgres://USER:PASSWORD@HOST/NAME")
        }
    }
}

/// Never shows a password.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => write!(f, "{}", path.display()),
            Self::Postgres(url) => write!(
                f,
                "postgres://{}:{}{}",
                url.host_str().unwrap_or(""),
                url.port().unwrap_or(5432),
                url.path()
            ),
        }
    }
}

impl Location {
    fn options(&self) -> anyhow::Result<AnyConnectOptions> {
        let url = match self {
            Self::Postgres(url) => url.to_string(),
            Self::Sqlite(path) => {
                let file =
                    Url::from_file_path(std::path::absolute(path)?).map_err(|()| anyhow!("not a path"))?;
                format!("sqlite://{}", file.path())
            }
        };
        Ok(AnyConnectOptions::from_str(&url)?.disable_statement_logging())
    }

    fn remedy(&self) -> &'static str {
        match self {
            Self::Sqlite(_) => {
                "check that it is a Trilobyte database on a writable disk with room, or restore a backup"
            }
            Self::Postgres(_) => {
                "check that PostgreSQL is running, and the host, user, password and name in --database"
            }
        }
    }
}

impl Store {
    pub async fn open(location: &Location) -> anyhow::Result<Self> {
        sqlx::any::install_default_drivers();
        let is_sqlite = matches!(location, Location::Sqlite(_));
        if let Location::Sqlite(path) = location {
            create_private(path).map_err(|cause| paths::unwritable(path, &cause))?;
        }
        let failed = |cause: anyhow::Error| {
            anyhow!("cannot open the database {location}: {cause}\nTo mend this, {}.", location.remedy())
        };
        let options = location.options().map_err(failed)?;
        let connecting = tokio::time::timeout(CONNECT_WAIT, options.connect()).await;
        let mut connection = connecting.context("no answer").and_then(|made| Ok(made?)).map_err(failed)?;
        let found = sqlx::query_scalar::<_, i64>("SELECT MAX(version) FROM _sqlx_migrations")
            .fetch_one(&mut connection)
            .await;
        if let Some(version) = found.ok().filter(|&version| version > MIGRATIONS.len() as i64) {
            bail!(
                "the database {location} has schema version {version}, from a newer release; this one knows version {}.\n\
                 It is untouched. Run the newer release, or restore a backup from before the upgrade.",
                MIGRATIONS.len()
            );
        }
        let daily = prepare(&mut connection, is_sqlite).await.map_err(failed)?;
        connection.close().await?;
        let file = if let Location::Sqlite(path) = location { Some(path.clone()) } else { None };
        Ok(Self { pool: Arc::new(Pool::new(options, file)?), location: location.clone(), daily })
    }

    /// Writes a consistent copy of a SQLite database, which may be in use.
    pub async fn back_up(&self, to: &Path) -> anyhow::Result<()> {
        ensure!(!to.exists(), "{} exists already; name a new file", to.display());
        // A connection of its own, since a copy may take longer than any deadline.
        let mut db = self.pool.connect().await?;
        create_private(to).map_err(|cause| paths::unwritable(to, &cause))?;
        let copied =
            sqlx::query("VACUUM INTO $1").bind(to.to_string_lossy().into_owned()).execute(&mut db).await;
        if copied.is_err() {
            fs::remove_file(to)?;
        }
        copied.map(drop).with_context(|| format!("cannot write the backup {}", to.display()))
    }
}

/// The database holds the daily secret and the seeds of ranked games, so only its owner may read it.
fn create_private(path: &Path) -> std::io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    if path.exists() {
        // Opening and closing it would drop the locks that SQLite holds for this process.
        return Ok(rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?);
    }
    fs::OpenOptions::new().create(true).append(true).mode(0o600).open(path).map(drop)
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
