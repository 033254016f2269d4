//! Refuses what would otherwise become a rule that never matches the files its author meant.

use super::error::PatternError;
use crate::disk::Platform;
use crate::text::quoted;

/// The syntax of shells and other matchers, in a pattern as written.
pub fn check_syntax(text: &str) -> Result<(), PatternError> {
    let within = |open, close| text.split(open).skip(1).filter_map(move |rest: &str| Some(rest.split_once(close)?.0));
    let is_range = |group: &str| group.contains("..") && !group.contains([',', '/']);
    let is_placeholder =
        text.split_once("{{").and_then(|(_, rest)| rest.split_once("}}")).is_some_and(|(name, _)| !name.contains(','))
            || text.split('/').any(|segment| segment.starts_with('<') && segment.ends_with('>'));
    let is_extended =
        ["!(", "+(", "@("].iter().any(|opening| text.replace("++(", "").contains(opening)) && text.contains(')');
    let fault = if let Some(inner) = inside_tool(text) {
        PatternError::WrappedInTool(quoted(inner))
    } else if let Some(inner) = inside_quotes(text) {
        PatternError::Quoted(quoted(inner))
    } else if text.contains("${")
        || text.contains("$(")
        || text.to_ascii_lowercase().contains("$env:")
        || is_placeholder
    {
        PatternError::Unexpanded
    } else if within('(', ')').any(|group| group.contains('|')) || within('{', '}').any(is_range) {
        PatternError::ForeignAlternatives
    } else if is_extended {
        PatternError::ExtendedGlob
    } else if text.split("[:").skip(1).any(|rest| rest.contains(":]")) {
        PatternError::NamedClass
    } else if text.starts_with("^.") || (text.ends_with('$') && (text.starts_with('^') || text.contains(".*"))) {
        PatternError::RegularExpression
    } else if let Some(pattern) = before_comment(text) {
        PatternError::Comment(if pattern.is_empty() { "leave this entry out".into() } else { quoted(pattern) })
    } else if let Some(parts) = several_patterns(text) {
        PatternError::SeveralPatterns(parts.into_iter().map(quoted).collect::<Vec<_>>().join(", "))
    } else {
        return Ok(());
    };
    Err(fault)
}

/// `Read(./.env)`, but not a file such as `Report(1)`.
fn inside_tool(text: &str) -> Option<&str> {
    const TOOLS: [&str; 9] = ["read", "write", "edit", "multiedit", "notebookedit", "glob", "grep", "ls", "bash"];
    let (tool, inner) = text.strip_suffix(')')?.split_once('(')?;
    let is_word = !tool.is_empty() && tool.chars().all(|one| one.is_ascii_alphabetic() || one == '_');
    let is_tool = TOOLS.iter().any(|known| known.eq_ignore_ascii_case(tool.trim_end()));
    (is_tool || (is_word && (inner.contains(['/', '*']) || inner.starts_with('.')))).then_some(inner)
}

fn inside_quotes(whole: &str) -> Option<&str> {
    let pairs = [('"', '"'), ('\'', '\''), ('`', '`'), ('\u{201C}', '\u{201D}'), ('\u{2018}', '\u{2019}')];
    // A whole list, or one line of it, may have been pasted.
    let text = whole.strip_prefix('[').and_then(|list| list.strip_suffix(']')).filter(|list| list.len() > 2);
    let text = text.unwrap_or(whole).trim_end_matches(',').trim();
    pairs.into_iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))
}

/// `.env # secrets`, but not a file such as `notes #1.md`.
fn before_comment(text: &str) -> Option<&str> {
    if text.starts_with("# ") || text.starts_with("// ") {
        return Some("");
    }
    let marks = ["#", "//"].into_iter().flat_map(|mark| text.match_indices(mark));
    marks.filter_map(|(at, mark)| Some((text.get(..at)?, text.get(at + mark.len()..)?))).find_map(|(before, after)| {
        let pattern = before.strip_suffix([' ', '\t'])?.trim_end();
        let is_file_name = has_extension(after) || after.contains('/');
        let is_comment = is_whole_pattern(pattern)
            || (!is_file_name && (after.starts_with(' ') || (pattern.ends_with("/*") && !after.contains('*'))));
        is_comment.then_some(pattern)
    })
}

