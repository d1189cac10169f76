//! How far each player has got: all that rivals and watchers see of a run under way.

use std::cmp::Reverse;

use ratatui::{
    buffer::Buffer,
    layout::{
        Constraint::{Fill, Length},
        Layout, Rect,
    },
    text::{Line, Span},
    widgets::{Row, Table, Widget},
};
use serde::{Deserialize, Serialize};

use super::clock;
use crate::{
    model::{End, Run, Runner, TIME_LIMIT, counted},
    term::{Ink, Look},
    ui::{SeenDuel, gauge},
};

/// Runs that start within so many milliseconds start together.
const TOGETHER: i64 = 1000;

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Lane {
    pub name: String,
    pub moves: usize,
    pub merges: u8,
    pub seconds: u16,
    pub end: Option<End>,
}

/// The lanes of the runs that have started: the player's own, and then their rivals', the furthest first.
pub struct Race {
    pub own: Option<Lane>,
    pub rivals: Vec<Lane>,
    /// When a lane will next change by itself, in Unix milliseconds.
    pub changes_at: Option<i64>,
}

impl Race {
    /// While the player's clock runs, an earlier run is shown as it stood at that time of its own.
    pub fn at(seen: &SeenDuel, now: i64) -> Self {
        let own = seen.run();
        let own_start = own.as_ref().filter(|run| run.finish.is_none()).and_then(|run| run.started_at);
        let mut changes_at = None::<i64>;
        let mut lane = |run: &Run| {
            let started_at = run.started_at?;
            let is_earlier = |own: &i64| run.runner != Runner::Player || started_at + TOGETHER < *own;
            let replayed_from = own_start.filter(is_earlier);
            let elapsed = (now - replayed_from.unwrap_or(started_at)).clamp(0, TIME_LIMIT);
            let shown_to = if replayed_from.is_some() { elapsed } else { TIME_LIMIT };
            let moves = run.turns.partition_point(|turn| turn.millis <= shown_to);
            let finish = run.finish.filter(|finish| finish.millis <= shown_to);
            if finish.is_none() {
                // Clocks turn over together, so a crowd needs no more frames than one rival.
                let second = 1000 - (now - own_start.unwrap_or(0)).rem_euclid(1000);
                let next = run.turns.get(moves).map_or(second, |turn| second.min(turn.millis - elapsed));
                changes_at = Some(changes_at.unwrap_or(i64::MAX).min(now + next.max(1)));
            }
            Some(Lane {
                name: run.label(),
                moves,
                merges: run.turns[..moves].last().map_or(0, |turn| turn.merges),
                seconds: (finish.map_or(elapsed, |finish| finish.millis) / 1000) as u16,
                end: finish.map(|finish| finish.end),
            })
        };
        let mut rivals: Vec<_> =
            seen.duel.runs.iter().filter(|run| !run.is_by(seen.player)).filter_map(&mut lane).collect();
        rivals.sort_by_key(|lane| Reverse(lane.merges));
        Self { own: own.as_ref().and_then(lane), rivals, changes_at }
    }
}

impl Lane {
    /// Its clock, or how it ended.
    fn state(&self) -> Span<'static> {
        match self.end {
            None => Span::styled(clock(1000 * i64::from(self.seconds)), Ink::DIM),
            Some(End::Dug) => Span::styled("dug!", Ink::GOOD.bold()),
            Some(End::Left) => Span::styled("quit", Ink::BAD),
            Some(End::Stuck | End::OutOfTime) => Span::styled("out", Ink::BAD),
        }
    }

    pub fn sentence(&self, level: u8) -> String {
        let moves = counted(self.moves as u64, "move");
        format!("{}: {moves}, {} of {level} merges, {}", self.name, self.merges, self.state().content)
    }
}

/// Each lane has three rows and a gauge if there is room, and else one row.
#[derive(Hash)]
pub struct LanesView<'a> {
    pub lanes: &'a [Lane],
    /// Whether the first is the player's own.
    pub has_own: bool,
    pub level: u8,
    pub look: Look,
}

impl LanesView<'_> {
    fn ink(&self, index: usize) -> Ink {
        if self.has_own && index == 0 { Ink::ACCENT } else { Ink::COOL }
    }

    fn render_tall(&self, area: Rect, buf: &mut Buffer) {
        let places = Layout::vertical(self.lanes.iter().map(|_| Length(2))).spacing(1).split(area);
        for (index, (lane, &place)) in self.lanes.iter().zip(places.iter()).enumerate() {
            let [top, bottom] = Layout::vertical([1, 1]).areas(place);
            let [bar, figures] = Layout::horizontal([Fill(1), Length(15)]).areas(bottom);
            Line::styled(&*lane.name, self.ink(index).bold())
                .render(Rect { width: top.width - 5, ..top }, buf);
            Line::from(lane.state()).right_aligned().render(top, buf);
            gauge(lane.merges.into(), self.level.into(), self.ink(index), self.look)
                .label(Span::styled(format!("{}/{}", lane.merges, self.level), Ink::DIM))
                .render(Rect { width: bar.width + 5, ..bar }, buf);
            Line::from(counted(lane.moves as u64, "move")).right_aligned().render(figures, buf);
        }
    }
}

impl Widget for LanesView<'_> {
    fn render(self, area: Rect, buf: &mut Buffer) {
        if 3 * self.lanes.len() <= usize::from(area.height) + 1 && area.width >= 20 && area.height > 3 {
            return self.render_tall(area, buf);
        }
        let (made, to_make) = if self.look.unicode { ("●", "·") } else { ("#", ".") };
        let fitting = usize::from(area.height);
        let shown = if self.lanes.len() > fitting && fitting > 2 { fitting - 1 } else { fitting };
        let row = |(index, lane): (usize, &Lane)| {
            let merges = made.repeat(lane.merges.into())
                + &to_make.repeat(self.level.saturating_sub(lane.merges).into());
            Row::new([
                Line::styled(lane.name.clone(), self.ink(index)),
                Line::styled(merges, self.ink(index)),
                Line::from(format!("{} mv", lane.moves)).right_aligned(),
                Line::from(lane.state()).right_aligned(),
            ])
        };
        let more = self.lanes.len().checked_sub(shown + 1).map(|more| format!("and {} more", more + 1));
        let rows = self
            .lanes
            .iter()
            .enumerate()
            .take(shown)
            .map(row)
            .chain(more.map(|more| Row::new([more]).style(Ink::DIM)));
        Widget::render(
            Table::new(rows, [Fill(1), Length(self.level.into()), Length(6), Length(4)]),
            area,
            buf,
        );
    }
}
