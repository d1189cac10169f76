//! Finds the cells that differ between two frames, gathered into runs that are cheap to print.

use std::{iter, ops::Range};

use super::ansi::Packed;

/// So many unchanged spaces are shorter to print again than to move over.
const LONGEST_BRIDGE: usize = 3;

/// Cells of one row that one pen prints.
pub struct Run {
    pub row: u16,
    pub columns: Range<u16>,
    /// A cell that has the pen's whole style.
    pub model: Packed,
}

impl Run {
    /// By style, and then as one reads.
    pub fn order(&self) -> u64 {
        u64::from(self.model.style()) << 32 | u64::from(self.row) << 16 | u64::from(self.columns.start)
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
    for (row, (drawn, shown)) in (0..).zip(drawn.chunks(width).zip(shown.chunks_mut(width))) {
        let first_of_row = runs.len();
        for Range { start, end } in changed_spans(drawn, shown) {
            let cell = fit(drawn[start]);
            let reaches = |run: &Run| {
                let gap = &drawn[run.columns.end.into()..start];
                gap.len() <= LONGEST_BRIDGE
                    && gap.iter().all(|&space| space.is_bare() && run.model.goes_with(fit(space)))
            };
            match runs[first_of_row..].last_mut().filter(|run| run.model.goes_with(cell) && reaches(run)) {
                Some(run) => {
                    run.columns.end = end as u16;
                    run.model = if cell.is_bare() { run.model } else { cell };
                }
                None => runs.push(Run { row, columns: start as u16..end as u16, model: cell }),
            }
        }
        if runs.len() > first_of_row {
            shown.copy_from_slice(drawn);
        }
    }
}

/// Stretches of a row in which every cell has changed, and all to the same.
fn changed_spans(drawn: &[Packed], shown: &[Packed]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    iter::from_fn(move || {
        let start = end + first_difference(&drawn[end..], &shown[end..])?;
        let pairs = drawn[start..].iter().zip(&shown[start..]);
        end = start + pairs.take_while(|&(new, old)| new != old && *new == drawn[start]).count();
        Some(start..end)
    })
}

fn first_difference(a: &[Packed], b: &[Packed]) -> Option<usize> {
    // With no early exit inside a block, the compiler compares its cells all at once.
    let same =
        |(a, b): &(&[Packed; 8], &[Packed; 8])| iter::zip(*a, *b).fold(true, |all, (a, b)| all & (a == b));
    let skipped = 8 * iter::zip(a.as_chunks().0, b.as_chunks().0).take_while(same).count();
    Some(skipped + iter::zip(&a[skipped..], &b[skipped..]).position(|(a, b)| a != b)?)
}