/// The parts of `*.pem,*.key`, but not of a file such as `Smith, J.md`.
fn several_patterns(text: &str) -> Option<Vec<&str>> {
    const BREAKS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];
    if text.trim().contains(BREAKS) {
        return Some(text.split(BREAKS).map(str::trim).filter(|line| !line.is_empty()).collect());
    }
    [',', '|', ';', ' ', '\t'].into_iter().find_map(|separator| {
        let mut depth = 0_usize;
        let is_separator = |one| {
            depth = if matches!(one, '{' | '[') {
                depth + 1
            } else {
                depth.saturating_sub(matches!(one, '}' | ']').into())
            };
            one == separator && depth == 0
        };
        let parts: Vec<&str> = text.trim().split(is_separator).map(str::trim).collect();
        let is_list = parts.iter().zip(parts.iter().skip(1)).any(|(first, second)| match separator {
            _ if is_wildcard_rule(first) && is_wildcard_rule(second) => true,
            ' ' => (is_whole_pattern(first) && starts_a_pattern(second)) || are_names(first, second, true),
            '|' if !text.contains(" | ") => true,
            _ => {
                let are_paths = first.contains('/') && second.contains('/') && !text.contains(' ');
                starts_a_pattern(second)
                    || is_whole_pattern(first)
                    || are_paths
                    || are_names(first, second, text.contains(' '))
            }
        });
        is_list.then(|| parts.into_iter().filter(|part| !part.is_empty()).collect())
    })
}

/// The two sides of `id_rsa, id_dsa` or `Makefile,Dockerfile`, but not those of `Smith, John` or `hello,world.txt`.
fn are_names(first: &str, second: &str, is_spaced: bool) -> bool {
    let names = [first.rsplit('/').next().unwrap_or(first), second.split('/').next().unwrap_or(second)];
    names.into_iter().all(|name| {
        name.len() > 2
            && name.starts_with(|one: char| one.is_ascii_alphabetic())
            && name.chars().all(|one| one.is_ascii_alphanumeric() || matches!(one, '_' | '-' | '*'))
            && (!is_spaced || name.contains('_'))
    })
}

/// Whether nobody would go on with a file's name after `text`.
fn is_whole_pattern(text: &str) -> bool {
    has_extension(text)
        || text.ends_with('/')
        || text.ends_with("/**")
        || (text.starts_with('.') && text.ends_with('*'))
}

/// `*secret*`, but not the halves of `* copy*`.
fn is_wildcard_rule(text: &str) -> bool {
    text.strip_prefix('*').and_then(|rest| rest.strip_suffix('*')).is_some_and(|name| !name.is_empty())
}

fn starts_a_pattern(text: &str) -> bool {
    ["*.", "**", "~/", "/"].iter().any(|start| text.starts_with(start))
        || text.strip_prefix('.').is_some_and(|rest| rest.starts_with(|next: char| next.is_alphabetic() || next == '/'))
}

fn has_extension(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(|first: char| first.is_ascii_lowercase())
            && extension.chars().all(|one| one.is_ascii_alphanumeric())
    })
}

/// A pattern whose braces have been expanded.
pub fn check_alternative(text: &str, platform: Platform) -> Result<(), PatternError> {
    let is_separator = |one| platform.is_separator(one);
    let names_user_or_scheme = text.split_once(is_separator).is_some_and(|(first, rest)| {
        (first.len() > 1 && first.starts_with('~'))
            || (first.len() > 2 && first.ends_with(':') && rest.starts_with('/'))
    });
    match text {
        "" => Err(PatternError::Empty),
        _ if text.starts_with('!') => Err(PatternError::Negated),
        _ if has_outer_space(text) => Err(PatternError::OuterSpace),
        _ if names_user_or_scheme || text.split(is_separator).any(is_variable) => Err(PatternError::Unexpanded),
        _ => Ok(()),
    }
}

pub fn has_outer_space(text: &str) -> bool {
    // Text that is copied from a page brings these along.
    const INVISIBLE: [char; 5] = ['\u{feff}', '\u{200b}', '\u{200e}', '\u{200f}', '\u{2060}'];
    text.trim_matches(|one: char| one.is_whitespace() || INVISIBLE.contains(&one)) != text
}

/// `$id` is left alone: web routers give folders such names.
fn is_variable(segment: &str) -> bool {
    let is_name = |name: &str, is_letter: fn(&u8) -> bool| {
        name.as_bytes().first().is_some_and(is_letter)
            && name.bytes().all(|one| is_letter(&one) || one.is_ascii_digit() || one == b'_')
    };
    let of_windows = segment.strip_prefix('%').and_then(|name| name.strip_suffix('%'));
    segment.strip_prefix('$').is_some_and(|name| is_name(name, u8::is_ascii_uppercase))
        || of_windows.is_some_and(|name| is_name(name, u8::is_ascii_alphabetic))
}
