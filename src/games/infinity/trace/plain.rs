//! Trace in plain mode and as JSON: a guess a line.

use std::ops::ControlFlow;

use serde_json::{Value, json};

use super::puzzle::{Puzzle, Refusal};
use crate::{
    games::{
        Attempt, Exit, InputKind, Plain, PlainEvent, Stdio,
        infinity::rules::{LENGTH, Word, shape},
    },
    model::typed,
    ui::Context,
};

const GREETING: &str = "Guess the hidden five-letter word, one guess a line.\n\
    Its shape ranks its letters in alphabetical order, from 0: EAGLE is 1 0 2 3 1.\n\
    For each letter of a guess you are told whether the hidden one is later, earlier or the same.\n";

pub struct PlainTrace {
    attempt: Attempt<Puzzle>,
    json: bool,
}

impl PlainTrace {
    pub fn boxed(attempt: Attempt<Puzzle>, json: bool) -> Box<dyn Plain> {
        Box::new(Self { attempt, json })
    }

    /// Prints the shape and, for a try that is resumed, the guesses so far.
    fn print_start(&mut self, io: &mut Stdio) -> ControlFlow<Exit> {
        let notice = self.attempt.notice.take();
        let puzzle = self.attempt.game();
        let shape = shape(&puzzle.answer.0);
        let mut line = json!({ "shape": shape, "left": puzzle.left() });
        if !puzzle.guesses().is_empty() || self.attempt.is_finished() {
            let marked = |guess: &Word| json!({ "guess": guess.as_str(), "marks": puzzle.signs(*guess) });
            line["guesses"] = puzzle.guesses().iter().map(marked).collect();
            line["won"] = puzzle.is_won().into();
            line["over"] = self.attempt.is_finished().into();
        }
        let ranks: Vec<_> = shape.iter().map(usize::to_string).collect();
        let mut text: Vec<_> = notice.into_iter().chain([format!("Shape: {}", ranks.join(" "))]).collect();
        text.extend(puzzle.guesses().iter().map(|&guess| self.marks_in_words(guess)));
        self.print(line, text.join("\n"), io)
    }

    fn take_line(&mut self, line: &str, io: &mut Stdio, cx: &mut Context) -> ControlFlow<Exit> {
        let guessed = super::guess(&mut self.attempt, &typed::word(line), cx);
        let puzzle = self.attempt.game();
        let over = self.attempt.is_finished();
        let left = puzzle.left();
        let won = puzzle.is_won();
        match guessed {
            Ok(guess) => {
                let line = json!({ "guess": guess.as_str(), "marks": puzzle.signs(guess), "left": left, "won": won, "over": over });
                self.print(line, self.marks_in_words(guess), io)
            }
            // Midnight has ended the try, or brought a new word before the first guess.
            Err(Refusal::Over) => self.print_start(io),
            Err(why) => self.print(json!({ "error": why.to_string(), "left": left }), why.to_string(), io),
        }
    }

    /// A guess's marks in words rather than signs, which a screen reader may skip.
    fn marks_in_words(&self, guess: Word) -> String {
        let marks = self.attempt.game().marks(guess);
        let words = marks.map(|mark| ["earlier", "same", "later"][(mark as i8 + 1) as usize]);
        format!("{guess}: {}", words.join(", "))
    }

    /// Prints a line with the state of the game added, and breaks if the game is over.
    fn print(&self, mut line: Value, text: String, io: &mut Stdio) -> ControlFlow<Exit> {
        let puzzle = self.attempt.game();
        let is_over = self.attempt.is_finished();
        let standing = if is_over {
            line["answer"] = puzzle.answer.as_str().into();
            format!("{} The word was {}.", super::screen::result(&self.attempt), puzzle.answer)
        } else {
            let ranges: Vec<_> = (0..LENGTH).map(|place| puzzle.range_text(place)).collect();
            format!("Still open: {}. Guesses left: {}.", ranges.join(", "), puzzle.left())
        };
        let printed = if self.json { format!("{line}\n") } else { format!("{text}\n{standing}\n") };
        io.print(&printed);
        Exit::when(is_over)
    }
}

impl Plain for PlainTrace {
    fn input_kind(&self) -> Option<InputKind> {
        Some(InputKind::Lines)
    }

    fn handle(&mut self, event: PlainEvent, io: &mut Stdio, cx: &mut Context) -> ControlFlow<Exit> {
        match event {
            PlainEvent::Start => {
                io.print(if self.json || self.attempt.is_finished() || self.attempt.is_in_duel() {
                    ""
                } else {
                    GREETING
                });
                self.print_start(io)
            }
            PlainEvent::Move(line) => self.take_line(&line, io, cx),
            _ => ControlFlow::Continue(()),
        }
    }

    fn is_open_daily(&self) -> bool {
        self.attempt.is_open_daily()
    }
}
