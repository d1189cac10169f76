//! Splits a stream of bytes into words, however the list was saved. Memory is constant.

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::term::is_printable;

/// Longer words are judged whole, but printed only this far.
const MAX_CHARS: usize = 100;
/// Enough for any byte order mark.
const SNIFF_BYTES: usize = 2;

#[derive(Default)]
pub struct Tokens {
    /// The first bytes, until there are enough to tell the encoding.
    start: Vec<u8>,
    decoder: Option<Decoder>,
    word: String,
    chars: usize,
}

impl Tokens {
    pub fn feed(&mut self, bytes: &[u8], last: bool, mut emit: impl FnMut(&str)) {
        let start;
        let mut bytes = bytes;
        if self.decoder.is_none() {
            self.start.extend_from_slice(bytes);
            if self.start.len() < SNIFF_BYTES && !last {
                return;
            }
            start = std::mem::take(&mut self.start);
            bytes = &start;
        }
        let decoder = self.decoder.get_or_insert_with(|| guess_encoding(bytes).new_decoder());
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        let _ = decoder.decode_to_string(bytes, &mut text, last);
        for c in text.chars().chain(last.then_some('\n')) {
            match c {
                // A byte order mark inside joined files, and the invisible things in copied text.
                '\u{feff}' | '\u{200b}' | '\u{ad}' => {}
                ',' | ';' | '\u{1a}' => self.end_word(&mut emit),
                _ if c.is_whitespace() => self.end_word(&mut emit),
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

/// A byte order mark overrides this guess.
fn guess_encoding(start: &[u8]) -> &'static Encoding {
    match start {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ => UTF_8,
    }
}

/// Never turns another letter into A-Z, as full case mapping does with `ß` and `ſ`.
fn upper(c: char) -> char {
    c.to_uppercase().next().filter(|upper| upper.is_ascii() == c.is_ascii()).unwrap_or(c)
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select};

    use super::*;
    use crate::testing::seeded;

    fn words(bytes: &[u8], chunk: usize) -> Vec<String> {
        let (mut tokens, mut words) = (Tokens::default(), Vec::new());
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
