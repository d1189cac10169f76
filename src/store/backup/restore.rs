//! Putting a backup in place of a SQLite database.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use rustix::fs::{FlockOperation, fcntl_lock};
use sqlx::Connection;
use tokio_util::sync::CancellationToken;

use super::{Backup, SQLITE_SUFFIXES, postgres};
use crate::{
    paths::{self, FileChanges, with_suffix},
    store::{Location, open},
};

/// A backup that was found undamaged and usable by this release. Its host keys are read out of its database.
pub struct CheckedBackup {
    /// The database, or `None` if the backup held only host keys.
    pub(super) database: Option<Backup>,
    pub host_keys: Vec<(String, String)>,
    pub has_checksum: bool,
}

impl CheckedBackup {
    pub fn has_database(&self) -> bool {
        self.database.is_some()
    }

    /// Restores the database, and returns where the one that it replaced is kept.
    ///
    /// `install_keys` runs just before the one step that changes the database, and is undone if that fails.
    pub async fn restore(
        &self,
        to: &Location,
        stop: &CancellationToken,
        install_keys: impl FnOnce() -> anyhow::Result<FileChanges>,
    ) -> anyhow::Result<Option<PathBuf>> {
        match (&self.database, to) {
            (None, _) => install_keys()?.keep(),
            (Some(backup), Location::Postgres(_)) => {
                postgres::copy(&backup.file, to, stop, install_keys).await?
            }
            (Some(backup), Location::Sqlite(path)) => {
                let path = paths::follow_links(path);
                Backup::unless_stopped(stop, checkpoint_wal(&path)).await?;
                return replace_database(backup, &path, install_keys);
            }
        }
        Ok(None)
    }
}

/// Moves SQLite's write-ahead log into the main file, by opening and closing it. Refuses another program's
/// file.
async fn checkpoint_wal(path: &Path) -> anyhow::Result<()> {
    ensure!(path.is_file() || !path.exists(), "{} is not a file, so nothing was changed", path.display());
    let location = Location::Sqlite(path.into());
    // A damaged database may not open, and is then set aside as it is.
    let Ok(mut db) = open::connect(&location).await else { return Ok(()) };
    let refused = open::refuse_foreign(&mut db, &location).await;
    let _ = db.close().await;
    refused
}

/// Moves the backup over the database at `path`, and returns where the old one is kept, if there was one.
fn replace_database(
    backup: &Backup,
    path: &Path,
    install_keys: impl FnOnce() -> anyhow::Result<FileChanges>,
) -> anyhow::Result<Option<PathBuf>> {
    let unwritable = |cause| paths::unwritable(path, &cause);
    let old = match File::options().read(true).write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        opened => Some(opened.map_err(unwritable)?),
    };
    if let Some(old) = &old {
        // Every SQLite connection holds a lock of this kind, from any release and any container.
        ensure!(
            fcntl_lock(old, FlockOperation::NonBlockingLockExclusive).is_ok(),
            "{} is in use, so nothing was changed\nStop the server, and restore again.",
            path.display()
        );
        let metadata = old.metadata()?;
        fs::set_permissions(&backup.file, metadata.permissions()).map_err(unwritable)?;
        paths::copy_owner(&metadata, &backup.file).with_context(|| {
            format!(
                "{} belongs to uid {}, so restore as that user or as root",
                path.display(),
                metadata.uid()
            )
        })?;
    } else {
        paths::inherit_owner(path, &backup.file);
    }
    // This may take long, so it comes before the first change.
    File::open(&backup.file).and_then(|file| file.sync_all()).map_err(unwritable)?;

    let kept = with_suffix(path, ".before-restore");
    let mut changes = install_keys()?;
    paths::make_folder(paths::folder_of(path))
        .and_then(|()| set_aside(old.as_ref(), path, &kept, &backup.folder.join("old"), &mut changes))
        .and_then(|()| paths::replace(&backup.file, path))
        .map_err(unwritable)?;
    changes.keep();
    Ok(old.map(|_| kept))
}

/// Gives the old database the second name `kept`, by way of the unused name `scratch`. It keeps its first
/// name too, since a server that found no file there would begin a new arcade.
///
/// `old` is the open and locked file at `path`. It is not opened again, because closing any handle to a file
/// releases the process's lock on it.
fn set_aside(
    old: Option<&File>,
    path: &Path,
    kept: &Path,
    scratch: &Path,
    changes: &mut FileChanges,
) -> io::Result<()> {
    changes.free_name(kept, &SQLITE_SUFFIXES)?;
    if let Some(old) = old {
        fs::hard_link(path, scratch).or_else(|_| copy(old, scratch))?;
        changes.rename(scratch, kept)?;
    }
    // SQLite would apply the old one's log to the new one.
    for suffix in &SQLITE_SUFFIXES[1..] {
        changes.rename(&with_suffix(path, suffix), &with_suffix(kept, suffix))?;
    }
    Ok(())
}

fn copy(mut from: &File, to: &Path) -> io::Result<()> {
    let mut copy = File::create_new(to)?;
    copy.set_permissions(from.metadata()?.permissions())?;
    io::copy(&mut from, &mut copy)?;
    copy.sync_all()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::os::fd::AsRawFd;

    use super::*;

    #[test]
    fn the_old_database_stays_locked_while_it_is_set_aside() {
        // Where the scratch name is on another file system, the file is copied instead of linked.
        for other_disk in [std::env::temp_dir(), "/dev/shm".into()] {
            let [folder, work] = [tempfile::tempdir(), tempfile::tempdir_in(other_disk)].map(Result::unwrap);
            let (path, kept) = (folder.path().join("db"), work.path().join("kept"));
            fs::write(&path, "games").unwrap();
            let old = File::options().read(true).write(true).open(&path).unwrap();
            fcntl_lock(&old, FlockOperation::NonBlockingLockExclusive).unwrap();

            let mut changes = FileChanges::default();
            set_aside(Some(&old), &path, &kept, &work.path().join("scratch"), &mut changes).unwrap();

            let locks = fs::read_to_string(format!("/proc/self/fdinfo/{}", old.as_raw_fd())).unwrap();
            assert!(locks.contains("POSIX"), "{locks}");
            assert_eq!(fs::read_to_string(&kept).unwrap(), "games");
        }
    }
}
