//! The review's picture: the board, the verdict on one move, and the game's accuracy and chart.

use ratatui::{
    layout::{
        Constraint::{Fill, Length},
        Layout, Rect, Size,
    },
    text::{Line, Span},
    widgets::{Row, Table},
};

use super::{
    Review,
    chart::{Chart, accuracy_ink, colour_key},
};
use crate::{
    games::g2187::{
        coach::{Grade, Verdict, reason},
        rules::Board,
        view::{BoardView, key_symbol},
    },
    model::grouped,
    term::{Depth, Ink},
    ui::{Frame, World, centered, prose},
};

pub fn render(review: &Review, frame: &mut Frame, area: Rect) {
    let before = review.subject.game.after(review.at).0.standing.board;
    let lines = verdict_lines(review, &before, frame.world);
    let [board, score, chart, verdict] = match frame.is_narrow() {
        true => narrow_layout(review, frame, area, lines.len().max(2) as u16),
        false => wide_layout(review, frame, area),
    };
    let shown = BoardView::new(review.better.as_ref().unwrap_or(&before), frame.look).motion(&review.motion);
    frame.render_cached(shown, board);
    frame.render_widget(accuracy(review), score);
    let (graded, moves) = (&review.graded[..], review.subject.moves());
    frame.render_widget(Chart { graded, moves, cursor: review.at, look: frame.look }, chart);
    frame.render_widget(prose(lines), verdict);
}

/// Draws what only a phone has, and returns the areas of the board, accuracy, chart and verdict.
fn narrow_layout(review: &Review, frame: &mut Frame, area: Rect, verdict_rows: u16) -> [Rect; 4] {
    let size = BoardView::size(Size::new(area.width - 2, area.height.saturating_sub(5).max(12)));
    let all = centered(area, size.width.max(38), size.height + 8);
    let [top, board, verdict, chart] =
        Layout::vertical([Length(1), Length(size.height), Length(verdict_rows), Fill(1)]).areas(all);
    frame.render_widget(place(review).right_aligned(), top);
    [board, top, chart, verdict]
}

/// The same, for a window with room for a panel.
fn wide_layout(review: &Review, frame: &mut Frame, area: Rect) -> [Rect; 4] {
    let panel_width = (area.width / 4).clamp(27, 56);
    let size = BoardView::size(Size::new(area.width - panel_width - 5, area.height.saturating_sub(2)));
    let all = centered(area, size.width + 3 + panel_width, size.height.max(19));
    let [board, panel] = Layout::horizontal([Fill(1), Length(panel_width)]).spacing(3).areas(all);
    let chart_rows = panel.height.saturating_sub(14).clamp(2, 14);
    let [_, score, counts, caption, chart, key, heading, verdict] =
        Layout::vertical([1, 1, 3, 1, chart_rows, 2, 1, 5]).areas(panel);
    let count = |grade: Grade| {
        let number = Line::from(grouped(review.marks.count(grade) as u64)).right_aligned();
        [Line::styled(grade.name(), grade_ink(grade)), number]
    };
    let rows = [[Grade::Best, Grade::Mistake], [Grade::Good, Grade::Blunder]]
        .map(|row| Row::new(row.map(count).concat()));
    frame.render_widget(Table::new(rows, [4, 5, 7, 5]).column_spacing(2), counts);
    let what = if review.subject.deal.is_some() { "The way to 2187" } else { "Free cells" };
    frame.render_widget(Span::styled(what, Ink::DIM), caption);
    if frame.look.depth != Depth::Mono {
        frame.render_widget(colour_key(), key);
    }
    frame.render_widget(place(review), heading);
    [board, score, chart, verdict]
}

fn accuracy(review: &Review) -> Line<'static> {
    let (done, moves, accuracy) = (review.graded.len(), review.subject.moves(), review.marks.accuracy());
    if moves == 0 {
        Line::from(Span::styled("No moves to grade", Ink::DIM))
    } else if done < moves {
        Line::from(Span::styled(format!("Grading {}%", 100 * done / moves), Ink::COOL.bold()))
    } else {
        Line::from(Span::styled(format!("Accuracy {accuracy}%"), accuracy_ink(accuracy).bold()))
    }
}

fn place(review: &Review) -> Line<'static> {
    let [at, moves] = [review.at + 1, review.subject.moves()].map(|count| grouped(count as u64));
    let text =
        if review.at < review.subject.moves() { format!("Move {at} of {moves}") } else { "The end".into() };
    Line::from(Span::styled(text, Ink::TEXT.bold()))
}

fn verdict_lines(review: &Review, board: &Board, world: &World) -> Vec<Line<'static>> {
    let (None, Some(graded)) = (&review.message, review.graded.get(review.at)) else {
        return review.message.iter().map(|message| Line::styled(message.clone(), Ink::COOL)).collect();
    };
    let Verdict { key, best, grade, .. } = graded.verdict;
    let line = |key, label: &str, grade| {
        let heading = Span::styled(format!("{} {label}: ", key_symbol(key, world)), grade_ink(grade).bold());
        Line::from(vec![heading, reason(review.subject.aim(), board, key, grade).into()])
    };
    if review.better.is_some() {
        return vec![line(best, "best", Grade::Best), Line::styled("This is where it leads.", Ink::DIM)];
    }
    let better = (grade >= Grade::Mistake).then(|| line(best, "better", Grade::Best));
    let milestone =
        graded.milestone.map(|tile| Line::styled(format!("★ Milestone: {}", tile.value()), Ink::GOOD));
    [line(key, grade.name(), grade)].into_iter().chain(better).chain(milestone).collect()
}

fn grade_ink(grade: Grade) -> Ink {
    [Ink::GOOD, Ink::COOL, Ink::ACCENT, Ink::BAD][grade as usize]
}
