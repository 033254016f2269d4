//! Finds the entries whose right may differ from their folder's. It may find more: `Rights` settles each.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;

use parking_lot::Mutex;

use super::bases::Bases;
use super::disk_view::DiskView;
use super::pattern::{Base, Effect};
use super::rights::Rights;
use super::rule_list::{Progress, RuleList, merge};
use crate::disk::{EntryKind, Location, PathError, resolve};
use crate::limits::{LIST_ENTRIES, SEARCH_ENTRIES};
use crate::projection::Subtree;
use crate::verdict::CheckError;
use crate::walk::{Next, Visited, Walk};

/// Lists that could still match beneath a folder, and how far each has come.
type Pending<'a> = Vec<(&'a RuleList, Progress)>;

/// Each is a path with no symlink in its folder.
pub struct Surveyed {
    pub found: Vec<Location>,
    /// The folders that could hold such an entry, and that this user may not look into.
    pub forbidden: Vec<Location>,
}

struct Survey<'a> {
    rights: &'a Rights<'a>,
    view: &'a DiskView<'a>,
    found: Mutex<Vec<Location>>,
    forbidden: Vec<Location>,
    /// The folders beneath which a wildcard could match.
    to_search: BTreeMap<Location, Pending<'a>>,
    /// Links can lead a list to one place in many ways.
    followed: foldhash::HashSet<(usize, Location, Progress)>,
    entries_left: AtomicUsize,
}

/// A rule with no fixed folder is applied beneath its origin, and among the home folder's own entries.
pub fn survey(rights: &mut Rights<'_>, view: &DiskView<'_>) -> Result<Surveyed, CheckError> {
    let mut surveyed = by_name(rights, view)?;
    let entries = surveyed.found.iter().filter_map(|at| Some((at.clone(), view.disk.entry(at).ok()??.kind)));
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by(|one, other| one.0.cmp(&other.0));
    entries.dedup();
    rights.bars.iter_mut().try_for_each(|bar| bar.list.seek_hard_links(&entries))?;
    if rights.bars.iter().any(|bar| !bar.list.links.hard.is_empty()) {
        add_hard_links(rights, view, &mut surveyed)?;
    }
    Ok(surveyed)
}

/// Adds each name that a denied file has in the repository, or else in the working folder.
fn add_hard_links(rights: &Rights<'_>, view: &DiskView<'_>, surveyed: &mut Surveyed) -> Result<(), CheckError> {
    let (root, found) = (view.repository()?.unwrap_or(view.real_cwd()?), Mutex::new(&mut surveyed.found));
    let walk = Walk {
        disk: view.disk,
        root,
        subtree: &Subtree::default(),
        relative_root: "",
        entries_left: &SEARCH_ENTRIES.into(),
    };
    let forbidden = walk.run((), |(), entry| {
        let file = (entry.kind == EntryKind::File).then(|| view.disk.entry(&entry.path()).ok()?).flatten();
        if file.is_some_and(|file| rights.bars.iter().any(|bar| bar.list.links.hard.contains_key(&file.id))) {
            found.lock().push(entry.path());
        }
        Next::Enter(())
    })?;
    surveyed.forbidden.extend(forbidden);
    Ok(())
}

fn by_name<'a>(rights: &'a Rights<'a>, view: &'a DiskView<'a>) -> Result<Surveyed, CheckError> {
    let (found, forbidden, to_search, followed) = Default::default();
    let mut survey =
        Survey { rights, view, found, forbidden, to_search, followed, entries_left: SEARCH_ENTRIES.into() };
    let mut at_home = Pending::new();
    for matcher in rights.bars.iter().map(|bar| &bar.list) {
        survey.start(matcher.list, matcher.bases)?;
        for anchor in matcher.links.anchors.iter().filter(|anchor| anchor.link.is_some()) {
            survey.found.get_mut().extend(anchor.link.iter().chain([&anchor.at]).cloned());
            survey.follow_names(matcher.list, vec![(anchor.at.clone(), anchor.progress.clone())])?;
        }
        let anywhere = matcher.list.starts().filter(|(base, _)| *base == Base::Anywhere);
        at_home.extend(anywhere.map(|(_, start)| (matcher.list, start)));
    }
    for (list, bases) in rights.allows.iter().map(|allow| allow.list) {
        survey.start(list, bases)?;
    }
    if let Some(home) = view.workspace.home.as_ref().and_then(|home| view.real_folder(home).ok()) {
        survey.search(&home, &at_home, Some(1))?;
        // A rule such as `.ssh/id_*` starts at one of those entries, and goes on beneath it.
        for (list, start) in &at_home {
            let entries = survey.spelled(list, &home, start)?;
            survey.follow_names(list, entries)?;
        }
    }
    for (root, pending) in std::mem::take(&mut survey.to_search) {
        survey.search(&root, &pending, None)?;
    }
    Ok(Surveyed { found: survey.found.into_inner(), forbidden: survey.forbidden })
}

