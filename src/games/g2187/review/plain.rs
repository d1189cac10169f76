//! A review as text or JSON. Moves are printed as they are graded, so the accuracy comes last.

use std::ops::ControlFlow;

use serde_json::json;

use super::analysis::Subject;
use crate::games::{
    Computation,
    g2187::coach::{Grade, Marks, Verdict, reason},
};

pub struct PlainReview {
    record: String,
    /// Read at the first turn, since that replays the whole game.
    subject: Option<Subject>,
    json: bool,
    marks: Marks,
}

impl PlainReview {
    pub fn new(record: String, json: bool) -> Self {
        Self { record, subject: None, json, marks: Marks::default() }
    }
}

impl Computation for PlainReview {
    fn work(&mut self, out: &mut Vec<u8>) -> ControlFlow<()> {
        if self.subject.is_none() {
            self.subject = Subject::read(&self.record);
            out.extend_from_slice(if self.json { b"{\"moves\":[" } else { b"" });
        }
        let batch = self.subject.iter().flat_map(|subject| {
            subject.batch(self.marks.moves()).into_iter().map(move |graded| (subject, graded.verdict))
        });
        let batch: Vec<_> = batch.collect();
        for (subject, verdict) in &batch {
            let index = self.marks.moves();
            let text = if self.json { json_item(verdict, index) } else { text_line(subject, verdict, index) };
            out.extend_from_slice(text.as_bytes());
            self.marks.add(verdict);
        }
        if !batch.is_empty() {
            return ControlFlow::Continue(());
        }
        let accuracy = self.marks.accuracy();
        let counts =
            Grade::ALL.map(|grade| format!("{} {}", grade.name(), self.marks.count(grade))).join(", ");
        let end = if self.json {
            format!("],\"accuracy\":{accuracy}}}\n")
        } else if self.marks.moves() == 0 {
            "No move was made, so there is nothing to grade.\n".into()
        } else {
            format!("Accuracy {accuracy}%: {counts}\n")
        };
        out.extend_from_slice(end.as_bytes());
        ControlFlow::Break(())
    }
}

fn json_item(Verdict { key, best, grade, .. }: &Verdict, index: usize) -> String {
    let item = json!({ "key": key.letter(), "best": best.letter(), "grade": grade.name() });
    format!("{}{item}", if index == 0 { "" } else { "," })
}

fn text_line(subject: &Subject, Verdict { key, best, grade, .. }: &Verdict, index: usize) -> String {
    let mut line = format!("{:>5} {} {}", index + 1, key.letter(), grade.name());
    if *grade >= Grade::Mistake {
        let board = subject.game.after(index).0.standing.board;
        line += &format!("; {} {}", best.letter(), reason(subject.aim(), &board, *best, Grade::Best));
    }
    line + "\n"
}
