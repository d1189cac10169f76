//! Chooses the digs of the days to come, and stores them.
//!
//! Nobody waits for this task: a day that it did not reach in time keeps its first candidate for ever. So it
//! must never choose a day that some replica may have dealt, or may deal before it has read the choice.

use std::{sync::Arc, time::Duration};

use tokio::time::sleep;

use super::{Arcade, thread_pool::PoolQuota, work_budget::WorkBudget};
use crate::{
    games,
    metrics::LabelledCounter,
    model::{Dailies, Day},
    store,
};

/// How often to look for a day to choose. The first check waits too, which leaves the processor to the
/// players who reconnect after a restart.
const CHECK_EVERY: Duration = Duration::from_secs(60);
/// How many days ahead the nearest choice is. Tomorrow may begin before every replica has read the choice.
const NEAREST: u16 = 2;
const FURTHEST: u16 = 14;

pub async fn run(arcade: Arc<Arcade>) {
    loop {
        sleep(CHECK_EVERY).await;
        while choose_next(&arcade, games::dig_trials).await.unwrap_or(false) {}
    }
}

/// Reads the stored choices, and chooses one more day. Returns whether there was a day to choose.
async fn choose_next<Trial>(
    arcade: &Arcade,
    trials_for: fn(&Dailies, Day) -> Vec<Trial>,
) -> store::Result<bool>
where
    Trial: FnOnce() -> (u64, f64) + Send + 'static,
{
    let store = &arcade.store;
    let last = arcade.store.read_chosen_digs().await?;
    let Some(day) = next_day(arcade.clock.today(), store.daily.first_chosen, last) else { return Ok(false) };
    // One job at a time, so that players' jobs get their turns in between.
    let turns = PoolQuota::new(Arc::new(WorkBudget::new(0, LabelledCounter::default())), Duration::ZERO);
    let mut trials = Vec::new();
    for trial in trials_for(&store.daily, day) {
        trials.push(arcade.solver.run(&turns, trial).await?);
    }
    // On a busy server, or one that was suspended, the trials may have taken so long that the day is too
    // near.
    let is_in_time = next_day(arcade.clock.today(), store.daily.first_chosen, last) == Some(day);
    if is_in_time && let Some(seed) = games::best_of_trials(&trials) {
        store.choose_dig(day, seed).await?;
    }
    Ok(true)
}

/// The next day to choose, if any. A gap before the `last` choice is never filled, since its days may have
/// been dealt, whatever this replica's clock says.
fn next_day(today: Day, first_chosen: Day, last: Option<Day>) -> Option<Day> {
    let after = |day: Day, days: u16| day.0.checked_add(days).map(Day);
    let next = after(today, NEAREST)?.max(first_chosen).max(last.map_or(Some(today), |last| after(last, 1))?);
    (next <= after(today, FURTHEST)?).then_some(next)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        arcade::Limits,
        games::fixtures::par_keys,
        model::Address,
        store::{Location, Store},
    };

    #[test]
    fn only_days_after_tomorrow_and_after_the_last_choice_are_chosen() {
        let next = |today, first, last: Option<u16>| next_day(Day(today), Day(first), last.map(Day));
        assert_eq!(next(100, 100, None), Some(Day(102)));
        assert_eq!(next(100, 50, Some(113)), Some(Day(114)));
        assert_eq!(next(100, 50, Some(114)), None);
        assert_eq!(next(200, 50, Some(114)), Some(Day(202)), "after downtime");
        assert_eq!(next(150, 50, Some(214)), None, "with the clock set back");
        assert_eq!(next(45, 50, None), Some(Day(50)));
        assert_eq!(next(u16::MAX, 50, None), None);
    }

    #[tokio::test]
    async fn replicas_agree_on_a_chosen_day_and_on_those_that_came_too_soon() {
        let folder = tempfile::tempdir().unwrap();
        let location = Location::Sqlite(folder.path().join("db"));
        let replica =
            async || Arcade::new(Store::open(&location).await.unwrap(), Address::Local, Limits::default());
        let one = replica().await;
        let other = replica().await;
        let monday = (one.store.daily.first_chosen.0 + NEAREST..).map(Day).find(|day| day.weekday() == 0);
        let monday = monday.unwrap();
        let week =
            |arcade: &Arcade| [2, 1, 0].map(|back| par_keys(&arcade.store.daily, Day(monday.0 - back)));
        let unchosen = week(&replica().await);

        one.clock.set(i64::from(monday.0 - NEAREST) * Day::SECONDS);
        // All the trials would take an unoptimised test a minute.
        let last_trial = |dailies: &Dailies, day| Vec::from_iter(games::dig_trials(dailies, day).pop());
        assert!(choose_next(&one, last_trial).await.unwrap());

        for arcade in [&one, &other] {
            assert_eq!(arcade.store.read_chosen_digs().await.unwrap(), Some(monday));
        }
        let chosen = week(&replica().await);
        assert_eq!([week(&one), week(&other)], [chosen.clone(), chosen.clone()]);
        assert_eq!(chosen[..2], unchosen[..2]);
        assert!((7..=9).contains(&chosen[2].len()), "{chosen:?}");
        let (last_candidate, _) = last_trial(&one.store.daily, monday).remove(0)();
        assert_eq!(other.store.daily.dig_seed(monday, || 0), last_candidate);
    }
}
