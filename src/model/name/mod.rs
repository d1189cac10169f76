//! Player names: the friendly ones that we make up, and the checks on those that players choose.

mod club;
mod filter;

use std::{fmt, str::FromStr};

pub use self::club::ClubName;
use super::{code, typed};

#[rustfmt::skip]
const QUALITIES: [&str; 32] = [
    "Amber", "Bold", "Brave", "Bright", "Brisk", "Calm", "Clever", "Coral", "Cosy", "Daring", "Eager",
    "Fair", "Gentle", "Glad", "Golden", "Happy", "Jade", "Jolly", "Keen", "Kind", "Lively", "Lucky",
    "Merry", "Misty", "Nimble", "Noble", "Quiet", "Rapid", "Silver", "Sunny", "Swift", "Witty",
];
#[rustfmt::skip]
const CREATURES: [&str; 32] = [
    "Badger", "Bison", "Crane", "Falcon", "Finch", "Gecko", "Heron", "Ibis", "Koala", "Krill", "Lemur",
    "Limpet", "Lynx", "Manta", "Marten", "Moth", "Newt", "Orca", "Otter", "Owl", "Panda", "Plover",
    "Puffin", "Quail", "Raven", "Robin", "Seal", "Squid", "Tapir", "Turtle", "Walrus", "Wren",
];

/// A name that has passed the checks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(String);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("A name has 3 to 16 characters.")]
    Length,
    #[error("A name has only A-Z, digits, - and _, and starts with a letter or digit.")]
    Characters,
    #[error("A club's name has 3 to 20 characters.")]
    ClubLength,
    #[error("A club's name has only A-Z, digits, spaces, - and _, and starts with a letter or digit.")]
    ClubCharacters,
    #[error("That name is not allowed here. Try another.")]
    Unwelcome,
}

impl Name {
    pub const MAX: usize = 16;

    /// Makes up a name that is always the same for the same text, so a key keeps its name before anything is
    /// stored.
    pub fn made_up_from(text: &str) -> Self {
        Self::numbered(code::hash(&[b"name", text.as_bytes()]))
    }

    pub fn random() -> Self {
        Self::numbered(rand::random())
    }

    /// Whether it looks like a name that we made up, which the player's friends would not know.
    pub fn is_made_up(name: &str) -> bool {
        let words = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let creature = QUALITIES.iter().find_map(|quality| words.strip_prefix(quality));
        words != name && creature.is_some_and(|creature| CREATURES.contains(&creature))
    }

    fn numbered(number: u64) -> Self {
        let quality = QUALITIES[number as usize % 32];
        let creature = CREATURES[(number >> 5) as usize % 32];
        Self(format!("{quality}{creature}{}", 10 + (number >> 10) % 9990))
    }

    /// Takes any name that is safe to store and print, even a rude or reserved one. It is for the operator.
    pub fn unfiltered(text: &str) -> Result<Self, NameError> {
        let text = typed::normalised(text);
        let text = text.trim();
        if text.starts_with(['-', '_'])
            || !text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        {
            Err(NameError::Characters)
        } else if !(3..=Self::MAX).contains(&text.len()) {
            Err(NameError::Length)
        } else {
            Ok(Self(text.into()))
        }
    }
}

impl FromStr for Name {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let name = Self::unfiltered(text)?;
        if filter::is_allowed(&name.0) { Ok(name) } else { Err(NameError::Unwelcome) }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::{NameError::*, *};

    #[test]
    fn chosen_names_are_checked() {
        for (text, expected) in [
            (" Ada_99 ", Ok("Ada_99")),
            ("Cassandra", Ok("Cassandra")),
            ("Al", Err(Length)),
            ("seventeen-letters", Err(Length)),
            ("Zoë", Err(Characters)),
            ("a\x1b[2Jb", Err(Characters)),
            ("'; DROP--", Err(Characters)),
            ("--json", Err(Characters)),
            ("Admin", Err(Unwelcome)),
            ("sh1thead", Err(Unwelcome)),
        ] {
            assert_eq!(text.parse(), expected.map(|name| Name(name.into())), "{text}");
        }
    }

    #[test]
    fn an_operator_may_give_any_name_that_is_safe_to_print() {
        assert_eq!(Name::unfiltered("Admin"), Ok(Name("Admin".into())));
        assert_eq!(Name::unfiltered("a\x1b[2Jb"), Err(Characters));
    }

    #[test]
    fn a_made_up_name_is_told_from_a_chosen_one() {
        assert!((0..2000).all(|number| Name::is_made_up(&Name::numbered(number).0)));
        assert_eq!(["Ada", "Ada99", "BoldOtter", "BoldAda7"].map(Name::is_made_up), [false; 4]);
    }

    #[test]
    fn made_up_names_fit() {
        let longest = |words: [&str; 32]| words.map(str::len).into_iter().max().unwrap();
        assert!(longest(QUALITIES) + longest(CREATURES) + 4 <= Name::MAX);
    }
}
