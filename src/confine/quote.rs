//! Quotes the words of a confined line.

/// One word of a shell. omp replaces its own URLs in a line, even inside quotes and with quotes of its own, so none is left whole.
pub fn quoted(text: &str) -> String {
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_.".contains(&byte)) {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''").replace(":/", ":''/"))
}

/// In a path, a NUL and two hex digits stand for a byte that is not UTF-8.
pub fn quoted_path(path: &str) -> Option<String> {
    let mut parts = path.split('\0');
    let first = quoted(parts.next()?);
    parts.try_fold(first, |word, part| {
        let (byte, rest) = part.split_at_checked(2)?;
        Some(format!("{word}$'\\x{:02x}'{}", u8::from_str_radix(byte, 16).ok()?, quoted(rest)))
    })
}
