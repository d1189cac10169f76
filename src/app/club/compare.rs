//! A teammate's daily beside the player's own, to step through together.

use std::sync::Arc;

use ratatui::{
    layout::{
        Constraint::{Fill, Length},
        Flex, Layout, Rect, Size,
    },
    text::Line,
};

use crate::{
    games::{
        self, Launch, Output,
        club::{TableRow, points},
        duel::DuelGame,
    },
    model::{DatedResult, Day, Deal, GameResult, counted},
    term::{Ink, Key},
    ui::{
        Context, DayGames, Effect, Event, Frame, Hint, Notice, Opening, Screen, TabRow, Tap, World, centered,
    },
};

struct Compare {
    title: String,
    /// The pairs of games, one for each game that the player may see.
    pairs: Vec<Pair>,
    chosen: usize,
    /// How many moves both games show, or `None` for all of them.
    shown_moves: Option<usize>,
    /// Where only one game fits, whether it is the player's own.
    shows_own: bool,
}

struct Pair {
    game: &'static dyn DuelGame,
    own: Option<Side>,
    theirs: Side,
}

struct Side {
    /// The member's name, or `None` for the player at the screen.
    name: Option<String>,
    result: GameResult,
    deal: Deal,
    moves: Vec<String>,
}

impl Side {
    fn read(game: &dyn DuelGame, dailies: &[DatedResult], name: Option<&String>) -> Option<Self> {
        let DatedResult { result, .. } =
            dailies.iter().find(|daily| daily.result.leaderboard == game.about().daily.id)?;
        let (deal, moves) = game.read_record(&result.record)?;
        Some(Self { name: name.cloned(), result: result.clone(), deal, moves })
    }
}

/// Opens a member's games of one day, or says why there is none to see.
pub fn opening(dailies: DayGames, member: &TableRow, is_own: bool, day: Day) -> Opening {
    let name = (!is_own).then(|| member.name.clone());
    let why_not = match member.on(day.weekday()) {
        Some(_) => format!("Play yours first. {}'s game opens once your own try at it is over.", member.name),
        None => format!("{} has finished no Dig or Trace of {day}.", member.name),
    };
    let build = move |_, _: &mut Context| -> Box<dyn Screen> {
        let pair = |game| {
            let own = Side::read(game, &dailies.own, None).filter(|_| !is_own);
            Some(Pair { game, own, theirs: Side::read(game, &dailies.theirs, name.as_ref())? })
        };
        let pairs: Vec<_> = games::duel::games().filter_map(pair).collect();
        if pairs.is_empty() {
            return Box::new(Notice::new("No game to show", &why_not).overlaid());
        }
        let title = format!("{} {day}", Day::WEEKDAYS[day.weekday()]);
        Box::new(Compare { title, pairs, chosen: 0, shown_moves: None, shows_own: false })
    };
    Opening { slot: None, build: Arc::new(build) }
}

impl Compare {
    fn pair(&self) -> &Pair {
        &self.pairs[self.chosen]
    }

    fn choose(&mut self, pair: usize) {
        self.chosen = pair % self.pairs.len();
        self.shown_moves = None;
    }

    /// Steps both games by one move, wrapping from their end to their start.
    fn step(&mut self, is_forward: bool) {
        let Pair { own, theirs, .. } = self.pair();
        let longest = own.iter().chain([theirs]).map(|side| side.moves.len()).max().unwrap_or(0);
        let shown = self.shown_moves.unwrap_or(longest);
        self.shown_moves = Some((shown + if is_forward { 1 } else { longest }) % (longest + 1));
    }

    fn review(&self, cx: &mut Context) {
        let Side { name, result, .. } = &self.pair().theirs;
        if let Ok(Launch::Screen(opening)) = games::review(result.clone(), name.clone(), Output::Screen) {
            cx.emit(Effect::Open(opening));
        }
    }

    fn render_side(&self, side: &Side, hint: &str, frame: &mut Frame, area: Rect) {
        let game = self.pair().game;
        let [name, position, figures] = Layout::vertical([Length(1), Fill(1), Length(1)]).areas(area);
        let (label, ink) = side.name.as_deref().map_or(("You", Ink::ACCENT), |name| (name, Ink::COOL));
        frame.render_widget(Line::styled(format!("{label}{hint}"), ink.bold()).centered(), name);
        let moves: Vec<_> =
            side.moves.iter().map(String::as_str).take(self.shown_moves.unwrap_or(usize::MAX)).collect();
        game.render_position(&side.deal, &moves, None, frame, position);
        let count = game.about().count(moves.len());
        let (text, ink) = match points(game, side.result.score, side.result.feat) {
            _ if moves.len() < side.moves.len() => (count, Ink::DIM),
            0 => (format!("not {}", game.about().won), Ink::DIM),
            points => (format!("{count}, {}", counted(points.into(), "pt")), Ink::GOOD),
        };
        frame.render_widget(Line::styled(text, ink).centered(), figures);
    }
}

impl Screen for Compare {
    fn title(&self) -> &str {
        &self.title
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Key(Key::Left) => self.step(false),
            Event::Key(Key::Right) => self.step(true),
            Event::Key(Key::Up | Key::Down) => self.shows_own = !self.shows_own,
            Event::Key(Key::Tab | Key::Char('t')) => self.choose(self.chosen + 1),
            Event::Key(Key::Char('g')) => self.review(cx),
            Event::Key(key) => cx.default_key(key),
            Event::Tap(Tap::Tab { column, .. }) => self.choose(column),
            _ => {}
        }
    }

    fn render(&self, frame: &mut Frame, area: Rect) {
        let Pair { game, own, theirs } = self.pair();
        let gap = if frame.is_narrow() { 2 } else { 6 };
        let half = Size::new(area.width.saturating_sub(gap + 2) / 2, area.height.saturating_sub(4));
        let size = game.position_size(half);
        let all = centered(area, area.width, size.height + 4);
        let [tabs, sides] = Layout::vertical([Fill(1), Length(size.height + 2)]).areas(all);

        let labels: Vec<_> =
            self.pairs.iter().map(|pair| pair.game.about().heading(0, pair.theirs.deal.par)).collect();
        let labels: Vec<_> = labels.iter().map(String::as_str).collect();
        let width = labels.iter().map(|label| label.len() as u16 + 2).sum::<u16>() + 2;
        TabRow { labels: &labels, chosen: Some(self.chosen), row: 0 }
            .render(frame, tabs.centered_horizontally(Length(width)));
        match own {
            None => self.render_side(theirs, "", frame, sides),
            Some(own) if size.width <= half.width => {
                let width = size.width.max(half.width.min(18));
                let [left, right] =
                    Layout::horizontal([width; 2]).spacing(gap).flex(Flex::Center).areas(sides);
                self.render_side(own, "", frame, left);
                self.render_side(theirs, "", frame, right);
            }
            // Two games would be too small to read, so they take turns.
            Some(own) if self.shows_own => self.render_side(own, "  (↑ back)", frame, sides),
            Some(_) => self.render_side(theirs, "  (↓ yours)", frame, sides),
        }
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        let hints = [
            Some(Hint::new("←→", "step", Key::Right)),
            Some(Hint::new("G", "review", Key::Char('g'))),
            (self.pairs.len() > 1).then_some(Hint::new("T", "game", Key::Tab)),
            Some(Hint::BACK),
            Some(Hint::quit(world)),
        ];
        hints.into_iter().flatten().collect()
    }
}
