//! Training: digs without end at a chosen level. Each one's save carries the totals of those before.

use super::{
    Dig, DigScreen, TRAINING,
    deal::{Deal, Level},
    plain::PlainDig,
    totals::LevelTotals,
};
use crate::{
    games::{Attempt, Choice, Picker, PlainOpening, Progress, Record, Save, SaveFormat},
    model::{Merged, Saves},
    ui::{Context, Opening, Screen},
};

pub const FORMAT: SaveFormat = SaveFormat { progress, merge, ..SaveFormat::seeded::<Dig>() };

const PARTS: [&str; 5] = [
    "Three 729s: one merge.",
    "Two 729s and three 243s: two merges.",
    "From three 81s: three merges.",
    "From three 27s: four merges.",
    "From three 9s: five merges.",
];

/// Opens the dig that is under way, or else the choice of a level.
pub fn open(save: Save, cx: &mut Context) -> Box<dyn Screen> {
    let attempt = Attempt::<Dig>::resume(save, cx);
    if attempt.is_saved() && !attempt.is_finished() {
        Box::new(DigScreen::new(attempt))
    } else {
        Box::new(picker())
    }
}

pub fn picker() -> Picker {
    let intro = "Make 2187 from its parts. Par is the computer's moves.";
    Picker::new("Dig training", intro, |saves, _| levels(saves))
}

pub fn opening(level: Level) -> Opening {
    let build = move |text, cx: &mut Context| -> Box<dyn Screen> {
        let attempt = Attempt::resume(Save { mode: &TRAINING, text, is_kept: false }, cx);
        Box::new(DigScreen::new(at_level(attempt, level)))
    };
    Opening { slot: Some(TRAINING.id.into()), build: std::sync::Arc::new(build) }
}

pub fn plain(level: Level, json: bool) -> PlainOpening {
    // Training has no leaderboard, so nothing is marked as a bot's.
    TRAINING.plain(false, move |attempt, _| PlainDig::boxed(at_level(attempt, level), json))
}

/// Goes on with a dig that is under way at this level, and deals a new one otherwise.
fn at_level(mut attempt: Attempt<Dig>, level: Level) -> Attempt<Dig> {
    if attempt.is_finished() || attempt.game().deal.level != level {
        let mut dig = Dig::new(Deal::new(level, rand::random()));
        dig.earlier = attempt.game().totals();
        attempt.replace(dig);
    }
    attempt
}

fn levels(saves: &Saves) -> Vec<Choice> {
    let record = saves.get(TRAINING.id).and_then(|text| text.parse::<Record<Dig>>().ok());
    let totals = record.as_ref().map(|record| record.game.totals()).unwrap_or_default();
    let open = record.filter(|record| !record.is_finished()).map(|record| record.game.deal.level);
    let choice = |(level, parts): (Level, &str)| {
        let (status, about) = match open {
            Some(open) if open == level => ("under way".into(), parts.into()),
            Some(open) => {
                (totals.at(level).to_string(), format!("{parts} A move here ends your level {open} dig."))
            }
            None => (totals.at(level).to_string(), parts.into()),
        };
        Choice { status, ..Choice::new(format!("Level {level}"), about, opening(level)) }
    };
    Level::ALL.into_iter().zip(PARTS).map(choice).collect()
}

fn progress(text: &str) -> Option<Progress> {
    let record: Record<Dig> = text.parse().ok()?;
    let is_finished = record.is_finished();
    let total: LevelTotals = if is_finished { record.game.totals() } else { record.game.earlier }.total();
    let summary = if total.played == 0 { "a first dig".into() } else { total.to_string() };
    Some(Progress { summary, daily: None, is_finished, has_scored: record.game.is_dug() })
}

/// Merges two training saves: the totals of a finished one are added to the other.
fn merge(kept: &str, other: &str) -> Merged {
    match (kept.parse::<Record<Dig>>(), other.parse::<Record<Dig>>()) {
        (Ok(mut open), Ok(done)) | (Ok(done), Ok(mut open)) if done.is_finished() => {
            open.game.earlier = open.game.earlier.plus(done.game.totals());
            Merged::One(open.to_string())
        }
        _ => Merged::KeepBoth,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::g2187::par;

    #[test]
    fn linking_adds_up_the_tallies_and_keeps_the_dig_under_way() {
        let play = |seed, moves| {
            let mut dig = Dig::new(Deal::new(Level::ALL[2], seed));
            for _ in 0..moves {
                par::par_key(&dig.state().board).and_then(|key| dig.press(key));
            }
            Record::new(dig, None).to_string()
        };
        let done = play(1, 200);
        let open = play(2, 1);
        for merged in [merge(&done, &open), merge(&open, &done)] {
            let Merged::One(text) = merged else { panic!("kept apart") };
            let dig = text.parse::<Record<Dig>>().unwrap().game;
            assert_eq!(
                (dig.state().moves, dig.earlier.total()),
                (1, LevelTotals { played: 1, dug: 1, over_par: 0 })
            );
        }
        assert_eq!(merge(&open, &play(3, 1)), Merged::KeepBoth);
    }
}
