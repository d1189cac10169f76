//! Which deals are worth playing: those with a fitting par, on which the better player wins.

use std::{iter, ops::RangeInclusive};

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::deal::{Deal, Level, moves_to_dig};
use crate::games::g2187::{
    engine::{Aim, SlippingPlayer},
    rules::{MOVE_LIMIT, Position},
};

/// Each daily's level and its band of par, from Monday to Sunday. A day that was not chosen ahead is
/// dealt by these, so they must not change.
const WEEK: [(usize, RangeInclusive<usize>); 7] =
    [(2, 7..=9), (2, 11..=14), (3, 15..=19), (3, 20..=24), (4, 25..=30), (4, 31..=36), (5, 37..=43)];
/// How many deals in its band a daily is chosen from.
pub const DAILY_CANDIDATES: usize = 16;
/// The trials of a candidate, each with the players' effort and the games that each plays. With only one
/// effort, the winner would be a deal on which that player's own line happens to be lucky.
const TRIALS: [(u32, u64); 6] = [(0, 32), (0, 32), (1, 8), (1, 8), (1, 8), (1, 8)];

/// The range of par for a duel at each level. A lower par is trivial, and a higher one is too much for five
/// minutes.
const DUEL_PARS: [RangeInclusive<usize>; 5] = [2..=6, 6..=18, 12..=30, 18..=42, 25..=55];
/// How many deals a duel tries, how many games it plays on each, and the skill that it asks for. They are
/// few, since players wait for the deal.
const DUEL_CANDIDATES: usize = 4;
const DUEL_GAMES: u64 = 32;
const DUEL_SKILL: f64 = 0.7;

/// Of a hundred keys, how many the better and the worse player press at random.
const SLIPS: [u64; 2] = [10, 35];

pub fn daily_level(weekday: usize) -> Level {
    Level::ALL[WEEK[weekday].0 - 1]
}

/// Finds a seed whose deal is in the weekday's band. The engine has no part in it, so it never changes.
pub fn daily_candidate(weekday: usize, seed: u64) -> u64 {
    deals_within(daily_level(weekday), WEEK[weekday].1.clone(), seed).next().map_or(seed, |(seed, _)| seed)
}

/// Splits the choice among the candidates that these seeds give into jobs of some tens of milliseconds. Each
/// job returns a candidate, and how much skill counted on it.
pub fn daily_trials(weekday: usize, seeds: [u64; DAILY_CANDIDATES]) -> Vec<impl FnOnce() -> (u64, f64)> {
    let trial = |seed: u64, (number, (effort, games)): (u64, (u32, u64))| {
        move || {
            let candidate = daily_candidate(weekday, seed);
            (candidate, skill(&Deal::new(daily_level(weekday), candidate), games, effort, 100 * number))
        }
    };
    seeds.into_iter().flat_map(|seed| (0..).zip(TRIALS).map(move |each| trial(seed, each))).collect()
}

/// The candidate on which skill counted most, over all its trials.
pub fn best_of_trials(trials: &[(u64, f64)]) -> Option<u64> {
    let total = |trials: &[(u64, f64)]| trials.iter().map(|(_, skill)| skill).sum::<f64>();
    trials.chunks(TRIALS.len()).max_by(|a, b| total(a).total_cmp(&total(b))).map(|trials| trials[0].0)
}

/// Deals a duel: the first candidate on which skill counts enough, or else the last.
pub fn duel_deal(level: Level, seed: u64) -> Deal {
    let pars = DUEL_PARS[usize::from(level.number()) - 1].clone();
    let mut deals = (1..).zip(deals_within(level, pars, seed).map(|(_, deal)| deal));
    let found =
        deals.find(|(count, deal)| *count == DUEL_CANDIDATES || skill(deal, DUEL_GAMES, 0, 0) >= DUEL_SKILL);
    found.map_or_else(|| Deal::new(level, seed), |(_, deal)| deal)
}

/// An endless series of deals whose par is in this range. Each comes with the seed that `Deal::new` makes it
/// from.
fn deals_within(level: Level, pars: RangeInclusive<usize>, seed: u64) -> impl Iterator<Item = (u64, Deal)> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
    let deals =
        iter::repeat_with(move || generator.next_u64()).map(move |seed| (seed, Deal::new(level, seed)));
    deals.filter(move |(_, deal)| pars.contains(&deal.par))
}

/// How often the better of two players takes fewer moves, from 0 to 1, with a tie as half. Each plays `games`
/// games, and every game of one is compared with every game of the other. `seed` fixes their slips.
pub fn skill(deal: &Deal, games: u64, effort: u32, seed: u64) -> f64 {
    let [better, worse] = SLIPS.map(|slips| {
        let play = |game| {
            let mut player = SlippingPlayer::new(Aim::Dig, effort, slips, (seed + game) * 100 + slips);
            let start = Position::new(deal.seed, Some(deal.board));
            moves_to_dig(start, |board| player.key(board)).unwrap_or(MOVE_LIMIT + 1)
        };
        (0..games).map(play).collect::<Vec<_>>()
    });
    let halves = better.iter().flat_map(|ours| worse.iter().map(move |theirs| 1 + theirs.cmp(ours) as i32));
    f64::from(halves.sum::<i32>()) / (2 * games * games) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_candidates_of_a_week_never_change_and_their_par_rises_from_8_to_40() {
        let seeds: Vec<_> = (0..7).map(|weekday| daily_candidate(weekday, 2187)).collect();
        let pars: Vec<_> = (0..7).map(|day| Deal::new(daily_level(day), seeds[day]).par).collect();
        assert!(pars.is_sorted() && pars[0].abs_diff(8) <= 1 && pars[6].abs_diff(40) <= 3, "{pars:?}");
        insta::assert_snapshot!(format!("{seeds:?}\n{pars:?}"));
    }

    #[test]
    fn the_choice_is_the_candidate_that_did_best_over_all_its_trials() {
        let trials = [[(1, 0.7); TRIALS.len()], [(2, 0.8); TRIALS.len()], [(3, 0.6); TRIALS.len()]];
        let mut trials = trials.concat();
        trials[0].1 = 1.0;
        assert_eq!(best_of_trials(&trials), Some(2));
    }

    #[test]
    fn skill_counts_for_more_in_a_long_dig_than_in_a_short_one() {
        let total = |level: usize| -> f64 {
            (0..4).map(|seed| skill(&Deal::new(Level::ALL[level], seed), 16, 0, 0)).sum()
        };
        assert!(total(3) > total(0).max(4.0 * 0.6));
    }

    #[test]
    fn a_duel_has_a_par_that_fits_its_level() {
        for (level, pars) in Level::ALL.into_iter().zip(DUEL_PARS).take(3) {
            assert!((0..4).all(|seed| pars.contains(&duel_deal(level, seed).par)));
        }
    }

    #[test]
    fn a_duel_skips_a_deal_that_is_mostly_luck() {
        let level = Level::ALL[1];
        let first = |seed| deals_within(level, DUEL_PARS[1].clone(), seed).next().unwrap().1;
        let seed = (0..).find(|&seed| skill(&first(seed), DUEL_GAMES, 0, 0) < 0.6).unwrap();
        assert_ne!(duel_deal(level, seed), first(seed));
    }
}
