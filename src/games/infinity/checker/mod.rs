//! The word checker. It judges shape alone, never whether a word is English.

mod files;
mod tokens;

use std::{collections::BTreeSet, ffi::OsString, io::Write, ops::ControlFlow, path::Path};

use ratatui::layout::Size;

use self::tokens::{Split, Tokens};
use super::{
    arcs::Arcs,
    rules::{Word, judge},
    view::verdict,
};
use crate::{
    games::{Exit, InputKind, Plain, PlainEvent, Stdio},
    term::{Caps, printout},
    ui::Context,
};

/// How many words get a picture. Later ones get only their verdict.
const MAX_PICTURES: usize = 20;

/// What the checker prints.
pub enum Report {
    /// A line for each word.
    Lines,
    /// Each infinity word once. Only 130,000 exist, which bounds the set.
    Find(BTreeSet<Word>),
    Pictures {
        caps: Caps,
        window: Size,
        drawn: usize,
    },
}

pub struct Checker {
    tokens: Tokens,
    report: Report,
    any_false: bool,
}

impl Checker {
    pub fn new(report: Report) -> Self {
        let split = if matches!(report, Report::Find(_)) { Split::Text } else { Split::List };
        Self { tokens: Tokens::new(split), report, any_false: false }
    }

    /// Checks the words of a command line. A search also takes the names of files.
    pub fn check_arguments(
        &mut self,
        arguments: &[OsString],
        is_local: bool,
        out: &mut Vec<u8>,
    ) -> Result<(), String> {
        for path in arguments.iter().map(Path::new) {
            let name = path.display();
            if !matches!(self.report, Report::Find(_)) || !files::is_file(path, is_local) {
                self.check(format!(" {name}").as_bytes(), false, out);
            } else if is_local {
                files::read(path, self, out).map_err(|cause| format!("cannot read {name}: {cause}"))?;
            } else {
                return Err(format!(
                    "the arcade cannot see your files; send the list with <, as in: infinity --find < {name}"
                ));
            }
        }
        Ok(())
    }

    /// Checks the last word, and returns the exit status.
    pub fn finish(&mut self, out: &mut Vec<u8>) -> u8 {
        self.end_list(out);
        u8::from(self.any_false && !matches!(self.report, Report::Find(_)))
    }

    fn end_list(&mut self, out: &mut Vec<u8>) {
        self.check(&[], true, out);
    }

    fn check(&mut self, input: &[u8], last: bool, out: &mut Vec<u8>) {
        self.tokens.feed(input, last, |text| {
            let judged = judge(text);
            self.any_false |= judged.is_err();
            // Writing to a `Vec` cannot fail.
            let _ = match (&mut self.report, judged) {
                (Report::Lines, Ok(_)) => writeln!(out, "{text}\ttrue"),
                (Report::Lines, Err(fault)) => writeln!(out, "{text}\tfalse\t{fault}"),
                (Report::Find(seen), Ok(word)) => {
                    if seen.insert(word) {
                        writeln!(out, "{text}")
                    } else {
                        Ok(())
                    }
                }
                (Report::Find(_), Err(_)) => Ok(()),
                (Report::Pictures { caps, window, drawn }, _) => {
                    if Word::new(text).is_some() && *drawn < MAX_PICTURES {
                        *drawn += 1;
                        let arcs = Arcs { word: text, unicode: caps.unicode, judged: true, revealed: None };
                        out.extend(printout(
                            arcs,
                            Size::new(window.width.min(80).saturating_sub(1), 11),
                            *caps,
                        ));
                    }
                    writeln!(out, "{}", verdict(text).replace(" is not:", " is not an infinity word:"))
                }
            };
        });
    }
}

impl Plain for Checker {
    fn input_kind(&self) -> Option<InputKind> {
        Some(InputKind::Bytes)
    }

    fn handle(&mut self, event: PlainEvent, io: &mut Stdio, _: &mut Context) -> ControlFlow<Exit> {
        match event {
            PlainEvent::Bytes(bytes) => self.check(&bytes, false, &mut io.out),
            PlainEvent::End => return ControlFlow::Break(Exit::Status(self.finish(&mut io.out))),
            _ => {}
        }
        ControlFlow::Continue(())
    }
}
