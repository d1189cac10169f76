//! The header of a SQLite file, which tells a backup from a server's database and holds its checksum.
//!
//! SQLite leaves two fields to the program. A backup has `APPLICATION_ID` in `application_id`, and in
//! `user_version` the first four bytes of the SHA-256 of the whole file, with that field as zeros.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    ops::Range,
    os::unix::fs::FileExt,
    path::Path,
};

use sha2::{Digest, Sha256};

const MAGIC: &[u8] = b"SQLite format 3\0";
const APPLICATION_ID: &[u8] = b"TRLB";
const JOURNAL_FIELD: Range<usize> = 18..20;
const CHECKSUM_FIELD: Range<usize> = 60..64;
const APPLICATION_FIELD: Range<usize> = 68..72;

/// The statements that remove the checksum. Anything that changes a backup must run them.
pub const FORGET_CHECKSUM: &str = "PRAGMA application_id = 0; PRAGMA user_version = 0";

pub struct Header([u8; 100]);

impl Header {
    /// Reads a file's header, or returns `None` if it is not a SQLite file.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(size_of::<Self>() as u64).read_to_end(&mut bytes)?;
        Ok(bytes.try_into().ok().map(Self).filter(|header| header.0.starts_with(MAGIC)))
    }

    /// Whether the write-ahead log is on. Every release turns it on in a database that it opens, and it is
    /// off in every backup.
    pub fn has_log(&self) -> bool {
        self.0[JOURNAL_FIELD] == [2, 2]
    }

    /// Whether the file is a backup with a checksum. Backups of earlier releases have none.
    pub fn has_checksum(&self) -> bool {
        !self.has_log() && self.0[APPLICATION_FIELD] == *APPLICATION_ID
    }

    /// Whether `application_id` holds a value that Trilobyte never writes.
    pub fn has_strange_id(&self) -> bool {
        !self.has_log() && !self.has_checksum() && self.0[APPLICATION_FIELD] != [0; 4]
    }

    pub fn matches_checksum_of(&self, path: &Path) -> io::Result<bool> {
        Ok(self.0[CHECKSUM_FIELD] == checksum(path)?)
    }
}

pub fn write_checksum(path: &Path) -> io::Result<()> {
    let file = File::options().write(true).open(path)?;
    file.write_all_at(APPLICATION_ID, APPLICATION_FIELD.start as u64)?;
    file.write_all_at(&checksum(path)?, CHECKSUM_FIELD.start as u64)
}

fn checksum(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = BufReader::new(File::open(path)?);
    let mut start = [0; CHECKSUM_FIELD.end];
    file.read_exact(&mut start)?;
    start[CHECKSUM_FIELD].fill(0);
    let mut hash = Sha256::new_with_prefix(start);
    while let bytes @ [_, ..] = file.fill_buf()? {
        hash.update(bytes);
        let count = bytes.len();
        file.consume(count);
    }
    Ok(hash.finalize()[..CHECKSUM_FIELD.len()].to_vec())
}
