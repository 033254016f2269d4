//! Searches the disk for the links of one list, wherever that is cheap.

use super::{Anchor, Links};
use crate::disk::{Disk, EntryKind, Location, MAC_DATA_VOLUME, PathError, Platform, Step, resolve};
use crate::limits::SEARCH_ENTRIES;
use crate::rules::paths::bases::Bases;
use crate::rules::paths::pattern::{Base, Effect};
use crate::rules::paths::rule_list::{Progress, RuleId, RuleList, merge};
use crate::verdict::CheckError;

/// Up to this many names are looked up one by one; for more, one listing is cheaper.
const MOST_LOOKUPS: usize = 6;

/// The folders from which links are sought, each with the base of the rules that start there.
pub type Starts = Vec<(Base, Location)>;

pub fn starts_of(list: &RuleList, bases: &Bases<'_>) -> Result<Starts, PathError> {
    // The working folder comes first, since which folders are too large to search depends on it.
    let mut starts = vec![(Base::Anywhere, bases.view.real_cwd()?.clone())];
    for (base, _) in list.starts() {
        starts.extend(bases.folders(base, Effect::Deny)?.into_iter().map(|folder| (base, folder)));
    }
    Ok(starts)
}

/// The hard links at or beneath `covered`, each of which comes with a rule that covers it.
pub fn hard_links_at(
    list: &RuleList,
    bases: &Bases<'_>,
    covered: impl Iterator<Item = (Location, EntryKind, RuleId)>,
    drops_enclosed: bool,
) -> Result<Links, CheckError> {
    let mut seeker = Seeker::new(list, bases, bases.view.disk, true);
    for (at, kind, rule) in covered {
        if !std::iter::successors(at.parent(), Location::parent).any(|folder| holds_machine_made_links(&folder)) {
            seeker.pending.push(Place { at, kind, progress: Progress::new(), covered: Some(rule), named: false });
        }
    }
    let mut links = seeker.finish()?;
    links.tidy_hard_links(bases.view.disk, drops_enclosed);
    Ok(links)
}

struct Place {
    at: Location,
    kind: EntryKind,
    progress: Progress,
    covered: Option<RuleId>,
    /// Whether a segment of a rule matched it, not just a `**` or a folder above it.
    named: bool,
}

pub struct Seeker<'a> {
    list: &'a RuleList,
    bases: &'a Bases<'a>,
    disk: &'a dyn Disk,
    wants_hard_links: bool,
    links: Links,
    /// The folders that rules start from.
    starts: Vec<Location>,
    pending: Vec<Place>,
    visited: usize,
}

impl<'a> Seeker<'a> {
    pub fn new(list: &'a RuleList, bases: &'a Bases<'a>, disk: &'a dyn Disk, wants_hard_links: bool) -> Self {
        let (links, starts, pending) = (Links::default(), Vec::new(), Vec::new());
        Self { list, bases, disk, wants_hard_links, links, starts, pending, visited: 0 }
    }

    pub fn seek(mut self, starts: &Starts) -> Result<Links, CheckError> {
        for (base, progress) in self.list.starts() {
            starts.iter().filter(|start| start.0 == base).for_each(|(_, folder)| self.start(base, folder, &progress));
        }
        self.finish()
    }

    fn finish(mut self) -> Result<Links, CheckError> {
        let mut followed = foldhash::HashSet::default();
        while let Some(place) = self.pending.pop() {
            let is_second_name = place.named && may_be_second_name(&place.at, self.disk.platform());
            let outcome = if place.kind != EntryKind::Symlink && !is_second_name {
                self.look_into(&place)
            } else if followed.insert((place.at.clone(), place.progress.clone())) {
                self.follow(place)
            } else {
                Ok(())
            };
            match outcome {
                // No tool of this user's can pass there either.
                Ok(()) | Err(PathError::Loop | PathError::Forbidden | PathError::Unspellable) => {}
                Err(error) => return Err(error.into()),
            }
            if self.visited > SEARCH_ENTRIES {
                return Err(CheckError::TooManyLinksToSeek);
            }
        }
        Ok(self.links)
    }

    fn start(&mut self, base: Base, folder: &Location, progress: &Progress) {
        let (at, progress, covered) = (folder.clone(), progress.clone(), self.list.covering(progress));
        if base != Base::Anywhere {
            self.links
                .add(Anchor { at: at.clone(), progress: progress.clone(), covered, link: None }, self.disk.platform());
        }
        self.starts.push(at.clone());
        // Bases that are one folder share its listing.
        match self.pending.iter_mut().find(|place| place.at == at) {
            Some(place) => {
                merge(&mut place.progress, progress);
                place.covered = place.covered.or(covered);
            }
            None => self.pending.push(Place { at, kind: EntryKind::Folder, progress, covered, named: false }),
        }
    }

