//! Dealing: the parts of one 2187 tile, scattered, with the par for digging them.

use std::{array, fmt, iter, str::FromStr};

use parking_lot::Mutex;
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::games::g2187::{
    par::par_key,
    rules::{Board, MOVE_LIMIT, Move, Position, SIDE, Tile},
};

/// A level, from 1 to 5. It is also the number of large merges that a dig takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

impl Level {
    pub const ALL: [Self; 5] = [Self(1), Self(2), Self(3), Self(4), Self(5)];

    pub fn number(self) -> u8 {
        self.0
    }

    /// The tiles that are dealt: three of the smallest part, and two of each larger one up to 729.
    fn parts(self) -> impl Iterator<Item = Tile> {
        let goal = Tile::GOAL.rank();
        let smallest = Tile::GOAL.rank() - self.0;
        iter::once(smallest).chain((smallest..goal).flat_map(|rank| [rank; 2])).map(Tile::of_rank)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let level = text.parse().map(Self).ok().filter(|level| Self::ALL.contains(level));
        level.ok_or("the levels are 1, 2, 3, 4 and 5")
    }
}

/// All that is needed to play a dig again. It foretells the new tiles, so it is a secret for as
/// long as anyone may still play it for a rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deal {
    pub level: Level,
    pub board: Board,
    /// The seed of the new tiles.
    pub seed: u64,
    pub par: usize,
}

impl Deal {
    /// Deals a dig. It takes some milliseconds, so it must not run on a connection's thread.
    pub fn new(level: Level, seed: u64) -> Self {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed ^ u64::from(level.0) << 56);
        loop {
            let board = scatter(level, &mut generator);
            let seed = generator.next_u64();
            let start = Position::new(seed, Some(board));
            if level.0 > 1 && moves_to_dig(start.clone(), blind_player()).is_some() {
                continue;
            }
            if let Some(par) = moves_to_dig(start, par_key) {
                return Self { level, board, seed, par };
            }
        }
    }

    /// The same as `new`, but the last deal is remembered, since at midnight everyone asks for one.
    pub fn shared(level: Level, seed: u64) -> Self {
        static LAST: Mutex<Option<(u64, Deal)>> = Mutex::new(None);
        let last = LAST.lock().filter(|(last_seed, deal)| (*last_seed, deal.level) == (seed, level));
        let deal = last.map_or_else(|| Self::new(level, seed), |(_, deal)| deal);
        *LAST.lock() = Some((seed, deal));
        deal
    }

    /// Reads what `Display` wrote.
    pub fn read(seed: u64, text: &str) -> Option<Self> {
        let [level, par, ranks] = text.split(':').collect::<Vec<_>>()[..] else { return None };
        let tile = |digit: char| Some(Tile::of_rank(digit.to_digit(Tile::GOAL.rank().into())? as u8));
        let tiles: [Tile; SIDE * SIDE] =
            ranks.chars().map(tile).collect::<Option<Vec<_>>>()?.try_into().ok()?;
        let par = par.parse().ok().filter(|&par| par <= MOVE_LIMIT)?;
        Some(Self { level: level.parse().ok()?, board: tiles.into(), seed, par })
    }
}

/// Places a level's parts on an empty board. It uses the generator's raw output, since `rand`'s shuffle may
/// change and deals must not.
pub fn scatter(level: Level, generator: &mut impl Rng) -> Board {
    let mut cells: [usize; SIDE * SIDE] = array::from_fn(|cell| cell);
    cells.sort_by_cached_key(|_| generator.next_u64());
    let mut tiles = [Tile::EMPTY; SIDE * SIDE];
    for (cell, part) in cells.into_iter().zip(level.parts()) {
        tiles[cell] = part;
    }
    Board::from(tiles)
}

/// How many moves a player takes to dig. It is `None` if they give up, are stuck or reach the limit.
pub fn moves_to_dig(mut position: Position, mut player: impl FnMut(&Board) -> Option<Move>) -> Option<usize> {
    while !position.state.is_won() && position.state.moves < MOVE_LIMIT {
        position.press(player(&position.state.board)?)?;
    }
    position.state.is_won().then_some(position.state.moves)
}

/// A player who presses W, A, S and D in turn, whatever is on the board.
pub fn blind_player() -> impl FnMut(&Board) -> Option<Move> {
    let mut keys = [Move::Up, Move::Left, Move::Down, Move::Right].into_iter().cycle();
    move |board| keys.by_ref().take(4).find(|&key| board.shift(key).board != *board)
}

/// Writes `LEVEL:PAR:RANKS`, with a digit for each cell. A record keeps the seed in a place of its own.
impl fmt::Display for Deal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:", self.level, self.par)?;
        self.board.tiles().try_for_each(|tile| tile.rank().fmt(f))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::g2187::rules::next_merge;

    #[test]
    fn seeded_deals_never_change() {
        let deals = Level::ALL.map(|level| [1, u64::MAX].map(|seed| Deal::new(level, seed)));
        let lines = deals.as_flattened().iter().map(|deal| format!("{deal} {}\n", deal.seed));
        insta::assert_snapshot!(lines.collect::<String>());
    }

    #[test]
    fn a_deal_is_the_parts_of_2187_and_its_par_takes_skill() {
        for (level, seed) in Level::ALL.into_iter().flat_map(|level| (0..4).map(move |seed| (level, seed))) {
            let deal = Deal::new(level, seed);
            let start = Position::new(deal.seed, Some(deal.board));
            assert_eq!(deal.board.tiles().map(Tile::value).sum::<u64>(), 2187);
            assert_eq!(next_merge(&deal.board), Some(Tile::of_rank(8 - level.0)));
            assert_eq!(moves_to_dig(start.clone(), par_key), Some(deal.par));
            assert!(level.0 == 1 || moves_to_dig(start, blind_player()).is_none());
            assert_eq!(Deal::read(deal.seed, &deal.to_string()), Some(deal));
        }
    }

    #[test]
    fn a_shared_deal_is_that_of_its_own_level_and_seed() {
        for (level, seed) in [(0, 1), (0, 1), (1, 1), (1, 2), (0, 1)] {
            assert_eq!(Deal::shared(Level::ALL[level], seed), Deal::new(Level::ALL[level], seed));
        }
    }

    #[test]
    fn a_par_beyond_the_move_limit_is_not_read() {
        let deal = Deal::new(Level::ALL[0], 1);
        let is_read = |par| Deal::read(deal.seed, &Deal { par, ..deal }.to_string()).is_some();
        assert_eq!([MOVE_LIMIT, MOVE_LIMIT + 1, usize::MAX].map(is_read), [true, false, false]);
    }

    #[test]
    fn there_are_five_levels() {
        for text in ["0", "6", "-1", "", "two", "1.0", "257"] {
            assert!(text.parse::<Level>().is_err(), "{text}");
        }
    }
}
