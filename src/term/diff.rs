//! Finds the cells that differ between two frames, gathered into runs that are cheap to print.

use std::{hint::black_box, iter, ops::Range};

use super::ansi::Packed;

/// So many unchanged spaces are shorter to print again than to move over.
const LONGEST_BRIDGE: usize = 3;

/// Cells of one row that one pen prints. A stage is under 256 cells each way, and a small run sorts fast.
#[derive(Clone, Copy)]
pub struct Run {
    pub row: u8,
    pub start: u8,
    pub end: u8,
    /// A cell that has the pen's whole style.
    pub model: Packed,
}

impl Run {
    /// By style, and then as one reads.
    pub fn order(&self) -> u64 {
        u64::from(self.model.style()) << 16 | u64::from(self.row) << 8 | u64::from(self.start)
    }
}

/// Adds to `runs` what must be printed for `shown` to become `drawn`, and makes it so.
pub fn changed_runs(
    drawn: &[Packed],
    shown: &mut [Packed],
    width: usize,
    fit: impl Fn(Packed) -> Packed,
    runs: &mut Vec<Run>,
) {
    // `shown` is cold. Reading a cell of each cache line fetches them together, not one by one.
    black_box(shown.iter().step_by(64 / size_of::<Packed>()).filter(|&&cell| cell == Packed::BLANK).count());
    for (row, (drawn, shown)) in (0..).zip(drawn.chunks(width).zip(shown.chunks_mut(width))) {
        let first_of_row = runs.len();
        for Range { start, end } in changed_spans(drawn, shown) {
            let cell = fit(drawn[start]);
            let reaches = |run: &Run| {
                let gap = &drawn[run.end.into()..start];
                gap.len() <= LONGEST_BRIDGE
                    && gap.iter().all(|&space| space.is_bare() && run.model.goes_with(fit(space)))
            };
            match runs[first_of_row..].last_mut().filter(|run| run.model.goes_with(cell) && reaches(run)) {
                Some(run) => {
                    run.end = end as u8;
                    run.model = if cell.is_bare() { run.model } else { cell };
                }
                None => runs.push(Run { row, start: start as u8, end: end as u8, model: cell }),
            }
        }
        if runs.len() > first_of_row {
            shown.copy_from_slice(drawn);
        }
    }
}

/// Stretches of a row in which every cell has changed, and all to the same.
fn changed_spans(drawn: &[Packed], shown: &[Packed]) -> impl Iterator<Item = Range<usize>> {
    let (mut x, end) = changed_part(drawn, shown);
    let (drawn, shown) = (&drawn[..end], &shown[..end]);
    iter::from_fn(move || {
        while drawn.get(x)? == shown.get(x)? {
            x += 1;
        }
        let (start, cell) = (x, drawn[x]);
        while x < drawn.len() && drawn[x] == cell && shown[x] != cell {
            x += 1;
        }
        Some(start..x)
    })
}

/// Bounds on where two rows differ. Most do not, and the rest seldom do at their ends.
fn changed_part(a: &[Packed], b: &[Packed]) -> (usize, usize) {
    const BLOCK: usize = 8;
    // With no early exit inside a block, the compiler compares its cells all at once.
    let same = |(a, b): &(&[Packed; BLOCK], &[Packed; BLOCK])| {
        iter::zip(*a, *b).fold(true, |all, (a, b)| all & (a == b))
    };
    let start = BLOCK * iter::zip(a.as_chunks().0, b.as_chunks().0).take_while(same).count();
    let (rest_a, rest_b) = (a[start..].as_rchunks().1, b[start..].as_rchunks().1);
    (start, a.len() - BLOCK * iter::zip(rest_a, rest_b).rev().take_while(same).count())
}
