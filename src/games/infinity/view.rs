//! What Hunt, Sprint and the help draw alike.

use ratatui::layout::Rect;

use super::{
    arcs::Arcs,
    rules::{LENGTH, judge},
};
use crate::{term::Ink, ui::Page};

pub const RULE: &str = "Five letters, equal ends, and steps up, up, down, down in any rotation.";

/// Draws the word as a row of tiles, and returns the row after them.
pub fn draw_word(page: &mut Page, y: u16, word: &str, ink: Ink) -> u16 {
    let height = if page.area.height >= 20 { 3 } else { 2 };
    let slots = word.len().max(LENGTH);
    let width = if slots > LENGTH { 3 } else { 5 };
    let x = page.middle((width + 1) * slots as u16 - 1, 0).x;
    for slot in 0..slots {
        let area = Rect::new(x + slot as u16 * (width + 1), y, width, height);
        match word.get(slot..=slot) {
            Some(letter) => page.tile(area, letter, ink),
            None => page.tile(area, if page.has_blocks() { "·" } else { " " }, Ink::tile(0)),
        }
    }
    y + height
}

/// Draws the arcs between two rows.
pub fn draw_arcs(page: &mut Page, top: u16, bottom: u16, word: &str, judged: bool, revealed: Option<usize>) {
    let room = bottom.saturating_sub(top);
    let margin = u16::from(room >= 12) + room.saturating_sub(18) / 2;
    let area = Rect { y: top + margin, height: (room - margin).min(room.max(13) - 2).min(15), ..page.area };
    page.sheet.widget(Arcs { word, unicode: page.look.unicode, judged, revealed }, area);
}

/// Why a word is an infinity word, or is not.
pub fn verdict(word: &str) -> String {
    match judge(word) {
        Ok(word) => format!("{word} is an infinity word: {}.", word.steps()),
        Err(fault) => format!("{word} is not: it {fault}."),
    }
}

/// The sign, or where that cannot be shown, its name.
pub fn infinity(page: &Page) -> &'static str {
    if page.look.unicode { "∞" } else { "infinity" }
}
