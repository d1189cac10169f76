//! A board of four-bit ranks, moved a line at a time by table and bit tricks.
//!
//! This restates the rules for speed; a property test holds it to `Board::shift`.

use std::array;

use crate::games::g2187::rules::{Board, Move, SIDE};

/// Six ranks, the first in the lowest four bits.
pub type Line = u32;

/// The lowest bit of each of a line's cells.
const CELLS: Line = 0x11_1111;
const TOP_RANK: u8 = 15;

/// For each half of a line: its tiles pushed together, and how many bits they fill.
static FALLEN: [(u16, u8); 4096] = {
    let mut table = [(0, 0); 4096];
    let mut half = 0;
    while half < table.len() {
        let mut shift = 0;
        while shift < 12 {
            let rank = (half >> shift) as u16 & 15;
            if rank != 0 {
                table[half].0 |= rank << table[half].1;
                table[half].1 += 4;
            }
            shift += 4;
        }
        half += 1;
    }
    table
};

/// The line with its tiles pushed to the low end, and how many bits they fill.
pub fn fallen(line: Line) -> (Line, u32) {
    let (low, low_bits) = FALLEN[line as usize & 0xfff];
    let (high, high_bits) = FALLEN[(line >> 12) as usize & 0xfff];
    (Line::from(low) | Line::from(high) << low_bits, u32::from(low_bits + high_bits))
}

/// A board, held both as rows and as columns so that every move works on whole lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packed {
    pub rows: [Line; SIDE],
    pub columns: [Line; SIDE],
}

impl From<&Board> for Packed {
    fn from(board: &Board) -> Self {
        let empty = Self { rows: [0; SIDE], columns: [0; SIDE] };
        board
            .tiles()
            .enumerate()
            .fold(empty, |packed, (cell, tile)| packed.with_tile(cell, tile.rank().min(TOP_RANK).into()))
    }
}

impl Packed {
    pub fn with_tile(mut self, cell: usize, rank: Line) -> Self {
        let row = cell / SIDE;
        let column = cell % SIDE;
        self.rows[row] |= rank << (4 * column);
        self.columns[column] |= rank << (4 * row);
        self
    }

    pub fn free_cells(&self) -> impl Iterator<Item = usize> {
        (0..SIDE * SIDE).filter(|cell| self.rows[cell / SIDE] >> (4 * (cell % SIDE)) & 15 == 0)
    }

    /// For each rank, a bit for each cell that holds it.
    pub fn cells_by_rank(&self) -> [u64; 16] {
        let mut cells = [0; 16];
        for (row, line) in self.rows.iter().enumerate() {
            for column in 0..SIDE {
                cells[(line >> (4 * column)) as usize & 15] |= 1 << (row * SIDE + column);
            }
        }
        cells
    }

    pub fn free_count(&self) -> usize {
        let taken: u32 = self.rows.iter().map(|&row| occupied(row).count_ones()).sum();
        SIDE * SIDE - taken as usize
    }

    /// The board after a key and before the new tile, or `None` if the key changes nothing.
    pub fn shift(&self, key: Move) -> Option<Self> {
        let vertical = matches!(key, Move::Up | Move::Down);
        let before = if vertical { self.columns } else { self.rows };
        let mut lines = match key {
            Move::Merge => before,
            Move::Up | Move::Left => before.map(|line| fallen(line).0),
            Move::Down | Move::Right => before.map(|line| {
                let (tiles, bits) = fallen(line);
                tiles << (24 - bits)
            }),
        };
        merge(&mut lines, matches!(key, Move::Down | Move::Right));
        (lines != before).then(|| {
            let turned = transposed(&lines);
            let (rows, columns) = if vertical { (turned, lines) } else { (lines, turned) };
            Self { rows, columns }
        })
    }
}

fn occupied(line: Line) -> Line {
    (line | line >> 1 | line >> 2 | line >> 3) & CELLS
}

/// Marks the cells where all three lines hold the same tile.
fn triplets(a: Line, b: Line, c: Line) -> Line {
    occupied(a) & !occupied((a ^ b) | (a ^ c))
}

/// Merges along each line, then across the lines.
fn merge(lines: &mut [Line; SIDE], from_high_end: bool) {
    let mut made = [0; SIDE];
    for (line, made) in lines.iter_mut().zip(&mut made) {
        let mut starts = triplets(*line, *line >> 4, *line >> 8);
        while starts != 0 {
            let at = if from_high_end { starts.ilog2() } else { starts.trailing_zeros() };
            *line = (*line & !(0xf0f << at)).wrapping_add(0x10 << at);
            *made |= 0x10 << at;
            starts &= !(0x111 << at | 0x111 << at >> 8);
        }
    }
    for i in 0..SIDE - 2 {
        let spent = made[i] | made[i + 1] | made[i + 2];
        let found = triplets(lines[i], lines[i + 1], lines[i + 2]) & !spent;
        lines[i] &= !(found * 15);
        lines[i + 1] = lines[i + 1].wrapping_add(found);
        lines[i + 2] &= !(found * 15);
        made[i + 1] |= found;
    }
}

fn transposed(lines: &[Line; SIDE]) -> [Line; SIDE] {
    array::from_fn(|j| (0..SIDE).fold(0, |out, i| out | (lines[i] >> (4 * j) & 15) << (4 * i)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{games::g2187::rules::tests::any_board, testing::seeded};

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn moves_as_the_rules_do(board in any_board()) {
            for key in Move::ALL {
                let after = board.shift(key).board;
                let expected = (after != board).then(|| Packed::from(&after));
                prop_assert_eq!(Packed::from(&board).shift(key), expected);
            }
        }
    }
}
