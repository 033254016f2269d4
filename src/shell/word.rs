//! A word as a program receives it.

use std::sync::Arc;

use super::Span;
use super::narrow::Search;
use crate::projection::Subtree;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// The whole word if it is known, and otherwise what it is sure to start with.
    text: String,
    unknown: Option<Box<Unknown>>,
    /// Where it comes from in the line.
    pub span: Span,
    /// Whether it is a name that a glob matched.
    pub is_match: bool,
    /// Whether it comes from a glob such as `folder/*`, which takes all that a folder holds.
    pub(super) takes_all: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Unknown {
    suffix: String,
    is_many: bool,
    is_no_option: bool,
    is_commit: bool,
    /// For a glob, the shortest text that it matches after its last unknown piece.
    shortest_end: Option<String>,
    found: Option<Arc<Found>>,
}

/// What the `{}` of `find -exec` stands for, or the words that `xargs` takes from a listing: the entries beneath each of these paths.
pub type Found = Vec<Start>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start {
    pub word: Word,
    pub subtree: Subtree,
    pub search: Option<Search>,
    /// Whether a filter such as `grep -v` may have dropped some of the entries.
    pub is_filtered: bool,
}

impl Word {
    pub fn new(text: impl Into<String>, span: Span) -> Self {
        Self { text: text.into(), unknown: None, span, ..Self::default() }
    }

    /// A word of which only the two ends are known. With `is_many`, it stands for any number of such words.
    pub fn between(prefix: impl Into<String>, suffix: impl Into<String>, is_many: bool, span: Span) -> Self {
        let unknown = Unknown { suffix: suffix.into(), is_many, ..Unknown::default() };
        Self { unknown: Some(Box::new(unknown)), ..Self::new(prefix, span) }
    }

    /// Any number of words, of any text.
    pub fn anything(span: Span) -> Self {
        Self::between("", "", true, span)
    }

    #[must_use]
    pub(super) fn standing_for(mut self, found: Arc<Found>) -> Self {
        self.unknown.get_or_insert_default().found = Some(found);
        self.being_no_option()
    }

    #[must_use]
    pub(super) fn being_no_option(mut self) -> Self {
        self.unknown.get_or_insert_default().is_no_option = true;
        self
    }

    #[must_use]
    pub(super) fn being_commit(mut self) -> Self {
        self.unknown.get_or_insert_default().is_commit = true;
        self
    }

    #[must_use]
    pub(super) fn with_shortest_end(mut self, end: String) -> Self {
        self.unknown.get_or_insert_default().shortest_end = Some(end);
        self
    }

    /// One path that it may end in, with a `…` for what is not known.
    pub(super) fn ending(&self) -> String {
        let start = self.text.rsplit('/').next().unwrap_or_default();
        match self.unknown.as_deref() {
            None => self.text.clone(),
            Some(Unknown { shortest_end: Some(end), .. }) => end.clone(),
            Some(Unknown { suffix, .. }) => [start, "…", suffix].concat(),
        }
    }

    /// Whether it is the hash of a commit, or a range that starts with one, although it is not known which.
    pub(super) fn is_commit(&self) -> bool {
        self.unknown.as_ref().is_some_and(|unknown| unknown.is_commit)
    }

    /// The folder, if it comes from a glob that takes all that one holds.
    pub fn whole_folder(&self) -> Option<&str> {
        let path = self.known().map_or(self.prefix(), |path| path.trim_end_matches('/'));
        self.takes_all.then(|| path.rfind('/').and_then(|slash| path.get(..=slash)).unwrap_or("."))
    }

    pub(super) fn found(&self) -> Option<&Found> {
        self.unknown.as_ref()?.found.as_deref()
    }

    pub fn known(&self) -> Option<&str> {
        self.unknown.is_none().then_some(&self.text)
    }

    pub fn is(&self, text: &str) -> bool {
        self.known() == Some(text)
    }

    pub fn prefix(&self) -> &str {
        &self.text
    }

    pub fn suffix(&self) -> &str {
        self.unknown.as_ref().map_or(&self.text, |unknown| &unknown.suffix)
    }

    /// Whether it may be several words, or none.
    pub fn is_many(&self) -> bool {
        self.unknown.as_ref().is_some_and(|unknown| unknown.is_many)
    }

    pub fn may_be(&self, text: &str) -> bool {
        match &self.unknown {
            None => self.text == text,
            Some(unknown) => text.strip_prefix(&self.text).is_some_and(|rest| rest.ends_with(&unknown.suffix)),
        }
    }

    pub fn may_be_option(&self) -> bool {
        match self.known() {
            Some(text) => text.len() > 1 && text.starts_with('-'),
            None => {
                self.text.starts_with('-')
                    || (self.text.is_empty() && self.unknown.as_ref().is_some_and(|it| !it.is_no_option))
            }
        }
    }

    /// Whether its last name is `.` or `..`.
    pub(super) fn is_dot_entry(&self) -> bool {
        matches!(self.text.rsplit('/').next(), Some("." | ".."))
    }

    /// The word without its first `length` bytes, which must be known.
    #[must_use]
    pub fn after(&self, length: usize) -> Self {
        let text = self.text.get(length..).unwrap_or_default().to_owned();
        Self { text, unknown: self.unknown.clone(), span: self.span, ..Self::default() }
    }

    /// The last name of the program that it names, if that much is known.
    pub fn program(&self) -> Option<&str> {
        let name = match self.suffix().rsplit_once(['/', '\\']) {
            Some((_, name)) if !self.is_many() => name,
            _ => self.known()?,
        };
        let stem = name.split_at_checked(name.len().saturating_sub(4));
        Some(stem.filter(|(_, end)| end.eq_ignore_ascii_case(".exe")).map_or(name, |(stem, _)| stem))
    }
}
