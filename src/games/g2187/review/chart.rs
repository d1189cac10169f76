//! The whole game in one chart: how things stood, coloured by how well each stretch was played.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::Style,
    symbols::bar,
    text::{Line, Span},
    widgets::{Fill, Sparkline, SparklineBar, Widget},
};

use super::analysis::Graded;
use crate::term::{Ink, Look};

/// A column of a long game stands for many moves, and this many are enough to average.
const SAMPLES: usize = 64;
const ASCII_BARS: bar::Set = bar::Set {
    full: "#",
    seven_eighths: "#",
    three_quarters: "#",
    five_eighths: "=",
    half: "=",
    three_eighths: "=",
    one_quarter: "_",
    one_eighth: "_",
    empty: " ",
};

pub struct Chart<'a> {
    /// Those graded so far, of `moves`.
    pub graded: &'a [Graded],
    pub moves: usize,
    pub cursor: usize,
    pub look: Look,
}

impl Chart<'_> {
    fn bar(&self, column: usize, columns: usize) -> SparklineBar {
        let start = column * self.moves / columns;
        let end = ((column + 1) * self.moves / columns).max(start + 1);
        let Some(stretch) = self.graded.get(start..end) else { return 0.into() };
        let samples = || stretch.iter().step_by(stretch.len().div_ceil(SAMPLES));
        let mean = |of: fn(&Graded) -> u8| {
            samples().map(|graded| u64::from(of(graded))).sum::<u64>() / samples().len() as u64
        };
        let ink = accuracy_ink(mean(|graded| graded.verdict.accuracy) as u8);
        SparklineBar::from(mean(|graded| graded.outlook).max(7)).style(Style::from(ink))
    }
}

impl Widget for Chart<'_> {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let columns = usize::from(area.width);
        let bars: Vec<_> = (0..columns).map(|column| self.bar(column, columns)).collect();
        let symbols = if self.look.unicode { bar::NINE_LEVELS } else { ASCII_BARS };
        Sparkline::default().data(bars).max(100).bar_set(symbols).render(area, buf);
        let column = (self.cursor * columns).div_ceil(self.moves.max(1)).min(columns.saturating_sub(1));
        let cursor = Rect { x: area.x + column as u16, width: 1, ..area };
        Fill::new("┃").style(Ink::TEXT).render(cursor.intersection(area), buf);
    }
}

pub fn colour_key() -> Line<'static> {
    let entries = [("● accurate  ", 100), ("● loose  ", 50), ("● poor", 0)];
    entries.map(|(words, accuracy)| Span::styled(words, accuracy_ink(accuracy))).into_iter().collect()
}

pub fn accuracy_ink(accuracy: u8) -> Ink {
    match accuracy {
        65.. => Ink::GOOD,
        21.. => Ink::ACCENT,
        _ => Ink::BAD,
    }
}