    fn follow(&mut self, link: Place) -> Result<(), PathError> {
        let target = resolve(self.disk, &link.at)?;
        // Nobody who denies a folder means to deny the workspace, or the system's Python, that some link in it leads to.
        if !link.named
            && link.covered.is_some()
            && (self.bases.view.real_cwd()?.is_within(&target.real) || self.is_interpreter(&link.at))
        {
            return Ok(());
        }
        let anchor = Anchor {
            at: target.real.clone(),
            progress: link.progress.clone(),
            covered: link.covered,
            link: Some(link.at),
        };
        self.links.add(anchor, self.disk.platform());
        match target.entry {
            Some(entry) if link.named || entry.kind == EntryKind::File => {
                self.look_into(&Place { at: target.real, kind: entry.kind, ..link })
            }
            _ => Ok(()),
        }
    }

    /// Whether `link` is a program of a virtual environment. Such a folder is often called `.env`.
    fn is_interpreter(&self, link: &Location) -> bool {
        let environment = link.parent().filter(|folder| folder.name() == "bin").and_then(|folder| folder.parent());
        environment.is_some_and(|folder| self.disk.entry(&folder.child("pyvenv.cfg")).is_ok_and(|it| it.is_some()))
    }

    fn look_into(&mut self, place: &Place) -> Result<(), PathError> {
        match (place.kind, place.covered) {
            (EntryKind::Folder, _) => self.look_into_folder(place),
            (_, Some(rule)) if self.wants_hard_links => {
                let file = self.disk.entry(&place.at)?;
                self.links.files.extend(file.map(|file| file.id));
                if let Some(file) = file.filter(|file| file.hard_links > 1) {
                    self.links.hard.entry(file.id).or_default().push((rule, place.at.clone()));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn look_into_folder(&mut self, folder: &Place) -> Result<(), PathError> {
        let (list, disk) = (self.list, self.disk);
        let has_own_links = !holds_machine_made_links(&folder.at);
        let inherited = folder.covered.filter(|_| has_own_links);
        let is_wide = self.is_wide(&folder.at)?;
        let repeating: Progress = list.repeating(&folder.progress).filter(|_| has_own_links && !is_wide).collect();
        // A listing shows no Windows short name and no volume, so there names are always looked up as well.
        let is_windows = disk.platform() == Platform::Windows;
        let lists = inherited.is_some()
            || !repeating.is_empty()
            || (has_own_links && list.has_glob_next(&folder.progress))
            || (!is_windows && list.next_names(&folder.progress).nth(MOST_LOOKUPS).is_some());

        let mut visit = |name: &str, kind: EntryKind| {
            self.visited += 1;
            let mut progress = list.step_by_segment(&folder.progress, &folder.at, name, &self.bases.view.volumes);
            let named = !progress.is_empty();
            merge(&mut progress, repeating.iter().copied());
            let inherited = inherited.filter(|_| !is_wide || kind != EntryKind::Folder);
            let covered = inherited.or_else(|| list.covering(&progress));
            let matters = kind != EntryKind::File || (covered.is_some() && (self.wants_hard_links || is_windows));
            if matters && (covered.is_some() || !progress.is_empty()) {
                self.pending.push(Place { at: folder.at.child(name), kind, progress, covered, named });
            }
            if self.visited > SEARCH_ENTRIES { Step::Stop } else { Step::Continue }
        };
        let listed = if lists { disk.list(&folder.at, &mut visit).map_err(PathError::from) } else { Ok(()) };
        // A folder may let a user in without letting them list it.
        if !lists || is_windows || listed == Err(PathError::Forbidden) {
            for name in list.next_names(&folder.progress) {
                match disk.entry(&folder.at.child(name)).map_err(PathError::from) {
                    Ok(Some(entry)) => _ = visit(name, entry.kind),
                    Ok(None) | Err(PathError::Forbidden | PathError::Unspellable) => {}
                    Err(error) => return Err(error),
                }
            }
        }
        listed
    }

    /// The working folder, the home folder and those above them are too large to search in depth on every call.
    fn is_wide(&self, folder: &Location) -> Result<bool, PathError> {
        let home = self.bases.view.workspace.home.as_ref();
        Ok(self.bases.view.real_cwd()?.is_within(folder)
            || home.is_some_and(|home| home.is_within(folder))
            || self.starts.contains(folder))
    }
}

/// Whether the entry may have a truer name, though it is no link.
fn may_be_second_name(at: &Location, platform: Platform) -> bool {
    match platform {
        Platform::Windows => at.may_be_second_name(),
        Platform::MacOs => at.parent().is_some_and(|folder| folder.as_str().eq_ignore_ascii_case(MAC_DATA_VOLUME)),
        Platform::Linux => false,
    }
}

/// Links there lead back to the workspace itself, which nobody who denies the folder means to deny.
fn holds_machine_made_links(folder: &Location) -> bool {
    let is_kernels = folder.is_child_of(&Location::default()) && matches!(folder.name(), "proc" | "sys" | "dev");
    is_kernels || folder.name() == "node_modules"
}
