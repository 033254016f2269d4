//! Finds the other names of what a deny list names: the targets of its symlinks, and its hard links.

mod memory;
mod seeker;

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
pub use memory::{HardLinks, LinkMemory};
pub use seeker::hard_links_at;

use super::folding::loosest;
use super::rule_list::{Progress, RuleId};
use crate::disk::{Disk, FileId, Location, MAC_DATA_VOLUME, Platform};

/// A folder, or a link's target, at which rules go on matching.
#[derive(Clone, Debug)]
pub struct Anchor {
    pub at: Location,
    pub progress: Progress,
    /// A rule that already covers it.
    pub covered: Option<RuleId>,
    /// The link that leads here.
    pub link: Option<Location>,
}

#[derive(Clone, Debug, Default)]
pub struct Links {
    pub anchors: Vec<Anchor>,
    /// The index of each anchor by the key of its path, so that a path meets only the anchors that may lie on it.
    by_path: foldhash::HashMap<u64, Vec<usize>>,
    /// The same, by the key of each folder above it.
    by_folder: foldhash::HashMap<u64, Vec<usize>>,
    /// The denied names of each file that has other names.
    pub hard: foldhash::HashMap<FileId, Vec<(RuleId, Location)>>,
    /// Every denied file, if hard links were sought.
    files: foldhash::HashSet<FileId>,
}

impl Links {
    /// The anchors that could be `path` or a folder above it.
    pub fn anchors_on(&self, path: &Location) -> impl Iterator<Item = &Anchor> {
        keys_along(path).filter_map(|key| self.by_path.get(&key)).flatten().filter_map(|index| self.anchors.get(*index))
    }

    /// The anchors that could lie beneath `folder`.
    pub fn anchors_in(&self, folder: &Location) -> impl Iterator<Item = &Anchor> {
        let indices = keys_along(folder).last().and_then(|key| self.by_folder.get(&key));
        indices.into_iter().flatten().filter_map(|index| self.anchors.get(*index))
    }

    /// Keeps each name once. With `drops_enclosed`, a file all of whose names are denied is left out.
    fn tidy_hard_links(&mut self, disk: &dyn Disk, drops_enclosed: bool) {
        self.hard.retain(|_, names| {
            names.sort_by(|one, other| one.1.cmp(&other.1));
            names.dedup_by(|one, other| one.1 == other.1);
            let file = names.first().and_then(|(_, name)| disk.entry(name).ok()?);
            !drops_enclosed || file.is_none_or(|file| file.hard_links > names.len() as u64)
        });
    }

    fn add(&mut self, anchor: Anchor, platform: Platform) {
        // A search from macOS's data volume meets the same files by these longer names.
        let longer = Location::parse(MAC_DATA_VOLUME, platform).ok().filter(|_| platform == Platform::MacOs);
        let twin = longer
            .map(|volume| Anchor { at: anchor.at.names().fold(volume, |at, name| at.child(name)), ..anchor.clone() });
        for anchor in [Some(anchor), twin].into_iter().flatten() {
            let mut keys = keys_along(&anchor.at).peekable();
            while let Some(key) = keys.next() {
                let index = if keys.peek().is_some() { &mut self.by_folder } else { &mut self.by_path };
                index.entry(key).or_default().push(self.anchors.len());
            }
            drop(keys);
            self.anchors.push(anchor);
        }
    }
}

/// A number for the root, and for each longer start of `path`. Spellings that some volume takes for one have the same.
fn keys_along(path: &Location) -> impl Iterator<Item = u64> {
    let keys = path.names().scan(0, |key, name| {
        *key = FixedState::default().hash_one((*key, loosest(name)));
        Some(*key)
    });
    std::iter::once(0).chain(keys)
}
