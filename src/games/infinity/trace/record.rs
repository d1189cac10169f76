//! Trace as the arcade stores and ranks it.
//!
//! The stored seed is the hidden word itself, a byte to a letter, so that no change to the lists of
//! answers alters a stored game. The moves are the guesses, one after another.

use serde_json::{Value, json};

use super::{
    answers,
    puzzle::{GUESSES, Puzzle},
};
use crate::{
    games::{
        CardLine, Seeded, Square,
        infinity::rules::{LENGTH, Word},
    },
    model::{Dailies, Day},
};

const VERSION: &str = "v1";
/// On the card, a letter is near if it is at most so many places from the hidden one in the alphabet.
const NEAR: u8 = 3;

impl Seeded for Puzzle {
    fn deal(seed: u64, _: Option<Day>) -> Self {
        Self::new(answers::of_seed(seed))
    }

    fn deal_daily(dailies: &Dailies, _: &str, day: Day) -> Self {
        Self::new(answers::of_day(dailies, day))
    }

    fn read(version: &str, seed: u64, moves: &str) -> Option<Self> {
        let answer = Word::new(str::from_utf8(seed.to_be_bytes().strip_prefix(&[0; 3])?).ok()?)?;
        let mut puzzle = (version == VERSION).then(|| Self::new(answer))?;
        for guess in moves.as_bytes().chunks(LENGTH) {
            puzzle.guess(str::from_utf8(guess).ok()?).ok()?;
        }
        Some(puzzle)
    }

    fn version(&self) -> &'static str {
        VERSION
    }

    fn seed(&self) -> u64 {
        self.answer.0.iter().fold(0, |seed, &letter| seed << 8 | u64::from(letter))
    }

    fn moves(&self) -> String {
        self.guesses().iter().map(Word::as_str).collect()
    }

    fn is_over(&self) -> bool {
        self.is_over()
    }

    fn score(&self) -> u64 {
        if self.is_won() { self.left() as u64 + 1 } else { 0 }
    }

    fn feat(&self) -> u64 {
        0
    }

    /// A row for each guess. Its squares are sorted, since their places would help a friend who knows the guess.
    fn card_rows(&self) -> Vec<CardLine> {
        let square = |(guessed, hidden): (u8, u8)| match guessed.abs_diff(hidden) {
            0 => Square::Good,
            1..=NEAR => Square::Near,
            _ => Square::Miss,
        };
        let row = |guess: &Word| {
            let mut row = CardLine::of_squares(guess.0.into_iter().zip(self.answer.0).map(square));
            row.squares.sort();
            row
        };
        self.guesses().iter().map(row).collect()
    }

    fn summary(&self) -> String {
        match self.guesses().len() {
            count if self.is_won() => format!("found in {count} of {GUESSES}"),
            GUESSES => "not found".into(),
            count => format!("{count} of {GUESSES} guesses used"),
        }
    }

    fn describe(&self, daily: Option<Day>) -> Value {
        json!({
            "day": daily.map(|day| day.to_string()),
            "guesses": self.guesses().iter().map(Word::as_str).collect::<Vec<_>>(),
            "marks": self.guesses().iter().map(|&guess| self.signs(guess)).collect::<Vec<_>>(),
            "won": self.is_won(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Record;

    #[test]
    fn the_first_stored_format_still_reads() {
        let text = "v1 297447935045 20812 CRANEEAGLE";
        let record: Record<Puzzle> = text.parse().unwrap();
        assert_eq!((record.game.answer.as_str(), record.game.score()), ("EAGLE", 5));
        assert_eq!(record.to_string(), text);
    }

    #[test]
    fn a_damaged_record_is_refused() {
        for text in
            ["v1 7 - ", "v2 297447935045 - ", "v1 297447935045 - CRAN", "v1 297447935045 - EAGLECRANE"]
        {
            assert!(text.parse::<Record<Puzzle>>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_game_under_way_is_described_without_its_word() {
        let record: Record<Puzzle> = "v1 297447935045 20812 CRANE".parse().unwrap();
        let described =
            json!({ "day": "2026-12-25", "guesses": ["CRANE"], "marks": ["><><="], "won": false });
        assert_eq!(record.game.describe(record.daily), described);
    }
}
