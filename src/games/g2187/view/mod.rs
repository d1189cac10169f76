//! The board with its figures, as players, watchers and replays all see it.

mod tiles;

use ratatui::layout::{Rect, Size};

pub use self::tiles::{Cell, draw_cell};
use super::rules::{Merges, SIDE, Standing, Step, Tile};
use crate::{
    model::{counted, grouped},
    term::Ink,
    ui::{Page, Scene},
};

pub const RULE: &str = "Three equal tiles in a line merge into the middle one.";
const PANEL_WIDTH: u16 = 23;
const PANEL_GAP: u16 = 4;
/// Largest first. Each is roughly square on screen, but for the last.
const TILE_SIZES: [Size; 4] = [Size::new(11, 5), Size::new(7, 3), Size::new(5, 3), Size::new(5, 2)];

pub struct Note {
    heading: String,
    text: String,
    ink: Ink,
    is_loud: bool,
}

impl Note {
    pub fn new(heading: impl Into<String>, text: impl Into<String>, ink: Ink) -> Self {
        Self { heading: heading.into(), text: text.into(), ink, is_loud: false }
    }

    /// For news that must not be missed.
    pub fn loud(self) -> Self {
        Self { is_loud: true, ..self }
    }
}

pub struct Table<'a> {
    pub standing: &'a Standing,
    pub marks: Step,
    /// Whether the marks are about to fade, and so may be loud.
    pub flash: bool,
    /// What the merge key would do.
    pub ready: Merges,
    pub best: Option<u64>,
    pub note: Option<Note>,
    /// The line under the board. On a phone the note takes its place.
    pub footer: &'a str,
}

impl<'a> Table<'a> {
    /// A game that someone else is playing.
    pub fn watched(standing: &'a Standing, marks: Step, note: Note) -> Self {
        Self {
            standing,
            marks,
            flash: false,
            ready: Merges::default(),
            best: None,
            note: Some(note),
            footer: RULE,
        }
    }

    /// Returns the free row under the board.
    pub fn draw(&self, page: &mut Page) -> Rect {
        let beside = !page.is_narrow();
        let extra = if beside { Size::new(PANEL_GAP + PANEL_WIDTH + 2, 2) } else { Size::new(2, 4) };
        let board_size =
            |tile: Size| Size::new((tile.width + 1) * SIDE as u16 - 1, tile.height * SIDE as u16);
        let fits = |tile: &Size| {
            let board = board_size(*tile);
            board.width + extra.width <= page.area.width && board.height + extra.height <= page.area.height
        };
        let tile = TILE_SIZES.into_iter().find(fits).unwrap_or(TILE_SIZES[3]);
        let Size { width, height } = board_size(tile);
        if beside {
            let all = page.middle(width + PANEL_GAP + PANEL_WIDTH, height + 2);
            self.draw_board(page, all.x, all.y, tile);
            self.draw_panel(page, Rect::new(all.right() - PANEL_WIDTH, all.y, PANEL_WIDTH, height));
            let under = Rect::new(all.x, all.y + height, width, 1);
            page.text(all.x, under.y + 1, self.footer, Ink::DIM);
            under
        } else {
            let all = page.middle(width, height + 5);
            self.draw_figures(page, all);
            self.draw_board(page, all.x, all.y + 2, tile);
            let under = Rect::new(all.x, all.y + 2 + height, width, 1);
            let text_area =
                Rect { height: page.area.bottom().saturating_sub(under.y), y: under.y, ..page.middle(60, 0) };
            let (text, ink) = match &self.note {
                Some(note) => (format!("{} {}", note.heading, note.text), note.ink),
                None => (self.footer.into(), Ink::DIM),
            };
            let lines = crate::ui::wrap(text.trim(), text_area.width).len() as u16;
            page.centred_paragraph(
                text_area,
                under.y + u16::from(text_area.height > lines),
                text.trim(),
                ink,
            );
            if text_area.height > lines { under } else { Rect::ZERO }
        }
    }

