//! A cell packed into four bytes, and the fewest escape codes that print it.

use ratatui::{
    buffer::Cell,
    style::{Color, Modifier},
};

use super::{Ink, theme::Palette};

/// From the low bits up: 16 of glyph, 6 of foreground, 6 of background, 3 of attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packed(u32);

const GLYPH: u32 = 0xffff;
const FOREGROUND: u32 = 0x3f << 16;
const BACKGROUND: u32 = 0x3f << 22;
const BOLD: u32 = 1 << 28;
const UNDERLINE: u32 = 1 << 29;
const REVERSE: u32 = 1 << 30;

impl Packed {
    /// Equal to no real cell.
    pub const UNKNOWN: Self = Self(u32::MAX);
    /// A space on the ground ink.
    pub const BLANK: Self = Self(b' ' as u32);

    #[inline]
    pub fn new(cell: &Cell, palette: &Palette, unicode: bool) -> Self {
        let ink = |colour, unset: Ink| {
            let index = if let Color::Indexed(index) = colour { index } else { unset.0 };
            usize::from(index).min(Ink::COUNT - 1)
        };
        let flag = |modifier, bit| if cell.modifier.contains(modifier) { bit } else { 0 };
        let glyph: u32 = match cell.symbol().as_bytes() {
            &[ascii @ b' '..=b'~'] => ascii.into(),
            _ => safe_glyph(cell.symbol(), unicode).into(),
        };
        let mut packed = Self(
            glyph
                | u32::from(palette.same_as[ink(cell.bg, Ink::GROUND)]) << 22
                | flag(Modifier::UNDERLINED, UNDERLINE)
                | flag(Modifier::REVERSED, REVERSE),
        );
        if !packed.is_bare() {
            let foreground = ink(cell.fg, Ink::TEXT);
            packed.0 |= u32::from(palette.same_as[foreground]) << 16;
            if palette.may_be_bold[foreground] {
                packed.0 |= flag(Modifier::BOLD, BOLD);
            }
        }
        packed
    }

    /// Only its background shows, so any foreground will do.
    fn is_bare(self) -> bool {
        self.0 & (GLYPH | UNDERLINE | REVERSE) == Self::BLANK.0
    }

    pub fn is_ascii(self) -> bool {
        self.0 & GLYPH < 0x80
    }
}

/// The last line of defence: whatever a view draws, no control code gets out.
fn safe_glyph(symbol: &str, unicode: bool) -> char {
    match symbol.chars().next().unwrap_or(' ') {
        glyph @ '\u{a0}'..='\u{ffff}' if unicode && super::is_printable(glyph) => glyph,
        '─' | '━' | '–' | '−' => '-',
        '│' | '┃' => '|',
        '╭' | '╮' | '╰' | '╯' | '┌' | '┐' | '└' | '┘' => '+',
        '▀' | '▄' | '█' => '#',
        '·' | '…' => '.',
        '•' | '●' | '★' | '✦' => '*',
        '←' | '‹' | '«' => '<',
        '→' | '›' | '»' | '▸' => '>',
        '↑' => '^',
        '↓' => 'v',
        '×' => 'x',
        '∞' => '8',
        _ => '?',
    }
}

/// The colours and attributes that the terminal will print with next.
#[derive(Clone, Copy)]
pub struct Pen(u32);

impl Pen {
    /// Just after `ESC [ m`: no attributes, and colours that are none of the palette's.
    pub const RESET: Self = Self(FOREGROUND | BACKGROUND);

    /// The bits that must change before `cell` can be printed.
    fn changes_for(self, cell: Packed) -> u32 {
        let ignored = if cell.is_bare() { GLYPH | FOREGROUND | BOLD } else { GLYPH };
        (self.0 ^ cell.0) & !ignored
    }

    pub fn suits(self, cell: Packed) -> bool {
        self.changes_for(cell) == 0
    }

    pub fn select(&mut self, cell: Packed, palette: &Palette, out: &mut Vec<u8>) {
        let changes = self.changes_for(cell);
        if changes == 0 {
            return;
        }
        self.0 ^= changes;
        let switch = |bit, on, off| if cell.0 & bit == 0 { off } else { on };
        let codes = |shift: u32| &palette.codes[(cell.0 >> shift & 0x3f) as usize];
        let mut separator: &[u8] = b"\x1b[";
        for (bits, code) in [
            (BOLD, switch(BOLD, "1", "22")),
            (UNDERLINE, switch(UNDERLINE, "4", "24")),
            (REVERSE, switch(REVERSE, "7", "27")),
            (FOREGROUND, &codes(16)[0]),
            (BACKGROUND, &codes(22)[1]),
        ] {
            if changes & bits != 0 {
                out.extend_from_slice(separator);
                out.extend_from_slice(code.as_bytes());
                separator = b";";
            }
        }
        out.push(b'm');
    }

    #[inline]
    pub fn print(&mut self, cell: Packed, palette: &Palette, out: &mut Vec<u8>) {
        if !self.suits(cell) {
            self.select(cell, palette, out);
        }
        if cell.is_ascii() {
            out.push(cell.0 as u8);
        } else {
            let glyph = char::from_u32(cell.0 & GLYPH).unwrap_or('?');
            out.extend_from_slice(glyph.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
}

/// Moves the cursor to a cell, counted from 0.
pub fn jump(x: usize, y: usize, out: &mut Vec<u8>) {
    out.extend_from_slice(b"\x1b[");
    number(y + 1, out);
    out.push(b';');
    number(x + 1, out);
    out.push(b'H');
}

pub fn forward(cells: usize, out: &mut Vec<u8>) {
    out.extend_from_slice(b"\x1b[");
    if cells > 1 {
        number(cells, out);
    }
    out.push(b'C');
}

fn number(value: usize, out: &mut Vec<u8>) {
    if value >= 10 {
        number(value / 10, out);
    }
    out.push(b'0' + (value % 10) as u8);
}
