//! Visits the entries that a tool would meet beneath a folder, on several threads.
//!
//! It is not a library's walker, because the rules carry a state from each folder to its entries, and because most
//! files are never matched against the ignore files: only those that a rule names.

use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use crate::disk::{Disk, EntryKind, Listing, Location, PathError, Step};
use crate::ignoring::IgnoreFiles;
use crate::projection::{Source, Subtree};
use crate::text::quoted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WalkError {
    Path(PathError),
    TooManyEntries,
}

pub struct Walk<'a> {
    pub disk: &'a dyn Disk,
    /// A path with no symlink in it.
    pub root: &'a Location,
    pub subtree: &'a Subtree,
    /// The path of `root` from the folder that `subtree` speaks of. It is empty unless a link led here.
    pub relative_root: &'a str,
    /// The walks of one verdict share a limit.
    pub entries_left: &'a AtomicUsize,
}

/// What a walk does after an entry.
pub enum Next<State> {
    /// Goes into it with this state, if it is a folder that the tool enters.
    Enter(State),
    Pass,
    Stop,
}

/// An entry of a folder that the tool enters.
pub struct Visited<'a> {
    pub folder: &'a Location,
    pub name: &'a str,
    pub kind: EntryKind,
    /// 1 for the root's own entries.
    pub depth: usize,
    walk: &'a Walk<'a>,
    ignore_files: Option<&'a IgnoreFiles>,
}

impl Visited<'_> {
    pub fn path(&self) -> Location {
        self.folder.child(self.name)
    }

    /// Its names from the folder that the subtree speaks of, joined with `/`.
    pub fn relative(&self) -> String {
        let beneath = self.folder.as_str().get(self.walk.root.as_str().len()..).unwrap_or_default();
        [self.walk.relative_root, beneath, "/", self.name].concat().trim_start_matches('/').into()
    }

    /// Whether the tool may get as far as this entry.
    pub fn is_reached(&self) -> bool {
        let (Walk { subtree, disk, .. }, relative) = (self.walk, self.relative());
        let is_ignored = |rules| {
            subtree.despite_ignoring.test(&relative, self.kind) == Some(false)
                && IgnoreFiles::ignore(self.ignore_files, &self.path(), self.kind == EntryKind::Folder, rules, *disk)
        };
        subtree.skips.test(&relative, self.kind) != Some(true) && !subtree.ignoring.as_ref().is_some_and(is_ignored)
    }

    /// Whether the tool may touch this entry.
    pub fn is_picked(&self) -> bool {
        self.walk.subtree.picks.test(&self.relative(), self.kind) != Some(false) && self.is_reached()
    }
}

struct Running<'a, Visit> {
    walk: &'a Walk<'a>,
    visit: Visit,
    /// The entries of each folder in git's index, if that is a source.
    tracked: Option<foldhash::HashMap<Location, Listing>>,
    is_stopped: AtomicBool,
    failure: Mutex<Option<WalkError>>,
    forbidden: Mutex<Vec<Location>>,
}

struct Folder<State> {
    at: Location,
    depth: usize,
    state: State,
    ignore_files: Option<Arc<IgnoreFiles>>,
}

impl Walk<'_> {
    /// Visits in any order, and follows no link. It passes over folders that it may not read, as the tool would, and returns those.
    pub fn run<State: Send>(
        &self,
        start: State,
        visit: impl Fn(&State, &Visited<'_>) -> Next<State> + Sync,
    ) -> Result<Vec<Location>, WalkError> {
        let failed = |error: std::io::Error| WalkError::Path(error.into());
        self.disk.begin_search().map_err(failed)?;
        let tracked = if self.subtree.source == Source::Disk { None } else { self.tracked().map_err(failed)? };
        let (failure, forbidden) = (Mutex::default(), Mutex::default());
        let running = Running { walk: self, visit, tracked, is_stopped: false.into(), failure, forbidden };
        let ignore_files =
            self.subtree.ignoring.as_ref().and_then(|rules| IgnoreFiles::above(self.root, rules, self.disk));
        let depth = self.relative_root.split_terminator('/').count();
        if self.subtree.max_depth.is_none_or(|most| depth < most) {
            let root = Folder { at: self.root.clone(), depth, state: start, ignore_files };
            rayon::in_place_scope(|scope| running.visit_folder(root, scope));
        }
        running.failure.into_inner().map_or(Ok(running.forbidden.into_inner()), Err)
    }

    /// `None` outside a repository, where the disk is all that is known.
    fn tracked(&self) -> std::io::Result<Option<foldhash::HashMap<Location, Listing>>> {
        let Some(top) = self.disk.top_of_repository(self.root)? else { return Ok(None) };
        let mut folders = foldhash::HashMap::<Location, Listing>::default();
        for (path, mut kind) in self.disk.tracked_files(&top)? {
            let mut at = top.child(&path);
            while let Some(folder) = at.parent().filter(|folder| folder.is_within(self.root)) {
                let is_known = folders.contains_key(&folder);
                folders.entry(folder.clone()).or_default().push(at.name(), kind);
                if is_known {
                    break;
                }
                (at, kind) = (folder, EntryKind::Folder);
            }
        }
        Ok(Some(folders))
    }
}

