//! The server's identity: made once, and never replaced behind the operator's back.

use std::{
    fs,
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
};

use anyhow::anyhow;
use russh::keys::{Algorithm, HashAlg, PrivateKey, decode_secret_key, ssh_key::LineEnding};

use crate::paths;

const OWN_KEY: &str = "ssh_host_ed25519_key";
const MAX_KEY_FILE: u64 = 64 * 1024;

pub struct HostKeys(pub(super) Vec<PrivateKey>);

impl HostKeys {
    /// Loads every private key in the folder, and makes an ed25519 key if there is none.
    pub fn load_or_make(folder: &Path) -> anyhow::Result<Self> {
        fs::create_dir_all(folder).map_err(|cause| paths::unwritable(folder, &cause))?;
        let mut keys = load_all(folder)?;
        if !keys.iter().any(|key| key.algorithm() == Algorithm::Ed25519) {
            let path = folder.join(OWN_KEY);
            make(&path).map_err(|cause| paths::unwritable(&path, &cause))?;
            keys = load_all(folder)?;
        }
        keys.sort_by_key(|key| key.algorithm() != Algorithm::Ed25519);
        Ok(Self(keys))
    }

    pub fn fingerprints(&self) -> Vec<String> {
        self.0
            .iter()
            .map(|key| format!("{} ({})", key.fingerprint(HashAlg::Sha256), key.algorithm()))
            .collect()
    }
}

fn load_all(folder: &Path) -> anyhow::Result<Vec<PrivateKey>> {
    let entries = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<PathBuf>>>());
    let mut files = entries.map_err(|cause| paths::unwritable(folder, &cause))?;
    // Of two keys of one kind only the first is served, and that must stay our own.
    files.sort_by_key(|path| (!path.ends_with(OWN_KEY), path.clone()));
    files.iter().filter_map(|path| load(path).transpose()).collect()
}

/// `None` for a file that is neither named nor written like a private key.
fn load(path: &Path) -> anyhow::Result<Option<PrivateKey>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_named_as_key = name.starts_with("ssh_host_") && name.ends_with("_key");
    let could_be_key = !name.starts_with('.')
        && fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= MAX_KEY_FILE);
    if !is_named_as_key && !could_be_key {
        return Ok(None);
    }
    let uid = rustix::process::geteuid().as_raw();
    let text = match fs::read(path) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).replace(['\r', '\u{feff}'], ""),
        Err(_) if !is_named_as_key => return Ok(None),
        Err(cause) => {
            return Err(anyhow!(
                "cannot read the host key {} as uid {uid}: {cause}\nGive that user the file: chown {uid} FILE.",
                path.display()
            ));
        }
    };
    if !is_named_as_key && !text.lines().next().is_some_and(|line| line.ends_with("PRIVATE KEY-----")) {
        return Ok(None);
    }
    decode_secret_key(text.trim(), None).map(Some).map_err(|cause| {
        anyhow!(
            "the host key {} is damaged, or has a passphrase: {cause}\nIt is left as it is. Restore it from a backup; \
             or delete it to get a new one, and every player will be warned that the key has changed.",
            path.display()
        )
    })
}

/// The key appears whole or not at all, and of two replicas starting together only one makes it.
fn make(path: &Path) -> io::Result<()> {
    let key = PrivateKey::random(&mut rand::rng(), Algorithm::Ed25519).map_err(io::Error::other)?;
    let draft = path.with_file_name(format!(".new-key-{:x}", rand::random::<u64>()));
    let mut file = fs::OpenOptions::new().write(true).create_new(true).mode(0o600).open(&draft)?;
    let written = file
        .write_all(key.to_openssh(LineEnding::LF).map_err(io::Error::other)?.as_bytes())
        .and_then(|()| file.sync_all());
    let placed = written.and_then(|()| match fs::hard_link(&draft, path) {
        // Some shared folders have no links.
        Err(_) if !path.exists() => fs::rename(&draft, path),
        _ => Ok(()),
    });
    let _ = fs::remove_file(&draft);
    placed
}
