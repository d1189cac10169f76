//! A review as text or JSON. Moves are printed as they are graded, so the totals come last.

use std::ops::ControlFlow;

use serde_json::json;

use super::{
    analysis::{Findings, Subject},
    words,
};
use crate::games::{
    Computation,
    g2187::{
        coach::{Fault, Grade, Verdict},
        engine::least,
    },
};

pub struct PlainReview<R> {
    /// The function that reads the game. It is called at the first `work`, since it replays the whole game.
    read: Option<R>,
    subject: Option<Subject>,
    json: bool,
    findings: Findings,
}

impl<R> PlainReview<R> {
    pub fn new(read: R, json: bool) -> Self {
        Self { read: Some(read), subject: None, json, findings: Findings::default() }
    }
}

impl<R: FnOnce() -> Option<Subject> + Send> Computation for PlainReview<R> {
    fn work(&mut self, out: &mut Vec<u8>) -> ControlFlow<()> {
        let mut print = |text: &str| out.extend_from_slice(text.as_bytes());
        if let Some(read) = self.read.take() {
            self.subject = read();
            print(if self.json { "{\"moves\":[" } else { "" });
        }
        let subject = self.subject.as_ref();
        let findings = &mut self.findings;
        let Some(subject) = subject.filter(|subject| findings.grades.moves() < subject.moves()) else {
            print(&if self.json { json_end(subject, findings) } else { text_end(subject, findings) });
            return ControlFlow::Break(());
        };
        for graded in subject.batch(findings.grades.moves()) {
            let write = if self.json { json_item } else { text_line };
            print(&write(subject, findings.grades.moves(), &graded.verdict));
            findings.add(&graded);
        }
        ControlFlow::Continue(())
    }
}

fn in_moves(hundredths: i32) -> f64 {
    f64::from(hundredths) / 100.0
}

fn json_item(subject: &Subject, at: usize, verdict: &Verdict) -> String {
    let Verdict { key, best, cost, .. } = *verdict;
    let mut item = json!({ "key": key.letter(), "best": best.letter(), "grade": verdict.grade().name() });
    if subject.is_dig() {
        item["cost"] = in_moves(cost).into();
    }
    if verdict.grade() >= Grade::Mistake {
        item["reason"] = subject.fault(at, verdict).words.into();
    }
    if verdict.grade() >= Grade::Mistake && subject.is_dig() {
        item["line"] = subject.line(at, best).letters()[at..].into();
    }
    format!("{}{item}", if at == 0 { "" } else { "," })
}

fn json_end(subject: Option<&Subject>, Findings { grades, .. }: &Findings) -> String {
    let mut totals = json!({ "accuracy": grades.accuracy() });
    if let Some(dig) = subject.filter(|subject| subject.is_dig()) {
        let (expected, left) = match grades.moves() {
            0 => least(dig.aim.coach_costs(&dig.board(0))).map_or((0, 0), |needed| (needed, needed)),
            _ => (grades.expected(), grades.left()),
        };
        for (name, figure) in
            [("expected", expected), ("lost", grades.lost()), ("luck", grades.luck()), ("left", left)]
        {
            totals[name] = in_moves(figure).into();
        }
    }
    // The totals go into the object that the first call of `work` opened.
    format!("],{}\n", &totals.to_string()[1..])
}

fn text_line(subject: &Subject, at: usize, verdict: &Verdict) -> String {
    let mut text = format!("{:>5} {} {}", at + 1, verdict.key.letter(), words::grade(subject, verdict));
    if verdict.grade() >= Grade::Mistake {
        let Fault { words, instead, .. } = subject.fault(at, verdict);
        text += &format!(": {words}; {} {instead}", verdict.best.letter());
    }
    if verdict.grade() >= Grade::Mistake && subject.is_dig() {
        let line = subject.line(at, verdict.best);
        let keys: Vec<_> = line.keys()[at..].iter().map(|key| key.letter().to_string()).collect();
        text += &format!(
            "\n        Better: {}. {}",
            keys.join(" "),
            words::line_summary(subject, at, &line).join(" ")
        );
    }
    text + "\n"
}

fn text_end(subject: Option<&Subject>, findings: &Findings) -> String {
    let grades = &findings.grades;
    let Some(subject) = subject.filter(|_| grades.moves() > 0) else {
        return "No move was made, so there is nothing to grade.\n".into();
    };
    let counts = Grade::ALL.map(|grade| format!("{} {}", grade.name(), grades.count(grade))).join(", ");
    let worst: Vec<_> = findings.worst.iter().map(|(at, _)| (at + 1).to_string()).collect();
    let lines = [
        subject.is_dig().then(|| words::breakdown(subject.player(), grades, &subject.game.state().board)),
        (!worst.is_empty()).then(|| format!("Costliest moves: {}", worst.join(", "))),
        findings.lesson().map(|lesson| format!("Next time: {lesson}")),
        Some(format!("Accuracy {}%: {counts}", grades.accuracy())),
    ];
    lines.into_iter().flatten().map(|line| line + "\n").collect()
}
