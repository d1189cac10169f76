//! Splits the input of plain mode into moves. For a terminal in raw mode it also echoes and edits lines.

use std::{collections::VecDeque, mem, time::Instant};

use crate::{
    games::{PlainEvent, Reads, Stdio},
    model::typed::Lines,
    term::{Decoder, Input, Key},
};

const MAX_LINE: usize = 1024;

/// It is given more bytes only when it has no event left, which bounds its memory.
#[derive(Default)]
pub struct Splitter {
    is_terminal: bool,
    decoder: Decoder,
    keys: VecDeque<Key>,
    /// The line that is being typed at a terminal.
    line: String,
    lines: Lines,
    events: VecDeque<PlainEvent>,
    has_advised: bool,
}

impl Splitter {
    pub fn new(is_terminal: bool) -> Self {
        Self { is_terminal, ..Self::default() }
    }

    pub fn push(&mut self, bytes: Vec<u8>, reads: Reads) {
        if !self.is_terminal && matches!(reads, Reads::Lines | Reads::Bytes) {
            return self.push_text(bytes, reads, false);
        }
        // The decoder keeps the letters of a sequence, such as an arrow's `ESC [ A`, from being moves.
        let now = Instant::now();
        self.decoder.expire(now);
        for input in self.decoder.read(&bytes, now) {
            if let Input::Key(key) = input {
                self.keys.push_back(key);
            }
        }
    }

    pub fn end(&mut self, reads: Reads) {
        let line = mem::take(&mut self.line);
        self.push_text(line.into(), reads, true);
        self.events.push_back(PlainEvent::End);
    }

    /// Whether it holds nothing that could be a move.
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
            && !self.keys.iter().any(|key| matches!(key, Key::Char(c) if c.is_alphabetic()))
    }

    pub fn next(&mut self, reads: Reads, io: &mut Stdio) -> Option<PlainEvent> {
        while self.events.is_empty() {
            match (self.keys.pop_front()?, reads) {
                (Key::Ctrl('c' | 'd'), _) if self.is_terminal => return Some(PlainEvent::End),
                (Key::Char('q' | 'Q'), Reads::Keys { .. } | Reads::Enter) => return Some(PlainEvent::End),
                (Key::Enter, Reads::Enter) => return Some(PlainEvent::Move(String::new())),
                (Key::Char(key), Reads::Keys { letters, .. })
                    if letters.contains(key.to_ascii_lowercase()) =>
                {
                    return Some(PlainEvent::Move(key.to_ascii_lowercase().into()));
                }
                (Key::Char(key), Reads::Keys { advice, .. })
                    if key.is_ascii_alphabetic() || !key.is_ascii() =>
                {
                    if !mem::replace(&mut self.has_advised, true) {
                        io.error += advice;
                    }
                }
                (_, Reads::Keys { .. } | Reads::Enter) => {}
                (key, Reads::Lines | Reads::Bytes) => self.edit_line(key, reads, io),
            }
        }
        self.events.pop_front()
    }

    fn push_text(&mut self, bytes: Vec<u8>, reads: Reads, is_last: bool) {
        match reads {
            Reads::Lines => {
                self.events.extend(self.lines.feed(&bytes, is_last).into_iter().map(PlainEvent::Move))
            }
            Reads::Bytes => self.events.push_back(PlainEvent::Bytes(bytes)),
            Reads::Keys { .. } | Reads::Enter => {}
        }
    }

    /// Does what a terminal driver would, if the client's were not in raw mode.
    fn edit_line(&mut self, key: Key, reads: Reads, io: &mut Stdio) {
        match if key == Key::Tab { Key::Char(' ') } else { key } {
            Key::Char(typed) if self.line.len() < MAX_LINE => {
                self.line.push(typed);
                io.print(&typed.to_string());
            }
            Key::Backspace if self.line.pop().is_some() => io.print("\x08 \x08"),
            Key::Enter => {
                io.print("\n");
                let line = mem::take(&mut self.line) + "\n";
                self.push_text(line.into(), reads, false);
            }
            _ => {}
        }
    }
}
