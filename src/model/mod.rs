//! The plain data that the store, the games and the screens share. No I/O, no drawing.

mod address;
mod code;
mod day;
mod duel;
mod error;
mod message;
mod name;
mod pass;
mod player;
mod scores;
pub mod typed;

pub use address::Address;
pub use day::{Dailies, Day};
pub use duel::{
    Deal, Duel, DuelCode, DuelId, DuelNews, DuelSummary, End, Finish, GRACE, GROWTH_PER_MILLISECOND,
    HeadToHead, Intent, Rating, Run, RunId, RunProgress, Runner, TIME_LIMIT, Terms, Turn,
};
pub use error::{Error, Result};
pub use message::{Connection, GameKind, ListedGame, Message, ReplicaId, RollCallAnswer, Sender};
pub use name::{Name, NameError};
pub use pass::Pass;
pub use player::{
    Credential, Edit, Merged, Player, PlayerId, Profile, PublicKey, SETTINGS_SLOT, Saves, copies, slot_family,
};
pub use scores::{
    CountsFor, DatedResult, Entry, GameId, GameResult, PROVISIONAL_DEVIATION, Period, ScorePage, Statistics,
    rating_text, streak,
};

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let mut text = number.to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// `1 move`, `1,500 moves`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_grouped_by_thousands() {
        let numbers = [0, 999, 1000, 123_456, 1_234_567].map(super::grouped);
        assert_eq!(numbers, ["0", "999", "1,000", "123,456", "1,234,567"]);
    }
}
