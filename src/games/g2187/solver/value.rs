//! How good a board looks: few tiles, large ones near the edges, and like beside like.
//!
//! The weights come from a search over self-play. Only sums and products are used, so the tables
//! are the same on every machine.

use std::sync::LazyLock;

use super::packed::{Line, Packed, fallen};

/// Both are indexed by three neighbouring cells.
struct Tables {
    /// For tiles that a fall would bring together.
    neighbours: Vec<f32>,
    /// For the tiles from each end of a line to its middle.
    places: Vec<[f32; 2]>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let triples = || (0..4096u16).map(|index| [index & 15, index >> 4 & 15, index >> 8].map(f32::from));
    let from_edge = |ranks: [f32; 3]| {
        ranks.into_iter().zip([0.0, 1.0, 2.1]).map(|(rank, inward)| place(rank, inward)).sum()
    };
    Tables {
        neighbours: triples().map(|[a, b, c]| pair(a, b) + pair(b, c)).collect(),
        places: triples().map(|[a, b, c]| [from_edge([a, b, c]), from_edge([c, b, a])]).collect(),
    }
});

fn pair(a: f32, b: f32) -> f32 {
    if a == 0.0 || b == 0.0 {
        0.0
    } else if a == b {
        6.0 + 0.7 * a
    } else {
        0.7 * (a.min(b) - 1.0).min(2.0) - 1.1 * (a - b).abs()
    }
}

fn place(rank: f32, inward: f32) -> f32 {
    if rank == 0.0 { 0.0 } else { -10.0 - 5.7 * rank - inward * (0.75 + 0.08 * rank) * rank }
}

pub fn of(board: &Packed) -> f32 {
    let Tables { neighbours, places } = &*TABLES;
    let three = |line: Line, first: u32| (line >> (4 * first)) as usize & 0xfff;
    let value = |&line: &Line| {
        let (tiles, _) = fallen(line);
        let together =
            neighbours[three(tiles, 0)] + neighbours[three(tiles, 2)] + neighbours[three(tiles, 4)];
        together + places[three(line, 0)][0] + places[three(line, 3)][1]
    };
    board.rows.iter().chain(&board.columns).map(value).sum()
}
