//! A disk for one verdict that reads each folder and each git index once, since narrowing walks a tree again.

use std::io;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Disk, Entry, EntryKind, Listing, Location, Platform, Resolved, Stamp, Step};

pub struct Reusing<'a> {
    disk: &'a dyn Disk,
    listings: Mutex<foldhash::HashMap<Location, Arc<Listing>>>,
    tracked: Mutex<foldhash::HashMap<Location, Vec<(String, EntryKind)>>>,
}

impl<'a> Reusing<'a> {
    pub fn new(disk: &'a dyn Disk) -> Self {
        Self { disk, listings: Mutex::default(), tracked: Mutex::default() }
    }
}

impl Disk for Reusing<'_> {
    fn list(&self, folder: &Location, each: &mut dyn FnMut(&str, EntryKind) -> Step) -> io::Result<()> {
        let known = self.listings.lock().get(folder).cloned();
        if let Some(known) = known {
            known.iter().find(|(name, kind)| each(name, *kind) == Step::Stop);
            return Ok(());
        }
        let (mut listing, mut step) = (Listing::default(), Step::Continue);
        self.disk.list(folder, &mut |name, kind| {
            listing.push(name, kind);
            step = each(name, kind);
            step
        })?;
        if step == Step::Continue {
            self.listings.lock().insert(folder.clone(), listing.into());
        }
        Ok(())
    }

    /// What is remembered under a stamp must have been listed after it.
    fn stamp(&self, at: &Location) -> Option<Stamp> {
        self.listings.lock().remove(at);
        self.disk.stamp(at)
    }

    fn tracked_files(&self, top: &Location) -> io::Result<Vec<(String, EntryKind)>> {
        let mut tracked = self.tracked.lock();
        if let Some(known) = tracked.get(top) {
            return Ok(known.clone());
        }
        Ok(tracked.entry(top.clone()).or_insert(self.disk.tracked_files(top)?).clone())
    }

    fn platform(&self) -> Platform {
        self.disk.platform()
    }

    fn entry(&self, at: &Location) -> io::Result<Option<Entry>> {
        self.disk.entry(at)
    }

    fn entry_without_links(&self, at: &Location) -> Option<Resolved> {
        self.disk.entry_without_links(at)
    }

    fn read_link(&self, at: &Location) -> io::Result<String> {
        self.disk.read_link(at)
    }

    fn read_text(&self, at: &Location) -> io::Result<String> {
        self.disk.read_text(at)
    }

    fn true_name(&self, at: &Location) -> io::Result<String> {
        self.disk.true_name(at)
    }

    fn begin_search(&self) -> io::Result<()> {
        self.disk.begin_search()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;
    use crate::disk::Interruptible;
    use crate::disk::memory::MemoryDisk;

    #[test]
    fn only_a_whole_listing_is_reused_and_none_from_before_a_stamp() {
        let (disk, steps) = (MemoryDisk::linux().file("/w/a").file("/w/b"), AtomicUsize::new(0));
        let counted = Interruptible { disk: &disk, may_spend: &|_| steps.fetch_add(1, Relaxed) < usize::MAX };
        let reusing = Reusing::new(&counted);
        let list = |step| {
            let (before, mut names) = (steps.load(Relaxed), String::new());
            let mut note = |name: &str, _| {
                names.push_str(name);
                step
            };
            reusing.list(&disk.at("/w"), &mut note).unwrap();
            (names, steps.load(Relaxed) > before)
        };
        let listed = [list(Step::Stop), list(Step::Continue), list(Step::Continue)];
        assert_eq!(listed, [("a".into(), true), ("ab".into(), true), ("ab".into(), false)]);
        reusing.stamp(&disk.at("/w"));
        assert_eq!(list(Step::Continue), ("ab".into(), true));
    }
}
