//! The profile's chart of skill at Dig, week by week: how many moves the player's average key wasted.
//!
//! Nothing is stored for it. The digs are graded when the page opens, newest first, so old and new
//! weeks are always judged by the same engine.

use std::collections::VecDeque;

use ratatui::{
    layout::{
        Constraint::{Fill, Length},
        Layout, Rect,
    },
    text::Line,
    widgets::{Bar, BarChart},
};

use crate::{
    games::Losses,
    model::{DatedResult, Day, Error},
    term::Ink,
    ui::{Context, Frame, Pending, Request, bar_symbols, highlight, prose, rows_of},
};

const WEEKS: usize = 12;
/// How many of each week's latest digs are graded.
const DIGS_A_WEEK: usize = 20;
/// How many games are read in all, of whatever kind.
const MAX_READ: usize = 1000;
const BAR_WIDTH: u16 = 5;

#[derive(Clone, Copy, Default)]
struct Week {
    digs: usize,
    losses: Losses,
}

impl Week {
    /// The mean cost of a key, in hundredths of a move.
    fn lost_a_move(&self) -> Option<u64> {
        self.losses.lost.checked_div(self.losses.moves)
    }
}

#[derive(Default)]
pub struct Skill {
    /// The weeks, with this one first.
    weeks: [Week; WEEKS],
    games: Pending<Vec<DatedResult>>,
    read: usize,
    /// The last game that was read, while reading on could still add to the chart.
    last: Option<DatedResult>,
    /// The records that are still to be graded, each with the index of its week.
    ungraded: VecDeque<(usize, String)>,
    graded: Pending<(usize, Losses)>,
    error: Option<Error>,
}

impl Skill {
    pub fn load(cx: &mut Context) -> Self {
        Self { games: cx.ask(|reply| Request::History(None, reply)), ..Self::default() }
    }

    fn is_working(&self) -> bool {
        self.games.is_waiting() || self.graded.is_waiting()
    }

    pub fn take_answers(&mut self, cx: &mut Context) {
        if let Err(error) = self.take(cx.world.today) {
            self.error = Some(error);
        }
        if self.is_working() || self.error.is_some() {
            return;
        }
        if let Some((week, record)) = self.ungraded.pop_front() {
            self.graded = cx.solve(move || (week, Losses::of(&record)));
        } else if let Some(last) = self.last.take() {
            self.games = cx.ask(|reply| Request::History(Some(last), reply));
        }
    }

    fn take(&mut self, today: Day) -> Result<(), Error> {
        if let Some((week, Losses { lost, moves })) = self.graded.take().transpose()? {
            self.weeks[week].losses.lost += lost;
            self.weeks[week].losses.moves += moves;
        }
        for mut game in self.games.take().transpose()?.into_iter().flatten() {
            let ago = today.week().saturating_sub(Day::of(game.at).week()) as usize;
            let record = std::mem::take(&mut game.result.record);
            if let Some(week) = self.weeks.get_mut(ago)
                && week.digs < DIGS_A_WEEK
                && Losses::apply_to(&game.result)
            {
                week.digs += 1;
                self.ungraded.push_back((ago, record));
            }
            self.read += 1;
            self.last = Some(game).filter(|_| ago < WEEKS && self.read < MAX_READ);
        }
        Ok(())
    }

    pub fn render(&self, frame: &mut Frame, area: Rect) {
        let oldest = self.weeks.iter().rposition(|week| week.lost_a_move().is_some());
        let note = prose(self.note());
        let [caption, chart, _, under] =
            Layout::vertical([Length(2), Fill(1), Length(1), Length(rows_of(&note, area.width))]).areas(area);
        let Some(oldest) = oldest else { return frame.render_widget(note.centered(), area) };
        frame.render_widget(Line::styled("Dig: moves lost a move, by week", Ink::TEXT.bold()), caption);

        let today = frame.world.today;
        let bar = |ago: usize| {
            let monday = Day(today.0.saturating_sub((today.weekday() + 7 * ago) as u16)).to_string();
            let lost = self.weeks[ago].lost_a_move();
            let ink = if ago == 0 { Ink::ACCENT } else { Ink::COOL };
            let bar = Bar::with_label(
                Line::styled(monday["YYYY-".len()..].to_owned(), Ink::DIM),
                lost.unwrap_or(0),
            );
            bar.text_value(lost.map_or(String::new(), in_moves))
                .style(ink)
                .value_style(highlight(ink, frame.look))
        };
        let shown = (oldest + 1).max(4).min(usize::from((area.width + 1) / (BAR_WIDTH + 1)));
        let bars = BarChart::new((0..shown).rev().map(bar).collect::<Vec<_>>());
        frame.render_widget(bars.bar_width(BAR_WIDTH).bar_set(bar_symbols(frame.look)), chart);
        frame.render_widget(note, under);
    }

    fn note(&self) -> Line<'static> {
        let mut figures = self.weeks.iter().filter_map(Week::lost_a_move);
        let (text, ink) = match (&self.error, figures.next(), figures.next()) {
            (Some(error), ..) => (error.to_string(), Ink::BAD),
            _ if self.is_working() => ("Grading your digs…".into(), Ink::DIM),
            (_, None, _) => {
                ("Finish a dig, and see here what your mistakes cost, week by week.".into(), Ink::DIM)
            }
            (_, Some(now), Some(before)) if now < before => {
                (format!("Down from {} to {}. Lower is better.", in_moves(before), in_moves(now)), Ink::GOOD)
            }
            (_, Some(now), _) => (format!("{} lost a move. Lower is better.", in_moves(now)), Ink::DIM),
        };
        Line::styled(text, ink)
    }
}

fn in_moves(hundredths: u64) -> String {
    format!("{}.{:02}", hundredths / 100, hundredths % 100)
}
