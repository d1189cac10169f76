//! Grades a game a few moves at a time, so that the work can show its progress, take turns with others, and
//! be cancelled.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use super::Reviewed;
use crate::{
    games::g2187::{
        coach::{Fault, Grade, GradeTotals, Topic, Verdict, fault},
        engine::Aim,
        par::par_key,
        rules::{Board, Game, MOVE_LIMIT, Move, Tile, next_merge},
    },
    games::review_title,
    ui::Opening,
};

/// How many moves one job grades. That takes some milliseconds, so even a starved thread answers before the
/// screen gives up.
const MOVES_PER_BATCH: usize = 4;
/// The most moves in a suggested line of play that makes no new large tile.
const LONGEST_LINE: usize = 12;
/// The effort for a line's keys after its first. Every mistake of a printed review has a line, so they must
/// be cheap.
const LINE_EFFORT: u32 = 1;
/// How many of the costliest mistakes are listed, and offered for another try.
const WORST: usize = 3;

/// The game that is being reviewed.
pub struct Subject {
    pub aim: Aim,
    pub game: Arc<Game>,
    /// The name of its player, unless the game is the reader's own.
    other_player: Option<String>,
    pub title: String,
    pub play_on: Box<dyn Fn(usize) -> Opening + Send + Sync>,
}

/// One move with its verdict, and what the chart shows of it.
#[derive(Clone, Copy)]
pub struct Graded {
    pub verdict: Verdict,
    /// What a mistake got wrong, if that can be seen.
    pub topic: Option<Topic>,
    /// The free cells after the move.
    pub free: u8,
    /// The large tile that this move made for the first time, if any.
    pub milestone: Option<Tile>,
}

impl Subject {
    /// The reader's own game.
    pub fn of<G: Reviewed>(game: G) -> Self {
        Self::played_by(game, None)
    }

    pub fn played_by<G: Reviewed>(game: G, other_player: Option<String>) -> Self {
        Self {
            title: review_title(if G::AIM == Aim::Dig { "Dig" } else { "2187" }, other_player.as_deref()),
            aim: G::AIM,
            game: Arc::new(game.game().clone()),
            other_player,
            play_on: Box::new(move |at| game.play_on(at)),
        }
    }

    /// The player as the subject of a sentence.
    pub fn player(&self) -> &str {
        self.other_player.as_deref().unwrap_or("You")
    }

    pub fn is_dig(&self) -> bool {
        self.aim == Aim::Dig
    }

    pub fn moves(&self) -> usize {
        self.game.state().moves
    }

    /// The board on which a move was made. Moves count from 0.
    pub fn board(&self, at: usize) -> Board {
        self.game.after(at).0.state.board
    }

    /// Grades the next few moves after the first `done`.
    pub fn batch(&self, done: usize) -> Vec<Graded> {
        let mut position = self.game.after(done).0;
        let keys = self.game.keys().iter().skip(done).take(MOVES_PER_BATCH);
        keys.map(|&key| {
            let before = position.state.board;
            position.press(key);
            let after = &position.state.board;
            let verdict = Verdict::of(self.aim, &before, key);
            let is_mistake = verdict.grade() >= Grade::Mistake;
            Graded {
                verdict,
                topic: is_mistake.then(|| fault(self.aim, &before, key, verdict.best).topic).flatten(),
                free: after.free_cells() as u8,
                milestone: self.milestone(&before, after),
            }
        })
        .collect()
    }

    pub fn fault(&self, at: usize, verdict: &Verdict) -> Fault {
        fault(self.aim, &self.board(at), verdict.key, verdict.best)
    }

    /// The large tile that is new on the later board.
    pub fn milestone(&self, earlier: &Board, later: &Board) -> Option<Tile> {
        let reached = |board| next_merge(board).filter(|_| self.is_dig()).unwrap_or(Board::highest(board));
        Some(reached(later)).filter(|&made| made > reached(earlier) && made >= Tile::FIRST_MILESTONE)
    }

    /// The game as it would have gone with `key` for this move and the engine's keys after it, as
    /// far as the next large tile. The new tiles are those that would really have come.
    pub fn line(&self, at: usize, key: Move) -> Game {
        let mut line = self.game.up_to(at);
        let start = self.board(at);
        line.press(key);
        while line.state().moves < at + LONGEST_LINE
            && self.milestone(&start, &line.state().board).is_none()
            && let Some(key) = self.aim.key(&line.state().board, LINE_EFFORT)
        {
            line.press(key);
        }
        line
    }

    /// The run that set a dig's par.
    pub fn par_run(&self) -> Game {
        let mut run = self.game.up_to(0);
        while run.state().moves < MOVE_LIMIT
            && par_key(&run.state().board).and_then(|key| run.press(key)).is_some()
        {}
        run
    }
}

/// What the moves graded so far add up to.
#[derive(Default)]
pub struct Findings {
    pub grades: GradeTotals,
    /// The costliest mistakes, with the worst first, each with the index of its move.
    pub worst: Vec<(usize, Verdict)>,
    lost_by_topic: BTreeMap<Topic, i64>,
}

impl Findings {
    pub fn add(&mut self, Graded { verdict, topic, .. }: &Graded) {
        if verdict.grade() >= Grade::Mistake {
            self.worst.push((self.grades.moves(), *verdict));
            self.worst.sort_by_key(|(_, verdict)| Reverse(verdict.cost));
            self.worst.truncate(WORST);
        }
        if let Some(topic) = topic {
            *self.lost_by_topic.entry(*topic).or_default() += i64::from(verdict.cost);
        }
        self.grades.add(verdict);
    }

    /// Advice on the kind of mistake that cost most.
    pub fn lesson(&self) -> Option<&'static str> {
        self.lost_by_topic.iter().max_by_key(|(_, lost)| **lost).map(|(topic, _)| topic.lesson())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::g2187::dig::{
        Dig,
        deal::{Deal, Level},
    };

    #[test]
    fn the_first_grade_is_the_same_whatever_tiles_follow() {
        let board = "1,1,3,0,0,9/0,1,3,0,0,9/0,0,0,3,0,0/27,0,0,0,9,0/0,0,0,0,0,0/1,0,0,0,0,0".parse().ok();
        let graded: Vec<_> = (0..8)
            .map(|seed| {
                let mut game = Game::new(seed, board);
                game.press(Move::Left).unwrap();
                (game.state().board, Subject::of(game).batch(0)[0].verdict)
            })
            .collect();
        assert!(graded.iter().any(|(board, _)| *board != graded[0].0));
        assert!(graded.iter().all(|(_, verdict)| *verdict == graded[0].1));
    }

    #[test]
    fn pars_run_takes_par_and_a_line_ends_at_the_next_large_tile() {
        let deal = Deal::new(Level::ALL[1], 2);
        let subject = Subject::of(Dig::new(deal));
        let run = subject.par_run();
        assert_eq!((run.state().moves, run.state().is_won()), (deal.par, true));

        let line = subject.line(0, Aim::Dig.key(&deal.board, 1).unwrap());
        let made = |moves| subject.milestone(&deal.board, &line.after(moves).0.state.board).map(Tile::value);
        assert_eq!([line.keys().len() - 1, line.keys().len()].map(made), [None, Some(729)]);
    }
}
