//! A list of tool names and tool globs.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use wildmatch::WildMatch;

use crate::text::quoted;

/// Stands for a lone surrogate when a name meets a glob. No glob may hold it, so only a wildcard matches it.
pub const UNSPELLABLE: char = '\0';

/// One entry of a list. Names are UTF-16, since two JavaScript strings can share one UTF-8 form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameRule<'a> {
    Name(&'a [u16]),
    Glob(&'a [u16]),
}

impl NameRule<'_> {
    /// The rule as it was written.
    pub fn shown(self) -> String {
        match self {
            Self::Name(name) => quoted(&String::from_utf16_lossy(name)),
            Self::Glob(glob) => format!("{{ glob: {} }}", quoted(&String::from_utf16_lossy(glob))),
        }
    }
}

#[derive(Debug)]
struct Entry {
    /// Its place in the list as written, which differs from its place here once a wrong entry is left out.
    position: usize,
    text: Range<usize>,
    is_glob: bool,
}

#[derive(Debug, Default)]
pub struct Names {
    /// The text of every entry, end to end: one allocation, however long the list.
    units: Vec<u16>,
    entries: Vec<Entry>,
    by_name: HashTable<usize>,
    hasher: RandomState,
    globs: Vec<(WildMatch, usize)>,
}

impl Names {
    pub fn with_capacity(entries: usize, units: usize) -> Self {
        Self {
            units: Vec::with_capacity(units),
            entries: Vec::with_capacity(entries),
            by_name: HashTable::with_capacity(entries),
            ..Self::default()
        }
    }

    pub fn push(&mut self, position: usize, rule: NameRule<'_>) {
        let (NameRule::Name(text) | NameRule::Glob(text)) = rule;
        let (index, start, is_glob) = (self.entries.len(), self.units.len(), matches!(rule, NameRule::Glob(_)));
        self.units.extend_from_slice(text);
        self.entries.push(Entry { position, text: start..self.units.len(), is_glob });
        if is_glob {
            self.globs.push((WildMatch::new(&String::from_utf16_lossy(text)), index));
        } else {
            let text_at = |index: &usize| self.entries.get(*index).and_then(|entry| self.units.get(entry.text.clone()));
            let hash_at = |index: &usize| self.hasher.hash_one(text_at(index).unwrap_or_default());
            self.by_name.entry(hash_at(&index), |other| text_at(other) == Some(text), hash_at).or_insert(index);
        }
    }

    /// An entry that names `tool`, and its position.
    pub fn find(&self, tool: &[u16]) -> Option<(usize, NameRule<'_>)> {
        let is_tool = |index: &usize| self.get(*index).is_some_and(|(_, rule)| rule == NameRule::Name(tool));
        let named = self.by_name.find(self.hasher.hash_one(tool), is_tool);
        self.get(*named.or_else(|| self.matching_globs(tool).next())?)
    }

    pub fn contains(&self, tool: &[u16]) -> bool {
        self.find(tool).is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, NameRule<'_>)> {
        (0..self.entries.len()).filter_map(|index| self.get(index))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn has_globs(&self) -> bool {
        !self.globs.is_empty()
    }

    fn get(&self, index: usize) -> Option<(usize, NameRule<'_>)> {
        let entry = self.entries.get(index)?;
        let text = self.units.get(entry.text.clone())?;
        Some((entry.position, if entry.is_glob { NameRule::Glob(text) } else { NameRule::Name(text) }))
    }

    fn matching_globs(&self, tool: &[u16]) -> impl Iterator<Item = &usize> {
        let characters = char::decode_utf16(tool.iter().copied()).map(|character| character.unwrap_or(UNSPELLABLE));
        let name: String = if self.has_globs() { characters.collect() } else { String::new() };
        self.globs.iter().filter(move |(glob, _)| glob.matches(&name)).map(|(_, index)| index)
    }
}