impl<'a> Survey<'a> {
    fn start(&mut self, list: &'a RuleList, bases: &Bases<'_>) -> Result<(), CheckError> {
        for (base, start) in list.starts() {
            let folders = match bases.folders(base, list.effect) {
                Err(PathError::NoHome) if list.effect == Effect::Allow => continue,
                folders => folders?,
            };
            // The walk from the top of a repository passes through the working folder.
            let skipped = usize::from(base == Base::Anywhere && folders.len() > 1);
            self.follow_names(list, folders.into_iter().skip(skipped).map(|folder| (folder, start.clone())).collect())?;
        }
        Ok(())
    }

    /// Goes down the names that rules spell out by looking them up, since a folder on the way may forbid listing.
    fn follow_names(&mut self, list: &'a RuleList, mut pending: Vec<(Location, Progress)>) -> Result<(), CheckError> {
        while let Some((at, progress)) = pending.pop() {
            if !self.followed.insert((std::ptr::from_ref(list).addr(), at.clone(), progress.clone())) {
                continue;
            }
            if is_end(list, &progress) {
                self.found.get_mut().push(at.clone());
            }
            if !self.goes_on(list, &at, &progress) {
                continue;
            }
            if list.has_glob_next(&progress) || list.repeating(&progress).next().is_some() {
                self.to_search.entry(at).or_default().push((list, progress));
            } else {
                pending.extend(self.spelled(list, &at, &progress)?);
            }
        }
        Ok(())
    }

    /// Where each entry of `at` leads that a rule spells out next.
    fn spelled(
        &mut self,
        list: &RuleList,
        at: &Location,
        progress: &Progress,
    ) -> Result<Vec<(Location, Progress)>, CheckError> {
        let mut entries = Vec::new();
        for name in list.next_names(progress) {
            match resolve(self.view.disk, &at.child(name)) {
                Ok(next) if next.entry.is_some() => {
                    entries.push((next.real, list.step_by_segment(progress, at, name, &self.view.volumes)));
                }
                Err(PathError::Forbidden) if self.view.disk.entry(&at.child(name)).is_err() => {
                    self.forbidden.push(at.clone());
                    break;
                }
                Ok(_) | Err(PathError::Loop | PathError::Forbidden | PathError::Unspellable) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(entries)
    }

    fn search(&mut self, root: &Location, pending: &Pending<'a>, max_depth: Option<usize>) -> Result<(), CheckError> {
        let subtree = &Subtree { max_depth, ..Subtree::default() };
        let walk = Walk { disk: self.view.disk, root, subtree, relative_root: "", entries_left: &self.entries_left };
        let forbidden = walk.run(pending.clone(), |pending, entry| self.visit(pending, entry))?;
        self.forbidden.extend(forbidden);
        if self.found.lock().len() > LIST_ENTRIES as usize { Err(CheckError::TooManyEntries) } else { Ok(()) }
    }

    fn visit(&self, pending: &Pending<'a>, entry: &Visited<'_>) -> Next<Pending<'a>> {
        let (volumes, is_folder) = (&self.view.volumes, entry.kind == EntryKind::Folder);
        let mut is_found = false;
        let mut inside = Pending::new();
        for (list, progress) in pending {
            let mut next = list.step_by_segment(progress, entry.folder, entry.name, volumes);
            is_found |= is_end(list, &next);
            if is_folder {
                merge(&mut next, list.repeating(progress));
                inside.extend(self.goes_on(list, &entry.path(), &next).then_some((*list, next)));
            }
        }
        if is_found {
            let mut found = self.found.lock();
            found.push(entry.path());
            if found.len() > LIST_ENTRIES as usize {
                return Next::Stop;
            }
        }
        if inside.is_empty() { Next::Pass } else { Next::Enter(inside) }
    }

    /// Whether a rule could still change a right beneath `folder`. In one that is covered, only after an exception.
    fn goes_on(&self, list: &RuleList, folder: &Location, progress: &Progress) -> bool {
        let mut matchers = self.rights.bars.iter().map(|bar| &bar.list).filter(|it| std::ptr::eq(it.list, list));
        (list.has_glob_next(progress) || list.next_names(progress).next().is_some())
            && (list.covering(progress).is_none() || matchers.any(|it| it.of_path(folder, EntryKind::Folder).is_mixed))
    }
}

/// Whether a rule ends here.
fn is_end(list: &RuleList, progress: &Progress) -> bool {
    let for_allow = || list.matching(progress).or(list.matching_all_beneath(progress));
    list.covering(progress).or_else(|| for_allow().filter(|_| list.effect == Effect::Allow)).is_some()
}
