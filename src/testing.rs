//! Helpers that the unit tests of several modules share.

#[path = "../tests/arcade/support/menu.rs"]
pub mod menu;
#[path = "../tests/arcade/support/postgres.rs"]
pub mod postgres;

use proptest::test_runner::{Config, RngSeed};
use ratatui::{buffer::Buffer, layout::Size};

/// The same cases on every run. `TRILOBYTE_FUZZ=N` runs N times as many, from a fresh seed.
pub fn seeded(cases: u32) -> Config {
    let fuzz = std::env::var("TRILOBYTE_FUZZ").ok().and_then(|times| times.parse::<u32>().ok());
    let rng_seed = if fuzz.is_some() { RngSeed::Random } else { RngSeed::Fixed(2187) };
    Config { cases: cases * fuzz.unwrap_or(1), rng_seed, failure_persistence: None, ..Config::default() }
}

pub fn text_of(buffer: &Buffer) -> String {
    let rows = buffer.content.chunks(buffer.area.width.max(1).into());
    rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned() + "\n")
        .collect()
}

pub fn emulator(size: Size) -> vt100::Parser {
    vt100::Parser::new(size.height.try_into().unwrap(), size.width.try_into().unwrap(), 0)
}
