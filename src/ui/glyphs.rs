//! Letters and marks for large tiles. A cell holds two rows of pixels.

use font8x8::legacy::BASIC_LEGACY;
use ratatui::{buffer::Buffer, layout::Rect, style::Style};

/// The letters from A to Z, each five pixels wide with one after it.
#[rustfmt::skip]
const LETTERS: [&str; 5] = [
    " ###  ####   #### ####  ##### #####  #### #   #  ###    ### #   # #     #   # #   #  ###  ####   ###  ####   #### ##### #   # #   # #   # #   # #   # ##### ",
    "#   # #   # #     #   # #     #     #     #   #   #      #  #  #  #     ## ## ##  # #   # #   # #   # #   # #       #   #   # #   # #   #  # #   # #     #  ",
    "##### ####  #     #   # ####  ####  #  ## #####   #      #  ###   #     # # # # # # #   # ####  # # # ####   ###    #   #   # #   # # # #   #     #     #   ",
    "#   # #   # #     #   # #     #     #   # #   #   #   #  #  #  #  #     #   # #  ## #   # #     #  #  #  #      #   #   #   #  # #  ## ##  # #    #    #    ",
    "#   # ####   #### ####  ##### #      #### #   #  ###   ##   #   # ##### #   # #   #  ###  #      ## # #   # ####    #    ###    #   #   # #   #   #   ##### ",
];
pub const LETTER_WIDTH: u16 = 5;
/// The large font leaves the last of its eight columns blank.
pub const LARGE_LETTER_WIDTH: u16 = 7;

const MARK_NAMES: &str = "•*=←→↑↓«»[]";
/// Each four pixels wide with one after it.
#[rustfmt::skip]
const MARKS: [&str; 5] = [
    "     #  #        #   #    ##   ##    ## ##    ### ###  ",
    " ##   ##  ####  #     #  ####  ##   ##   ##   #     #  ",
    "#### ####      #### ####  ##   ##  ##     ##  #     #  ",
    " ##   ##  ####  #     #   ##  ####  ##   ##   #     #  ",
    "     #  #        #   #    ##   ##    ## ##    ### ###  ",
];
/// By their bits: top left, top right, bottom left and bottom right, from the lowest.
const QUADRANTS: [char; 16] =
    [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];

/// Draws a capital letter in the middle of a tile.
pub fn render_letter(letter: char, tile: Rect, style: Style, buf: &mut Buffer) {
    if let Some(index) = ('A'..='Z').position(|known| known == letter) {
        let left = tile.width.saturating_sub(LETTER_WIDTH) / 2 * 2;
        render(LETTERS.map(|row| &row[6 * index..][..5]), tile, left, 2, style, buf);
    }
}

/// Draws an ASCII character eight pixels high, two rows below the top of a tile.
pub fn render_large_letter(letter: char, tile: Rect, style: Style, buf: &mut Buffer) {
    let Some(rows) = BASIC_LEGACY.get(letter as usize) else { return };
    let place = Rect::new(tile.x + tile.width.saturating_sub(LARGE_LETTER_WIDTH) / 2, tile.y + 2, 8, 4);
    for at in place.intersection(tile).positions() {
        let (x, y) = (at.x - place.x, 2 * usize::from(at.y - place.y));
        let [upper, lower] = [rows[y], rows[y + 1]].map(|row| usize::from(row >> x & 1));
        buf[at].set_char([' ', '▀', '▄', '█'][upper + 2 * lower]).set_style(style);
    }
}

/// Draws a mark on each side of a label that stands in the middle of a tile. Returns whether they fit.
pub fn render_marks(marks: [&str; 2], label_width: u16, tile: Rect, style: Style, buf: &mut Buffer) -> bool {
    let margin = tile.width.saturating_sub(label_width) / 2;
    // In half columns: a pixel's width, and the gap to the label.
    let (pixel, gap) = match margin {
        0..3 => return false,
        3 => (1, 1),
        4..6 => (1, 2),
        // A dot of that size would outweigh its number.
        6.. if marks[0] == "•" => (1, 3),
        6.. => (2, 2),
    };
    for (mark, left) in
        marks.into_iter().zip([2 * margin - gap - 4 * pixel, 2 * (margin + label_width) + gap])
    {
        if let Some(index) = MARK_NAMES.chars().position(|name| mark.starts_with(name)) {
            render(MARKS.map(|row| &row[5 * index..][..4]), tile, left, pixel, style, buf);
        }
    }
    true
}

/// `left` and a `pixel`'s width are in half columns. A tile's top half row is a gap, so its middle is
/// half a pixel lower than its area's.
fn render(rows: [&str; 5], tile: Rect, left: u16, pixel: u16, style: Style, buf: &mut Buffer) {
    let (top, width) = (tile.height.saturating_sub(2), rows[0].len() as u16 * pixel);
    let is_set = |x: u16, y: u16| {
        let row = rows.get(usize::from(y.checked_sub(top)?))?;
        Some(row.as_bytes().get(usize::from(x.checked_sub(left)? / pixel))? == &b'#')
    };
    for at in Rect::new(tile.x + left / 2, tile.y + top / 2, width / 2 + 1, 3).intersection(tile).positions()
    {
        let (x, y) = (2 * (at.x - tile.x), 2 * (at.y - tile.y));
        let bits = (0..4).filter(|bit| is_set(x + bit % 2, y + bit / 2) == Some(true)).map(|bit| 1 << bit);
        if let bits @ 1.. = bits.sum::<usize>() {
            buf[at].set_char(QUADRANTS[bits]).set_style(style);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_letter_stands_upright_in_its_tile() {
        let mut buffer = Buffer::empty(Rect::new(0, 0, 11, 7));
        render_large_letter('F', buffer.area, Style::new(), &mut buffer);
        #[rustfmt::skip]
        let expected = [
            "           ",
            "           ",
            "  ▀██▀▀▀█  ",
            "   ██▄█    ",
            "   ██ ▀    ",
            "  ▀▀▀▀     ",
            "           ",
        ];
        assert_eq!(buffer, Buffer::with_lines(expected));
    }
}
