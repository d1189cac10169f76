//! What surrounds every screen: the header above it and the keys below.

use ratatui::{
    layout::{Rect, Size},
    style::Style,
};

use crate::{
    term::{Ink, Look, Sheet},
    ui::{Hotspot, Page, Saving, Screen, World, draw_hints, width},
};

const SMALLEST: Size = Size::new(38, 18);

pub fn fits(window: Size) -> bool {
    window.width >= SMALLEST.width && window.height >= SMALLEST.height
}

/// `screens` are a screen and the overlays on it, bottom up.
pub fn draw(
    screens: &[&dyn Screen],
    saving: Saving,
    world: &World,
    look: Look,
    sheet: &mut Sheet,
    hotspots: &mut Vec<Hotspot>,
) {
    let stage = sheet.area();
    let mut page = Page { sheet, area: stage, look, world, hotspots };
    if !fits(stage.as_size()) {
        let text = format!(
            "Window too small. The arcade needs {}x{}. Ctrl-C quits.",
            SMALLEST.width, SMALLEST.height
        );
        page.centred_paragraph(
            stage,
            stage.height.saturating_sub(3) / 2,
            if stage.area() < 9 { "!" } else { &text },
            Ink::ACCENT,
        );
        return;
    }
    let (Some(base), Some(top)) = (screens.first(), screens.last()) else { return };
    draw_header(&mut page, base.title(), saving, top.is_loading());
    draw_hints(&mut page, &top.hints(world));
    let hint_hotspots = page.hotspots.len();
    for screen in screens {
        // Only the top screen can be tapped.
        page.hotspots.truncate(hint_hotspots);
        screen.draw(&mut page);
    }
}

/// Draws on the first row of the page's area, and takes it out of it.
fn draw_header(page: &mut Page, title: &str, saving: Saving, is_loading: bool) {
    let (bar, world) = (Rect { height: 1, ..page.area }, page.world);
    page.area = Rect { y: bar.bottom(), height: page.area.height - 1, ..page.area };
    page.fill(bar, ' ', Style::new().bg(Ink::PANEL.into()));
    let mut x = 1;
    if !page.is_narrow() {
        x = page.text(x, 0, "TRILOBYTE", Ink::ACCENT.bold());
        x = page.text(x, 0, " › ", Ink::DIM);
    }
    x = page.text(x, 0, title, Ink::TEXT.bold());

    let status = match (saving, world.watchers) {
        (Saving::Late, _) => Some(("Saving is late".into(), Ink::BAD)),
        (Saving::Off, _) => Some(("Not saved".into(), Ink::BAD)),
        _ if is_loading => Some(("Loading…".into(), Ink::DIM)),
        (Saving::Fine, 0) => None,
        (Saving::Fine, watchers) => Some((format!("{watchers} watching"), Ink::GOOD)),
    };
    let mut right = bar.right() - 1;
    let needed = width(&world.player.name) + status.as_ref().map_or(0, |(text, _)| width(text) + 2);
    if x + needed < right {
        right = page.right(right, 0, &world.player.name, Ink::DIM) - 2;
    }
    if let Some((text, ink)) = status {
        page.right(right, 0, &text, ink.bold());
    }
}
