//! Judging moves: costs and grades for a review, the reasons for them, and tips during play.
//!
//! Everything here starts from one board, so no judgement can use a tile that had not appeared.

mod grade;
mod reason;
mod tip;

pub use self::{
    grade::{Grade, GradeTotals, Verdict},
    reason::{Fault, Topic, fault, merit},
    tip::{Advice, tip},
};
