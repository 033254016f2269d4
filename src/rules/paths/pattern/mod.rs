//! The grammar of one path pattern, read the narrower way for its list.

mod braces;
mod error;
mod lint;

pub use error::PatternError;

use crate::disk::{Location, PathError, Platform};

/// How a list reads its patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Allow,
    /// An ask list reads them in this way too.
    Deny,
    /// As an allow, but a bare name holds at any depth.
    Except,
}

/// Where a pattern starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    /// This many folders above the working folder.
    Cwd(usize),
    /// This many folders above the home folder.
    Home(usize),
    Root,
    /// The Windows volume of the working folder.
    Drive,
    /// At any depth, in or out of the working folder.
    Anywhere,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    Name(String),
    /// Holds `*` or `?`, or brackets that a deny also reads as a class.
    Glob(String),
    /// `**`: any number of folders.
    AnyDepth,
}

/// A pattern without alternatives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub base: Base,
    pub segments: Vec<Segment>,
    /// Whether it also covers all that lies beneath a match.
    pub covers_beneath: bool,
}

pub fn parse(text: &str, effect: Effect, platform: Platform, budget: &mut usize) -> Result<Vec<Pattern>, PatternError> {
    if platform != Platform::Windows && text.contains('\\') {
        return Err(PatternError::Backslash);
    }
    lint::check_syntax(text)?;
    let mut alternatives = braces::expand(text, budget)?;
    alternatives.iter().try_for_each(|alternative| lint::check_alternative(alternative, platform))?;
    if effect == Effect::Deny {
        let unbraced: Vec<_> = alternatives.iter().filter_map(|text| braces::as_single_alternatives(text)).collect();
        alternatives.extend(unbraced);
        let others: Vec<_> = alternatives.iter().filter_map(|text| second_reading(text, platform)).collect();
        alternatives.extend(others);
    }
    let mut patterns = Vec::new();
    for alternative in alternatives {
        let (base, volume, rest) = split_base(&alternative, effect, platform)?;
        for rest in spread_double_stars(&rest, budget)? {
            patterns.push(read_segments(base, volume.as_deref(), &rest, effect)?);
        }
    }
    Ok(patterns)
}

/// What else a deny may plainly mean, as `.gitignore` or another agent's settings would read it.
fn second_reading(text: &str, platform: Platform) -> Option<String> {
    let text = if platform == Platform::Windows { text.replace('\\', "/") } else { text.into() };
    let (first, rest) = text.split_once('/')?;
    let is_only_wildcards = |text: &str| text.chars().all(|one| matches!(one, '*' | '/'));
    let goes_up = rest.split('/').any(|name| name == "..");
    match first {
        // `//`, and Windows's `/?/` and `/./`, start a path that is absolute alone.
        "" => (!["/", "?/", "./"].iter().any(|start| rest.starts_with(start)) && !goes_up).then(|| format!("./{rest}")),
        "*" => (!is_only_wildcards(rest) && !goes_up).then(|| format!("**/{rest}")),
        "." | ".." | "~" => None,
        _ if platform.is_rooted(&text) => None,
        _ => (rest.starts_with("**") && is_only_wildcards(rest)).then(|| format!("**/{text}")),
    }
}

/// The base, the Windows volume if one is named, and the rest with `/` as its only separator.
fn split_base(text: &str, effect: Effect, platform: Platform) -> Result<(Base, Option<String>, String), PatternError> {
    let slashed = |rest: &str| rest.replace('\\', "/");
    if platform.is_rooted(text) {
        return Ok(match Location::default().start_of(text, platform) {
            Err(PathError::NotAbsolute) => (Base::Drive, None, slashed(text)),
            Err(error) => return Err(error.into()),
            Ok((start, rest)) => (Base::Root, start.names().next().map(str::to_owned), slashed(rest)),
        });
    }
    let text = slashed(text);
    if let Some(rest) = text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        return Ok((Base::Home(0), None, rest.to_owned()));
    }
    let name = text.trim_end_matches('/');
    let is_bare = !name.contains('/') && !matches!(name, "." | "..");
    let floats = effect != Effect::Allow && (is_bare || text.starts_with("**"));
    Ok((if floats { Base::Anywhere } else { Base::Cwd(0) }, None, text))
}

/// Rewrites each `**` that is not a whole segment: `a**b` is `a*b` or `a*/**/*b`.
fn spread_double_stars(text: &str, budget: &mut usize) -> Result<Vec<String>, PatternError> {
    let mut spread = vec![String::new()];
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("**") {
        rest = after.trim_start_matches('*');
        spread.iter_mut().for_each(|start| start.push_str(before));
        let starts_segment = spread.first().is_some_and(|start| start.is_empty() || start.ends_with('/'));
        if starts_segment && (rest.is_empty() || rest.starts_with('/')) {
            spread.iter_mut().for_each(|start| start.push_str("**"));
        } else {
            braces::charge(budget, spread.len() * text.len())?;
            spread = spread.iter().flat_map(|start| [format!("{start}*"), format!("{start}*/**/*")]).collect();
        }
    }
    Ok(spread.into_iter().map(|start| start + rest).collect())
}

fn read_segments(mut base: Base, volume: Option<&str>, text: &str, effect: Effect) -> Result<Pattern, PatternError> {
    let mut segments = Vec::new();
    for name in text.split('/') {
        match (name, segments.last(), &mut base) {
            ("" | ".", ..) | ("**", Some(Segment::AnyDepth), _) | ("..", None, Base::Root | Base::Drive) => {}
            ("..", Some(Segment::Name(_)), _) => drop(segments.pop()),
            ("..", None, Base::Cwd(up) | Base::Home(up)) => *up += 1,
            ("..", ..) => return Err(PatternError::ParentOfWildcard),
            ("**", ..) => segments.push(Segment::AnyDepth),
            _ if name.contains(['*', '?']) || (effect == Effect::Deny && name.contains('[')) => {
                segments.push(Segment::Glob(name.to_owned()));
            }
            _ => segments.push(Segment::Name(name.to_owned())),
        }
    }
    let ends_in_any_depth = segments.pop_if(|last| *last == Segment::AnyDepth).is_some();
    let covers_beneath = effect == Effect::Deny || ends_in_any_depth || !names_only_its_matches(text);
    if let Some(volume) = volume {
        segments.insert(0, Segment::Name(volume.to_owned()));
    }
    Ok(Pattern { base, segments, covers_beneath })
}

/// `src/*` and `docs/*.md` speak of entries, so a folder called `x.md` must not open up all beneath it.
fn names_only_its_matches(text: &str) -> bool {
    let last_segment = text.rsplit('/').next().unwrap_or_default();
    last_segment.rsplit_once(['*', '?']).is_some_and(|(_, end)| end.is_empty() || end.contains('.'))
}
