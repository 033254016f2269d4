//! A disk in memory that behaves as any platform's.

#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "only tests and fuzzers use it")]

use std::collections::BTreeMap;
use std::io;
use std::time::SystemTime;

use unicode_normalization::UnicodeNormalization;

use super::{Disk, Entry, EntryKind, FileId, Location, Platform, Stamp, Step};

#[derive(Clone, Debug)]
struct Node {
    kind: EntryKind,
    index: u64,
    /// Where a link leads, or the text of a file.
    content: String,
}

#[derive(Debug)]
pub struct MemoryDisk {
    platform: Platform,
    nodes: BTreeMap<Location, Node>,
    second_names: BTreeMap<Location, Location>,
    /// Names beneath this folder ignore case.
    caseless_beneath: Option<Location>,
    failing: Option<(Location, io::ErrorKind)>,
    unlistable: Option<Location>,
    tracked: Vec<String>,
    changed: Option<SystemTime>,
}

impl MemoryDisk {
    fn new(platform: Platform) -> Self {
        let root = Node { kind: EntryKind::Folder, index: 0, content: String::new() };
        let caseless_beneath = (platform != Platform::Linux).then(Location::default);
        let nodes = [(Location::default(), root)].into();
        Self {
            platform,
            nodes,
            second_names: BTreeMap::new(),
            caseless_beneath,
            failing: None,
            unlistable: None,
            tracked: Vec::new(),
            changed: None,
        }
    }

    pub fn linux() -> Self {
        Self::new(Platform::Linux)
    }

    /// Ignores case and Unicode form.
    pub fn mac() -> Self {
        Self::new(Platform::MacOs)
    }

    /// Ignores case.
    pub fn windows() -> Self {
        Self::new(Platform::Windows)
    }

    /// # Panics
    /// If `path` is not absolute.
    pub fn at(&self, path: &str) -> Location {
        Location::parse(path, self.platform).unwrap()
    }

    #[must_use]
    pub fn file(self, path: &str) -> Self {
        self.with(path, EntryKind::File, "")
    }

    #[must_use]
    pub fn text(self, path: &str, text: &str) -> Self {
        self.with(path, EntryKind::File, text)
    }

    /// Makes `top` a repository whose index holds these paths.
    #[must_use]
    pub fn repository(self, top: &str, tracked: &[&str]) -> Self {
        Self { tracked: tracked.iter().map(|&path| path.into()).collect(), ..self.folder(&format!("{top}/.git")) }
    }

    #[must_use]
    pub fn folder(self, path: &str) -> Self {
        self.with(path, EntryKind::Folder, "")
    }

    #[must_use]
    pub fn link(self, path: &str, leads_to: &str) -> Self {
        self.with(path, EntryKind::Symlink, leads_to)
    }

    #[must_use]
    pub fn hard_link(self, path: &str, existing: &str) -> Self {
        let mut disk = self.file(path);
        disk.nodes.insert(disk.at(path), disk.nodes[&disk.at(existing)].clone());
        disk
    }

    /// A short name, a mapped drive or a firmlink.
    #[must_use]
    pub fn second_name(mut self, path: &str, existing: &str) -> Self {
        self.second_names.insert(self.at(path), self.at(existing));
        self
    }

    #[must_use]
    pub fn caseless_beneath(mut self, folder: Option<&str>) -> Self {
        self.caseless_beneath = folder.map(|folder| self.at(folder));
        self
    }

    /// Makes every look beneath `folder` fail.
    #[must_use]
    pub fn failing(mut self, folder: &str, kind: io::ErrorKind) -> Self {
        self.failing = Some((self.at(folder), kind));
        self
    }

    /// Gives every entry a stamp. Listings are remembered across disks, so no two may have the same `time`.
    #[must_use]
    pub fn changed_at(self, time: SystemTime) -> Self {
        Self { changed: Some(time), ..self }
    }

    /// Lets `folder` be entered, but not listed.
    #[must_use]
    pub fn unlistable(mut self, folder: &str) -> Self {
        self.unlistable = Some(self.at(folder));
        self
    }

