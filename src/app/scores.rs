//! The boards: one row per player, and your own even when it is far down.

use ratatui::layout::Rect;

use super::replays::{no_replay, replay_opening};
use crate::{
    games::{self, Leaderboard},
    model::{Entry, Finished, Result, ScorePage, counted, grouped},
    term::{Ink, Key},
    ui::{Context, Effect, Event, Hint, Page, Pending, Request, Screen, Scroll, World},
};

const FIRST_PERIOD_PICK: usize = 100;
const FIRST_ROW_PICK: usize = 200;

pub struct Scores {
    boards: Vec<Leaderboard>,
    board: usize,
    period: usize,
    page: Result<ScorePage>,
    next_page: Pending<ScorePage>,
    replay: Pending<(String, Finished)>,
    /// One past the top rows is the player's own.
    row: usize,
    scroll: Scroll,
}

impl Default for Scores {
    fn default() -> Self {
        let boards = games::leaderboards().collect();
        Self {
            boards,
            board: 0,
            period: 0,
            page: Ok(ScorePage::default()),
            next_page: Pending::default(),
            replay: Pending::default(),
            row: 0,
            scroll: Scroll::default(),
        }
    }
}

impl Scores {
    fn turn_to(&mut self, board: usize, period: usize, cx: &mut Context) {
        self.board = board % self.boards.len();
        let periods = self.boards[self.board].periods(cx.world.today);
        (self.period, self.row) = (period % periods.len(), 0);
        self.page = Ok(ScorePage::default());
        self.next_page =
            cx.ask(|reply| Request::Scores(self.boards[self.board].id, periods[self.period].2, reply));
    }

    /// The player's own row, if it is not among the top ones.
    fn far_down(&self) -> Option<&Entry> {
        let page = self.page.as_ref().ok()?;
        page.you.as_ref().filter(|you| page.top.iter().all(|entry| entry.id != you.id))
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.page.iter().flat_map(|page| &page.top).chain(self.far_down())
    }

    fn replay(&mut self, cx: &mut Context) {
        let id = self.entries().nth(self.row).map(|entry| entry.id);
        if id.is_some() && self.boards[self.board].replay.is_some() {
            self.replay = cx.ask(|reply| Request::Replay(id, reply));
        }
    }

    fn take_answers(&mut self, cx: &mut Context) {
        if let Some(page) = self.next_page.take() {
            self.page = page;
        }
        match self.replay.take() {
            Some(Ok((name, game))) => cx.emit(Effect::Open(replay_opening(name, game))),
            Some(Err(error)) => cx.push(no_replay(&error).overlaid()),
            None => {}
        }
    }

    fn draw_entry(&self, page: &mut Page, line: Rect, index: usize, entry: &Entry, own: bool) {
        let ink = if own {
            Ink::GOOD
        } else if entry.rank <= 3 {
            Ink::ACCENT
        } else {
            Ink::TEXT
        };
        let style = page.list_row(line, index == self.row, FIRST_ROW_PICK + index, ink);
        let name =
            if own && !page.is_narrow() { format!("{} (you)", entry.name) } else { entry.name.clone() };
        draw_columns(
            page,
            line,
            [&entry.rank.to_string(), &name, &grouped(entry.score), &entry.feat.to_string()],
            style,
        );
    }

    fn draw_table(&self, page: &mut Page, area: Rect, scores: &ScorePage) {
        let line = |y| Rect { y, height: 1, ..area };
        draw_columns(
            page,
            line(area.y),
            ["#", "Player", "Score", self.boards[self.board].feat],
            Ink::DIM.into(),
        );
        let rows = Rect { y: area.y + 1, height: area.height - 3, ..area };
        self.scroll.follow(self.row.min(scores.top.len() - 1), rows.height);
        let numbered: Vec<_> = scores.top.iter().enumerate().collect();
        let is_own = |entry: &Entry| scores.you.as_ref().is_some_and(|you| you.id == entry.id);
        for (&(index, entry), y) in self.scroll.visible(page, rows, &numbered).iter().zip(rows.y..) {
            self.draw_entry(page, line(y), index, entry, is_own(entry));
        }
        if let Some(you) = self.far_down() {
            self.draw_entry(page, line(rows.bottom()), scores.top.len(), you, true);
        }
        let players = counted(scores.players, "player");
        let footer = match &scores.you {
            Some(you) => format!("You are number {} of {players}.", grouped(you.rank)),
            None => format!("{players}. Finish a game to join."),
        };
        page.centred(area, rows.bottom() + 1, &footer, Ink::DIM);
    }
}

