//! Which word is hidden on which day.

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::{
    games::infinity::{
        rules::{Word, judge},
        words::{EVERYDAY, LISTS, shuffled},
    },
    model::{Dailies, Day},
};

pub fn is_sunday(day: Day) -> bool {
    day.weekday() == 6
}

/// The word of a day. Each arcade shuffles the words once and deals them in turn, so none comes again until
/// all have. Infinity words are kept for Sundays, which have their own order.
pub fn of_day(dailies: &Dailies, day: Day) -> Word {
    let week = day.week() as usize;
    let (words, turn) = if is_sunday(day) {
        (LISTS.goal.clone(), week)
    } else {
        (
            EVERYDAY.iter().copied().filter(|word| judge(word.as_str()).is_err()).collect(),
            week * 6 + day.weekday(),
        )
    };
    pick(&words, dailies.seed("trace-order", Day(0)), turn)
}

/// The word of a practice game.
pub fn of_seed(seed: u64) -> Word {
    pick(&EVERYDAY, seed, 0)
}

/// The words that could be hidden, for a player who knows only what kind of day it is.
pub fn possible_on(daily: Option<Day>) -> &'static [Word] {
    if daily.is_some_and(is_sunday) { &LISTS.goal } else { &EVERYDAY }
}

fn pick(words: &[Word], seed: u64, turn: usize) -> Word {
    shuffled(words, &mut Xoshiro256PlusPlus::seed_from_u64(seed))[turn % words.len()]
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn word(day: Day) -> Word {
        of_day(&Dailies::new([21, 87], day), day)
    }

    #[test]
    fn no_word_comes_again_until_all_have() {
        let days = |sundays| (20_812..).map(Day).filter(move |&day| is_sunday(day) == sundays);
        let sundays: BTreeSet<_> = days(true).take(LISTS.goal.len()).map(word).collect();
        assert!(sundays.iter().eq(&LISTS.goal));
        let others: Vec<_> = EVERYDAY.iter().filter(|word| !sundays.contains(word)).collect();
        let dealt: BTreeSet<_> = days(false).take(others.len()).map(word).collect();
        assert!(dealt.iter().eq(others));
        assert_eq!(days(true).next().unwrap().to_string(), "2026-12-27");
    }

    #[test]
    fn each_arcade_has_its_own_order() {
        assert_ne!(word(Day(20_812)), of_day(&Dailies::new([1, 2], Day(0)), Day(20_812)));
    }

    /// If this fails, seeds that players have shared hide other words.
    #[test]
    fn seeded_games_never_change() {
        insta::assert_snapshot!([0, 1, 2187, u64::MAX].map(|seed| of_seed(seed).to_string()).join(" "));
    }
}
