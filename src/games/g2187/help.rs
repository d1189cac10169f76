//! The rule in pictures, and the keys in force.

use ratatui::layout::Rect;

use super::{
    rules::Tile,
    view::{Cell, draw_cell},
};
use crate::{
    term::{Ink, Key},
    ui::{Context, Effect, Event, Hint, Page, Screen, World},
};

pub struct Help;

impl Screen for Help {
    fn title(&self) -> &str {
        "How to play 2187"
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Key(Key::Enter | Key::Char('?' | ' ' | 'q')) => cx.emit(Effect::Back),
            Event::Key(key) => cx.usual(key),
            _ => {}
        }
    }

    fn draw(&self, page: &mut Page) {
        let keys = page.world.settings.keys;
        let roomy = !page.is_narrow() && page.area.height >= 21;
        let (tile_height, gap) = if roomy { (3, 1) } else { (2, 0) };
        let area = page.middle(62, if roomy { 20 } else { 17 });
        let left = &keys.moves()[1..2];
        let steps = [
            ([1, 0, 1, 0, 1, 2], "Before".to_owned()),
            ([1, 1, 1, 2, 0, 0], format!("{left}: fall left")),
            ([0, 2, 0, 2, 0, 0], "Three merge".to_owned()),
        ];
        let (width, label_width) = if roomy { (5, 20) } else { (3, 15) };
        let mut y = area.y;
        for (ranks, caption) in steps {
            page.text(area.x, y + 1, &caption, Ink::COOL);
            for (column, rank) in (0..).zip(ranks) {
                let place = Rect::new(area.x + label_width + column * (width + 1), y, width, tile_height);
                draw_cell(page, place, Tile::of_rank(rank), Cell::Plain);
            }
            y += tile_height;
        }
        let rule = format!(
            "Three equal tiles in a row or column merge into the middle one, and nothing falls again. \
             Each fall adds a 1 or a 3; {} merges in place and adds none. Make 2187 to win.",
            keys.merge()
        );
        y = page.paragraph(area, y + 1, &rule, Ink::TEXT) + 1;
        let list = [
            (format!("{}, arrows", keys.moves()), "up, left, down, right"),
            (format!("{}, Space", keys.merge()), "merge in place"),
            ("R".into(), "restart, after asking"),
            ("U, T".into(), "undo, tip (in practice)"),
            ("Ctrl-L".into(), "redraw"),
        ];
        for ((keys, does), y) in list.iter().zip(y..area.bottom()) {
            page.text(area.x, y, keys, Ink::ACCENT.bold());
            page.text(area.x + label_width - 1 + gap, y, does, Ink::DIM);
        }
    }

    fn hints(&self, _: &World) -> Vec<Hint> {
        vec![Hint::new("Esc", "back to the game", Key::Esc)]
    }
}
