//! Users' text inside our messages.

/// `text` in quotes, on one line and of bounded length, so that it cannot pass for our own words.
pub fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 512;
    let mut shown = String::from('"');
    for (count, character) in text.chars().enumerate() {
        if count == MOST_CHARACTERS {
            shown.push('…');
            break;
        } else if character.is_control() || matches!(character, '"' | '\u{2028}' | '\u{2029}') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown + "\""
}

/// The first few of `items`, or `None` if there is none.
pub fn listed(mut items: impl Iterator<Item = String>) -> Option<String> {
    const MOST_ITEMS: usize = 12;
    let shown: Vec<String> = items.by_ref().take(MOST_ITEMS).collect();
    let more = if items.next().is_some() { " and more" } else { "" };
    (!shown.is_empty()).then(|| shown.join(", ") + more)
}

#[cfg(test)]
mod tests {
    use super::quoted;

    #[test]
    fn text_stays_on_one_line_inside_its_quotes() {
        assert_eq!(quoted("C:\\é\"\n"), r#""C:\é\"\n""#);
        assert_eq!(quoted(&"a".repeat(9_000)), format!("\"{}…\"", "a".repeat(512)));
    }
}
