//! Turns drawn frames into the bytes that update one client's screen.
//!
//! Screens draw on a sheet that belongs to the thread. A player keeps only the last frame, of a
//! stage that is bounded however large the window claims to be.

use std::cell::Cell;

use ratatui::{
    layout::{Position, Rect, Size},
    widgets::Widget,
};

use super::{
    Caps, Look, Sheet,
    ansi::{self, Packed, Pen},
    diff::{Run, changed_runs},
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
    static SCRATCH: Cell<(Sheet, Vec<Run>, Vec<u8>)> = Cell::default();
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

    pub fn window(&self) -> Size {
        self.window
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
    pub fn frame(&mut self, look: Look, mouse: bool, draw: impl FnOnce(&mut Sheet)) -> Vec<u8> {
        let (mut sheet, mut runs, mut out) = SCRATCH.take();
        out.clear();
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

        sheet.clear(stage.as_size());
        draw(&mut sheet);
        let (width, fit) =
            (usize::from(stage.width).max(1), |cell: Packed| cell.fitted(palette, look.unicode));
        changed_runs(&sheet.cells, &mut self.shown, width, fit, &mut runs);
        // A change of colour costs more bytes than a jump, so each colour is printed in one go.
        runs.sort_unstable_by_key(Run::order);
        let mut cursor: Option<Position> = None;
        for Run { row, start, end, model } in runs.drain(..) {
            let [row, start, end] = [row, start, end].map(u16::from);
            match cursor.filter(|at| at.y == row && at.x <= start) {
                Some(at) => ansi::forward(start - at.x, &mut out),
                None => ansi::jump(stage.x + start, stage.y + row, &mut out),
            }
            cursor = Some(Position::new(end, row));
            self.pen.select(model, palette, &mut out);
            for alike in
                sheet.cells[usize::from(row) * width..][start.into()..end.into()].chunk_by(|a, b| a == b)
            {
                self.pen.print(fit(alike[0]), alike.len(), palette, &mut out);
            }
        }
        let bytes = out.clone();
        SCRATCH.set((sheet, runs, out));
        bytes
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

/// A widget as lines of text, to stand among a shell's other output.
pub fn printout(widget: impl Widget, size: Size, caps: Caps) -> Vec<u8> {
    let (palette, mut sheet, mut out) = (Palette::inline(caps.depth), Sheet::default(), Vec::new());
    sheet.clear(size);
    sheet.widget(widget, size.into());
    for row in sheet.cells.chunks(usize::from(size.width).max(1)) {
        let used = row.iter().rposition(|&cell| cell != Packed::BLANK).map_or(0, |last| last + 1);
        let mut pen = Pen::RESET;
        row[..used]
            .iter()
            .for_each(|cell| pen.print(cell.fitted(&palette, caps.unicode), 1, &palette, &mut out));
        out.extend_from_slice(b"\x1b[m\n");
    }
    out
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select};
    use ratatui::{
        buffer::Buffer,
        style::{Modifier, Style},
    };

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

    impl Stroke {
        fn style(&self) -> Style {
            let [fg, bg] = self.inks.map(Ink::tile);
            Style::from(fg).bg(bg.into()).add_modifier(self.modifier)
        }
    }

    /// The same frame as ratatui draws it.
    fn reference(strokes: &[Stroke], size: Size) -> Buffer {
        let (area, mut buffer) = (Rect::from(size), Buffer::empty(size.into()));
        for stroke in strokes.iter().filter(|stroke| area.contains(stroke.at.into())) {
            buffer.set_string(stroke.at.0, stroke.at.1, stroke.text, Style::reset().patch(stroke.style()));
        }
        buffer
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
                terminal.process(&display.frame(LOOK, false, |sheet| {
                    strokes.iter().for_each(|stroke| sheet.text(stroke.at.0, stroke.at.1, stroke.text, stroke.style()));
                }));
                let expected = reference(&strokes, display.window);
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
        let draw = |sheet: &mut Sheet| sheet.text(3, 3, "still", Ink::GOOD.into());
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
        let bytes = display.frame(LOOK, false, |sheet| sheet.text(0, 0, "\x07\u{9b}\u{202e}", Style::new()));
        assert!(bytes.ends_with(b"m???"), "{bytes:?}");
    }
}
