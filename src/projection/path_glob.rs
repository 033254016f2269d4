//! A glob as ripgrep, fd and omp match it, by the library that they all use.

use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobSet};

/// It is matched against a prefix and an entry's path. `*` stays within a name, and `\` escapes.
#[derive(Clone, Debug)]
pub struct PathGlob {
    prefix: String,
    glob: Glob,
    /// Present if a class could match a `/`, which it does in older programs alone. It matches all that they do.
    widest: Option<Glob>,
    /// Most searches meet no denied entry, so it is compiled only when one does.
    matcher: OnceLock<Option<GlobSet>>,
}

impl PathGlob {
    /// `None` if the glob is malformed or too long, or has an empty alternative, which not every program drops.
    pub fn new(text: &str, prefix: &str, ignores_case: bool) -> Option<Self> {
        const MOST_BYTES: usize = 1 << 18;
        const MOST_GROUPS: usize = 1 << 10;
        (text.len() <= MOST_BYTES && text.matches('{').count() <= MOST_GROUPS).then_some(())?;
        let mut builder = GlobBuilder::new(text);
        builder.literal_separator(true).backslash_escape(true).case_insensitive(ignores_case);
        let glob = builder.build().ok()?;
        let is_read_alike = !text.contains('{') || builder.empty_alternates(true).build().ok()?.regex() == glob.regex();
        let widest = class_may_match_slash(text).then(|| builder.literal_separator(false).build()).transpose().ok()?;
        is_read_alike.then(|| Self { prefix: prefix.into(), glob, widest, matcher: OnceLock::new() })
    }

    /// `None` where programs differ: some versions find no name in a path that ends in a dot.
    pub fn matches(&self, relative: &str) -> Option<bool> {
        let compile = || GlobSet::new([&self.glob].into_iter().chain(&self.widest)).ok();
        let matcher = self.matcher.get_or_init(compile).as_ref()?;
        // A NUL stands for a byte that is not UTF-8.
        if relative.ends_with('.') || (relative.contains('\0') && self.glob.glob().contains(['?', '['])) {
            return None;
        }
        let matching = matcher.matches([&self.prefix, relative].concat());
        matching.first().map_or(Some(false), |first| (*first == 0).then_some(true))
    }
}

/// Whether a class is negated, lists a `/`, or has a range that starts below one.
fn class_may_match_slash(mut text: &str) -> bool {
    while let Some((_, rest)) = text.split_once('[') {
        // A class may start with its closing bracket.
        let end = rest.match_indices(']').find(|(at, _)| *at > 0).map_or(rest.len(), |(at, _)| at);
        let (members, after) = rest.split_at(end);
        let spans_slash = members.as_bytes().windows(3).any(|range| matches!(range, [..b'/', b'-', _]));
        if spans_slash || members.contains(['!', '^', '/']) {
            return true;
        }
        text = after;
    }
    false
}

impl PartialEq for PathGlob {
    fn eq(&self, other: &Self) -> bool {
        (&self.prefix, &self.glob) == (&other.prefix, &other.glob)
    }
}

impl Eq for PathGlob {}
