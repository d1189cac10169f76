//! Reading a menu off a screen, so that tests can open an entry by its name.

pub const DOWN: &str = "\x1b[B";

/// The row that is marked as chosen, or else the chosen one of a row of tabs.
pub fn chosen(screen: &str) -> Option<String> {
    let rows = || screen.lines().skip(1);
    let row = rows()
        .find_map(|row| row.split_once("› ").or(row.trim_start().strip_prefix("> ").map(|row| ("", row))));
    let tab = || rows().find_map(|row| row.split_once('[')?.1.split_once(']'));
    let name = row.map(|(_, rest)| rest).or_else(|| Some(tab()?.0))?;
    Some(name.split("  ").next()?.trim().to_owned())
}