impl<'a, Visit: Sync> Running<'a, Visit> {
    fn visit_folder<'scope, State>(&'scope self, folder: Folder<State>, scope: &rayon::Scope<'scope>)
    where
        State: Send + 'scope,
        Visit: Fn(&State, &Visited<'_>) -> Next<State>,
        'a: 'scope,
    {
        if self.is_stopped.load(Relaxed) {
            return;
        }
        let listing = match self.list(&folder.at) {
            Ok(listing) => listing,
            Err(error) => {
                self.failure.lock().get_or_insert(error);
                return self.is_stopped.store(true, Relaxed);
            }
        };
        let Subtree { ignoring, max_depth, .. } = self.walk.subtree;
        let holds = |wanted: &str| listing.iter().any(|(name, _)| name == wanted);
        let ignore_files =
            ignoring.as_ref().and_then(|rules| IgnoreFiles::within(folder.ignore_files, &folder.at, rules, holds));
        let depth = folder.depth + 1;
        for (name, kind) in listing.iter() {
            let entry = Visited {
                folder: &folder.at,
                name,
                kind,
                depth,
                walk: self.walk,
                ignore_files: ignore_files.as_deref(),
            };
            match (self.visit)(&folder.state, &entry) {
                Next::Enter(state)
                    if kind == EntryKind::Folder && max_depth.is_none_or(|most| depth < most) && entry.is_reached() =>
                {
                    let next = Folder { at: entry.path(), depth, state, ignore_files: ignore_files.clone() };
                    scope.spawn(move |scope| self.visit_folder(next, scope));
                }
                Next::Enter(_) | Next::Pass => {}
                Next::Stop => return self.is_stopped.store(true, Relaxed),
            }
        }
    }

    fn list(&self, folder: &Location) -> Result<Listing, WalkError> {
        let Walk { disk, subtree, entries_left, .. } = self.walk;
        let most_entries = entries_left.load(Relaxed);
        let mut listing = Listing::default();
        if self.tracked.is_none() || subtree.source != Source::GitIndex {
            let listed = disk.list(folder, &mut |name, kind| {
                // git never shows its own folder.
                if name != ".git" || subtree.source == Source::Disk {
                    listing.push(name, kind);
                }
                if listing.count() > most_entries { Step::Stop } else { Step::Continue }
            });
            match listed {
                Err(error) if error.kind() == ErrorKind::PermissionDenied => self.forbidden.lock().push(folder.clone()),
                Err(error) => {
                    let folder = quoted(&folder.native(disk.platform()));
                    return Err(WalkError::Path(PathError::Io(format!(
                        "the folder {folder} cannot be listed ({error})"
                    ))));
                }
                Ok(()) => {}
            }
        }
        if let Some(tracked) = self.tracked.as_ref().and_then(|tracked| tracked.get(folder)) {
            let on_disk: foldhash::HashSet<_> = listing.iter().collect();
            let missing: Vec<_> = tracked.iter().filter(|entry| !on_disk.contains(entry)).collect();
            missing.into_iter().for_each(|(name, kind)| listing.push(name, kind));
        }
        let spend = |left: usize| left.checked_sub(listing.count());
        entries_left.fetch_update(Relaxed, Relaxed, spend).map_err(|_| WalkError::TooManyEntries)?;
        Ok(listing)
    }
}

/// Lets the host's own threads run before this one, and before those that its first walk starts.
pub fn lower_priority() {
    // On other systems this would hold for the whole process.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(5);
}
