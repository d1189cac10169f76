//! The error for a file that we cannot write, with what an operator needs to mend it.

use std::{io, path::Path};

pub fn unwritable(path: &Path, cause: &io::Error) -> anyhow::Error {
    let uid = rustix::process::geteuid().as_raw();
    anyhow::anyhow!(
        "cannot write {} as uid {uid}: {cause}\nGive that user the folder (chown -R {uid} FOLDER), or put it on a writable volume.",
        path.display()
    )
}
