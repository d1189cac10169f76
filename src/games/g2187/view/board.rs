//! The board as a widget, in any area and at any stage of a move. Every mark is a character, never a colour alone.

use ratatui::{
    buffer::Buffer,
    layout::{Margin, Rect, Size},
    widgets::Widget,
};

use super::{Motion, TileView, grid::Grid, motion::Stage};
use crate::{
    games::g2187::rules::{Board, Merges, Move, SIDE, Step, Tile},
    term::{Ink, Look},
    ui::highlight,
};

/// A board, drawn at the largest size that fits, in the middle of its area.
#[derive(Clone, Copy, Hash)]
pub struct BoardView<'a> {
    board: &'a Board,
    look: Look,
    step: Step,
    stage: Stage,
    ready: Merges,
    focus: Option<Tile>,
}

impl<'a> BoardView<'a> {
    pub fn new(board: &'a Board, look: Look) -> Self {
        Self {
            board,
            look,
            step: Step::default(),
            stage: Stage::Still,
            ready: Merges::default(),
            focus: None,
        }
    }

    /// Shows the move that led to this board.
    pub fn motion(self, motion: &Motion) -> Self {
        Self { step: motion.step, stage: motion.stage, ..self }
    }

    /// Marks the triplets that the merge key would merge.
    pub fn ready(self, ready: Merges) -> Self {
        Self { ready, ..self }
    }

    /// Marks the tiles of one value.
    pub fn focus(self, focus: Option<Tile>) -> Self {
        Self { focus, ..self }
    }

    /// The size that a board takes, given this much room.
    pub fn size(room: Size) -> Size {
        Grid::within(room.into()).area.as_size()
    }

    fn tile(&self, tile: Tile) -> TileView {
        TileView::new(tile, self.look)
    }

    fn render_moving(&self, grid: Grid, buf: &mut Buffer) {
        (0..SIDE * SIDE).for_each(|cell| self.tile(Tile::EMPTY).render(grid.cell(cell), buf));
        let mut paths: Vec<_> = self.step.paths().collect();
        // The ends of a triplet slip under its middle.
        paths.sort_by_key(|path| path.landing == path.end);
        for path in paths {
            let area = match self.stage {
                Stage::Merging(percent) => grid.between(path.landing, path.end, percent),
                Stage::Falling(percent) => grid.between(path.from, path.landing, percent),
                _ => grid.cell(path.end),
            };
            self.tile(path.tile).render(area, buf);
        }
    }

    fn render_cell(&self, cell: usize, tile: Tile, grid: Grid, buf: &mut Buffer) {
        let area = grid.cell(cell);
        let is_marked = self.stage == Stage::Marked;
        let is_new = self.step.spawn.is_some_and(|(new, _)| new == cell);
        if tile == Tile::EMPTY {
            let way = self.step.merges.inward(cell).filter(|_| is_marked);
            self.tile(tile).marks([way.map_or("", arrow), ""]).render(area, buf);
        } else if self.stage == Stage::Appearing && is_new {
            self.tile(Tile::EMPTY).render(area, buf);
            self.tile(tile).render(area.inner(Margin::new(area.width / 3, area.height / 3)), buf);
        } else if self.stage == Stage::Appearing && self.step.merges.made(cell) {
            self.tile(tile).render(area.outer(Margin::new(1, 0)).intersection(grid.area), buf);
        } else {
            let marks = match self.ready.inward(cell) {
                _ if is_marked && is_new => ["[", "]"],
                _ if is_marked && self.step.merges.made(cell) => ["*", "*"],
                _ if self.ready.made(cell) => ["»", "«"],
                Some(way @ Move::Left) => [arrow(way), ""],
                Some(way) => ["", arrow(way)],
                None if self.focus == Some(tile) => ["•", "•"],
                None => ["", ""],
            };
            self.tile(tile).marks(marks).render(area, buf);
        }
    }

    fn render_points(&self, rows_up: u16, grid: Grid, buf: &mut Buffer) {
        for (cell, tile) in self.board.tiles().enumerate().filter(|(cell, _)| self.step.merges.made(*cell)) {
            let area = grid.cell(cell);
            let points = format!("+{}", tile.value());
            let y = (area.y + 1).saturating_sub(rows_up).max(grid.area.y);
            let x = area.x + area.width.saturating_sub(points.len() as u16) / 2;
            buf.set_stringn(
                x,
                y,
                points,
                (grid.area.right() - x).into(),
                highlight(Ink::FLASH, self.look).bold(),
            );
        }
    }
}

impl Widget for BoardView<'_> {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let grid = Grid::within(area);
        if area.union(grid.area) != area {
            return;
        }
        if let Stage::Falling(_) | Stage::Merging(_) = self.stage {
            return self.render_moving(grid, buf);
        }
        for (cell, tile) in self.board.tiles().enumerate() {
            self.render_cell(cell, tile, grid, buf);
        }
        if let Stage::Rising(rows_up) = self.stage {
            self.render_points(rows_up, grid, buf);
        }
    }
}

fn arrow(way: Move) -> &'static str {
    ["↑", "←", "↓", "→", ""][way as usize]
}
