//! A game as it is stored: `v1 SEED DAY KEYS`, where DAY is `-` unless it is a daily, and a final
//! `.` marks a game that its player ended. Each move adds one letter.

use std::{fmt, str::FromStr};

use super::{Game, Move};
use crate::model::Day;

/// Any change to what a seed and a log mean needs a new version, and the old rules kept beside it.
const RULES_VERSION: &str = "v1";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub game: Game,
    pub daily: Option<Day>,
    pub ended: bool,
}

impl Record {
    pub fn new(game: Game, daily: Option<Day>) -> Self {
        Self { game, daily, ended: false }
    }

    pub fn is_finished(&self) -> bool {
        self.ended || self.game.standing().is_over()
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let day = self.daily.map_or("-".into(), |day| day.0.to_string());
        let end = if self.ended { "." } else { "" };
        write!(f, "{RULES_VERSION} {} {day} {}{end}", self.game.seed(), self.game.letters())
    }
}

impl FromStr for Record {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let [RULES_VERSION, seed, day, keys] = text.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            return Err(());
        };
        let daily = if day == "-" { None } else { Some(Day(day.parse().map_err(drop)?)) };
        let (keys, ended) = keys.strip_suffix('.').map_or((keys, false), |keys| (keys, true));
        let mut game = Game::new(seed.parse().map_err(drop)?, None);
        for letter in keys.chars() {
            // A key that changes nothing is never logged, so this log is not this seed's.
            game.press(Move::from_letter(letter).ok_or(())?).ok_or(())?;
        }
        Ok(Self { game, daily, ended })
    }
}
