//! Splits a stream of bytes into words, in constant memory, however the list was saved.

use crate::{
    model::typed::{TextDecoder, is_invisible},
    term::is_printable,
};

/// How many characters of a word are printed. A longer word is still judged whole.
const MAX_CHARS: usize = 100;

/// What stands between words.
#[derive(Clone, Copy)]
pub enum Split {
    /// Spaces, commas and semicolons, so that a word with a stray mark in it is reported whole.
    List,
    /// Any punctuation, so that words are found in prose, JSON or a spelling dictionary.
    Text,
}

impl Split {
    fn is_at(self, c: char) -> bool {
        match self {
            Self::List => c.is_whitespace() || matches!(c, ',' | ';' | '\u{1a}'),
            // Apostrophes, combining accents and undecodable letters are parts of a word.
            Self::Text => {
                !c.is_alphanumeric() && !matches!(c, '\'' | '’' | '\u{300}'..='\u{36f}' | '\u{fffd}')
            }
        }
    }
}

pub struct Tokens {
    split: Split,
    decoder: TextDecoder,
    word: String,
    chars: usize,
    in_colour_code: bool,
}

impl Tokens {
    pub fn new(split: Split) -> Self {
        Self { split, decoder: TextDecoder::default(), word: String::new(), chars: 0, in_colour_code: false }
    }

    /// Calls `emit` with each word that these bytes complete. After the `last` bytes of one list, it is ready
    /// for another.
    pub fn feed(&mut self, bytes: &[u8], last: bool, mut emit: impl FnMut(&str)) {
        for c in self.decoder.feed(bytes, last).chars() {
            match c {
                _ if is_invisible(c) => {}
                // A colour code, as `grep --color` writes, runs up to a letter.
                _ if self.in_colour_code => self.in_colour_code = !c.is_alphabetic() && !c.is_whitespace(),
                '\x1b' if matches!(self.split, Split::Text) => {
                    self.end_word(&mut emit);
                    self.in_colour_code = true;
                }
                _ if self.split.is_at(c) => self.end_word(&mut emit),
                _ => self.push(c),
            }
        }
    }

    fn push(&mut self, c: char) {
        self.chars = self.chars.saturating_add(1);
        if self.chars <= MAX_CHARS {
            self.word.push(if is_printable(c) { upper(c) } else { '?' });
        }
    }

    fn end_word(&mut self, emit: &mut impl FnMut(&str)) {
        if self.chars > MAX_CHARS {
            self.word += "...";
        }
        let word = self.word.trim_matches(['"', '\'', '`', '“', '”', '‘', '’', '„', '«', '»']);
        if !word.is_empty() {
            emit(word);
        }
        self.word.clear();
        self.chars = 0;
    }
}

/// A character in upper case. It never turns another letter into A-Z, as full case mapping does with `ß` and
/// `ſ`.
fn upper(c: char) -> char {
    c.to_uppercase().next().filter(|upper| upper.is_ascii() == c.is_ascii()).unwrap_or(c)
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select};

    use super::*;
    use crate::testing::seeded;

    fn words(bytes: &[u8], chunk: usize) -> Vec<String> {
        split(Split::List, bytes, chunk)
    }

    fn split(split: Split, bytes: &[u8], chunk: usize) -> Vec<String> {
        let mut tokens = Tokens::new(split);
        let mut words = Vec::new();
        for piece in bytes.chunks(chunk) {
            tokens.feed(piece, false, |word| words.push(word.into()));
            assert!(tokens.word.len() <= 4 * MAX_CHARS);
        }
        tokens.feed(&[], true, |word| words.push(word.into()));
        words
    }

    #[test]
    fn a_bad_byte_spoils_only_its_own_word() {
        assert_eq!(words(b"alpha caf\xe9\neagle a\x1b[2J", 3), ["ALPHA", "CAF\u{fffd}", "EAGLE", "A?[2J"]);
    }

    #[test]
    fn other_letters_stay_other_letters() {
        assert_eq!(words("ſeals straße café it's".as_bytes(), 5), ["ſEALS", "STRAßE", "CAFÉ", "IT'S"]);
    }

    #[test]
    fn text_gives_every_word_whatever_punctuation_surrounds_it() {
        for text in [
            r#"["alpha","eagle"]"#,
            "alpha/SM\neagle/M",
            "(alpha)—eagle!",
            "<b>‘alpha’</b>|_eagle_",
            "1.alpha:eagle…",
            "\x1b[1;31malpha\x1b[m\x1b[Keagle",
        ] {
            let mut words = split(Split::Text, text.as_bytes(), 3);
            words.retain(|word| word.len() > 2);
            assert_eq!(words, ["ALPHA", "EAGLE"], "{text}");
        }
        let longer = ["alpha's alpha’s éalpha e\u{301}alpha alpha2 ".as_bytes(), b"\xe9alpha"].concat();
        let words = split(Split::Text, &longer, 3);
        assert!(words.len() == 6 && !words.contains(&"ALPHA".into()), "{words:?}");
    }

    #[test]
    fn an_endless_word_is_cut_short() {
        let long = [&b"a".repeat(100_000)[..], b" eagle"].concat();
        assert_eq!(words(&long, 4096), [format!("{}...", "A".repeat(MAX_CHARS)), "EAGLE".into()]);
    }

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn a_list_reads_the_same_however_it_was_saved_or_split(
            list in vec("[a-zA-Z]{1,7}", 1..8),
            between in select(&["\n", "\r\n", "\r", " \n\n", ",", "; ", "\t", "\u{a0}"][..]),
            quotes in select(&[("", ""), ("\"", "\""), ("'", "'"), ("“", "”")][..]),
            mark in select(&["", "\u{feff}"][..]),
            encoding in 0..3,
            chunk in 1..9usize,
        ) {
            let quoted: Vec<_> = list.iter().map(|word| format!("{}{word}{}", quotes.0, quotes.1)).collect();
            let text = format!("{mark} {}", quoted.join(between));
            prop_assume!(encoding == 0 || !mark.is_empty() || text.is_ascii());
            let bytes: Vec<u8> = match encoding {
                0 => text.into_bytes(),
                1 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                _ => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            };
            prop_assert_eq!(words(&bytes, chunk), list.iter().map(|word| word.to_uppercase()).collect::<Vec<_>>());
        }

        #[test]
        fn any_bytes_give_printable_words_whatever_the_split(bytes in vec(any::<u8>(), 0..200), chunk in 1..9usize) {
            let whole = words(&bytes, 4096);
            prop_assert!(whole.iter().flat_map(|word| word.chars()).all(is_printable));
            prop_assert_eq!(words(&bytes, chunk), whole);
        }
    }
}