    fn with(mut self, path: &str, kind: EntryKind, content: &str) -> Self {
        let mut next = Some((self.at(path), kind));
        while let Some((at, kind)) = next.take_if(|(at, _)| !self.nodes.contains_key(at)) {
            next = at.parent().map(|parent| (parent, EntryKind::Folder));
            self.nodes.insert(at, Node { kind, index: self.nodes.len() as u64, content: content.to_owned() });
        }
        self
    }

    fn spelled(&self, folder: &Location, name: &str) -> String {
        let name: String = if self.platform == Platform::MacOs { name.nfd().collect() } else { name.to_owned() };
        if self.caseless_beneath.as_ref().is_some_and(|top| folder.is_within(top)) { name.to_lowercase() } else { name }
    }

    fn check_access(&self, folder: &Location) -> io::Result<()> {
        match &self.failing {
            Some((failing, kind)) if folder.is_within(failing) => Err((*kind).into()),
            _ => Ok(()),
        }
    }

    /// The stored spelling of `path`, following every link but a final one.
    fn find(&self, path: &Location) -> io::Result<Option<Location>> {
        let Some(parent) = path.parent() else { return Ok(Some(Location::default())) };
        let Some(folder) = self.follow(&parent)? else { return Ok(None) };
        self.check_access(&folder)?;
        let wanted = self.spelled(&folder, path.name());
        let mut known = self.nodes.keys().chain(self.second_names.keys());
        let found = known.find(|at| at.is_child_of(&folder) && self.spelled(&folder, at.name()) == wanted);
        Ok(found.map(|at| self.second_names.get(at).unwrap_or(at).clone()))
    }

    fn follow(&self, path: &Location) -> io::Result<Option<Location>> {
        let mut found = self.find(path)?;
        for _ in 0..=64 {
            let Some(link) = found.take_if(|at| self.nodes[at].kind == EntryKind::Symlink) else { return Ok(found) };
            found = self.find(&link.parent().unwrap().join(&self.nodes[&link].content, self.platform).unwrap())?;
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }

    fn existing(&self, path: &Location) -> io::Result<Location> {
        self.find(path)?.ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl Disk for MemoryDisk {
    fn platform(&self) -> Platform {
        self.platform
    }

    fn entry(&self, at: &Location) -> io::Result<Option<Entry>> {
        Ok(self.find(at)?.map(|found| {
            let Node { kind, index, .. } = self.nodes[&found];
            let hard_links = self.nodes.values().filter(|node| node.index == index).count() as u64;
            Entry { kind, id: FileId { volume: 1, index }, hard_links }
        }))
    }

    fn read_link(&self, at: &Location) -> io::Result<String> {
        Ok(self.nodes[&self.existing(at)?].content.clone())
    }

    fn true_name(&self, at: &Location) -> io::Result<String> {
        Ok(self.existing(at)?.native(self.platform).into_owned())
    }

    fn list(&self, folder: &Location, each: &mut dyn FnMut(&str, EntryKind) -> Step) -> io::Result<()> {
        let Some(folder) = self.follow(folder)? else { return Ok(()) };
        self.check_access(&folder)?;
        if self.unlistable.as_ref() == Some(&folder) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        for (at, node) in self.nodes.iter().filter(|(at, _)| at.is_child_of(&folder)) {
            if each(at.name(), node.kind) == Step::Stop {
                break;
            }
        }
        Ok(())
    }

    fn stamp(&self, at: &Location) -> Option<Stamp> {
        Some(Stamp { id: self.entry(at).ok()??.id, changed: self.changed? })
    }

    fn read_text(&self, at: &Location) -> io::Result<String> {
        self.read_link(&self.follow(at)?.ok_or(io::ErrorKind::NotFound)?)
    }

    fn tracked_files(&self, _top: &Location) -> io::Result<Vec<(String, EntryKind)>> {
        Ok(self.tracked.iter().map(|path| (path.clone(), EntryKind::File)).collect())
    }
}
