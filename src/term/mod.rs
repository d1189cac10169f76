//! Terminals: it decodes their bytes into events, and encodes frames as escape codes.

mod ansi;
mod caps;
mod diff;
mod display;
mod ink;
mod input;
mod look;
mod surface;
mod theme;

pub use caps::{Caps, Depth, Environment};
pub use display::{Display, printout, window_size};
pub use ink::Ink;
pub use input::{Decoder, Input, Key};
pub use look::Look;
pub use surface::Surface;
pub use theme::Theme;

/// Text that is safe to print: control and direction characters become `?`.
pub fn printable(text: &str) -> String {
    let safe = |c| if c == '\n' || is_printable(c) { c } else { '?' };
    text.chars().map(safe).collect()
}

pub fn is_printable(c: char) -> bool {
    !c.is_control()
        && !matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
