//! Grading a game a few moves at a time, so that the work can be shown, shared out and left.

use crate::games::{
    Record,
    g2187::{
        coach::{Aim, Verdict},
        dig::{Dig, deal::Deal, next_merge},
        rules::{Board, Game, Tile},
        solver::digging,
    },
};

/// Some tens of milliseconds of work.
const MOVES_PER_BATCH: usize = 32;

pub struct Subject {
    pub game: Game,
    /// `None` unless it is a dig.
    pub deal: Option<Deal>,
}

#[derive(Clone, Copy)]
pub struct Graded {
    pub verdict: Verdict,
    /// From 0 to 100, after the move: the share of free cells, or in a dig of the way done.
    pub outlook: u8,
    /// The large tile that this move made for the first time, if any.
    pub milestone: Option<Tile>,
}

impl Subject {
    pub fn read(record: &str) -> Option<Self> {
        match record.parse::<Record<Dig>>() {
            Ok(dig) => Some(Self::of_dig(&dig.game)),
            Err(()) => Some(Self { game: record.parse::<Record<Game>>().ok()?.game, deal: None }),
        }
    }

    pub fn of_dig(dig: &Dig) -> Self {
        Self { game: dig.game().clone(), deal: Some(dig.deal) }
    }

    pub fn aim(&self) -> Aim {
        if self.deal.is_some() { Aim::Dig } else { Aim::Survive }
    }

    pub fn moves(&self) -> usize {
        self.game.standing().moves
    }

    /// Grades the next few moves after the first `done`.
    pub fn batch(&self, done: usize) -> Vec<Graded> {
        let mut position = self.game.after(done).0;
        let keys = self.game.keys().iter().skip(done).take(MOVES_PER_BATCH);
        keys.map(|&key| {
            let before = position.standing.board;
            position.press(key);
            let after = &position.standing.board;
            let made = self.reached(after);
            Graded {
                verdict: Verdict::of(self.aim(), &before, key),
                outlook: self.outlook(after),
                milestone: (made > self.reached(&before) && made >= Tile::FIRST_MILESTONE).then_some(made),
            }
        })
        .collect()
    }

    fn reached(&self, board: &Board) -> Tile {
        self.deal.and_then(|_| next_merge(board)).unwrap_or(board.highest())
    }

    fn outlook(&self, board: &Board) -> u8 {
        let (part, whole) = match self.deal {
            Some(deal) => {
                // The new tiles make a board look worse than it was dealt, so the scale starts further off.
                let farthest = digging::distance(&deal.board) + 1500;
                (farthest.saturating_sub(digging::distance(board)), farthest)
            }
            None => (board.tiles().filter(|&tile| tile == Tile::EMPTY).count() as u32, 36),
        };
        (100 * part / whole) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::g2187::rules::Move;

    #[test]
    fn the_first_grade_is_the_same_whatever_tiles_follow() {
        let board = "1,1,3,0,0,9/0,1,3,0,0,9/0,0,0,3,0,0/27,0,0,0,9,0/0,0,0,0,0,0/1,0,0,0,0,0".parse().ok();
        let graded: Vec<_> = (0..8)
            .map(|seed| {
                let mut game = Game::new(seed, board);
                game.press(Move::Left).unwrap();
                (game.standing().board, Subject { game, deal: None }.batch(0)[0].verdict)
            })
            .collect();
        assert!(graded.iter().any(|(board, _)| *board != graded[0].0));
        assert!(graded.iter().all(|(_, verdict)| *verdict == graded[0].1));
    }
}
