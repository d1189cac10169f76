//! Club codes: 60 random bits, such as `club-7k2mq9-xd04hw`.

use std::fmt;

use crate::model::code;

const PREFIX: &str = "club";
const LENGTH: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ClubCode(pub i64);

impl ClubCode {
    pub fn random() -> Self {
        Self(rand::random_range(1..1 << (5 * LENGTH)))
    }

    pub fn parse(text: &str) -> Option<Self> {
        code::read(text, PREFIX, LENGTH).map(|number| Self(number as i64))
    }

    /// Whether a user name was meant as a code, even if mistyped.
    pub fn is_meant_by(user: &str) -> bool {
        code::is_meant_by(user, PREFIX, LENGTH)
    }
}

impl fmt::Display for ClubCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&code::in_halves(PREFIX, self.0, LENGTH))
    }
}

/// Hides the code, so that no log line can hold one.
impl fmt::Debug for ClubCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ClubCode(..)")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        model::{DuelCode, Pass},
        testing::seeded,
    };

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_code_reads_back_and_is_never_taken_for_a_pass_or_a_duel(value in 1_i64..1 << 60) {
            let text = ClubCode(value).to_string();
            for typed in [text.clone(), text.to_uppercase(), text.replace('0', "o").replace('1', "l")] {
                prop_assert!(ClubCode::is_meant_by(&typed));
                prop_assert!(!Pass::is_meant_by(&typed) && !DuelCode::is_meant_by(&typed));
                prop_assert_eq!(ClubCode::parse(&typed), Some(ClubCode(value)));
            }
        }
    }

    #[test]
    fn a_slip_is_still_taken_for_a_code_and_a_name_is_not() {
        for slip in ["club-7k2mq9-xd04h", "club-7k2mq9xd04hw", "club-7k2mq9-xd04hwu"] {
            assert!(ClubCode::is_meant_by(slip), "{slip}");
        }
        for user in ["club", "clubber1", "club-secretariat", "club-1"] {
            assert!(!ClubCode::is_meant_by(user), "{user}");
        }
    }
}
