//! The entries of one folder.

use std::ops::Range;

use super::EntryKind;

/// The names lie end to end, which saves an allocation for each.
#[derive(Default)]
pub struct Listing {
    names: String,
    entries: Vec<(Range<usize>, EntryKind)>,
}

impl Listing {
    pub fn push(&mut self, name: &str, kind: EntryKind) {
        self.entries.push((self.names.len()..self.names.len() + name.len(), kind));
        self.names.push_str(name);
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, EntryKind)> {
        self.entries.iter().map(|(range, kind)| (self.names.get(range.clone()).unwrap_or_default(), *kind))
    }
}
