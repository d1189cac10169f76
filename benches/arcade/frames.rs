//! Our bytes beside `CrosstermBackend`'s for the very same frames, over whole games.

use std::time::Duration;

use anyhow::Result;
use ratatui::{
    backend::{Backend, CrosstermBackend},
    buffer::Buffer,
    layout::Rect,
    style::{Color, Style},
};

use crate::{
    load::arcade,
    report::table,
    support::{client::Client, terminal::Terminal},
};

const KEYS: usize = 200;
/// How long to wait after a key, which is enough for the whole of a move's motion.
const PAUSE: Duration = Duration::from_millis(300);

pub async fn bytes_per_key() -> Result<()> {
    let server = arcade(&["--motion", "on"]);
    let (palette, rgb) =
        tokio::try_join!(game(server.port, "xterm-256color"), game(server.port, "xterm-ghostty"))?;
    table("colours | bytes per key | by `CrosstermBackend` | ratio");
    for (colours, (ours, theirs)) in [("256", palette), ("24-bit", rgb)] {
        println!(
            "| {colours} | {} | {} | {:.0}% |",
            ours / KEYS,
            theirs / KEYS,
            100.0 * ours as f64 / theirs as f64
        );
    }
    Ok(())
}

async fn game(port: u16, term: &str) -> Result<(usize, usize)> {
    ratatui::crossterm::style::force_color_output(true);
    let client = Client::guest(port).await;
    let channel = client.start("2187 --seed 1", Some((term, 80, 24))).await?;
    let mut terminal = Terminal::new(client, channel);
    terminal.see("Score").await.raw.clear();
    let mut shown = as_buffer(terminal.emulator.screen());
    let mut theirs = Vec::new();
    for key in b"asdw".iter().cycle().take(KEYS) {
        terminal.send([*key]).await;
        let next_key = tokio::time::Instant::now() + PAUSE;
        while tokio::time::timeout_at(next_key, terminal.read()).await == Ok(true) {
            let frame = as_buffer(terminal.emulator.screen());
            CrosstermBackend::new(&mut theirs).draw(shown.diff(&frame).into_iter())?;
            shown = frame;
        }
    }
    anyhow::ensure!(
        !terminal.text().contains("Game over"),
        "the game ended early, so some keys cost nothing"
    );
    Ok((terminal.raw.len(), theirs.len()))
}

/// The emulator does not know a blank's style, so one inside a tile takes its label's, as drawn.
fn as_buffer(screen: &vt100::Screen) -> Buffer {
    let colour = |colour| match colour {
        vt100::Color::Default => Color::Reset,
        vt100::Color::Idx(index) => Color::Indexed(index),
        vt100::Color::Rgb(red, green, blue) => Color::Rgb(red, green, blue),
    };
    let mut buffer = Buffer::empty(Rect::new(0, 0, 80, 24));
    for y in 0..24 {
        let cells: Vec<_> = (0..80).filter_map(|x| screen.cell(y, x)).collect();
        let mut x = 0;
        for patch in cells.chunk_by(|a, b| a.bgcolor() == b.bgcolor()) {
            let is_blank = |cell: &&&vt100::Cell| cell.contents().trim().is_empty();
            let is_tile = patch.len() <= 7;
            let label = patch.iter().find(|cell| is_tile && !is_blank(cell));
            for cell in patch {
                let model = if is_blank(&cell) { label } else { Some(cell) };
                let style = model.map_or(Style::new(), |model| {
                    let style = Style::new().fg(colour(model.fgcolor()));
                    if model.bold() { style.bold() } else { style }
                });
                buffer[(x, y)]
                    .set_symbol(if is_blank(&cell) { " " } else { cell.contents() })
                    .set_style(style.bg(colour(cell.bgcolor())));
                x += 1;
            }
        }
    }
    buffer
}
