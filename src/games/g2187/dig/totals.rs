//! A player's totals against par in training, level by level.

use std::{array, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::deal::Level;

/// How many digs were played and dug at one level, and how they compare with par.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LevelTotals {
    pub played: i64,
    pub dug: i64,
    /// The moves over par, summed over the digs that were dug. Under par is negative.
    pub over_par: i64,
}

impl LevelTotals {
    /// Adds two totals. It saturates, because a damaged save may hold any figure.
    fn plus(self, other: Self) -> Self {
        Self {
            played: self.played.saturating_add(other.played),
            dug: self.dug.saturating_add(other.dug),
            over_par: self.over_par.saturating_add(other.over_par),
        }
    }
}

/// Writes a text such as `7 of 8 dug, par +2.5`, with the mean moves over par, or nothing if none was played.
impl fmt::Display for LevelTotals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { played: 0, .. } => Ok(()),
            Self { played, dug: 0, .. } => write!(f, "0 of {played} dug"),
            Self { played, dug, over_par } => {
                write!(f, "{dug} of {played} dug, par {:+.1}", over_par as f64 / dug as f64)
            }
        }
    }
}

/// The totals of each of the five levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrainingTotals([LevelTotals; 5]);

impl TrainingTotals {
    pub fn at(&self, level: Level) -> LevelTotals {
        self.0[usize::from(level.number() - 1)]
    }

    pub fn total(&self) -> LevelTotals {
        self.0.into_iter().fold(LevelTotals::default(), LevelTotals::plus)
    }

    /// The totals with one more dig. `over_par` is `None` if it was not dug.
    pub fn with(mut self, level: Level, over_par: Option<i64>) -> Self {
        let dig = LevelTotals { played: 1, dug: over_par.is_some().into(), over_par: over_par.unwrap_or(0) };
        self.0[usize::from(level.number() - 1)] = self.at(level).plus(dig);
        self
    }

    pub fn plus(self, other: Self) -> Self {
        Self(array::from_fn(|level| self.0[level].plus(other.0[level])))
    }
}

/// Writes JSON, or nothing while all the totals are zero.
impl fmt::Display for TrainingTotals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::default() { Ok(()) } else { serde_json::json!(self).fmt(f) }
    }
}

impl FromStr for TrainingTotals {
    type Err = serde_json::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.is_empty() { Ok(Self::default()) } else { serde_json::from_str(text) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_figures_that_a_save_can_hold_add_up() {
        let edge = LevelTotals { played: i64::MAX, dug: i64::MAX, over_par: i64::MIN };
        let totals: TrainingTotals = TrainingTotals([edge; 5]).to_string().parse().unwrap();
        assert_eq!(totals.with(Level::ALL[0], Some(-1)).plus(totals).total(), edge);
    }
}
