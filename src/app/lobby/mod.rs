//! The lobby: a row of choices for each game, one for the arcade's own pages, and who is playing.

mod logo;

use ratatui::layout::Rect;

use super::{profile::ProfileScreen, scores::Scores, settings::SettingsScreen, watch::Watch};
use crate::{
    games::{self, Choice},
    model::{PlayerId, Saves, counted, streak},
    term::{Ink, Key},
    ui::{Context, Effect, Event, Hint, LiveGame, Opening, Page, Pending, Screen, World},
};

/// Taps are numbered by row, this many to each.
const PICKS_PER_ROW: usize = 100;

struct Row {
    title: &'static str,
    blurb: &'static str,
    modes: Vec<Choice>,
}

#[derive(Default)]
pub struct Lobby {
    /// Every row but the live one, which comes last and is read from the world.
    rows: Vec<Row>,
    row: usize,
    column: usize,
    /// The live list is reordered as scores change, so its choice is kept by player.
    watched: Option<PlayerId>,
    new_rows: Pending<Vec<Row>>,
}

impl Lobby {
    /// Replays every saved game, so it is not for a connection's thread.
    fn rows(saves: &Saves, world: &World) -> Vec<Row> {
        let games = games::ALL.iter().map(|game| Row {
            title: game.title(),
            blurb: game.blurb(),
            modes: games::choices(*game, saves, world.today),
        });
        let profile = match (world.player.new_pass, streak(&world.player.daily_days, world.today)) {
            (Some(_), _) if world.player.guest => {
                "Your pass is here: it brings you back to your games.".into()
            }
            (_, 0) => "Your name, statistics, keys and pass.".into(),
            (_, days) => {
                format!("Your name, statistics and keys. Daily streak: {}.", counted(days as u64, "day"))
            }
        };
        let pages = vec![
            Choice::new("Scores", "The best games, with replays.", Opening::unsaved(|_| Scores::default())),
            Choice::new("Profile", profile, Opening::unsaved(|_| ProfileScreen::default())),
            Choice::new(
                "Settings",
                "Theme, keys, motion and mouse.",
                Opening::unsaved(|_| SettingsScreen::default()),
            ),
        ];
        games.chain([Row { title: "Arcade", blurb: "", modes: pages }]).collect()
    }

    fn column_in(&self, world: &World) -> usize {
        match self.rows.get(self.row) {
            Some(row) => self.column.min(row.modes.len() - 1),
            None => world.live.games.iter().position(|game| Some(game.player) == self.watched).unwrap_or(0),
        }
    }

    fn choose(&mut self, row: usize, column: usize, world: &World) {
        let live = &world.live.games;
        (self.row, self.column) = (row, column);
        self.watched = live.get(column.min(live.len().saturating_sub(1))).map(|game| game.player);
    }

    fn live_game<'a>(&self, world: &'a World) -> Option<&'a LiveGame> {
        world.live.games.get(self.column_in(world))
    }

    fn open(&self, cx: &mut Context) {
        match (self.rows.get(self.row), self.live_game(cx.world)) {
            (Some(row), _) => cx.emit(Effect::Open(row.modes[self.column_in(cx.world)].opening.clone())),
            (None, Some(game)) => cx.push(Watch::new(game.player, game.name.clone())),
            (None, None) => {}
        }
    }

    fn about(&self, world: &World) -> String {
        match (self.rows.get(self.row), self.live_game(world)) {
            (Some(row), _) => row.modes[self.column_in(world)].about.clone(),
            (None, Some(game)) => format!("Watch {}: {}.", game.name, game.summary),
            (None, None) => "No game to watch now. Start 2187, and friends can watch you here.".into(),
        }
    }

    fn draw_choices(&self, page: &mut Page, row: usize, line: Rect, labels: &[&str]) {
        let chosen = (row == self.row).then(|| self.column_in(page.world));
        page.chips(line, labels, chosen, row * PICKS_PER_ROW);
    }
}

impl Screen for Lobby {
    fn title(&self) -> &str {
        "Lobby"
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        let (world, rows) = (cx.world, self.rows.len() + 1);
        let column = self.column_in(world);
        match event {
            Event::Shown => {
                let world = world.clone();
                self.new_rows = cx.read_saves(move |saves| Self::rows(&saves, &world));
            }
            Event::Answered => match self.new_rows.take() {
                Some(Ok(rows)) => self.rows = rows,
                // Without its saves the lobby says less, but every game still opens.
                Some(Err(_)) => self.rows = Self::rows(&Saves::new(), world),
                None => {}
            },
            Event::Key(Key::Up) => self.choose((self.row + rows - 1) % rows, 0, world),
            Event::Key(Key::Down | Key::Tab) => self.choose((self.row + 1) % rows, 0, world),
            Event::Key(Key::Left) => self.choose(self.row, column.saturating_sub(1), world),
            Event::Key(Key::Right) => self.choose(self.row, column + 1, world),
            Event::Key(Key::Enter | Key::Char(' ')) => self.open(cx),
            Event::Key(key) => cx.usual(key),
            Event::Pick(pick) => {
                self.choose(pick / PICKS_PER_ROW, pick % PICKS_PER_ROW, world);
                self.open(cx);
            }
            _ => {}
        }
    }

    fn draw(&self, page: &mut Page) {
        let (world, narrow) = (page.world, page.is_narrow());
        let area = page.middle(60, if page.area.height > 26 { 24 } else { 21 });
        let line = |y| Rect { y, height: 1, ..area };
        let gap = u16::from(area.height >= 21);
        let mut y = if area.height >= 17 { logo::draw(page, area) + gap } else { area.y };
        for (index, row) in self.rows.iter().enumerate() {
            if !narrow || !row.blurb.is_empty() {
                let x = page.text(area.x + 1, y, row.title, Ink::COOL.bold());
                y += u16::from(narrow);
                page.text(if narrow { area.x + 1 } else { x + 2 }, y, row.blurb, Ink::DIM);
                y += 1;
            }
            let labels: Vec<_> = row.modes.iter().map(|mode| &mode.name[..]).collect();
            self.draw_choices(page, index, line(y), &labels);
            y += 1 + u16::from(gap == 1 || !row.blurb.is_empty());
        }

        let x = page.text(area.x + 1, y, "Playing now", Ink::COOL.bold());
        page.text(x + 2, y, &world.live.total.to_string(), Ink::DIM);
        let names: Vec<_> = world.live.games.iter().map(|game| &game.name[..]).collect();
        self.draw_choices(
            page,
            self.rows.len(),
            line(y + 1),
            if names.is_empty() { &["Nobody yet"] } else { &names },
        );
        let about = Rect::new(area.x + 1, y + 2, area.width - 1, page.area.bottom().saturating_sub(y + 2));
        page.paragraph(
            about,
            about.y + u16::from(about.height > 2 || !narrow && about.height > 1),
            &self.about(world),
            Ink::ACCENT,
        );
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        let does =
            if self.row < self.rows.len() { Some("open") } else { self.live_game(world).map(|_| "watch") };
        let enter = does.map(|does| Hint::new("Enter", does, Key::Enter));
        [Some(Hint::group("←↑↓→", "choose")), enter, Some(Hint::quit(world))].into_iter().flatten().collect()
    }

    fn is_loading(&self) -> bool {
        self.new_rows.is_waiting()
    }
}
