//! What the decoder makes of a terminal's bytes.

use ratatui::layout::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Char(char),
    /// Control with a lower-case letter.
    Ctrl(char),
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    Enter,
    Tab,
    Backspace,
    Esc,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Key(Key),
    /// The start of a bracketed paste's text.
    Paste(String),
    Press(Position),
    Release(Position),
    /// The wheel turned up or down.
    Wheel(Key),
}
