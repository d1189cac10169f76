//! Making backups. A backup is a SQLite database, which may carry the host keys in one more table.

mod postgres;
mod restore;

use std::{
    fs::{self, File},
    io::{self, Read},
    os::unix::fs::MetadataExt,
    path::Path,
};

use anyhow::{Context, ensure};
use sqlx::{AnyConnection, ConnectOptions, Connection};
use tempfile::TempPath;

use super::{Location, open};
use crate::paths;

const SQLITE_HEADER: &[u8; 16] = b"SQLite format 3\0";

/// A backup in a temporary file.
pub struct Backup(TempPath);

impl Backup {
    /// An empty one, which is built in the folder of `path`.
    pub fn beside(path: &Path) -> anyhow::Result<Self> {
        open::temporary_beside(path).map(Self)
    }

    /// Copies a database that may be in use. It is not migrated, so an older release can go back to it.
    pub async fn add_database(&self, database: &Path) -> anyhow::Result<()> {
        let mut db = open::connect_to_arcade(&Location::Sqlite(database.into())).await?;
        let copy = sqlx::query("VACUUM INTO $1").bind(self.0.to_string_lossy().into_owned());
        copy.execute(&mut db).await.context("cannot write the backup")?;
        Ok(db.close().await?)
    }

    /// Each key is a file's name and its text.
    pub async fn add_host_keys(&self, keys: &[(String, String)]) -> anyhow::Result<()> {
        let mut db = self.connect().await?;
        sqlx::query("CREATE TABLE host_keys (name TEXT NOT NULL, text TEXT NOT NULL)")
            .execute(&mut db)
            .await?;
        for (name, text) in keys {
            sqlx::query("INSERT INTO host_keys VALUES ($1, $2)")
                .bind(name)
                .bind(text)
                .execute(&mut db)
                .await?;
        }
        Ok(db.close().await?)
    }

    /// The temporary file loses its name at once, so a reader that is killed leaves nothing behind.
    pub fn into_reader(self) -> io::Result<File> {
        File::open(&self.0)
    }

    /// Takes the place of an earlier backup, but of no other file, and least of all of `database`.
    pub fn save_as(self, path: &Path, database: &Location) -> anyhow::Result<()> {
        if let Ok(existing) = fs::metadata(path) {
            let is_same =
                |other: fs::Metadata| (other.dev(), other.ino()) == (existing.dev(), existing.ino());
            ensure!(
                !matches!(database, Location::Sqlite(own) if fs::metadata(own).is_ok_and(is_same)),
                "{} is the database itself; name another file",
                path.display()
            );
            ensure!(
                existing.is_file() && (existing.len() == 0 || is_sqlite(path)),
                "{} exists already and is no backup; name another file, or - for stdout",
                path.display()
            );
        }
        paths::replace(self.0, path).map_err(|cause| paths::unwritable(path, &cause))
    }

    async fn connect(&self) -> anyhow::Result<AnyConnection> {
        Ok(Location::Sqlite(self.0.to_path_buf()).options()?.connect().await?)
    }
}

fn is_sqlite(path: &Path) -> bool {
    let mut header = [0; SQLITE_HEADER.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok() && header == *SQLITE_HEADER
}
