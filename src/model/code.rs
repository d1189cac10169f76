//! Crockford's base 32, in lower case: codes that survive being read aloud and retyped.

use super::typed;

const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

pub fn encode(value: u128, length: usize) -> String {
    (0..length).rev().map(|place| char::from(DIGITS[(value >> (5 * place)) as usize & 31])).collect()
}

/// Reads a code in any case and any grouping, alone or in an `ssh` line. If it has its prefix and hyphens, as
/// when it is printed, it is also found inside a sentence.
pub fn read(text: &str, prefix: &str, length: usize) -> Option<u128> {
    let text = typed::trimmed(text).to_ascii_lowercase();
    let alone = |text: &str| {
        let joined = groups(text).concat();
        decode(joined.strip_prefix(prefix).filter(|rest| rest.len() == length).unwrap_or(&joined), length)
    };
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '-');
    let as_printed = words.filter(|word| word.split_once('-').is_some_and(|(start, _)| start == prefix));
    // In an `ssh` line it is the user name, or else the command's last word.
    let login = text.split_once('@').map_or("", |(login, _)| login);
    let [user, last] = [login, &text].map(|text| text.rsplit(' ').next().unwrap_or_default());
    as_printed.chain([user, &text, last]).find_map(alone)
}

/// Formats a code with its digits in two groups, as in `PREFIX-xxxxx-xxxxx`.
pub fn in_halves(prefix: &str, value: i64, length: usize) -> String {
    let digits = encode(value as u128, length);
    format!("{prefix}-{}-{}", &digits[..length / 2], &digits[length / 2..])
}

/// Whether a user name was meant as a code that `in_halves` wrote, even if it is mistyped.
pub fn is_meant_by(user: &str, prefix: &str, length: usize) -> bool {
    typed::trimmed(user).split_once('-').is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(prefix)
            && (length - 1..=length + 2).contains(&rest.len())
            && rest.contains(|c: char| c == '-' || c.is_ascii_digit())
    })
}

/// The runs of letters and digits.
pub fn groups(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|group| !group.is_empty()).collect()
}

/// Decodes base 32. It reads O as 0, and I and L as 1, since people confuse them.
fn decode(text: &str, length: usize) -> Option<u128> {
    if text.len() != length {
        return None;
    }
    text.bytes().try_fold(0, |value, byte| {
        let byte = match byte {
            b'o' => b'0',
            b'i' | b'l' => b'1',
            other => other,
        };
        Some(value << 5 | DIGITS.iter().position(|&digit| digit == byte)? as u128)
    })
}

/// The first 64 bits of the SHA-256 of some parts.
pub fn hash(parts: &[&[u8]]) -> u64 {
    use sha2::{Digest, Sha256};
    let digest = Sha256::digest(parts.join(&0));
    digest.iter().take(8).fold(0, |value, &byte| value << 8 | u64::from(byte))
}

#[cfg(test)]
mod tests {
    use crate::model::{ClubCode, DuelCode, GameId, Pass};

    /// Ways in which a code arrives from a chat, with `#` for the code.
    const PASTES: [&str; 9] = [
        "#.",
        "`#`",
        "#\r\n",
        "\u{a0}#\u{200b}",
        "**“#”**,",
        "(#)!",
        "```\n#\n```",
        "$ ssh -p 2187 #@arcade.example.",
        "ssh -t me@arcade.example duel #",
    ];

    fn pastes(code: &str) -> Vec<String> {
        let forms = [code.into(), code.to_uppercase(), code.replace('-', "‑"), code.replace('-', "–")];
        let pasted = forms.iter().flat_map(|form| PASTES.map(|paste| paste.replace('#', form)));
        pasted.chain([format!("{}\n{}", &code[..7], &code[7..])]).collect()
    }

    #[test]
    fn every_kind_of_code_is_read_however_it_is_pasted() {
        let duel = "dig-7k2mq-9xd04";
        let pass = "tb-7k2m-q9xd-04hw-ez15";
        let id = "7k2mq9xd04hw";
        let in_prose = |code| [format!("Come and dig this one out: {code}, if you dare")];
        for text in pastes(duel).into_iter().chain(in_prose(duel)) {
            assert_eq!(DuelCode::parse(&text).map(|code| code.to_string()), Some(duel.into()), "{text:?}");
        }
        for text in pastes(pass).into_iter().chain(in_prose(pass)) {
            assert_eq!(Pass::parse(&text).map(|pass| pass.reveal()), Some(pass.into()), "{text:?}");
        }
        let club = "club-7k2mq9-xd04hw";
        for text in pastes(club).into_iter().chain(in_prose(club)) {
            assert_eq!(ClubCode::parse(&text).map(|code| code.to_string()), Some(club.into()), "{text:?}");
        }
        for text in pastes(id) {
            assert_eq!(text.parse::<GameId>().map(|id| id.to_string()), Ok(id.into()), "{text:?}");
        }
    }

    #[test]
    fn a_character_too_many_or_too_few_is_no_code() {
        for text in ["dig-7k2mq-9xd0", "dig-7k2mq-9xd044", "dig-7k2mq-9xd0é4", "7k2mq9xd0.", ""] {
            assert_eq!(DuelCode::parse(text), None, "{text}");
        }
    }
}