    fn draw_board(&self, page: &mut Page, x: u16, y: u16, size: Size) {
        let has_merges = self.marks.merges.count() + self.ready.count() > 0;
        for (index, tile) in self.standing.board.tiles().enumerate() {
            let (row, column) = ((index / SIDE) as u16, (index % SIDE) as u16);
            let area =
                Rect::new(x + column * (size.width + 1), y + row * size.height, size.width, size.height);
            let cell = if self.marks.spawn.is_some_and(|(cell, _)| cell == index) {
                Cell::New { flash: self.flash }
            } else if !has_merges {
                Cell::Plain
            } else if self.marks.merges.made(index) {
                Cell::Merged { flash: self.flash }
            } else if self.ready.made(index) {
                Cell::Ready
            } else {
                let merges = if tile == Tile::EMPTY { self.marks.merges } else { self.ready };
                merges.inward(index).map_or(Cell::Plain, Cell::Pointing)
            };
            draw_cell(page, area, tile, cell);
        }
    }

    fn figures(&self) -> impl Iterator<Item = (&'static str, u64, Ink)> {
        let best = self.best.map(|best| ("Best", best, Ink::TEXT));
        [
            Some(("Score", self.standing.score, Ink::ACCENT)),
            best,
            Some(("Moves", self.standing.moves as u64, Ink::TEXT)),
        ]
        .into_iter()
        .flatten()
    }

    fn draw_figures(&self, page: &mut Page, area: Rect) {
        let width = area.width / self.figures().count() as u16;
        for (place, (label, value, ink)) in (0..).zip(self.figures()) {
            let column = Rect { x: area.x + place * width, width, ..area };
            page.centred(column, area.y, label, Ink::DIM);
            page.centred(column, area.y + 1, &grouped(value), ink.bold());
        }
    }

    fn draw_panel(&self, page: &mut Page, area: Rect) {
        let spacing = if area.height >= 18 { 2 } else { 1 };
        let mut y = area.y + 1;
        for (label, value, ink) in self.figures() {
            page.text(area.x, y, label, Ink::DIM);
            page.right(area.right(), y, &grouped(value), ink.bold());
            y += spacing;
        }
        y += 2 - spacing;
        self.draw_ladder(page, area.x, y);
        if let Some(note) = &self.note {
            let y = if note.is_loud {
                page.tile(Rect { y: y + 1 + spacing, height: 3, ..area }, &note.heading, note.ink);
                y + 4 + spacing
            } else {
                page.paragraph(area, y + 2 + spacing, &note.heading, note.ink.bold())
            };
            page.paragraph(area, y, &note.text, if note.heading.is_empty() { note.ink } else { Ink::TEXT });
        }
    }

    /// Eight tiles on the way to the next goal, lit as far as they have been made.
    fn draw_ladder(&self, page: &mut Page, x: u16, y: u16) {
        let highest = self.standing.board.highest();
        let last = (highest.rank() + 1).max(Tile::GOAL.rank());
        for (place, tile) in (0..).zip((last - 7..=last).map(Tile::of_rank)) {
            let area = Rect::new(x + place % 4 * 6, y + place / 4, 5, 1);
            let style = if tile <= highest { page.patch(tiles::ink(tile)) } else { Ink::DIM.into() };
            page.fill(area, ' ', style);
            page.centred(area, area.y, &tiles::label(tile, 5), style);
        }
    }
}

/// What watchers are sent after each move.
pub struct Snapshot {
    pub standing: Standing,
    pub marks: Step,
}

impl Scene for Snapshot {
    fn score(&self) -> u64 {
        self.standing.score
    }

    fn summary(&self) -> String {
        format!(
            "2187, {}, tile {}",
            counted(self.standing.score, "point"),
            self.standing.board.highest().value()
        )
    }

    fn draw(&self, page: &mut Page, player: &str) {
        let doing = if self.standing.is_over() { "has no move left." } else { "is playing, live." };
        Table::watched(&self.standing, self.marks, Note::new(player, doing, Ink::COOL)).draw(page);
    }
}
