//! The days on which a daily was finished: a column for each week, and a row for each weekday.

use ratatui::{
    buffer::Buffer,
    layout::{Flex, Layout, Rect},
    text::{Line, Span, Text},
    widgets::Widget,
};

use crate::{model::Day, term::Ink};

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const LABEL_WIDTH: u16 = 4;
const LEGEND_WIDTH: u16 = 17;
/// So many always hold the start of a month.
const FEWEST_WEEKS: u16 = 5;

/// Eight rows high, and as wide as the weeks since the first daily, up to a year or as many as fit.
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
        let monday_of = |day: Day| day.0.saturating_sub(day.weekday() as u16);
        let this_monday = monday_of(self.today);
        let first_monday = self.played.iter().min().map_or(this_monday, |&day| monday_of(day));
        let weeks = (this_monday.saturating_sub(first_monday) / 7 + 1)
            .clamp(FEWEST_WEEKS, 53)
            .min(area.width.saturating_sub(LABEL_WIDTH) / 2);
        let width = LABEL_WIDTH + 2 * weeks + 1;
        let legend_width = if width + LEGEND_WIDTH <= area.width { LEGEND_WIDTH } else { 0 };
        let [area, legend] = Layout::horizontal([width, legend_width]).flex(Flex::Center).areas(area);
        let key = |mark, ink: Ink, meaning| Span::styled(mark, ink) + Span::styled(meaning, Ink::DIM);
        let keys =
            [Line::default(), key("  ● ", Ink::GOOD, "a daily done"), key("  o ", Ink::ACCENT, "today")];
        Text::from_iter(keys).render(legend, buf);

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::text_of;

    #[test]
    fn it_grows_with_the_weeks_since_the_first_daily() {
        let today = Day(20812);
        for (days_ago, weeks) in [(0, 5), (70, 11), (700, 28)] {
            let mut buffer = Buffer::empty(Rect::new(0, 0, 60, 8));
            Calendar { played: &[Day(today.0 - days_ago)], today }.render(buffer.area, &mut buffer);
            let text = text_of(&buffer);
            assert_eq!(text.lines().nth(3).unwrap().matches('·').count(), weeks, "{text}");
        }
    }
}
