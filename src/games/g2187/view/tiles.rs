//! One cell of the board. Every mark is a character as well as a colour.

use std::{borrow::Cow, sync::LazyLock};

use ratatui::{layout::Rect, style::Style};

use crate::{
    games::g2187::rules::{Move, Tile},
    term::{Depth, Ink},
    ui::Page,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cell {
    Plain,
    New {
        flash: bool,
    },
    Merged {
        flash: bool,
    },
    /// The middle of a triplet that the merge key would merge.
    Ready,
    /// An end of such a triplet, or the gap that a merge has just left.
    Pointing(Move),
}

pub fn ink(tile: Tile) -> Ink {
    Ink::tile(tile.rank().saturating_sub(1).into())
}

pub fn label(tile: Tile, room: u16) -> Cow<'static, str> {
    // A frame has dozens of labels, so the usual ones are written out once.
    static DIGITS: LazyLock<Vec<String>> = LazyLock::new(|| {
        (0..=Tile::LARGEST_TYPED.rank()).map(|rank| Tile::of_rank(rank).value().to_string()).collect()
    });
    let digits =
        DIGITS.get(usize::from(tile.rank())).map_or_else(|| tile.value().to_string().into(), Cow::from);
    if digits.len() <= room.into() {
        return digits;
    }
    match tile.value() {
        value @ ..10_000_000 => format!("{}k", value / 1000).into(),
        value => format!("{}M", value / 1_000_000).into(),
    }
}

fn arrow(way: Move) -> &'static str {
    ["↑", "←", "↓", "→", ""][way as usize]
}

pub fn draw_cell(page: &mut Page, area: Rect, tile: Tile, cell: Cell) {
    let middle = area.y + area.height / 2;
    if tile == Tile::EMPTY {
        draw_empty(page, area);
        if let Cell::Pointing(way) = cell {
            page.centred(area, middle, arrow(way), Ink::DIM);
        }
        return;
    }
    let number = label(tile, area.width);
    let between = |open: &str, close: &str| {
        let fits = number.len() + 2 <= area.width.into();
        if fits { [open, &number, close].concat() } else { number.to_string() }
    };
    match cell {
        Cell::Plain => page.tile(area, &number, ink(tile)),
        // It starts small and bright, and grows into its cell as the mark fades.
        Cell::New { flash: true } => {
            draw_empty(page, area);
            page.centred(area, middle, &between("[", "]"), page.patch(Ink::ACCENT).bold());
        }
        Cell::New { flash: false } => page.tile(area, &between("[", "]"), ink(tile)),
        Cell::Merged { flash } => {
            page.tile(area, &between("*", "*"), if flash { Ink::FLASH } else { ink(tile) })
        }
        Cell::Ready => page.tile(area, &between("»", "«"), ink(tile)),
        Cell::Pointing(way @ Move::Left) => page.tile(area, &between(arrow(way), " "), ink(tile)),
        Cell::Pointing(way) => page.tile(area, &between(" ", arrow(way)), ink(tile)),
    }
}

fn draw_empty(page: &mut Page, area: Rect) {
    if page.look.unicode && page.look.depth >= Depth::Ansi256 {
        page.fill(Rect { height: 1, ..area }, '▄', Ink::PANEL);
        page.fill(
            Rect { y: area.y + 1, height: area.height - 1, ..area },
            ' ',
            Style::new().bg(Ink::PANEL.into()),
        );
    } else {
        page.centred(area, area.y + area.height / 2, "·", Ink::DIM);
    }
}
