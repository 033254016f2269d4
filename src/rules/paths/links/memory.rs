//! Remembers the links of one list, for as long as no folder changes in which they were sought.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;

use super::Links;
use super::seeker::{Seeker, Starts, starts_of};
use crate::disk::{FileId, Location, PathError, Recording, Stamps};
use crate::rules::paths::bases::Bases;
use crate::rules::paths::rule_list::RuleList;
use crate::verdict::CheckError;

const MOST_REMEMBERED: usize = 8;
/// The coarsest clock of any volume whose stamps are trusted.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// The hard links that a verdict needs to know.
pub enum HardLinks<'a> {
    /// Those of these files, each with its real path.
    Of(Vec<(FileId, &'a Location)>),
    All,
}

/// What the last few searches found, each with the stamps of every folder that it looked into.
#[derive(Debug, Default)]
pub struct LinkMemory(Mutex<Vec<Arc<Remembered>>>);

#[derive(Debug)]
struct Remembered {
    starts: Starts,
    /// Whether the search looked at each denied file.
    has_files: bool,
    began: SystemTime,
    stamps: Stamps,
    /// The number of the last view for which the stamps held. One verdict need not read them twice.
    held_for: AtomicU64,
    links: Arc<Links>,
}

impl LinkMemory {
    /// With `drops_enclosed`, a file all of whose names are denied may be left out.
    pub fn links(
        &self,
        list: &RuleList,
        bases: &Bases<'_>,
        wanted: &HardLinks<'_>,
        drops_enclosed: bool,
    ) -> Result<Arc<Links>, CheckError> {
        let view = bases.view;
        match wanted {
            HardLinks::Of(files) => self.recall(list, bases, files, drops_enclosed),
            // A file gains a name without its folder changing, so which files have several is never remembered.
            HardLinks::All => {
                view.disk.begin_search().map_err(PathError::from)?;
                let mut links = Seeker::new(list, bases, view.disk, true).seek(&starts_of(list, bases)?)?;
                links.tidy_hard_links(view.disk, drops_enclosed);
                Ok(links.into())
            }
        }
    }

    /// The symlinks, and the hard links of `files`. The memory is used only to show that none of `files` is denied.
    fn recall(
        &self,
        list: &RuleList,
        bases: &Bases<'_>,
        files: &[(FileId, &Location)],
        drops_enclosed: bool,
    ) -> Result<Arc<Links>, CheckError> {
        let (disk, starts, has_files) = (bases.view.disk, starts_of(list, bases)?, !files.is_empty());
        let view = bases.view.number;
        let is_same_search = |known: &Arc<Remembered>| known.starts == starts && known.has_files == has_files;
        let known = self.0.lock().iter().find(|known| is_same_search(known)).cloned();
        if let Some(known) = known {
            // On overlayfs a file may get a new id as it gains a name, so it must be older than the search.
            let is_older = |at| {
                disk.stamp(at)
                    .and_then(|stamp| stamp.changed.checked_add(CLOCK_TICK))
                    .is_some_and(|then| then < known.began)
            };
            if files.iter().all(|(id, at)| !known.links.files.contains(id) && is_older(at))
                && (known.held_for.load(Relaxed) == view || known.stamps.hold(disk))
            {
                known.held_for.store(view, Relaxed);
                return Ok(known.links.clone());
            }
        }
        let (began, recording) = (SystemTime::now(), Recording::new(disk, has_files));
        let mut links = Seeker::new(list, bases, &recording, has_files).seek(&starts)?;
        links.tidy_hard_links(disk, drops_enclosed);
        let links = Arc::new(links);
        if let Some(stamps) = recording.into_stamps() {
            let mut all = self.0.lock();
            all.retain(|known| !is_same_search(known));
            all.insert(
                0,
                Arc::new(Remembered { starts, has_files, began, stamps, held_for: view.into(), links: links.clone() }),
            );
            all.truncate(MOST_REMEMBERED);
        }
        Ok(links)
    }
}
