//! The trilobite and the arcade's name.

use ratatui::layout::Rect;

use crate::{
    term::Ink,
    ui::{Page, draw_pixels, lettering},
};

const MOTTO: &str = "An arcade from the Cambrian.";

/// 0 is shield, 1 ridge, 2 rib and 3 joint.
#[rustfmt::skip]
const LARGE: [&str; 14] = [
    "                 ",
    "     0001000     ",
    "   00001110000   ",
    " 000  01110  000 ",
    "00000001110000000",
    "00     333     00",
    "0 2222211122222 0",
    "0      333      0",
    "  2222211122222  ",
    "       333       ",
    "   22221112222   ",
    "       333       ",
    "     0001000     ",
    "       010       ",
];
#[rustfmt::skip]
const SMALL: [&str; 8] = [
    "         ",
    "  00100  ",
    " 0 010 0 ",
    "000010000",
    "0   3   0",
    " 2221222 ",
    "    3    ",
    "  22122  ",
];
#[rustfmt::skip]
const ASCII: [&str; 4] = [
    r" /(o.o)\ ",
    r"/(==|==)\",
    r"  (=|=)  ",
    r"   `v'   ",
];

/// Returns the row after the logo.
pub fn draw(page: &mut Page, area: Rect) -> u16 {
    let large = page.look.unicode && !page.is_narrow() && area.height >= 21;
    let area = if page.look.unicode || page.is_narrow() { area } else { Rect { y: area.y + 1, ..area } };
    let pixels: &[&str] = if large { &LARGE } else { &SMALL };
    let (x, height) = (area.x + pixels[0].len() as u16, pixels.len() as u16 / 2);
    if page.look.unicode {
        let inks = [Ink::ACCENT, Ink::COOL, Ink::ACCENT, Ink::DIM];
        draw_pixels(page, area.x, area.y, pixels, |part| inks[part]);
    } else {
        for (line, y) in ASCII.iter().zip(area.y..) {
            page.text(area.x, y, line, Ink::ACCENT);
        }
    }
    if large {
        draw_pixels(page, x + 5, area.y + 2, &lettering("TRILOBYTE", 1), |place| {
            if place < 5 { Ink::ACCENT } else { Ink::COOL }
        });
        page.text(x + 5, area.y + 5, MOTTO, Ink::DIM);
    } else {
        page.text(x + 2, area.y + 1, "T R I L O B Y T E", Ink::ACCENT.bold());
        page.text(x + 2, area.y + 2, if area.width < 40 { "A Cambrian arcade." } else { MOTTO }, Ink::DIM);
    }
    area.y + height
}
