//! Which names players may not choose. The lists here are model-labelled.
//!
//! Names are judged word by word, since a rude word inside a longer one is nearly always chance:
//! Kumar, Yamashita, Nazir. The little that slips through is for `admin rename`.

use rustrict::{Censor, Type};

/// Words that are refused as any word of a name.
const TITLES: [&str; 4] = ["admin", "administrator", "moderator", "sysadmin"];
/// Words that are refused as a whole name.
const RESERVED: [&str; 4] = ["guest", "operator", "root", "trilobyte"];
/// Words that are refused even inside another word, where they are no accident.
const NEVER: [&str; 17] = [
    "1488", "asshole", "bigdick", "bitch", "bullshit", "cocksuck", "cunt", "faggot", "fuck", "hitler",
    "mydick", "nigga", "nigger", "pornstar", "pussy", "shithead", "whore",
];
/// Ordinary names that the dictionary of rude words would wrongly refuse.
const ORDINARY: [&str; 21] = [
    "adolf", "annus", "bich", "bonner", "cumming", "dick", "dijck", "dijk", "dikshit", "dong", "ho", "kiaan",
    "kilian", "kock", "kok", "kokk", "kumer", "kummer", "phuc", "tiit", "tiits",
];

/// Whether a player may choose this name, which must be ASCII.
pub fn is_allowed(name: &str) -> bool {
    let whole = trimmed(name).replace(['-', '_'], "").to_lowercase();
    let words = words(name);
    let is_reserved = RESERVED.contains(&&as_letters(&whole)[..])
        || words.iter().chain([&whole]).any(|word| TITLES.contains(&&as_letters(word)[..]));
    let is_rude = words.iter().chain([&whole]).any(|word| is_rude(word))
        || NEVER.iter().any(|part| name.contains(part) || as_letters(&whole).contains(part));
    !is_reserved && !is_rude
}

/// Splits a name at `-`, `_` and where a capital follows a small letter, and drops numbers such as a year.
fn words(name: &str) -> Vec<String> {
    let joined = name.as_bytes().chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase()));
    let parts = joined.filter_map(|part| str::from_utf8(part).ok()).flat_map(|part| part.split(['-', '_']));
    parts.map(|part| trimmed(part).to_lowercase()).collect()
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| !c.is_ascii_alphabetic())
}

/// Reads digits as the letters that they stand in for.
fn as_letters(word: &str) -> String {
    word.replace('0', "o").replace('1', "i").replace('3', "e").replace('4', "a")
}

/// Whether the dictionary of rude words would censor the whole word.
fn is_rude(word: &str) -> bool {
    let (censored, kind) =
        Censor::from_str(word).with_censor_first_character_threshold(Type::ANY).censor_and_analyze();
    kind.is(Type::INAPPROPRIATE & Type::MODERATE_OR_HIGHER)
        && censored.chars().all(|c| c == '*')
        && !ORDINARY.contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_names_from_any_country_are_allowed() {
        let names = "Kumar Pooja Bob1985 Harshit Kshitij Dikshit Sukhdeep Yamashita Fukuda Kumiko Phuc Dong_Li \
            HoChiMinh Nazir Nassim Yasemen Semenov Njoroge Siyabonga Pornchanok Annalisa VanDijk Kilian Hancock \
            Cummings Cassandra Ana2001 Tim_1337 2187 Badminton JoeRoot TrilobyteFan";
        assert_eq!(names.split(' ').filter(|name| !is_allowed(name)).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn rude_names_and_the_staffs_are_not() {
        let names = "Admin Admin_ Moderator1 adm1n A-d-m-i-n TheAdmin admin_bob 1root Guest-42 TRILOBYTE \
            sh1thead Shit99 BigShit xxfuckxx F_u_c_k FuCk n1gger hitler88 Nazi_Bob BigDick KKK bob1488";
        assert_eq!(names.split(' ').filter(|name| is_allowed(name)).collect::<Vec<_>>(), [""; 0]);
    }
}
