//! Putting files in place, and the error for one that we cannot write.

use std::{io, path::Path};

use tempfile::TempPath;

/// Says what an operator needs to know to mend it.
pub fn unwritable(path: &Path, cause: &io::Error) -> anyhow::Error {
    let uid = rustix::process::geteuid().as_raw();
    anyhow::anyhow!(
        "cannot write {} as uid {uid}: {cause}\nGive that user the folder (chown -R {uid} FOLDER), or put it on a writable volume.",
        path.display()
    )
}

/// Moves a finished file to `path`, unless another process has put one there first.
pub fn place_once(file: TempPath, path: &Path) -> io::Result<()> {
    match file.persist_noclobber(path) {
        // Some shared folders know only the plain rename.
        Err(refused) if !path.exists() => Ok(refused.path.persist(path)?),
        _ => Ok(()),
    }
}

/// Moves a finished file over `path`. Even after a power cut, `path` is all old or all new.
pub fn replace(file: TempPath, path: &Path) -> io::Result<()> {
    std::fs::File::open(&file)?.sync_all()?;
    file.persist(path)?;
    std::fs::File::open(std::path::absolute(path)?.parent().unwrap_or(path))?.sync_all()
}
