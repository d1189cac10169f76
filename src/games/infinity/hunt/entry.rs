//! The word being typed, which a hint may have begun.

use crate::games::infinity::rules::LENGTH;

/// The most letters that can be typed. It is more than five, so that a longer word is called too long and is
/// not cut short.
const MAX_LETTERS: usize = 9;

#[derive(Default)]
pub struct Entry {
    word: String,
    /// How many of its first letters a hint gave.
    given: usize,
}

impl Entry {
    pub fn beginning_with(given: &str) -> Self {
        Self { word: given.into(), given: given.len() }
    }

    pub fn word(&self) -> &str {
        &self.word
    }

    pub fn push(&mut self, letter: char) {
        // A player who types more than the rest of the word is typing all of it.
        if self.word.len() == LENGTH {
            self.word.drain(..std::mem::take(&mut self.given));
        }
        if self.word.len() < MAX_LETTERS {
            self.word.push(letter.to_ascii_uppercase());
        }
    }

    pub fn pop(&mut self) {
        self.word.pop();
        self.given = self.given.min(self.word.len());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_a_hint_both_the_rest_and_the_whole_word_work() {
        for (given, rest) in (0..LENGTH).map(|letters| "SKIPS".split_at(letters)) {
            for typed in [rest, "skips"] {
                let mut entry = Entry::beginning_with(given);
                typed.chars().for_each(|letter| entry.push(letter));
                assert_eq!(entry.word(), "SKIPS", "{given} and {typed}");
            }
        }
    }
}
