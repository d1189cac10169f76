//! The words that a player has found. Stored as `v1` and then each word after a space.

use std::{fmt, str::FromStr};

use serde_json::json;

use crate::{
    games::{
        Progress, SaveFormat,
        infinity::{rules::Word, words::LISTS},
    },
    model::Merged,
};

const VERSION: &str = "v1";

/// In the order found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Found(pub Vec<Word>);

impl Found {
    pub const FORMAT: SaveFormat = SaveFormat {
        progress: |text| {
            Some(Progress {
                summary: text.parse::<Self>().ok()?.summary(),
                daily: None,
                is_finished: false,
                has_scored: false,
            })
        },
        card: |_, _| None,
        describe: |text| {
            Some(
                json!({ "found": text.parse::<Self>().ok()?.0.iter().map(Word::as_str).collect::<Vec<_>>() }),
            )
        },
        merge: |kept, other| match (kept.parse::<Self>(), other.parse()) {
            (Ok(ours), Ok(theirs)) => Merged::One(ours.union(theirs).to_string()),
            _ => Merged::KeepBoth,
        },
    };

    pub fn has(&self, word: &Word) -> bool {
        self.0.contains(word)
    }

    pub fn count_in(&self, list: &[Word]) -> usize {
        list.iter().filter(|word| self.has(word)).count()
    }

    pub fn is_complete(&self) -> bool {
        self.count_in(&LISTS.goal) == LISTS.goal.len()
    }

    /// Each first letter of the goal, with how many of its words are still to find.
    pub fn remaining(&self) -> impl Iterator<Item = (char, usize)> {
        let groups = LISTS.goal.chunk_by(|a, b| a.0[0] == b.0[0]);
        groups.map(|group| (group[0].0[0].into(), group.len() - self.count_in(group)))
    }

    pub fn summary(&self) -> String {
        let bonus = match self.count_in(&LISTS.bonus) {
            0 => String::new(),
            bonus => format!(", {bonus} bonus"),
        };
        format!("{} of {} found{bonus}", self.count_in(&LISTS.goal), LISTS.goal.len())
    }

    pub fn union(mut self, other: Self) -> Self {
        for word in other.0 {
            if !self.has(&word) {
                self.0.push(word);
            }
        }
        self
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(VERSION)?;
        self.0.iter().try_for_each(|word| write!(f, " {word}"))
    }
}

impl FromStr for Found {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let mut parts = text.split(' ');
        match parts.next() {
            _ if text.is_empty() => Ok(Self::default()),
            Some(VERSION) => parts.map(Word::new).collect::<Option<_>>().map(Self).ok_or(()),
            _ => Err(()),
        }
    }
}
