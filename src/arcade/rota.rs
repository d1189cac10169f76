//! Spreads work that comes round once a second over that second.
//!
//! Players are split into groups by id, and the groups fall due one after another. Saving thousands
//! of players at once would keep a core from their frames for a tenth of a second.

use std::time::{Duration, Instant};

use crate::model::PlayerId;

/// The longest that anything waits.
pub const ROUND: Duration = Duration::from_secs(1);
const GROUPS: usize = 10;

pub struct Rota<T> {
    groups: [Vec<T>; GROUPS],
    next: usize,
    next_at: Instant,
}

impl<T> Rota<T> {
    pub fn new(now: Instant) -> Self {
        Self { groups: std::array::from_fn(|_| Vec::new()), next: 0, next_at: now }
    }

    pub fn add(&mut self, PlayerId(id): PlayerId, item: T) {
        // By range, so that a group's rows are neighbours in the database's index.
        let group = id.unsigned_abs() / (i64::MAX as u64 / GROUPS as u64);
        self.groups[group as usize % GROUPS].push(item);
    }

    /// `None` while nothing waits.
    pub fn next_at(&self) -> Option<Instant> {
        self.groups.iter().any(|group| !group.is_empty()).then_some(self.next_at)
    }

    /// Empties every group whose time has come, so a late caller catches up at once.
    pub fn take_due(&mut self, now: Instant) -> Vec<T> {
        let mut due = Vec::new();
        self.next_at = self.next_at.max(now.checked_sub(ROUND).unwrap_or(self.next_at));
        while self.next_at <= now {
            due.append(&mut self.groups[self.next]);
            self.next = (self.next + 1) % GROUPS;
            self.next_at += ROUND / GROUPS as u32;
        }
        due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_a_thousand_players(now: Instant) -> Rota<i64> {
        let mut rota = Rota::new(now);
        (0..1000).for_each(|number| rota.add(PlayerId(1 + number * (i64::MAX / 999 - 1)), number));
        rota
    }

    #[test]
    fn everyone_is_due_within_a_round_and_few_at_once() {
        let start = Instant::now();
        let (mut rota, mut taken) = (with_a_thousand_players(start), Vec::new());
        while let Some(now) = rota.next_at() {
            let due = rota.take_due(now);
            assert!(now < start + ROUND && due.len() <= 101);
            taken.extend(due);
        }
        taken.sort_unstable();
        assert_eq!(taken, Vec::from_iter(0..1000));
    }

    #[test]
    fn a_late_caller_gets_all_that_it_missed() {
        let start = Instant::now();
        assert_eq!(with_a_thousand_players(start).take_due(start + 3600 * ROUND).len(), 1000);
    }
}
