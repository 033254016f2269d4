//! Quotes the words that are added to a line.

/// One word of a shell. omp replaces its own URLs in a line, even in quotes, so no `:/` is left whole.
pub fn quote(text: &str) -> String {
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_.".contains(&byte)) {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''").replace(":/", ":''/"))
}
