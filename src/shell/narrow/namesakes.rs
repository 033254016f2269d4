//! An exclusion that knows an entry by the end of its path also hides every other entry whose path ends so.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::search::{Exclusion, Search};
use crate::disk::{Disk, EntryKind, resolve, resolve_text};
use crate::limits::SEARCH_ENTRIES;
use crate::projection::{LeftOut, Target};
use crate::walk::{Next, Walk};

/// One target of a search.
pub struct Searched<'l> {
    pub target: &'l Target,
    pub search: &'l Search,
    pub left_out: Vec<&'l LeftOut>,
}

/// Whether the exclusions for `run` would also hide something that is to be found, or that cannot be told.
pub fn hides_others(run: &[Searched], disk: &dyn Disk) -> bool {
    let endings = run.iter().flat_map(|it| it.left_out.iter().map(|entry| (it.search.ending(entry), entry.is_folder)));
    let endings: BTreeSet<(&str, bool)> =
        endings.filter_map(|(ending, is_folder)| Some((ending?, is_folder))).collect();
    let entries_left = AtomicUsize::new(SEARCH_ENTRIES);
    !endings.is_empty()
        && run.iter().any(|searched| {
            let is_grep = searched.search.exclusion == Exclusion::Grep;
            let is_hidden = |path: &str, is_folder: bool| {
                let mut ends = path.rmatch_indices('/').filter_map(|(at, _)| path.get(at + 1..));
                ends.any(|end| {
                    endings.contains(&(end, is_folder)) || (!is_grep && endings.contains(&(end, !is_folder)))
                })
            };
            // grep also tests the operands themselves.
            let operand = format!("/{}", searched.search.prefix.trim_end_matches('/'));
            (is_grep && (is_hidden(&operand, true) || is_hidden(&operand, false)))
                || visits(searched, &is_hidden, &entries_left, disk).unwrap_or(true)
        })
}

/// Whether the search visits an entry that `is_hidden`, other than those that it is to leave out.
fn visits(
    searched: &Searched,
    is_hidden: &(dyn Fn(&str, bool) -> bool + Sync),
    entries_left: &AtomicUsize,
    disk: &dyn Disk,
) -> Option<bool> {
    let Some(subtree) = searched.target.subtree.as_deref() else { return Some(false) };
    let left_out: BTreeSet<&str> = searched.left_out.iter().map(|entry| entry.relative.as_str()).collect();
    let root = resolve_text(disk, &searched.target.path).ok()?;
    let is_folder = root.entry.is_some_and(|entry| entry.kind == EntryKind::Folder);
    // Each comes with the folders through whose links it was reached, and is itself the last of those.
    let roots = Mutex::new(Vec::from_iter(is_folder.then(|| (vec![root.real], String::new()))));
    let is_found = AtomicBool::new(false);
    loop {
        let next = roots.lock().pop().filter(|_| !is_found.load(Relaxed));
        let Some((way, relative_root)) = next else { return Some(is_found.into_inner()) };
        let walk = Walk { disk, root: way.last()?, subtree, relative_root: &relative_root, entries_left };
        let visited = walk.run((), |(), entry| {
            let relative = entry.relative();
            if left_out.contains(relative.as_str()) {
                return Next::Pass;
            }
            let is_followed = entry.kind == EntryKind::Symlink && subtree.follows_links && entry.is_reached();
            let found = is_followed.then(|| resolve(disk, &entry.path()).ok()).flatten();
            let linked = found.filter(|it| it.entry.is_some_and(|it| it.kind == EntryKind::Folder)).map(|it| it.real);
            let is_folder = entry.kind == EntryKind::Folder || linked.is_some();
            let path = [&searched.target.path, "/", &relative].concat();
            if is_hidden(&path, is_folder) && if is_folder { entry.is_reached() } else { entry.is_picked() } {
                is_found.store(true, Relaxed);
                return Next::Stop;
            }
            // The programs do not follow a link back into a folder that they are in.
            if let Some(folder) = linked.filter(|folder| !entry.folder.is_within(folder) && !way.contains(folder)) {
                roots.lock().push(([&way[..], &[folder]].concat(), relative));
            }
            Next::Enter(())
        });
        visited.ok()?;
    }
}