fn draw_columns(
    page: &mut Page,
    line: Rect,
    [rank, name, score, feat]: [&str; 4],
    style: ratatui::style::Style,
) {
    let (rank_width, feat_width) = if page.is_narrow() { (4, 6) } else { (7, 10) };
    let x = page.text(line.x + 1, line.y, &format!("{rank:>0$} ", rank_width - 1), style);
    page.text(x, line.y, name, style);
    page.right(line.right() - 1 - feat_width, line.y, score, style);
    page.right(line.right() - 1, line.y, feat, style);
}

impl Screen for Scores {
    fn title(&self) -> &str {
        "Scores"
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Shown => {
                let row = self.row;
                self.turn_to(self.board, self.period, cx);
                self.row = row;
            }
            Event::Answered => self.take_answers(cx),
            Event::Key(Key::Right) => self.turn_to(self.board + 1, 0, cx),
            Event::Key(Key::Left) => self.turn_to(self.board + self.boards.len() - 1, 0, cx),
            Event::Key(Key::Tab | Key::Char('t')) => self.turn_to(self.board, self.period + 1, cx),
            Event::Key(Key::Up) => self.row = self.row.saturating_sub(1),
            Event::Key(Key::Down) => self.row = (self.row + 1).min(self.entries().count().saturating_sub(1)),
            Event::Key(Key::Enter | Key::Char(' ')) => self.replay(cx),
            Event::Key(Key::Char('v')) => self.replay = cx.ask(|reply| Request::Replay(None, reply)),
            Event::Key(key) => cx.usual(key),
            Event::Pick(board @ ..FIRST_PERIOD_PICK) => self.turn_to(board, 0, cx),
            Event::Pick(pick @ ..FIRST_ROW_PICK) => self.turn_to(self.board, pick - FIRST_PERIOD_PICK, cx),
            Event::Pick(pick) => {
                self.row = pick - FIRST_ROW_PICK;
                self.replay(cx);
            }
            _ => {}
        }
    }

    fn draw(&self, page: &mut Page) {
        let area = page.middle(56, page.area.height.min(30) - if page.is_narrow() { 0 } else { 2 });
        let board = self.boards[self.board];
        let titles: Vec<_> = self.boards.iter().map(|board| board.title).collect();
        let periods: Vec<_> = board.periods(page.world.today).iter().map(|period| period.1).collect();
        let gap = u16::from(area.height >= 20);
        page.chips(Rect { height: 1, ..area }, &titles, Some(self.board), 0);
        page.chips(
            Rect { y: area.y + 1 + gap, height: 1, ..area },
            &periods,
            Some(self.period),
            FIRST_PERIOD_PICK,
        );
        let table = Rect { y: area.y + 3 + gap, height: area.height - 3 - gap, ..area };
        let (text, ink) = match &self.page {
            _ if self.next_page.is_waiting() => ("Loading…".into(), Ink::DIM),
            Ok(scores) if !scores.top.is_empty() => return self.draw_table(page, table, scores),
            Ok(_) => (
                format!("No scores here yet. Finish a game of {} and take first place.", board.title),
                Ink::DIM,
            ),
            Err(why) => (why.to_string(), Ink::BAD),
        };
        page.centred_paragraph(table, table.y + 3, &text, ink);
    }

    fn hints(&self, _: &World) -> Vec<Hint> {
        let mut hints = vec![
            Hint::new("←→", "game", Key::Right),
            Hint::new("T", "period", Key::Tab),
            Hint::group("↑↓", "row"),
        ];
        if self.boards[self.board].replay.is_some() {
            hints.extend([
                Hint::new("Enter", "replay", Key::Enter),
                Hint::new("V", "my last", Key::Char('v')),
            ]);
        }
        hints.push(Hint::BACK);
        hints
    }

    fn is_loading(&self) -> bool {
        self.replay.is_waiting()
    }
}
