//! Turns drawn frames into the bytes that update one client's screen.
//!
//! Widgets draw into a scratch buffer that belongs to the thread. A player keeps only the last
//! frame, packed, of a stage that is bounded however large the window claims to be.

use std::cell::Cell;

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect, Size},
};

use super::{
    Caps, Look,
    ansi::{self, Packed, Pen},
    theme::Palette,
};

const MAX_STAGE: Size = Size::new(104, 37);
const MAX_WINDOW: u32 = 2000;

/// Alternate screen, hidden cursor, bracketed paste.
const ENTER: &[u8] = b"\x1b[?1049h\x1b[?25l\x1b[?2004h";
/// Clears first, for terminals that have no alternate screen.
const LEAVE: &[u8] = b"\x1b[m\x1b[2J\x1b[H\x1b[?2004l\x1b[?25h\x1b[?1049l";
const MOUSE_ON: &[u8] = b"\x1b[?1000h\x1b[?1006h";
const MOUSE_OFF: &[u8] = b"\x1b[?1006l\x1b[?1000l";

thread_local! {
    /// Taken out while in use, so a panic cannot leave one player's cells for the next.
    static SCRATCH: Cell<Buffer> = Cell::default();
}

/// The size to draw for, given the one that a client claims.
pub fn window_size(columns: u32, rows: u32) -> Size {
    let side = |claimed: u32, usual| if claimed == 0 { usual } else { claimed.min(MAX_WINDOW) as u16 };
    Size::new(side(columns, 80), side(rows, 24))
}

/// What one client's terminal shows now.
pub struct Display {
    window: Size,
    /// The look of `shown`; `None` when the screen must be painted afresh.
    look: Option<Look>,
    shown: Vec<Packed>,
    pen: Pen,
    entered: bool,
    mouse: bool,
}

impl Display {
    pub fn new(window: Size) -> Self {
        Self { window, look: None, shown: Vec::new(), pen: Pen::RESET, entered: false, mouse: false }
    }

    pub fn resize(&mut self, window: Size) {
        self.window = window;
        self.repaint();
    }

    pub fn repaint(&mut self) {
        self.look = None;
    }

    /// Where in the window we draw.
    fn stage(&self) -> Rect {
        let Size { width, height } = self.window;
        let stage = Size::new(width.min(MAX_STAGE.width), height.min(MAX_STAGE.height));
        (Position::new((width - stage.width) / 2, (height - stage.height) / 2), stage).into()
    }

    /// A window position as the views count it.
    pub fn on_stage(&self, at: Position) -> Position {
        let stage = self.stage();
        Position::new(at.x.wrapping_sub(stage.x), at.y.wrapping_sub(stage.y))
    }

    /// The bytes that bring the terminal up to date; none if nothing changed.
    pub fn frame(&mut self, look: Look, mouse: bool, draw: impl FnOnce(&mut Buffer)) -> Vec<u8> {
        let mut out = Vec::with_capacity(2048);
        let stage = self.stage();
        let palette = Palette::of(look.theme, look.depth);
        if !std::mem::replace(&mut self.entered, true) {
            out.extend_from_slice(ENTER);
        }
        if std::mem::replace(&mut self.mouse, mouse) != mouse {
            out.extend_from_slice(if mouse { MOUSE_ON } else { MOUSE_OFF });
        }
        if self.look.replace(look) != Some(look) {
            // Not every terminal clears to the pen's colour, so the stage is painted cell by cell.
            self.shown = vec![Packed::UNKNOWN; stage.area() as usize];
            self.pen = Pen::RESET;
            out.extend_from_slice(b"\x1b[m");
            self.pen.select(Packed::BLANK, palette, &mut out);
            out.extend_from_slice(b"\x1b[2J");
        }

        let mut scratch = SCRATCH.take();
        scratch.resize(stage.as_size().into());
        draw(&mut scratch);
        let width = usize::from(stage.width).max(1);
        for (y, (drawn, shown)) in
            scratch.content.chunks_mut(width).zip(self.shown.chunks_mut(width)).enumerate()
        {
            let mut cursor = None;
            for (x, drawn) in drawn.iter_mut().enumerate() {
                let cell = Packed::new(drawn, palette, look.unicode);
                drawn.reset();
                if cell == shown[x] {
                    continue;
                }
                match cursor {
                    None => ansi::jump(usize::from(stage.x) + x, usize::from(stage.y) + y, &mut out),
                    Some(from) => skip(&shown[from..x], self.pen, palette, &mut out),
                }
                self.pen.print(cell, palette, &mut out);
                shown[x] = cell;
                cursor = Some(x + 1);
            }
        }
        SCRATCH.set(scratch);
        out
    }

    /// Like `restore`, for when it is no longer known which modes are set.
    pub fn restore_all() -> Vec<u8> {
        [MOUSE_OFF, LEAVE].concat()
    }

    /// The bytes that undo every mode that we set.
    pub fn restore(&self) -> Vec<u8> {
        let mouse = if self.mouse { MOUSE_OFF } else { b"" };
        [mouse, if self.entered { LEAVE } else { b"" }].concat()
    }
}

/// Passes over unchanged cells, by printing them again where that is shorter than a move.
#[inline]
fn skip(cells: &[Packed], mut pen: Pen, palette: &Palette, out: &mut Vec<u8>) {
    if cells.len() <= 3 && cells.iter().all(|&cell| cell.is_ascii() && pen.suits(cell)) {
        cells.iter().for_each(|&cell| pen.print(cell, palette, out));
    } else {
        ansi::forward(cells.len(), out);
    }
}

