//! Tables for groups of six cells.

use super::packed::{Line, Packed};

/// How many kinds the ranks are sorted into. A table for six cells of any rank would be too large.
const KINDS: usize = 7;
const TRIPLES: usize = KINDS.pow(3);
const ORDERED: usize = TRIPLES * TRIPLES;
const UNORDERED: usize = TRIPLES * (TRIPLES + 1) / 2;

/// Tables for every line and every block of 2×3 cells, each read as two runs of three cells.
pub struct Sixes {
    /// For three ranks, the number that their kinds spell forward and backward.
    codes: Vec<[u16; 2]>,
}

impl Sixes {
    pub const WEIGHTS: usize = 4 * ORDERED + 5 * UNORDERED;

    pub fn new(kind_of_rank: impl Fn(usize) -> usize) -> Self {
        let spell = |[a, b, c]: [usize; 3]| ((a * KINDS + b) * KINDS + c) as u16;
        let kinds = (0..4096).map(|ranks| [ranks & 15, ranks >> 4 & 15, ranks >> 8].map(&kind_of_rank));
        Self { codes: kinds.map(|[a, b, c]| [spell([a, b, c]), spell([c, b, a])]).collect() }
    }

    /// Calls `visit` with the index of each weight that counts for this board, numbered from 0.
    #[inline]
    pub fn entries(&self, board: &Packed, visit: &mut impl FnMut(usize)) {
        let codes = &self.codes[..4096];
        let ordered = |table, outer, inner| table * ORDERED + outer * TRIPLES + inner;
        let unordered = |table, a: usize, b: usize| {
            let (low, high) = if a < b { (a, b) } else { (b, a) };
            4 * ORDERED + table * UNORDERED + high * (high + 1) / 2 + low
        };
        for lines in [&board.rows, &board.columns] {
            // Each run is read from the nearer end of its line.
            let runs = |start: usize, way: usize| {
                let run = |line: Line| codes[(line >> (4 * start)) as usize & 0xfff][way] as usize;
                [run(lines[0]), run(lines[1]), run(lines[2]), run(lines[3]), run(lines[4]), run(lines[5])]
            };
            let first = runs(0, 0);
            let last = runs(3, 1);
            for (inset, run) in [(0, first), (1, runs(1, 0)), (1, runs(2, 1)), (0, last)] {
                visit(ordered(inset, run[0], run[1]));
                visit(ordered(inset, run[5], run[4]));
                visit(ordered(2 + inset, run[1], run[2]));
                visit(ordered(2 + inset, run[4], run[3]));
                visit(unordered(inset, run[2], run[3]));
            }
            for (line, table) in [2, 3, 4, 4, 3, 2].into_iter().enumerate() {
                visit(unordered(table, first[line], last[line]));
            }
        }
    }
}
