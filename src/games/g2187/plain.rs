//! Plain mode: keys in, boards out as text or JSON. For screen readers, dumb terminals and bots.

use std::{ops::ControlFlow, time::Instant};

use serde::Serialize;

use super::{
    autoplay::Autoplay,
    rules::{Move, Position, SIDE, Standing, Step},
};
use crate::{
    games::{Computation, Filter},
    term::{Decoder, Input, Key},
};

#[derive(Serialize)]
pub struct Line {
    board: [[u64; SIDE]; SIDE],
    score: u64,
    moves: usize,
    spawn: Option<Spawn>,
    won: bool,
    over: bool,
    /// Only a dig has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    par: Option<usize>,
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
    keys: KeyReader,
}

impl Plain {
    pub fn new(position: Position, json: bool) -> Self {
        Self { position, json, started: false, keys: KeyReader::default() }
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
        Line::new(&self.position.standing, step).print(self.json, out)
    }
}

impl Line {
    pub fn new(standing: &Standing, step: Step) -> Self {
        Self {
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
            par: None,
        }
    }

    pub fn in_dig(self, par: usize, over: bool) -> Self {
        Self { par: Some(par), over, ..self }
    }

    /// Breaks after the last line of a game.
    pub fn print(&self, json: bool, out: &mut Vec<u8>) -> ControlFlow<()> {
        let text = if json { serde_json::to_string(self).unwrap_or_default() } else { self.grid() };
        out.extend_from_slice(text.as_bytes());
        out.push(b'\n');
        if self.over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn grid(&self) -> String {
        let label = |value: u64| if value == 0 { ".".into() } else { value.to_string() };
        let width = self.board.as_flattened().iter().map(|&value| label(value).len()).fold(4, usize::max);
        let rows = self.board.map(|row| row.map(|value| format!("{:>width$}", label(value))).join(" "));
        let won = if self.won { "  2187 made!" } else { "" };
        let over = if self.over { "  Game over." } else { "" };
        let par = self.par.map(|par| format!("  Par {par}")).unwrap_or_default();
        format!("{}\nScore {}  Moves {}{par}{won}{over}\n", rows.join("\n"), self.score, self.moves)
    }
}

impl Filter for Plain {
    fn feed(&mut self, input: &[u8], out: &mut Vec<u8>) -> ControlFlow<()> {
        self.start(
            "Three equal tiles in a line merge. Keys: w a s d move, e merges in place, q quits.\n\n",
            out,
        )?;
        let mut keys = std::mem::take(&mut self.keys);
        let flow = keys.read(input, |key| self.press(key, out));
        self.keys = keys;
        flow
    }

    fn finish(&mut self, _: &mut Vec<u8>) -> u8 {
        0
    }

    fn reads_lines(&self) -> bool {
        false
    }

    fn warning(&self) -> Option<&'static str> {
        self.keys.warning()
    }
}

/// Picks the moves out of the input. The letters of a sequence, such as an arrow's `ESC [ A`, are none.
#[derive(Default)]
pub struct KeyReader {
    decoder: Decoder,
    has_stray_letters: bool,
}

impl KeyReader {
    pub fn read(&mut self, input: &[u8], mut press: impl FnMut(Move) -> ControlFlow<()>) -> ControlFlow<()> {
        let now = Instant::now();
        self.decoder.expire(now);
        for input in self.decoder.read(input, now) {
            let Input::Key(Key::Char(letter)) = input else { continue };
            let letter = letter.to_ascii_lowercase();
            match Move::from_letter(letter) {
                Some(key) => press(key)?,
                None if letter == 'q' => return ControlFlow::Break(()),
                None => self.has_stray_letters |= letter.is_ascii_alphabetic() || !letter.is_ascii(),
            }
        }
        ControlFlow::Continue(())
    }

    pub fn warning(&self) -> Option<&'static str> {
        self.has_stray_letters.then_some(
            "Each letter is a key of its own: w up, a left, s down, d right, e merge, q quit. Others are ignored.",
        )
    }
}

/// Plain mode with the solver at the keys.
pub struct Auto {
    pub plain: Plain,
    pub solver: Autoplay,
}

impl Computation for Auto {
    fn work(&mut self, out: &mut Vec<u8>) -> ControlFlow<()> {
        self.plain.start("", out)?;
        (0..self.solver.moves_per_turn()).try_for_each(|_| {
            match self.solver.key(&self.plain.position.standing.board) {
                Some(key) => self.plain.press(key, out),
                None => ControlFlow::Break(()),
            }
        })
    }
}
