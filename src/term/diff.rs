//! Finds the cells that differ from what a terminal shows, gathered into runs that are cheap to print.

use super::ansi::PackedCell;

/// The most unchanged spaces that are shorter to print again than to move over.
const LONGEST_BRIDGE: usize = 3;

/// Cells of one row that one pen prints. The viewport is under 256 cells each way, so a run is small and
/// sorts fast.
#[derive(Clone, Copy)]
pub struct CellRun {
    pub row: u8,
    pub start: u8,
    pub end: u8,
    /// A cell that has the pen's whole style.
    pub model: PackedCell,
}

impl CellRun {
    /// The key to sort by: the style, and then the row and the column.
    pub fn order(&self) -> u64 {
        u64::from(self.model.style()) << 16 | u64::from(self.row) << 8 | u64::from(self.start)
    }

    /// Extends the run to the changed cell at `x`, if the same pen prints it and the gap before it. Returns
    /// whether it did.
    fn extend_to(&mut self, x: usize, row: &[PackedCell]) -> bool {
        let gap = &row[self.end.into()..x];
        let cell = row[x];
        let extends = gap.len() <= LONGEST_BRIDGE
            && self.model.goes_with(cell)
            && gap.iter().all(|&space| space.is_bare() && self.model.goes_with(space));
        if extends {
            self.end = x as u8 + 1;
            self.model = if cell.is_bare() { self.model } else { cell };
        }
        extends
    }
}

/// Writes `drawn` over the row `shown` from column `start`, and adds what must be printed to `runs`.
pub fn update_row(
    shown: &mut [PackedCell],
    row: u8,
    start: usize,
    drawn: impl Iterator<Item = PackedCell>,
    runs: &mut Vec<CellRun>,
) {
    let mut open: Option<CellRun> = None;
    for (x, cell) in (start..).zip(drawn) {
        let has_changed = std::mem::replace(&mut shown[x], cell) != cell;
        if has_changed && !open.as_mut().is_some_and(|run| run.extend_to(x, shown)) {
            runs.extend(open.replace(CellRun { row, start: x as u8, end: x as u8 + 1, model: cell }));
        }
    }
    runs.extend(open);
}
