//! Word lists named on the command line, as in `infinity --find list.txt`.

use std::{
    fs::File,
    io::{self, BufRead, BufReader},
    path::Path,
};

use super::Checker;
use crate::games::infinity::rules::judge;

/// Whether an argument is meant as a file and not as a word. Only local play may look on the disk.
pub fn is_file(argument: &Path, is_local: bool) -> bool {
    let text = argument.to_string_lossy();
    let has_extension = argument.extension().is_some_and(|extension| !extension.is_empty());
    has_extension || text.contains(['/', '\\']) || (is_local && judge(&text).is_err() && argument.is_file())
}

/// Checks the words in a file. Each file is decoded afresh, since each may have a byte order mark of its own.
pub fn read(path: &Path, checker: &mut Checker, out: &mut Vec<u8>) -> io::Result<()> {
    let mut file = BufReader::new(File::open(path)?);
    checker.end_list(out);
    while let bytes @ [_, ..] = file.fill_buf()? {
        let count = bytes.len();
        checker.check(bytes, false, out);
        file.consume(count);
    }
    checker.end_list(out);
    Ok(())
}
