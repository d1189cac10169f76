//! The embedded word lists, derived from SCOWL (see `SCOWL-COPYRIGHT` and `generate.sh`).

use std::sync::LazyLock;

use super::rules::{Word, has_looping_steps, judge};

/// SCOWL's sizes: the larger, the rarer the word.
const EVERYDAY: u8 = 10;
const COMMON: u8 = 50;

/// Each list is in alphabetical order.
pub struct Lists {
    /// Common infinity words.
    pub goal: Vec<Word>,
    /// Rarer ones.
    pub bonus: Vec<Word>,
    /// Common words with equal ends that still fail.
    pub near_misses: Vec<Word>,
    /// Everyday words whose steps are right but whose ends differ.
    pub open_loops: Vec<Word>,
}

pub static LISTS: LazyLock<Lists> = LazyLock::new(|| {
    let blocked: Vec<_> = include_str!("blocked.txt").lines().filter_map(Word::new).collect();
    let mut lists =
        Lists { goal: Vec::new(), bonus: Vec::new(), near_misses: Vec::new(), open_loops: Vec::new() };
    for (word, size) in all().filter(|(word, _)| !blocked.contains(word)) {
        match judge(word.as_str()) {
            Ok(_) if size <= COMMON => lists.goal.push(word),
            Ok(_) => lists.bonus.push(word),
            Err(_) if size <= COMMON && word.has_equal_ends() => lists.near_misses.push(word),
            Err(_) if size <= EVERYDAY && has_looping_steps(word) => lists.open_loops.push(word),
            Err(_) => {}
        }
    }
    lists
});

fn all() -> impl Iterator<Item = (Word, u8)> {
    include_str!("five.txt").lines().filter_map(|line| {
        let (word, size) = line.split_once(' ')?;
        Some((Word::new(word)?, size.parse().ok()?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dictionary_has_the_known_counts() {
        let counts = |largest| {
            let words: Vec<_> = all().filter(|&(_, size)| size <= largest).map(|(word, _)| word).collect();
            let infinity = words.iter().filter(|word| judge(word.as_str()).is_ok()).count();
            (infinity, words.len(), words.iter().filter(|word| word.has_equal_ends()).count())
        };
        assert_eq!(counts(50), (92, 4480, 291));
        assert_eq!(counts(70), (113, 6481, 376));
        assert_eq!((counts(80).0, counts(80).1), (177, 11_192));
    }

    #[test]
    fn blocked_words_are_in_no_list_and_rare_ones_are_a_bonus() {
        let Lists { goal, bonus, near_misses, open_loops } = &*LISTS;
        let offered = [&goal[..], bonus, near_misses, open_loops].concat();
        for word in ["shits", "sluts", "slags"] {
            assert!(!offered.contains(&Word::new(word).unwrap()), "{word}");
        }
        assert!(bonus.contains(&Word::new("ninon").unwrap()));
        assert_eq!((goal.len(), bonus.len()), (88, 84));
    }

    #[test]
    #[ignore = "needs Debian's scowl package"]
    fn the_list_is_what_the_generator_makes() {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/src/games/infinity/words/generate.sh");
        let made = std::process::Command::new(script).output().unwrap();
        assert!(made.stdout == include_bytes!("five.txt"), "{}", String::from_utf8_lossy(&made.stderr));
    }
}
