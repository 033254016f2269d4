//! Unicode's NFD and NFC. The crate's own iterators also link its compatibility tables, 60 KB that no volume uses.

use unicode_normalization::char::{canonical_combining_class as class_of, compose, decompose_canonical};

fn in_canonical_order(text: &str) -> Vec<char> {
    let mut parts = Vec::with_capacity(text.len());
    text.chars().for_each(|character| decompose_canonical(character, |part| parts.push(part)));
    for marks in parts.split_mut(|&part| class_of(part) == 0) {
        marks.sort_by_key(|&mark| class_of(mark));
    }
    parts
}

/// NFD.
pub fn decomposed(text: &str) -> String {
    in_canonical_order(text).into_iter().collect()
}

/// NFC.
pub fn composed(text: &str) -> String {
    let mut kept = Vec::<char>::with_capacity(text.len());
    let mut starter = 0;
    for part in in_canonical_order(text) {
        let class = class_of(part);
        if let Some((base, marks)) = kept.get_mut(starter..).and_then(<[char]>::split_first_mut)
            && marks.last().is_none_or(|&mark| class_of(mark) < class)
            && let Some(joined) = compose(*base, part)
        {
            *base = joined;
            continue;
        }
        if class == 0 {
            starter = kept.len();
        }
        kept.push(part);
    }
    kept.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use unicode_normalization::UnicodeNormalization;

    use super::*;

    fn assert_agrees(text: &str) {
        assert_eq!((decomposed(text), composed(text)), (text.nfd().collect(), text.nfc().collect()), "{text:?}");
    }

    #[test]
    fn agrees_with_the_crate_on_every_character_that_can_decompose() {
        (char::MIN..='\u{2FFFF}').for_each(|character| assert_agrees(character.encode_utf8(&mut [0; 4])));
    }

    #[test]
    fn agrees_with_the_crate_on_order_blocking_and_starters_that_join() {
        // Marks of three classes, Hangul, a vowel in two parts, and characters that decompose to marks alone.
        let alphabet = "asé\u{301}\u{307}\u{323}\u{327}\u{1100}\u{1161}\u{11A8}\u{9C7}\u{9BE}\u{344}\u{F73}";
        let mut texts = vec![String::new()];
        for _ in 0..4 {
            texts = texts.iter().flat_map(|text| alphabet.chars().map(move |next| format!("{text}{next}"))).collect();
            texts.iter().for_each(|text| assert_agrees(text));
        }
    }
}
