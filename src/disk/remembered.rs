//! Remembers where the links and subfolders of a folder are, and checks that against the disk on each use.
//!
//! As with git's index, a folder counts as unchanged while its stamp is the same.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;

use super::{Disk, Entry, EntryKind, Location, Platform, Stamp, Step, watcher};

/// The links and subfolders of one folder, and its stamp from before they were listed.
type Listing = (Stamp, Arc<[(Box<str>, EntryKind)]>);

static LISTINGS: LazyLock<Mutex<foldhash::HashMap<Location, Listing>>> = LazyLock::new(Mutex::default);
const MOST_LISTINGS: usize = 100_000;
/// Up to this many stamps cost too little to be worth the system's watches.
const MOST_UNWATCHED: usize = 8;

/// A disk that notes each folder that is looked into. Unless it `lists_files`, its listings may leave plain files out.
pub struct Recording<'a> {
    disk: &'a dyn Disk,
    lists_files: bool,
    folders: Mutex<foldhash::HashMap<Location, Option<Stamp>>>,
}

impl<'a> Recording<'a> {
    pub fn new(disk: &'a dyn Disk, lists_files: bool) -> Self {
        Self { disk, lists_files, folders: Mutex::default() }
    }

    /// `None` if some folder could change without its stamp showing it.
    pub fn into_stamps(self) -> Option<Stamps> {
        let folders = self.folders.into_inner().into_iter().map(|(folder, stamp)| Some((folder, stamp?)));
        Some(Stamps {
            folders: folders.collect::<Option<_>>()?,
            is_watched: std::sync::OnceLock::new(),
            checked_at: 0.into(),
        })
    }

    fn note(&self, folder: &Location) -> Option<Stamp> {
        *self.folders.lock().entry(folder.clone()).or_insert_with(|| self.disk.stamp(folder))
    }
}

impl Disk for Recording<'_> {
    fn platform(&self) -> Platform {
        self.disk.platform()
    }

    fn entry(&self, at: &Location) -> io::Result<Option<Entry>> {
        at.parent().and_then(|folder| self.note(&folder));
        self.disk.entry(at)
    }

    fn read_link(&self, at: &Location) -> io::Result<String> {
        self.disk.read_link(at)
    }

    fn true_name(&self, at: &Location) -> io::Result<String> {
        self.disk.true_name(at)
    }

    fn list(&self, folder: &Location, each: &mut dyn FnMut(&str, EntryKind) -> Step) -> io::Result<()> {
        let Some(stamp) = self.note(folder).filter(|_| !self.lists_files) else { return self.disk.list(folder, each) };
        let known = LISTINGS.lock().get(folder).filter(|(known, _)| *known == stamp).cloned();
        if let Some((_, entries)) = known {
            entries.iter().find(|(name, kind)| each(name, *kind) == Step::Stop);
            return Ok(());
        }
        let (mut entries, mut step) = (Vec::new(), Step::Continue);
        self.disk.list(folder, &mut |name, kind| {
            entries.extend((kind != EntryKind::File).then(|| (name.into(), kind)));
            step = each(name, kind);
            step
        })?;
        if step == Step::Continue {
            let mut listings = LISTINGS.lock();
            if listings.len() >= MOST_LISTINGS {
                listings.clear();
            }
            listings.insert(folder.clone(), (stamp, entries.into()));
        }
        Ok(())
    }
}

/// The folders on which some result rests.
#[derive(Debug)]
pub struct Stamps {
    folders: Vec<(Location, Stamp)>,
    is_watched: std::sync::OnceLock<bool>,
    /// The watcher's count of changes when the stamps last held. It is never 0.
    checked_at: AtomicU64,
}

impl Stamps {
    /// Whether no folder has changed. Where the system reports changes, and has reported none, no stamp is read.
    pub fn hold(&self, disk: &dyn Disk) -> bool {
        let is_many = self.folders.len() > MOST_UNWATCHED;
        if is_many && self.is_watched.get().is_none() && disk.begin_search().is_err() {
            return false;
        }
        let watch = || is_many && watcher::watch(self.folders.iter().map(|(folder, _)| folder));
        // The count is read first, so that a change during the check is noticed the next time.
        let changes = self.is_watched.get_or_init(watch).then(watcher::count_changes);
        if changes == Some(self.checked_at.load(Relaxed)) {
            return true;
        }
        let hold = self.folders.iter().all(|(folder, stamp)| disk.stamp(folder) == Some(*stamp));
        if let Some(changes) = changes.filter(|_| hold) {
            self.checked_at.store(changes, Relaxed);
        }
        hold
    }
}
