//! While the player's clock runs: their board, and their rivals' lanes.

use std::time::Instant;

use ratatui::{
    layout::{
        Constraint::{Fill, Length, Max},
        Flex, Layout, Rect, Size,
    },
    text::{Line, Span},
};

use crate::{
    games::g2187::{
        duel::{
            clock,
            lanes::{Lane, LanesView, Race},
            play::Play,
        },
        rules::Move,
        view::{BoardView, Motion, move_for, why_not},
    },
    model::{End, TIME_LIMIT},
    term::{Ink, Key},
    ui::{Confirm, Context, Digits, Event, Frame, Hint, SeenDuel, World, centered, prose},
};

/// From here on the clock is red.
const LAST_SECONDS: i64 = 30;

pub struct Racing {
    play: Play,
    motion: Motion,
    is_asking_to_give_up: bool,
    /// Shown until the next move.
    message: Option<&'static str>,
}

impl Racing {
    pub fn new(play: Play) -> Self {
        Self { play, motion: Motion::default(), is_asking_to_give_up: false, message: None }
    }

    /// Returns whether it had a use for the event.
    pub fn handle(&mut self, event: &Event, cx: &mut Context) -> bool {
        match *event {
            Event::Tick => self.motion.tick(cx.world),
            Event::Key(key) if std::mem::take(&mut self.is_asking_to_give_up) => {
                if Confirm::is_yes(key) {
                    self.play.writer.end(End::Left);
                }
            }
            Event::Key(key) if let Some(key) = move_for(key) => match self.play.press(key) {
                Some(step) => (self.motion, self.message) = (Motion::new(step, cx.world), None),
                None => self.message = Some(why_not(key)),
            },
            Event::Key(Key::Char('r') | Key::Esc) if !self.play.is_over() => self.is_asking_to_give_up = true,
            _ => return false,
        }
        true
    }

    pub fn wake_at(&self) -> Option<Instant> {
        self.motion.wake_at()
    }

    pub fn render(&self, seen: &SeenDuel, frame: &mut Frame, area: Rect) {
        let Race { own, rivals, .. } = Race::at(seen, seen.unix_millis(frame.world.now));
        let Some(own) = own else { return };
        let has_own = !frame.is_narrow();
        let [board, figures, lanes, note] = if has_own { wide_layout(area) } else { narrow_layout(area) };
        let (dig, level) = (&self.play.dig, seen.duel.deal.level);
        let view =
            BoardView::new(&dig.standing().board, frame.look).motion(&self.motion).focus(dig.next_merge());
        frame.render_cached(view.ready(dig.standing().board.shift(Move::Merge).merges), board);
        self.render_figures(&own, frame, figures);

        let has_won = seen.duel.is_quick && rivals.iter().any(|rival| rival.end == Some(End::Left));
        let all: Vec<_> =
            has_own.then(|| Lane { name: "You".into(), ..own.clone() }).into_iter().chain(rivals).collect();
        frame.render_cached(LanesView { lanes: &all, has_own, level, look: frame.look }, lanes);
        let part = dig.next_merge().unwrap_or_default().value();
        let text = match self.message {
            _ if own.end.is_some() => "That is all. One moment…".into(),
            Some(message) => message.into(),
            None if has_won => "They gave up, so you win.".into(),
            None => format!("Next: three {part}s make {}.", 3 * part),
        };
        let text = prose(text).style(Ink::COOL);
        frame.render_cached(if has_own { text } else { text.centered() }, note);
        if self.is_asking_to_give_up {
            let cost = match seen.duel.is_quick {
                true if has_won => "Your rival gave up first, so you win.",
                true => "You lose this duel.",
                false => "Your try counts as not dug.",
            };
            Confirm { title: "Give up?", text: cost }.render(frame, area);
        }
    }

    fn render_figures(&self, own: &Lane, frame: &mut Frame, area: Rect) {
        let (left, par) = (TIME_LIMIT / 1000 - i64::from(own.seconds), self.play.dig.deal.par);
        let inks = [
            if own.moves <= par { Ink::GOOD } else { Ink::ACCENT },
            Ink::TEXT,
            if left <= LAST_SECONDS { Ink::BAD } else { Ink::TEXT },
        ];
        let figures =
            [("Moves", own.moves.to_string()), ("Par", par.to_string()), ("Time", clock(1000 * left))];
        let [large, rest] = Layout::vertical([Length(area.height.saturating_sub(3)), Fill(1)]).areas(area);
        if !large.is_empty() && frame.look.unicode {
            frame.render_cached(Digits::large(&figures[0].1).style(inks[0]), Rect { height: 4, ..large });
        }
        let places: [Rect; 3] = match area.height {
            1 => Layout::horizontal([9, 7, 9]).flex(Flex::SpaceBetween).areas(area),
            _ => Layout::vertical([1; 3]).areas(rest),
        };
        for (((label, value), ink), place) in figures.into_iter().zip(inks).zip(places) {
            let gap = if area.height == 1 {
                1
            } else {
                usize::from(place.width).saturating_sub(label.len() + value.len())
            };
            let spans =
                [Span::styled(label, Ink::DIM), " ".repeat(gap).into(), Span::styled(value, ink.bold())];
            frame.render_cached(Line::from(spans.to_vec()), place);
        }
    }

    pub fn hints(&self, world: &World) -> Vec<Hint> {
        if self.is_asking_to_give_up {
            return Confirm::hints();
        }
        vec![
            Hint::group(world.settings.keys.moves(), "move"),
            Hint::new(world.settings.keys.merge(), "merge", Key::Char(' ')),
            Hint::new("R", "give up", Key::Char('r')),
            Hint::help(world),
            Hint::quit(world),
        ]
    }
}

/// The places of the board, the figures, the lanes and the note.
fn wide_layout(area: Rect) -> [Rect; 4] {
    let (panel_width, gap) = if area.width >= 120 { (34, 6) } else { (27, 3) };
    let size = BoardView::size(Size::new(area.width.saturating_sub(panel_width + gap + 2), area.height));
    let all = centered(area, size.width + gap + panel_width, size.height.max(16));
    let [board, panel] = Layout::horizontal([Fill(1), Length(panel_width)]).spacing(gap).areas(all);
    let figures = if all.height >= 28 { 8 } else { 3 };
    let [figures, lanes, note] = Layout::vertical([Length(figures), Fill(1), Length(1)])
        .spacing(1)
        .areas(panel.centered_vertically(Max(32)));
    [board, figures, lanes, note]
}

fn narrow_layout(area: Rect) -> [Rect; 4] {
    let size =
        BoardView::size(Size::new(area.width.saturating_sub(2), area.height.saturating_sub(5).max(12)));
    let all = centered(area, size.width.max(35), size.height + 8);
    let [figures, board, note, lanes] =
        Layout::vertical([Length(1), Length(size.height), Length(1), Fill(1)]).areas(all);
    [board, figures, lanes, note]
}
