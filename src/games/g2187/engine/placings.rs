//! Where two or three equal tiles stand, however far apart, as an index into a table.

use std::array;

use crate::games::g2187::rules::SIDE;

const CELLS: usize = SIDE * SIDE;

/// A table that numbers the ways in which one tile and a pair can stand, with mirror images counted as one.
pub struct Placings(Vec<u16>);

impl Placings {
    pub const COUNT: usize = 3051;

    pub fn new() -> Self {
        let images: [[usize; 8]; CELLS] = array::from_fn(|cell| {
            array::from_fn(|image| {
                let flip = |place, bit: usize| if image & bit == 0 { place } else { SIDE - 1 - place };
                let row = flip(cell / SIDE, 1);
                let column = flip(cell % SIDE, 2);
                if image & 4 == 0 { row * SIDE + column } else { column * SIDE + row }
            })
        });
        let mut numbers = vec![u16::MAX; CELLS.pow(3)];
        let mut count = 0;
        for index in 0..numbers.len() {
            if numbers[index] == u16::MAX {
                let cells = [index / CELLS / CELLS, index / CELLS % CELLS, index % CELLS];
                for [one, a, b] in (0..8).map(|image| cells.map(|cell| images[cell][image])) {
                    numbers[Self::index(one, a, b)] = count;
                    numbers[Self::index(one, b, a)] = count;
                }
                count += 1;
            }
        }
        assert_eq!(usize::from(count), Self::COUNT);
        Self(numbers)
    }

    fn index(one: usize, a: usize, b: usize) -> usize {
        (one * CELLS + a) * CELLS + b
    }

    pub fn beside_pair(&self, one: usize, [a, b]: [usize; 2]) -> usize {
        self.0[Self::index(one, a, b)].into()
    }

    pub fn of_pair(&self, [a, b]: [usize; 2]) -> usize {
        self.beside_pair(a, [b, b]).min(self.beside_pair(b, [a, a]))
    }

    pub fn of_three(&self, [a, b, c]: [usize; 3]) -> usize {
        self.beside_pair(a, [b, c]).min(self.beside_pair(b, [a, c])).min(self.beside_pair(c, [a, b]))
    }

    /// Calls `visit` with the placing of every three of these cells.
    #[inline]
    pub fn each_three(&self, cells: u64, mut visit: impl FnMut(usize)) {
        let mut firsts = Cells(cells);
        while let Some(a) = firsts.next() {
            let mut seconds = firsts;
            while let Some(b) = seconds.next() {
                seconds.for_each(|c| visit(self.of_three([a, b, c])));
            }
        }
    }
}

/// An iterator over a set of cells, which has a bit for each.
#[derive(Clone, Copy)]
pub struct Cells(pub u64);

impl Cells {
    /// The two cells, or `None` unless there are exactly two.
    pub fn pair(mut self) -> Option<[usize; 2]> {
        Some([self.next()?, self.next()?]).filter(|_| self.0 == 0)
    }
}

/// Where the tiles in `cells` would land in each of the four falls, if those in `free` are empty.
#[inline]
pub fn landings(cells: u64, free: u64) -> [u64; 4] {
    const COLUMN: u64 = 0x4104_1041;
    let taken = !free;
    let mut landed = [0; 4];
    for cell in Cells(cells) {
        let row = cell / SIDE;
        let column = cell % SIDE;
        let before = taken & ((1 << cell) - 1);
        let after = taken & !((2 << cell) - 1);
        let in_row = |tiles: u64| (tiles >> (row * SIDE) & 63).count_ones() as usize;
        // The product adds a column's six bits up in its last row.
        let in_column = |tiles: u64| (((tiles >> column & COLUMN) * COLUMN) >> 30 & 7) as usize;
        landed[0] |= 1 << (in_column(before) * SIDE + column);
        landed[1] |= 1 << (row * SIDE + in_row(before));
        landed[2] |= 1 << ((SIDE - 1 - in_column(after)) * SIDE + column);
        landed[3] |= 1 << (row * SIDE + SIDE - 1 - in_row(after));
    }
    landed
}

impl Iterator for Cells {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let cell = self.0.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(cell as usize)
    }
}
