//! The games that the weights learn from. They are played without a search, for speed.

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::{
    games::g2187::{
        dig::deal::{Level, scatter},
        engine::{
            best_key,
            digging::{self, DIGGING},
            least,
            network::Network,
            packed::Packed,
            surviving::{self, SURVIVING},
        },
        rules::{Board, MOVE_LIMIT, Move},
    },
    learner::{Learner, Lesson},
    progress_bar,
};

const DIGGING_MOVES: u64 = 25_000_000;
const SURVIVING_MOVES: u64 = 70_000_000;

/// What a game is charged, beyond what its network charges for each move.
struct Charges {
    for_board: fn(&Packed) -> f32,
    /// The factor by which a cost counts less for each move that it lies ahead.
    discount: f32,
    for_being_stuck: i32,
}

pub fn digging(percent: u64) -> Vec<u8> {
    let charges = Charges { for_board: |_| 0.0, discount: 1.0, for_being_stuck: 15_000 };
    let learner = Learner::new(&*DIGGING, digging::PLACINGS);
    SelfPlay::new(learner, charges).run("Dig", DIGGING_MOVES * percent / 100, |play| {
        // The short levels come first, since a beginner never sees the end of a long one.
        let level = play.chance.pick(&[0, 1, 2, 3, 3, 4, 4]).min(play.moves as usize / 50_000);
        let mut board = Packed::from(&scatter(Level::ALL[level], &mut play.chance.0));
        // Reviews must also value the boards that poor play leads to.
        let slips_in_100 = play.chance.pick(&[0, 0, 0, 0, 0, 10, 20, 60]);
        play.stretch(&mut board, slips_in_100);
    })
}

pub fn surviving(percent: u64) -> Vec<u8> {
    // Every move says how crowded the board is, which teaches far faster than the rare loss does.
    // A high charge for a loss would drown that out.
    let charges = Charges {
        for_board: |board| 10.0 * (14.0 - board.free_count() as f32),
        discount: 0.98,
        for_being_stuck: 5000,
    };
    let learner = Learner::new(&*SURVIVING, surviving::PLACINGS);
    SelfPlay::new(learner, charges).run("2187", SURVIVING_MOVES * percent / 100, |play| {
        // Games are too long to play from their start. Late ones have a pair of most tiles, and
        // are lost when three large ones do not come together.
        let mut board = Packed::from(&Board::EMPTY);
        for rank in 1..=play.chance.pick(&[4, 7, 9, 10, 10, 10, 10, 10, 10, 11]) {
            for _ in 0..play.chance.pick(&[0, 0, 1, 1, 2, 2, 2, 2, 2, 3]) {
                board = play.chance.place(board, rank);
            }
        }
        board = play.chance.place(board, 1);
        for _ in 0..6 {
            if play.stretch(&mut board, 0) {
                break;
            }
        }
    })
}

/// A source of random numbers. It uses the generator's raw output, so that no new release of `rand` changes
/// the weights.
struct Chance(Xoshiro256PlusPlus);

impl Chance {
    fn below(&mut self, limit: usize) -> usize {
        (self.0.next_u64() % limit as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn place(&mut self, board: Packed, rank: u32) -> Packed {
        let cell = board.free_cells().nth(self.below(board.free_count()));
        cell.map_or(board, |cell| board.with_tile(cell, rank))
    }
}

struct SelfPlay<N> {
    learner: Learner<N>,
    charges: Charges,
    chance: Chance,
    moves: u64,
}

impl<N: Network> SelfPlay<N> {
    fn new(learner: Learner<N>, charges: Charges) -> Self {
        Self { learner, charges, chance: Chance(Xoshiro256PlusPlus::seed_from_u64(2187)), moves: 0 }
    }

    /// Plays games until it has made `moves` moves, and returns the weights.
    fn run(mut self, title: &'static str, moves: u64, game: impl Fn(&mut Self)) -> Vec<u8> {
        let bar = progress_bar(title, moves);
        for end in [moves / 10, moves / 3, moves] {
            self.learner.unsettle();
            while self.moves < end {
                game(&mut self);
                bar.set_position(self.moves);
            }
        }
        bar.finish();
        self.learner.to_bytes()
    }

    /// Plays on for as long as a dig may last, and learns from that. Returns whether the game ended.
    fn stretch(&mut self, board: &mut Packed, slips_in_100: usize) -> bool {
        let Charges { for_board, discount, for_being_stuck } = self.charges;
        let mut lessons = Vec::new();
        let mut last_fall = None;
        let has_ended = (0..MOVE_LIMIT).any(|_| {
            let costs = self.learner.costs(board);
            if let Some((board, value)) = last_fall.take() {
                let target = for_board(&board) + discount * least(costs).unwrap_or(for_being_stuck) as f32;
                lessons.push(Lesson { board, value, target, share_of_next: discount });
            }
            let Some(best) = best_key(costs) else { return true };
            let slip = (self.chance.below(100) < slips_in_100).then(|| self.chance.pick(&Move::ALL));
            let key = slip.filter(|&key| costs[key as usize].is_some()).unwrap_or(best);
            if let Some(lesson) = lessons.last_mut().filter(|_| key != best) {
                lesson.share_of_next = 0.0;
            }
            self.moves += 1;
            *board = board.shift(key).unwrap_or(*board);
            if key != Move::Merge {
                last_fall = costs[key as usize].map(|cost| (*board, (cost - N::PER_MOVE) as f32));
                let rank = self.chance.pick(&[1, 1, 1, 2]);
                *board = self.chance.place(*board, rank);
            }
            N::is_done(board)
        });
        self.learner.learn(&lessons);
        has_ended
    }
}
