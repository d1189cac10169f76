//! The dailies of earlier days, which anyone may try freely: which days are open, and the list of them.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::{Choice, Mode, Picker};
use crate::{
    model::{DailyScore, Day},
    term::Ink,
    ui::{Context, Event, Frame, Hint, Opening, Pending, Request, Screen, World},
};

const DAYS_LISTED: u16 = 28;

/// Refuses today, which is for one try, and later days, which are secret. `game` names the daily.
pub fn check_is_over(day: Day, game: &str, world: &World) -> Result<(), String> {
    if day < world.today {
        Ok(())
    } else if day > world.today {
        Err(format!("{day} has not come yet, in UTC. Choose a day before {}.", world.today))
    } else {
        Err(format!("{day} is not over yet, in UTC. For today's {game}, leave out --day."))
    }
}

/// What one game's list of past days is made from.
pub struct PastGame {
    pub daily: &'static Mode,
    pub title: &'static str,
    pub intro: &'static str,
    /// The command that takes `--day`.
    pub command: &'static str,
    /// As in "dug in 17" and "not dug".
    pub won: &'static str,
    /// A sentence about a day's deal.
    pub about: fn(Day) -> String,
    pub opening: fn(Day) -> Opening,
}

impl PastGame {
    /// `scores` is `None` if they could not be read, and then no day is called missed.
    fn choice(&self, day: Day, scores: Option<&[DailyScore]>, world: &World) -> Choice {
        let leaderboards = [self.daily.leaderboard(), self.daily.bots_leaderboard()];
        let tried = leaderboards.into_iter().flatten().find_map(|leaderboard| {
            let own = scores?.iter().find(|own| own.day == day && own.leaderboard == leaderboard.id)?;
            Some((leaderboard.score, own.score))
        });
        let (status, ink) = match tried {
            None if scores.is_none() => (String::new(), Ink::DIM),
            None => ("missed".into(), Ink::COOL),
            Some((_, 0)) => (format!("× not {}", self.won), Ink::DIM),
            Some((scale, score)) => (format!("● {} in {}", self.won, scale.show(score)), Ink::GOOD),
        };
        let command = world.address.screen(&format!("{} --day {day}", self.command));
        let about = format!("{} Its command:\n{command}", (self.about)(day));
        let name = format!("{} {day}", Day::WEEKDAYS[day.weekday()]);
        Choice { status, ink, ..Choice::new(name, about, (self.opening)(day)) }
    }

    fn picker(&'static self, scores: Option<Arc<[DailyScore]>>) -> Picker {
        Picker::new(self.title, self.intro, move |_, world| {
            let days = (world.today.0.saturating_sub(DAYS_LISTED)..world.today.0).rev().map(Day);
            days.map(|day| self.choice(day, scores.as_deref(), world)).collect()
        })
    }
}

/// The last four weeks of one daily, each day with how the player's own try went.
pub struct PastDays {
    game: &'static PastGame,
    scores: Pending<Vec<DailyScore>>,
    picker: Picker,
}

impl PastDays {
    pub fn new(game: &'static PastGame, cx: &mut Context) -> Self {
        Self { game, scores: cx.ask(Request::DailyScores), picker: game.picker(None) }
    }
}

impl Screen for PastDays {
    fn title(&self) -> &str {
        self.game.title
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        if let Some(Ok(scores)) = self.scores.take() {
            self.picker = self.game.picker(Some(scores.into()));
            self.picker.handle(Event::Shown, cx);
        }
        self.picker.handle(event, cx);
    }

    fn render(&self, frame: &mut Frame, area: Rect) {
        self.picker.render(frame, area);
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        self.picker.hints(world)
    }

    fn is_loading(&self) -> bool {
        self.scores.is_waiting() || self.picker.is_loading()
    }

    fn scrolls(&self) -> bool {
        true
    }
}
