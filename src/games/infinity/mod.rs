//! Infinity Words: five-letter words whose arcs draw ∞ on the alphabet.

mod arcs;
mod checker;
mod help;
mod hunt;
mod rules;
mod sprint;
mod view;
mod words;

use std::ffi::OsString;

use clap::{Args, FromArgMatches, error::ErrorKind};
use serde_json::{Value, json};

use self::{
    checker::{Checker, Report},
    hunt::{Found, Hunt},
    sprint::{Round, Sprint},
};
use super::{Console, Filter, Game, Launch, Leaderboard, Mode};
use crate::{
    model::{Merged, Saves, slot_family},
    ui::World,
};

const HUNT: &str = "hunt";
const SPRINT: &str = "sprint";
/// Both a slot and a board.
const SPRINT_DAILY: &str = "sprint-daily";

/// Play Infinity Words, or check words given here or on stdin
#[derive(Args)]
#[command(after_help = "Exits 0 if every word is an infinity word, else 1. Only the shape is judged.\n\
    The games' word lists come from SCOWL, copyright Kevin Atkinson and others: see --licence.")]
struct Options {
    #[arg(value_name = "WORD")]
    words: Vec<OsString>,
    /// Print each infinity word in the input once
    #[arg(long)]
    find: bool,
    /// Play Sprint instead of Hunt
    #[arg(long, conflicts_with_all = ["words", "find"])]
    sprint: bool,
    /// Play today's Sprint
    #[arg(long, conflicts_with_all = ["words", "find"])]
    daily: bool,
    /// Print the word lists' copyright notice
    #[arg(long, alias = "license")]
    licence: bool,
}

pub struct InfinityWords;

impl Game for InfinityWords {
    fn name(&self) -> &'static str {
        "infinity"
    }

    fn title(&self) -> &'static str {
        "Infinity Words"
    }

    fn blurb(&self) -> &'static str {
        "Five letters that loop the alphabet."
    }

    fn modes(&self, saves: &Saves, world: &World) -> Vec<Mode> {
        let found: Found = saves.get(HUNT).and_then(|text| text.parse().ok()).unwrap_or_default();
        let todays = saves.get(SPRINT_DAILY).and_then(|text| text.parse::<Round>().ok());
        let daily = match todays.filter(|round| round.daily == Some(world.today)) {
            Some(round) => format!("Done for today: {}.", sprint::result(&round)),
            None => format!("The same Sprint for everyone on {}. One try.", world.today),
        };
        vec![
            Mode::new(
                "Hunt",
                format!("Find the infinity words of English: {}.", found.summary()),
                Hunt::opening(),
            ),
            Mode::new("Sprint", "Sixty seconds: infinity word or not?", Sprint::opening()),
            Mode::new("Daily", daily, Sprint::daily_opening()),
        ]
    }

    fn leaderboards(&self) -> &'static [Leaderboard] {
        &[
            Leaderboard { id: SPRINT, title: "Sprint", feat: "Right", daily: false, replay: None },
            Leaderboard { id: SPRINT_DAILY, title: "Daily Sprint", feat: "Right", daily: true, replay: None },
        ]
    }

    fn command(&self) -> clap::Command {
        Options::augment_args(clap::Command::new(self.name()))
    }

    fn launch(&self, arguments: &clap::ArgMatches, console: Console) -> Result<Launch, clap::Error> {
        let Options { words, find, sprint, daily, licence } = Options::from_arg_matches(arguments)?;
        if licence {
            return Ok(Launch::Print { text: include_bytes!("words/SCOWL-COPYRIGHT").into(), status: 0 });
        }
        if console.is_interactive() && words.is_empty() && !find {
            return Ok(Launch::Screen(match (daily, sprint) {
                (true, _) => Sprint::daily_opening(),
                (_, true) => Sprint::opening(),
                _ => Hunt::opening(),
            }));
        }
        if sprint || daily {
            return Err(clap::Error::raw(
                ErrorKind::ArgumentConflict,
                "Sprint needs a terminal; use ssh -t\n",
            ));
        }
        let mut checker = Checker::new(match console.screen {
            _ if find => Report::Find(Default::default()),
            Some((caps, window)) if !words.is_empty() => Report::Pictures { caps, window, drawn: 0 },
            _ => Report::Lines,
        });
        if words.is_empty() {
            return Ok(Launch::Filter(Box::new(checker)));
        }
        let mut text = Vec::new();
        for word in words {
            let _ = checker.feed(format!(" {}", word.to_string_lossy()).as_bytes(), &mut text);
        }
        Ok(Launch::Print { status: checker.finish(&mut text), text })
    }

    fn slots(&self) -> &'static [&'static str] {
        &[HUNT, SPRINT_DAILY]
    }

    fn describe(&self, slot: &str, text: &str) -> Option<Value> {
        if slot_family(slot) == HUNT {
            let Found(words) = text.parse().ok()?;
            return Some(json!({ "found": words.iter().map(|word| word.as_str()).collect::<Vec<_>>() }));
        }
        let round: Round = text.parse().ok()?;
        Some(json!({ "day": round.daily?.to_string(), "score": round.score, "right": round.right() }))
    }

    fn merge(&self, slot: &str, kept: &str, other: &str) -> Merged {
        let merged = if slot_family(slot) == HUNT {
            Option::zip(kept.parse::<Found>().ok(), other.parse().ok())
                .map(|(ours, theirs)| ours.union(theirs).to_string())
        } else {
            // Scores are on the boards; this save only marks a day's try as used.
            let day = |text: &str| text.parse::<Round>().ok().map(|round| round.daily);
            Option::zip(day(kept), day(other))
                .map(|(ours, theirs)| if theirs > ours { other } else { kept }.into())
        };
        merged.map_or(Merged::KeepBoth, Merged::One)
    }
}
