//! Checking a backup, and putting it in place of a SQLite database.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use rustix::fs::{FlockOperation, fcntl_lock};
use sqlx::{AnyConnection, Connection};

use super::{Backup, is_sqlite, postgres};
use crate::{
    paths,
    store::{Location, open},
};

/// A whole backup that this release can use, with its host keys taken out.
pub struct CheckedBackup {
    /// `None` if it held only host keys.
    database: Option<Backup>,
    pub host_keys: Vec<(String, String)>,
}

impl Backup {
    pub fn fill_from(&self, mut input: impl Read) -> anyhow::Result<()> {
        io::copy(&mut input, &mut File::create(&self.0)?).map(drop).context("cannot copy the backup")
    }

    pub async fn fill_from_file(&self, path: &Path) -> anyhow::Result<()> {
        // A database that is in use, or whose server was killed, has its latest moves in a second file.
        if with_suffix(path, "-wal").exists() {
            return self.add_database(path).await;
        }
        self.fill_from(File::open(path).with_context(|| format!("cannot read {}", path.display()))?)
    }

    pub async fn check(self) -> anyhow::Result<CheckedBackup> {
        const NO_BACKUP: &str = "that is no backup of an arcade, so nothing was changed";
        ensure!(is_sqlite(&self.0), NO_BACKUP);
        let mut db = self.connect().await?;
        let whole = check_whole(&mut db, fs::metadata(&self.0)?.len()).await;
        whole.context("the backup is damaged or cut short, so nothing was changed")?;
        open::refuse_newer(&mut db, "in the backup").await?;
        let (is_arcade, host_keys) = (open::is_arcade(&mut db).await?, take_host_keys(&mut db).await?);
        db.close().await?;
        ensure!(is_arcade || !host_keys.is_empty(), NO_BACKUP);
        Ok(CheckedBackup { database: is_arcade.then_some(self), host_keys })
    }
}

async fn check_whole(db: &mut AnyConnection, bytes: u64) -> anyhow::Result<()> {
    let verdict: String = sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut *db).await?;
    ensure!(verdict == "ok", verdict);
    // SQLite reads the missing end of a last page as zeros, and may find no fault in them.
    let size = sqlx::query_scalar("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
    let expected: i64 = size.fetch_one(db).await?;
    ensure!(expected as u64 == bytes, "it has {bytes} bytes and should have {expected}");
    Ok(())
}

async fn take_host_keys(db: &mut AnyConnection) -> sqlx::Result<Vec<(String, String)>> {
    let table = sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = 'host_keys'");
    if table.fetch_optional(&mut *db).await?.is_none() {
        return Ok(Vec::new());
    }
    let keys = sqlx::query_as("SELECT name, text FROM host_keys").fetch_all(&mut *db).await?;
    sqlx::raw_sql("PRAGMA secure_delete = ON; DROP TABLE host_keys").execute(db).await?;
    Ok(keys)
}

impl CheckedBackup {
    pub fn has_database(&self) -> bool {
        self.database.is_some()
    }

    /// Whatever goes wrong, the database is left all as it was or all as the backup has it.
    pub async fn restore(self, to: &Location) -> anyhow::Result<()> {
        match (self.database, to) {
            (None, _) => Ok(()),
            (Some(backup), Location::Sqlite(path)) => replace(backup, path).await,
            (Some(backup), Location::Postgres(_)) => postgres::copy(&backup.0, to).await,
        }
    }
}

async fn replace(backup: Backup, path: &Path) -> anyhow::Result<()> {
    // Closing the last connection folds the log into the main file. A damaged database may not open.
    if let Ok(db) = open::connect_to_arcade(&Location::Sqlite(path.into())).await {
        let _ = db.close().await;
    }
    let unwritable = |cause| paths::unwritable(path, &cause);
    let old = unless_missing(File::options().write(true).open(path)).map_err(unwritable)?;
    // Every SQLite connection holds a lock of this kind, from any release and any container.
    ensure!(
        old.as_ref().is_none_or(|old| fcntl_lock(old, FlockOperation::NonBlockingLockExclusive).is_ok()),
        "{} is in use, so nothing was changed\nStop the server, and restore again.",
        path.display()
    );
    set_aside(path).and_then(|()| paths::replace(backup.0, path)).map_err(unwritable)
}

/// Keeps the old database under a second name. Its log must go, or SQLite would apply it to the new one.
fn set_aside(path: &Path) -> io::Result<()> {
    let kept = with_suffix(path, ".before-restore");
    if path.exists() {
        unless_missing(fs::remove_file(&kept))?;
        unless_missing(fs::remove_file(with_suffix(&kept, "-wal")))?;
        fs::hard_link(path, &kept).or_else(|_| fs::copy(path, &kept).map(drop))?;
    }
    unless_missing(fs::rename(with_suffix(path, "-wal"), with_suffix(&kept, "-wal")))?;
    unless_missing(fs::remove_file(with_suffix(path, "-shm"))).map(drop)
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
