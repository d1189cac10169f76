//! The days on which a daily was finished: a column for each week, and a row for each weekday.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span, Text},
    widgets::Widget,
};

use crate::{model::Day, term::Ink};

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const LABEL_WIDTH: u16 = 4;

/// Eight rows high, and as many weeks wide as fit, up to a year.
pub struct Calendar<'a> {
    pub played: &'a [Day],
    pub today: Day,
}

impl Calendar<'_> {
    fn cell(&self, day: Day) -> Span<'static> {
        match day {
            _ if day > self.today => Span::raw("  "),
            _ if self.played.contains(&day) => Span::styled("● ", Ink::GOOD),
            _ if day == self.today => Span::styled("o ", Ink::ACCENT),
            _ => Span::styled("· ", Ink::DIM),
        }
    }
}

impl Widget for Calendar<'_> {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let weeks = (area.width.saturating_sub(LABEL_WIDTH) / 2).min(53);
        let this_monday = self.today.0.saturating_sub(self.today.weekday() as u16);
        let mondays: Vec<_> = (0..weeks).rev().filter_map(|ago| this_monday.checked_sub(7 * ago)).collect();

        let mut months = String::new();
        for (week, &monday) in mondays.iter().enumerate() {
            let (month, day_of_month) = Day(monday).month_and_day();
            if day_of_month <= 7 {
                months = format!("{months:0$}{1}", usize::from(LABEL_WIDTH) + 2 * week, MONTHS[month - 1]);
            }
        }
        let row = |(weekday, name): (u16, &str)| {
            let cells = mondays.iter().map(|monday| self.cell(Day(monday.saturating_add(weekday))));
            Line::from_iter([Span::styled(format!("{name} "), Ink::DIM)].into_iter().chain(cells))
        };
        let rows = (0..).zip(Day::WEEKDAYS).map(row);
        Text::from_iter([Line::styled(months, Ink::DIM)].into_iter().chain(rows)).render(area, buf);
    }
}
