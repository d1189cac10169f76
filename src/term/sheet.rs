//! A frame while it is drawn, at four bytes a cell.
//!
//! Text and fills, which are all that a move needs, are written straight in. Ratatui's widgets draw
//! into a scratch `Buffer`, whose cells are twelve times the size, and are copied over.

use std::cell::Cell;

use ratatui::{
    buffer::Buffer,
    layout::{Rect, Size},
    style::Style,
    widgets::Widget,
};

use super::ansi::{Brush, Packed};

thread_local! {
    static SCRATCH: Cell<Buffer> = Cell::default();
}

/// Everything is clipped to it.
#[derive(Default)]
pub struct Sheet {
    area: Rect,
    pub(super) cells: Vec<Packed>,
}

impl Sheet {
    pub fn area(&self) -> Rect {
        self.area
    }

    pub fn clear(&mut self, size: Size) {
        self.area = size.into();
        self.cells.clear();
        self.cells.resize(self.area.area() as usize, Packed::BLANK);
    }

    /// The rest of row `y`, from column `x`.
    fn row_from(&mut self, x: u16, y: u16) -> &mut [Packed] {
        let start = usize::from(y) * usize::from(self.area.width);
        self.cells.get_mut(start + usize::from(x)..start + usize::from(self.area.width)).unwrap_or_default()
    }

    /// A style with no background keeps the one that is there. Glyphs must be one cell wide.
    pub fn text(&mut self, x: u16, y: u16, text: &str, style: Style) {
        let brush = Brush::from(style);
        for (cell, glyph) in self.row_from(x, y).iter_mut().zip(text.chars()) {
            *cell = brush.paint(glyph, *cell);
        }
    }

    /// Inlined apart from the loop, so that a constant style is worked out by the compiler.
    #[inline(always)]
    pub fn fill(&mut self, area: Rect, glyph: char, style: Style) {
        self.fill_with(area, Brush::from(style).paint(glyph, Packed::BLANK));
    }

    fn fill_with(&mut self, area: Rect, model: Packed) {
        let area = area.intersection(self.area);
        for y in area.top()..area.bottom() {
            let cells = &mut self.row_from(area.x, y)[..area.width.into()];
            // The width of a tile: two stores that overlap are much quicker than a loop.
            if let length @ 4..=8 = cells.len() {
                cells[..4].fill(model);
                cells[length - 4..].fill(model);
            } else {
                cells.fill(model);
            }
        }
    }

    /// Cells that the widget leaves blank keep what they had.
    pub fn widget(&mut self, widget: impl Widget, area: Rect) {
        let (area, mut scratch) = (area.intersection(self.area), SCRATCH.take());
        scratch.resize(area);
        scratch.reset();
        widget.render(area, &mut scratch);
        for (at, cell) in area.positions().zip(&scratch.content).filter(|(_, cell)| cell.symbol() != " ") {
            self.text(at.x, at.y, cell.symbol(), cell.style());
        }
        SCRATCH.set(scratch);
    }

    /// Whether nothing has been drawn on so many cells of a row.
    pub fn is_blank(&mut self, x: u16, y: u16, count: usize) -> bool {
        self.row_from(x, y).iter().take(count).all(|&cell| cell == Packed::BLANK)
    }
}
