//! Dig in plain mode and as JSON. Its lines are those of 2187, with par added.

use std::ops::ControlFlow;

use super::Dig;
use crate::{
    games::{
        Attempt, PlainGame,
        g2187::{
            plain::{KeyReader, Line},
            rules::Step,
        },
    },
    ui::Context,
};

const GREETING: &str = "Make 2187 from its parts in as few moves as you can. Three equal tiles in a line merge.\n\
    Keys: w a s d move, e merges in place, q quits.\n\n";

pub struct PlainDig {
    attempt: Attempt<Dig>,
    json: bool,
    started: bool,
    keys: KeyReader,
}

impl PlainDig {
    pub fn boxed(attempt: Attempt<Dig>, json: bool) -> Box<dyn PlainGame> {
        Box::new(Self { attempt, json, started: false, keys: KeyReader::default() })
    }

    fn print(&mut self, step: Step, out: &mut Vec<u8>) -> ControlFlow<()> {
        if let Some(notice) = self.attempt.notice.take().filter(|_| !self.json) {
            out.extend_from_slice(format!("{notice}\n").as_bytes());
        }
        line(self.attempt.game(), step, self.attempt.is_finished()).print(self.json, out)
    }
}

fn line(dig: &Dig, step: Step, over: bool) -> Line {
    Line::new(dig.standing(), step).in_dig(dig.deal.par, over)
}

impl PlainGame for PlainDig {
    fn feed(&mut self, input: &[u8], out: &mut Vec<u8>, cx: &mut Context) -> ControlFlow<()> {
        if !std::mem::replace(&mut self.started, true) {
            if !self.json && !self.attempt.is_finished() {
                out.extend_from_slice(GREETING.as_bytes());
            }
            self.print(Step::default(), out)?;
        }
        let mut keys = std::mem::take(&mut self.keys);
        let flow = keys.read(input, |key| {
            let step = self.attempt.play(key.letter(), cx, |dig| dig.press(key));

            self.print(step.unwrap_or_default(), out)
        });
        self.keys = keys;
        flow
    }

    fn warning(&self) -> Option<&'static str> {
        self.keys.warning()
    }

    fn is_open_daily(&self) -> bool {
        self.attempt.is_open_daily()
    }

    fn reads_lines(&self) -> bool {
        false
    }
}