/// A picture as lines of text, to stand among a shell's other output.
pub fn printout(picture: &Buffer, caps: Caps) -> Vec<u8> {
    let palette = Palette::inline(caps.depth);
    let mut out = Vec::new();
    for row in picture.content.chunks(usize::from(picture.area.width).max(1)) {
        let cells: Vec<_> = row.iter().map(|cell| Packed::new(cell, &palette, caps.unicode)).collect();
        let used = cells.iter().rposition(|&cell| cell != Packed::BLANK).map_or(0, |last| last + 1);
        let mut pen = Pen::RESET;
        cells[..used].iter().for_each(|&cell| pen.print(cell, &palette, &mut out));
        out.extend_from_slice(b"\x1b[m\n");
    }
    out
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select};
    use ratatui::style::{Modifier, Style};

    use super::*;
    use crate::{
        term::{Depth, Ink, Theme},
        testing::{emulator, seeded},
    };

    const LOOK: Look = Look { theme: Theme::Dark, depth: Depth::Ansi256, unicode: true };

    #[derive(Clone, Debug)]
    struct Stroke {
        at: (u16, u16),
        text: &'static str,
        inks: [usize; 2],
        modifier: Modifier,
    }

    fn stroke() -> impl Strategy<Value = Stroke> {
        let text = select(&["a", "  ", "2187", "▄▄▄", "∞ x", "⣿", "a  b"][..]);
        let modifier =
            select(vec![Modifier::empty(), Modifier::BOLD, Modifier::REVERSED, Modifier::UNDERLINED]);
        ((0..14u16, 0..5u16), text, [0..4usize, 0..4], modifier)
            .prop_map(|(at, text, inks, modifier)| Stroke { at, text, inks, modifier })
    }

    fn paint(strokes: &[Stroke], buffer: &mut Buffer) {
        let area = buffer.area;
        for stroke in strokes.iter().filter(|stroke| area.contains(stroke.at.into())) {
            let [fg, bg] = stroke.inks.map(Ink::tile);
            let style = Style::from(fg).bg(bg.into()).add_modifier(stroke.modifier);
            buffer.set_string(stroke.at.0, stroke.at.1, stroke.text, style);
        }
    }

    fn colour(colour: ratatui::style::Color, unset: Ink) -> vt100::Color {
        let ink = if let ratatui::style::Color::Indexed(ink) = colour { ink } else { unset.0 };
        let code = &Palette::of(LOOK.theme, LOOK.depth).codes[usize::from(ink)][0];
        vt100::Color::Idx(code.strip_prefix("38;5;").unwrap().parse().unwrap())
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn any_run_of_diffs_leaves_the_last_frame_showing(
            frames in vec((vec(stroke(), 0..25), proptest::option::weighted(0.15, (2..16u16, 2..7u16))), 1..8)
        ) {
            let mut display = Display::new(Size::new(14, 5));
            let mut terminal = emulator(display.window);
            for (strokes, resize) in frames {
                if let Some((width, height)) = resize {
                    terminal.screen_mut().set_size(height.try_into().unwrap(), width.try_into().unwrap());
                    display.resize(Size::new(width, height));
                }
                terminal.process(&display.frame(LOOK, false, |buffer| paint(&strokes, buffer)));
                let mut expected = Buffer::empty(display.window.into());
                paint(&strokes, &mut expected);
                for at in expected.area.positions() {
                    let (want, got) = (&expected[at], terminal.screen().cell(at.y, at.x).unwrap());
                    prop_assert_eq!(got.contents(), want.symbol());
                    prop_assert_eq!(got.bgcolor(), colour(want.bg, Ink::GROUND));
                    prop_assert_eq!(got.inverse(), want.modifier.contains(Modifier::REVERSED));
                    prop_assert_eq!(got.underline(), want.modifier.contains(Modifier::UNDERLINED));
                    if want.symbol() != " " || got.inverse() || got.underline() {
                        prop_assert_eq!(got.fgcolor(), colour(want.fg, Ink::TEXT));
                        prop_assert_eq!(got.bold(), want.modifier.contains(Modifier::BOLD));
                    }
                }
            }
        }
    }

    #[test]
    fn an_unchanged_frame_costs_no_bytes() {
        let mut display = Display::new(Size::new(80, 24));
        let draw = |buffer: &mut Buffer| buffer.set_string(3, 3, "still", Ink::GOOD);
        assert!(!display.frame(LOOK, false, draw).is_empty());
        assert_eq!(display.frame(LOOK, false, draw), b"");
    }

    #[test]
    fn an_enormous_window_costs_no_more_than_200_by_60() {
        let cells = |columns, rows| {
            let mut display = Display::new(window_size(columns, rows));
            display.frame(LOOK, false, |_| {});
            display.shown.capacity()
        };
        assert_eq!(cells(u32::MAX, u32::MAX), cells(200, 60));
        assert_eq!(cells(0, 0), 80 * 24);
    }

    #[test]
    fn control_codes_in_a_cell_never_reach_the_terminal() {
        let mut display = Display::new(Size::new(3, 1));
        display.frame(LOOK, false, |_| {});
        let bytes = display.frame(LOOK, false, |buffer| {
            for (x, symbol) in [(0, "\x07"), (1, "\u{9b}"), (2, "\u{202e}")] {
                buffer[(x, 0)].set_symbol(symbol);
            }
        });
        assert!(bytes.ends_with(b"m???"), "{bytes:?}");
    }
}
