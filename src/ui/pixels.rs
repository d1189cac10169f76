//! Pictures made of half blocks, two pixels to a cell.

use ratatui::{layout::Rect, style::Style};

use super::Page;
use crate::term::Ink;

/// A row has room for one sparkle in each stretch of so many cells.
const SPARKLE_SPACING: u16 = 13;

#[rustfmt::skip]
const FONT: [(char, [&str; 5]); 12] = [
    ('T', ["###", " # ", " # ", " # ", " # "]),
    ('R', ["## ", "# #", "## ", "# #", "# #"]),
    ('I', ["#", "#", "#", "#", "#"]),
    ('L', ["#  ", "#  ", "#  ", "#  ", "###"]),
    ('O', ["###", "# #", "# #", "# #", "###"]),
    ('B', ["## ", "# #", "## ", "# #", "## "]),
    ('Y', ["# #", "# #", "###", " # ", " # "]),
    ('E', ["###", "#  ", "## ", "#  ", "###"]),
    ('1', [" # ", "## ", " # ", " # ", "###"]),
    ('2', ["###", "  #", "###", "#  ", "###"]),
    ('7', ["###", "  #", "  #", " # ", " # "]),
    ('8', ["###", "# #", "###", "# #", "###"]),
];

/// Rows of pixels that spell a word, each marked with the digit of its letter's place.
pub fn lettering(word: &str, scale: usize) -> Vec<String> {
    let row = |row: usize| {
        let glyphs = word.chars().filter_map(|letter| FONT.iter().find(|(known, _)| *known == letter));
        let parts: Vec<_> =
            glyphs.enumerate().map(|(place, (_, rows))| rows[row].replace('#', &place.to_string())).collect();
        parts.join(" ").chars().flat_map(|pixel| std::iter::repeat_n(pixel, scale)).collect()
    };
    (0..5 * scale).map(|y| row(y / scale)).collect()
}

/// Each digit in `rows` is a pixel, and picks its ink.
pub fn draw_pixels(page: &mut Page, x: u16, y: u16, rows: &[impl AsRef<str>], ink: impl Fn(usize) -> Ink) {
    let pixel = |row: usize, column: usize| {
        let digit = rows.get(row)?.as_ref().as_bytes().get(column).filter(|byte| byte.is_ascii_digit())?;
        Some(ink(usize::from(digit - b'0')))
    };
    let columns = rows.iter().map(|row| row.as_ref().len()).max().unwrap_or(0);
    for row in 0..rows.len().div_ceil(2) {
        for column in 0..columns {
            let (glyph, style) = match (pixel(2 * row, column), pixel(2 * row + 1, column)) {
                (None, None) => continue,
                (Some(top), None) => ("▀", top.into()),
                (None, Some(bottom)) => ("▄", bottom.into()),
                (Some(top), Some(bottom)) if page.has_blocks() => ("▀", Style::from(top).bg(bottom.into())),
                (Some(top), Some(_)) => ("█", top.into()),
            };
            page.text(x + column as u16, y + row as u16, glyph, style);
        }
    }
}

/// Confetti over the empty ground of `area`; each `frame` is a row further down.
pub fn draw_sparkles(page: &mut Page, area: Rect, frame: u16) {
    for y in area.top()..area.bottom() {
        for left in (area.left()..area.right()).step_by(SPARKLE_SPACING.into()) {
            let place = u32::from(left) << 16 | u32::from(y.wrapping_sub(frame));
            let noise =
                ((place.wrapping_mul(0x9e37_79b9) ^ place >> 11).wrapping_mul(0x85eb_ca6b) >> 16) as u16;
            let (x, noise) = (left + noise % SPARKLE_SPACING, usize::from(noise / SPARKLE_SPACING));
            // It needs space around it and a long clear run to one side, or it would land among words.
            let mut is_clear = |before: u16, after: u16| {
                let from = x.saturating_sub(before);
                page.sheet.is_blank(from, y, (x - from + 1 + after).into())
            };
            if x < area.right() && is_clear(2, 2) && (is_clear(20, 0) || is_clear(0, 20)) {
                page.text(x, y, ["*", "•", "+", "*"][noise % 4], Ink::tile(2 + noise / 4 % 6));
            }
        }
    }
}
