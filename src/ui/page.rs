//! Drawing by coordinates, for the screens that are not yet made of widgets.

use ratatui::{
    layout::Rect,
    style::Style,
    widgets::{Clear, Fill, Widget},
};

use super::{Field, Frame, Sparkles, Tap, TapTarget, Tile, World, highlight};
use crate::term::{Ink, Key, Look, Surface};

pub struct Sheet<'a>(&'a mut Surface);

impl Sheet<'_> {
    pub fn widget(&mut self, widget: impl Widget, area: Rect) {
        self.0.draw(area, None, |area, buffer| widget.render(area, buffer));
    }
}

pub struct Page<'a> {
    pub sheet: Sheet<'a>,
    /// The part that is the screen's own, between the header and the keys.
    pub area: Rect,
    pub look: Look,
    pub world: &'a World,
    hotspots: &'a mut Vec<TapTarget>,
}

pub fn draw_page(frame: &mut Frame, area: Rect, draw: impl FnOnce(&mut Page)) {
    let Frame { world, look, surface, targets } = frame;
    draw(&mut Page { sheet: Sheet(surface), area, look: *look, world, hotspots: targets });
}

impl Field {
    pub fn draw(&self, page: &mut Page, area: Rect) {
        page.sheet.widget(self, Rect { height: 1, ..area });
    }
}

pub fn draw_sparkles(page: &mut Page, area: Rect, fallen: u16) {
    page.sheet.widget(Sparkles { fallen }, area);
}

impl Page<'_> {
    /// Whether there is only a phone's width.
    pub fn is_narrow(&self) -> bool {
        self.area.width < 76
    }

    /// Whether shapes can be made of coloured half blocks.
    pub fn has_blocks(&self) -> bool {
        self.look.has_blocks()
    }

    /// A box in the middle of the area, no larger than asked and clear of the sides.
    pub fn middle(&self, width: u16, height: u16) -> Rect {
        let Rect { x, y, width: room_across, height: room_down } = self.area;
        let (width, height) = (width.min(room_across.saturating_sub(2)), height.min(room_down));
        Rect::new(x + (room_across - width) / 2, y + (room_down - height) / 2, width, height)
    }

    /// Returns the column after the text.
    pub fn text(&mut self, x: u16, y: u16, text: &str, style: impl Into<Style>) -> u16 {
        let span = ratatui::text::Span::styled(text, style);
        self.sheet.widget(span, Rect::new(x, y, width(text), 1));
        x.saturating_add(width(text))
    }

    pub fn centred(&mut self, within: Rect, y: u16, text: &str, style: impl Into<Style>) {
        self.text(within.x + within.width.saturating_sub(width(text)) / 2, y, text, style);
    }

    /// Text that ends just before column `right`.
    pub fn right(&mut self, right: u16, y: u16, text: &str, style: impl Into<Style>) -> u16 {
        let x = right.saturating_sub(width(text));
        self.text(x, y, text, style);
        x
    }

    /// Wraps text from row `y` down to the bottom of `within`, and returns the row after it.
    pub fn paragraph(&mut self, within: Rect, y: u16, text: &str, style: impl Into<Style>) -> u16 {
        let style = style.into();
        wrap(text, within.width).into_iter().zip(y..within.bottom()).fold(y, |_, (line, y)| {
            self.text(within.x, y, line, style);
            y + 1
        })
    }

    pub fn centred_paragraph(&mut self, within: Rect, y: u16, text: &str, style: impl Into<Style>) -> u16 {
        let style = style.into();
        wrap(text, within.width).into_iter().zip(y..within.bottom()).fold(y, |_, (line, y)| {
            self.centred(within, y, line, style);
            y + 1
        })
    }

    /// Replaces whatever was in `area`.
    pub fn fill(&mut self, area: Rect, glyph: char, style: impl Into<Style>) {
        self.sheet.widget(Clear, area);
        self.sheet.widget(Fill::new(glyph.to_string()).style(style), area);
    }

    pub fn patch(&self, ink: Ink) -> Style {
        highlight(ink, self.look)
    }

    pub fn tile(&mut self, area: Rect, label: &str, ink: Ink) {
        self.sheet.widget(Tile::new(label, ink, self.look), area);
    }

    /// A row of choices, shifted to keep the chosen one in view. Taps count from `first_pick`.
    pub fn chips(&mut self, row: Rect, labels: &[&str], chosen: Option<usize>, first_pick: usize) {
        let span = |labels: &[&str]| labels.iter().map(|label| width(label) + 2).sum::<u16>();
        let target = chosen.unwrap_or(0).min(labels.len().saturating_sub(1));
        let first = (0..target).find(|&first| span(&labels[first..=target]) < row.width).unwrap_or(target);
        if first > 0 {
            self.text(row.x.saturating_sub(1), row.y, "‹", Ink::DIM);
        }
        let mut x = row.x;
        for (index, label) in labels.iter().enumerate().skip(first) {
            if x + width(label) + 2 > row.right() {
                self.text(x, row.y, "›", Ink::DIM);
                self.hotspot(Rect::new(x, row.y, 2, 1), Tap::Key(Key::Right));
                break;
            }
            let end = if chosen == Some(index) {
                self.text(x, row.y, &format!("[{label}]"), self.patch(Ink::ACCENT).bold())
            } else {
                self.text(x, row.y, &format!(" {label} "), Ink::TEXT)
            };
            self.hotspot(Rect::new(x, row.y, end - x, 1), Tap::Pick(first_pick + index));
            x = end;
        }
    }

    /// Prepares one row of a list, and returns the style for its text.
    pub fn list_row(&mut self, row: Rect, chosen: bool, pick: usize, ink: Ink) -> Style {
        self.hotspot(row, Tap::Pick(pick));
        if !chosen {
            return ink.into();
        }
        let style = self.patch(Ink::ACCENT);
        self.fill(row, ' ', style);
        self.text(row.x, row.y, "›", style);
        style
    }

    /// A line filled in the proportion of `done` to `whole`.
    pub fn bar(&mut self, area: Rect, done: u64, whole: u64, ink: Ink) {
        let filled = (u64::from(area.width) * done.min(whole)).div_ceil(whole.max(1)) as u16;
        self.fill(area, '─', Ink::FAINT);
        self.fill(Rect { width: filled, ..area }, if self.look.unicode { '━' } else { '=' }, ink);
    }

    pub fn hotspot(&mut self, area: Rect, tap: Tap) {
        if self.world.settings.mouse {
            self.hotspots.push((area, tap));
        }
    }
}

pub fn width(text: &str) -> u16 {
    let count = if text.is_ascii() { text.len() } else { text.chars().count() };
    count.try_into().unwrap_or(u16::MAX)
}

/// Breaks at spaces where it can, and at line ends.
pub fn wrap(text: &str, columns: u16) -> Vec<&str> {
    let mut lines = Vec::new();
    for mut rest in text.lines() {
        while let Some((limit, next)) = rest.char_indices().nth(columns.max(1).into()) {
            let cut = if next == ' ' {
                limit
            } else {
                rest[..limit].rfind(' ').filter(|&at| at > 0).unwrap_or(limit)
            };
            lines.push(&rest[..cut]);
            rest = rest[cut..].trim_start();
        }
        lines.push(rest);
    }
    lines
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_wraps_at_spaces_and_long_words_are_cut() {
        assert_eq!(
            super::wrap("one two ∞ three\n\nabcdefghij", 7),
            ["one two", "∞ three", "", "abcdefg", "hij"]
        );
    }
}
