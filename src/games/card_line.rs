//! The rows of squares and words that a game adds to the day's card.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Square {
    Good,
    Near,
    Miss,
}

impl Square {
    /// The emoji differ in lightness too. The brackets keep a chat from taking a row for a heading or a list.
    pub fn text(self, form: CardForm) -> &'static str {
        let squares = match form {
            CardForm::Emoji => ["🟩", "🟨", "⬛"],
            CardForm::Ascii => ["[#]", "[+]", "[.]"],
        };
        squares[self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CardForm {
    Emoji,
    Ascii,
}

impl CardForm {
    pub fn emoji_if(is_allowed: bool) -> Self {
        if is_allowed { Self::Emoji } else { Self::Ascii }
    }
}

/// Squares and then words, either of which may be missing. Squares come first, so that rows line up in any font.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CardLine {
    pub squares: Vec<Square>,
    pub words: String,
}

impl CardLine {
    pub fn of_squares(squares: impl IntoIterator<Item = Square>) -> Self {
        Self { squares: squares.into_iter().collect(), words: String::new() }
    }

    /// A bar of `length` squares, of which the first `good` are filled.
    pub fn bar(good: usize, length: usize) -> Self {
        Self::of_squares((0..length).map(|place| if place < good { Square::Good } else { Square::Miss }))
    }

    pub fn of_words(words: String) -> Self {
        Self { squares: Vec::new(), words }
    }

    pub fn text(&self, form: CardForm) -> String {
        let squares: String = self.squares.iter().map(|square| square.text(form)).collect();
        format!("{squares} {}", self.words).trim().into()
    }
}

/// What one finished daily adds to the card.
pub struct CardEntry {
    pub summary: String,
    pub by_bot: bool,
    pub rows: Vec<CardLine>,
}
