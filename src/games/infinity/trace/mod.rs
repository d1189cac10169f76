//! Trace: guess a hidden word from its arcs.

mod answers;
mod duel;
mod help;
mod past;
mod plain;
mod puzzle;
mod record;
mod review;
mod screen;
mod statistics;
mod view;

use clap::{ArgMatches, Args, FromArgMatches};

pub use self::{duel::TraceDuel, statistics::TraceStatistics};
use self::{
    plain::PlainTrace,
    puzzle::{GUESSES, Puzzle, Refusal},
    screen::Trace,
    statistics::StatisticsScreen,
};
use super::{
    hunt,
    rules::{LENGTH, Word},
};
use crate::{
    games::{
        Attempt, Command, Console, Launch, Mode, Output, PlainOpening, Ranking, SaveFormat, Score, Seeded,
        past::PastDays,
    },
    model::Day,
    ui::{Context, Opening},
};

const PLACES: [&str; LENGTH] = ["1st", "2nd", "3rd", "4th", "5th"];

pub const DAILY: Mode = Mode {
    id: "trace",
    title: "Daily Trace",
    label: "Trace",
    about: "One word to guess from its arcs",
    format: Some(SaveFormat::seeded::<Puzzle>()),
    ranking: Some(Ranking {
        score: Score::Fewest { what: "Guesses", of: GUESSES as u64 + 1 },
        review: Some(review::launch),
        bots: Some(("trace-bots", "Trace bots")),
        ..Ranking::POINTS
    }),
    daily: true,
    undo: false,
    screen: |save, cx| Box::new(Trace::new(resumed(Attempt::resume(save, cx), cx))),
};

pub const PRACTICE: Mode = Mode {
    id: "trace-practice",
    title: "Trace practice",
    label: "Trace practice",
    about: "Guess a word from its arcs, as often as you like.",
    format: None,
    ranking: None,
    daily: false,
    undo: false,
    screen: |_, _| Box::new(Trace::new(practice(rand::random()))),
};

pub const PAST: Mode = Mode {
    id: "trace-past",
    title: "Past Traces",
    label: "Past Traces",
    about: "The words of earlier days. Not ranked.",
    screen: |_, cx| Box::new(PastDays::new(&past::LIST, cx)),
    ..PRACTICE
};

pub const STATISTICS: Mode = Mode {
    id: "trace-statistics",
    title: "Trace statistics",
    label: "Trace statistics",
    about: "Your wins at the daily Trace, and the guesses that they took.",
    screen: |_, cx| Box::new(StatisticsScreen::new(cx)),
    ..PRACTICE
};

pub const COMMAND: Command =
    Command { name: "trace", title: "Today's Trace", arguments: Options::augment_args, launch };

/// Play today's Trace: guess the word from its arcs
#[derive(Args)]
struct Options {
    /// Read a guess a line from stdin; automatic without a terminal
    #[arg(long)]
    plain: bool,
    /// Plain mode, with a line of JSON for each guess; the result is ranked as a bot's
    #[arg(long)]
    json: bool,
    /// A practice word, the same for the same number (unsaved and unranked)
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// A practice word, chosen by chance
    #[arg(long, conflicts_with = "seed")]
    practice: bool,
    /// An earlier day's word, up to a year ago (unsaved and unranked)
    #[arg(long, value_name = "YYYY-MM-DD", conflicts_with_all = ["seed", "practice", "review"])]
    day: Option<Day>,
    /// Review your last finished daily or duel, guess by guess
    #[arg(long, conflicts_with_all = ["seed", "practice"])]
    review: bool,
}

fn launch(arguments: &ArgMatches, console: Console) -> Result<Launch, clap::Error> {
    let Options { plain, json, seed, practice: is_practice, day, review } =
        Options::from_arg_matches(arguments)?;
    if review {
        return Ok(Launch::Review(&DAILY, Output::of(plain, json, console)));
    }
    let is_plain = plain || json || !console.is_interactive();
    match day {
        Some(day) if is_plain => {
            let build = move |_, cx: &mut Context| {
                Ok(PlainTrace::boxed(Attempt::unsaved(past::puzzle_of(day, cx.world)?), json))
            };
            return Ok(Launch::Plain(PlainOpening { slot: None, build: Box::new(build) }));
        }
        Some(day) => return Ok(Launch::Screen(past::opening(day))),
        None => {}
    }
    let seed = seed.or_else(|| is_practice.then(rand::random));
    Ok(match (seed, is_plain) {
        (None, false) => Launch::Screen(DAILY.opening()),
        (None, true) => {
            Launch::Plain(DAILY.plain(json, move |attempt, cx| PlainTrace::boxed(resumed(attempt, cx), json)))
        }
        (Some(seed), false) => Launch::Screen(Opening::unsaved(move |_| Trace::new(practice(seed)))),
        (Some(seed), true) => Launch::Plain(PlainOpening {
            slot: None,
            build: Box::new(move |_, _| Ok(PlainTrace::boxed(practice(seed), json))),
        }),
    })
}

fn practice(seed: u64) -> Attempt<Puzzle> {
    Attempt::unsaved(Puzzle::deal(seed, None))
}

/// The connection that won may have been cut before Hunt was told, so it is told again.
fn resumed(attempt: Attempt<Puzzle>, cx: &mut Context) -> Attempt<Puzzle> {
    add_to_hunt(&attempt, cx);
    attempt
}

fn guess(attempt: &mut Attempt<Puzzle>, text: &str, cx: &mut Context) -> Result<Word, Refusal> {
    let word = attempt.game().check(text)?;
    attempt.play(word, cx, |puzzle| puzzle.guess(text).ok()).ok_or(Refusal::Over)?;
    add_to_hunt(attempt, cx);
    Ok(word)
}

fn counts_in_hunt(attempt: &Attempt<Puzzle>) -> bool {
    attempt.game().is_won() && attempt.daily().is_some_and(answers::is_sunday)
}

fn add_to_hunt(attempt: &Attempt<Puzzle>, cx: &mut Context) {
    if counts_in_hunt(attempt) {
        hunt::count_as_found(attempt.game().answer, cx);
    }
}
