//! Quotes the paths of a confined line.

use crate::shell::quote;

/// In a path, a NUL and two hex digits stand for a byte that is not UTF-8.
pub fn quoted_path(path: &str) -> Option<String> {
    let mut parts = path.split('\0');
    let first = quote(parts.next()?);
    parts.try_fold(first, |word, part| {
        let (byte, rest) = part.split_at_checked(2)?;
        Some(format!("{word}$'\\x{:02x}'{}", u8::from_str_radix(byte, 16).ok()?, quote(rest)))
    })
}
