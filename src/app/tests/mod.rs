//! Drives the app as plain functions, with a clock of its own and saves in a map.

mod games;
mod looks;

use std::{sync::Arc, time::Duration};

use ratatui::layout::Size;

use super::*;
use crate::{
    commands::{Plan, plan_remote, words},
    games::{Console, Launch},
    model::{
        Address, DailySecret, Day, Entry, GameId, Outcome, Player, PlayerId, Profile, PublicKey, Saves,
        ScorePage, Statistics,
    },
    term::{Caps, Decoder, Depth, Display},
    testing::emulator,
    ui::{Saving, Settings},
};

const COLOUR: Caps = Caps { depth: Depth::Ansi256, unicode: true };

struct Rig {
    app: App,
    caps: Caps,
    display: Display,
    terminal: vt100::Parser,
    saves: Saves,
    finished: Vec<Outcome>,
    has_quit: bool,
}

impl Rig {
    fn new(command: &str) -> Self {
        Self::with(command, Saves::new(), Size::new(80, 24), COLOUR)
    }

    fn with(command: &str, saves: Saves, size: Size, caps: Caps) -> Self {
        let player = Player {
            id: PlayerId(1),
            name: "BriskOtter42".into(),
            guest: false,
            new_pass: None,
            bests: Vec::new(),
            daily_days: Vec::new(),
        };
        let address = Address::Remote { host: "play.example.org".into(), port: 22 };
        let start = match plan_remote(
            "",
            words(command),
            Console { screen: Some((caps, size)), keyboard: true },
            &address,
        ) {
            Plan::Lobby => None,
            Plan::Launch(Launch::Screen(opening)) => Some(opening),
            _ => panic!("{command} opens no screen"),
        };
        let world = World {
            now: Instant::now(),
            today: Day(20_812),
            player,
            settings: Settings::default(),
            saving: Saving::Fine,
            watchers: 0,
            live: Arc::default(),
            daily: DailySecret([21, 87]),
            address: Arc::new(address),
        };
        let terminal = emulator(size);
        let mut rig = Self {
            app: App::new(world, start),
            caps,
            display: Display::new(size),
            terminal,
            saves,
            finished: Vec::new(),
            has_quit: false,
        };
        rig.settle();
        rig
    }

    fn keys(&mut self, bytes: &str) -> &mut Self {
        let (mut decoder, now) = (Decoder::default(), self.app.world.now);
        let mut inputs: Vec<_> = bytes.bytes().filter_map(|byte| decoder.feed(byte, now)).collect();
        inputs.extend(decoder.expire(now + Duration::from_secs(1)));
        for input in inputs {
            self.app.input(input, self.display.window());
            self.settle();
        }
        self
    }

    fn wait(&mut self, milliseconds: u64) -> &mut Self {
        let until = self.app.world.now + Duration::from_millis(milliseconds);
        while let Some(due) = self.app.wake_at().filter(|&due| due <= until) {
            self.app.world.now = due.max(self.app.world.now);
            self.app.tick();
            self.settle();
        }
        self.app.world.now = until;
        self
    }

    fn settle(&mut self) {
        while let Some(request) = self.app.next_request() {
            match request {
                Request::TakeSlot(slot) => self
                    .app
                    .reply(Reply::Slot(Saved::Text(self.saves.get(&slot).cloned().unwrap_or_default()))),
                Request::Save(slot, edit) => {
                    let text = self.saves.entry(slot).or_default();
                    text.replace_range(edit.keep.., &edit.text);
                }
                Request::Finish(outcome) => self.finished.push(outcome),
                Request::Compute(job) => self.app.reply(Reply::Computed(Some(job()))),
                Request::Saves => self.app.reply(Reply::Saves(self.saves.clone())),
                Request::Scores(board, _) => self.app.reply(Reply::Scores(Ok(if board == "2187" {
                    crowded_page()
                } else {
                    ScorePage::default()
                }))),
                Request::Profile => self.app.reply(Reply::Profile(Ok(busy_profile()))),
                Request::Change(_) => self.app.reply(Reply::Changed(Err("That name is taken.".into()))),
                Request::Replay(_) => self.app.reply(Reply::Replay(Err("No game has that id.".into()))),
                Request::Quit => self.has_quit = true,
                _ => {}
            }
        }
    }

    /// The screen as a terminal shows it.
    fn screen(&mut self) -> String {
        let settings = self.app.world.settings;
        let look = Look::new(self.caps, settings.theme, settings.ascii);
        let frame = self.display.frame(look, settings.mouse, |sheet| self.app.draw(sheet, look));
        assert!(look.unicode || frame.is_ascii());
        self.terminal.process(&frame);
        self.terminal.screen().rows(0, u16::MAX).map(|row| row.trim_end().to_owned() + "\n").collect()
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(screen.contains(text), "no {text:?} in\n{screen}");
        self
    }

    #[track_caller]
    fn lacks(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(!screen.contains(text), "{text:?} in\n{screen}");
        self
    }
}

fn crowded_page() -> ScorePage {
    let entry = |rank: u64, name: &str| Entry {
        rank,
        name: name.into(),
        score: 300_000 / rank,
        feat: 19_683,
        id: GameId(rank as i64),
    };
    ScorePage {
        top: (1..=20).map(|rank| entry(rank, "SixteenLettersXY")).collect(),
        you: Some(entry(873, "BriskOtter42")),
        players: 12_345,
    }
}

fn busy_profile() -> Profile {
    let line = |board: &crate::games::Leaderboard| Statistics {
        board: board.id.into(),
        games: 120,
        best: 154_321,
        average: 23_456,
        best_feat: 6561,
    };
    let key = PublicKey { fingerprint: format!("SHA256:{}", "k".repeat(43)), kind: "ssh-ed25519".into() };
    Profile {
        key_in_use: Some(key.fingerprint.clone()),
        keys: vec![key],
        statistics: crate::games::leaderboards().map(line).collect(),
        ..Profile::default()
    }
}
