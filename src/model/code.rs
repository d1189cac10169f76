//! Crockford's base 32, in lower case: codes that survive being read aloud and retyped.

const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

pub fn encode(value: u128, length: usize) -> String {
    (0..length).rev().map(|place| char::from(DIGITS[(value >> (5 * place)) as usize & 31])).collect()
}

/// Takes either case, and the letters that people see in 0 and 1.
pub fn decode(text: &str, length: usize) -> Option<u128> {
    if text.len() != length {
        return None;
    }
    text.bytes().try_fold(0, |value, byte| {
        let byte = match byte.to_ascii_lowercase() {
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
