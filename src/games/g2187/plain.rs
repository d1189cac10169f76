//! Plain mode: keys in, boards out as text or JSON. For screen readers, dumb terminals and bots.

use std::ops::ControlFlow;

use serde::Serialize;

use super::{
    rules::{Move, Position, SIDE, Step, Tile},
    solver,
};
use crate::games::{Filter, Grind};

/// Few enough that a hint never waits long behind them.
const SOLVER_MOVES_PER_TURN: usize = 8;

#[derive(Serialize)]
struct Line {
    board: [[u64; SIDE]; SIDE],
    score: u64,
    moves: usize,
    spawn: Option<Spawn>,
    won: bool,
    over: bool,
}

#[derive(Serialize)]
struct Spawn {
    row: usize,
    col: usize,
    value: u64,
}

pub struct Plain {
    position: Position,
    json: bool,
    started: bool,
    has_stray_letters: bool,
}

impl Plain {
    pub fn new(position: Position, json: bool) -> Self {
        Self { position, json, started: false, has_stray_letters: false }
    }

    fn start(&mut self, greeting: &str, out: &mut Vec<u8>) -> ControlFlow<()> {
        if std::mem::replace(&mut self.started, true) {
            return ControlFlow::Continue(());
        }
        if !self.json {
            out.extend_from_slice(greeting.as_bytes());
        }
        self.print(Step::default(), out)
    }

    fn press(&mut self, key: Move, out: &mut Vec<u8>) -> ControlFlow<()> {
        let step = self.position.press(key).unwrap_or_default();
        self.print(step, out)
    }

    fn print(&self, step: Step, out: &mut Vec<u8>) -> ControlFlow<()> {
        let standing = &self.position.standing;
        let line = Line {
            board: standing.board.values(),
            score: standing.score,
            moves: standing.moves,
            spawn: step.spawn.map(|(cell, tile)| Spawn {
                row: cell / SIDE,
                col: cell % SIDE,
                value: tile.value(),
            }),
            won: standing.is_won(),
            over: standing.is_over(),
        };
        let text = if self.json { serde_json::to_string(&line).unwrap_or_default() } else { line.grid() };
        out.extend_from_slice(text.as_bytes());
        out.push(b'\n');
        if line.over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Line {
    fn grid(&self) -> String {
        let label = |value: u64| if value == 0 { ".".into() } else { value.to_string() };
        let width = self.board.as_flattened().iter().map(|&value| label(value).len()).fold(4, usize::max);
        let rows = self.board.map(|row| row.map(|value| format!("{:>width$}", label(value))).join(" "));
        let won = if self.won { "  2187 made!" } else { "" };
        let over = if self.over { "  Game over." } else { "" };
        format!("{}\nScore {}  Moves {}{won}{over}\n", rows.join("\n"), self.score, self.moves)
    }
}

impl Filter for Plain {
    fn feed(&mut self, input: &[u8], out: &mut Vec<u8>) -> ControlFlow<()> {
        self.start(
            "Three equal tiles in a line merge. Keys: w a s d move, e merges in place, q quits.\n\n",
            out,
        )?;
        for letter in input.iter().map(|byte| char::from(byte.to_ascii_lowercase())) {
            match Move::from_letter(letter) {
                Some(key) => self.press(key, out)?,
                None if letter == 'q' => return ControlFlow::Break(()),
                None => self.has_stray_letters |= letter.is_ascii_alphabetic() || !letter.is_ascii(),
            }
        }
        ControlFlow::Continue(())
    }

    fn finish(&mut self, _: &mut Vec<u8>) -> u8 {
        0
    }

    fn reads_lines(&self) -> bool {
        false
    }

    fn warning(&self) -> Option<&'static str> {
        self.has_stray_letters.then_some(
            "Each letter is a key of its own: w up, a left, s down, d right, e merge, q quit. Others are ignored.",
        )
    }
}

/// Plain mode with the solver at the keys.
pub struct Auto {
    pub plain: Plain,
    pub until: Option<Tile>,
}

impl Grind for Auto {
    fn work(&mut self, out: &mut Vec<u8>) -> ControlFlow<()> {
        self.plain.start("", out)?;
        (0..SOLVER_MOVES_PER_TURN).try_for_each(|_| {
            match solver::move_toward(&self.plain.position.standing.board, self.until) {
                Some(key) => self.plain.press(key, out),
                None => ControlFlow::Break(()),
            }
        })
    }
}
