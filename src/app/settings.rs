//! The settings screen. A change shows at once and is saved without asking.

use ratatui::layout::Rect;

use crate::{
    term::{Ink, Key, Theme},
    ui::{Context, Effect, Event, Hint, KeyLayout, Page, Screen, Settings, World},
};

struct Setting {
    name: &'static str,
    about: &'static str,
    choices: &'static [&'static str],
    get: fn(&Settings) -> usize,
    set: fn(&mut Settings, usize),
}

const OFF_ON: &[&str] = &["Off", "On"];

const SETTINGS: [Setting; 6] = [
    Setting {
        name: "Theme",
        about: "Every number stays readable in each of them.",
        choices: &["Dark", "Light", "Colour-blind", "Monochrome"],
        get: |settings| settings.theme as usize,
        set: |settings, choice| settings.theme = Theme::ALL[choice],
    },
    Setting {
        name: "Keys",
        about: "The arrows and Space work in every layout.",
        choices: &["WASD", "AZERTY (ZQSD)", "Dvorak (,AOE)", "vi (HJKL)"],
        get: |settings| settings.keys as usize,
        set: |settings, choice| settings.keys = KeyLayout::ALL[choice],
    },
    Setting {
        name: "ASCII only",
        about: "For fonts that lack blocks, arrows or Braille dots.",
        choices: OFF_ON,
        get: |settings| settings.ascii.into(),
        set: |settings, choice| settings.ascii = choice == 1,
    },
    Setting {
        name: "Motion",
        about: "When off, nothing flashes and marks stay until your next move.",
        choices: OFF_ON,
        get: |settings| settings.motion.into(),
        set: |settings, choice| settings.motion = choice == 1,
    },
    Setting {
        name: "Mouse",
        about: "Tap to choose, swipe to move. If your link is cut, type `reset`.",
        choices: OFF_ON,
        get: |settings| settings.mouse.into(),
        set: |settings, choice| settings.mouse = choice == 1,
    },
    Setting {
        name: "Let others watch",
        about: "Lists your 2187 games in the lobby. Dailies are never shown.",
        choices: OFF_ON,
        get: |settings| settings.watchable.into(),
        set: |settings, choice| settings.watchable = choice == 1,
    },
];

#[derive(Default)]
pub struct SettingsScreen {
    row: usize,
}

impl SettingsScreen {
    fn step(&self, forward: bool, cx: &mut Context) {
        let (Setting { choices, get, set, .. }, mut settings) = (&SETTINGS[self.row], cx.world.settings);
        let choice = (get(&settings) + if forward { 1 } else { choices.len() - 1 }) % choices.len();
        set(&mut settings, choice);
        cx.emit(Effect::Configure(settings));
    }
}

impl Screen for SettingsScreen {
    fn title(&self) -> &str {
        "Settings"
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Key(Key::Up) => self.row = (self.row + SETTINGS.len() - 1) % SETTINGS.len(),
            Event::Key(Key::Down | Key::Tab) => self.row = (self.row + 1) % SETTINGS.len(),
            Event::Key(Key::Left) => self.step(false, cx),
            Event::Key(Key::Right | Key::Enter | Key::Char(' ')) => self.step(true, cx),
            Event::Key(key) => cx.usual(key),
            Event::Pick(row) => {
                self.row = row % SETTINGS.len();
                self.step(true, cx);
            }
            _ => {}
        }
    }

    fn draw(&self, page: &mut Page) {
        let spacing = if page.area.height >= 20 { 2 } else { 1 };
        let area = page.middle(47, 6 * spacing + 8 - spacing);
        for ((index, setting), y) in SETTINGS.iter().enumerate().zip((area.y..).step_by(spacing.into())) {
            let style = page.list_row(Rect { y, height: 1, ..area }, index == self.row, index, Ink::TEXT);
            page.text(area.x + 2, y, setting.name, style);
            page.right(
                area.right() - 1,
                y,
                setting.choices[(setting.get)(&page.world.settings)],
                style.bold(),
            );
        }
        page.centred_paragraph(area, area.bottom() - 6, SETTINGS[self.row].about, Ink::DIM);
        let samples = ((area.width + 1) / 6).min(7);
        for step in 0..samples {
            let tile = Rect::new(page.middle(samples * 6 - 1, 0).x + step * 6, area.bottom() - 3, 5, 3);
            page.tile(tile, &3u32.pow(step.into()).to_string(), Ink::tile(step.into()));
        }
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        vec![
            Hint::group("↑↓", "choose"),
            Hint::new("←→", "change", Key::Right),
            Hint::BACK,
            Hint::quit(world),
        ]
    }
}
