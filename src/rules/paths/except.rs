//! Exceptions: whether one lifts a deny from one name of a file.

use super::bases::Bases;
use super::pattern::{Base, Effect};
use super::rule_list::{Progress, RuleList, merge};
use crate::disk::Location;

/// In rising order of what is lifted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lifted {
    Nothing,
    /// The folder itself stays denied, but an exception could name something beneath it.
    SomethingBeneath,
    /// The path itself, but not all that lies beneath it.
    Itself,
    /// All beneath it too, unless a deny names a folder there.
    Everything,
}

/// A name that a deny covers.
pub struct Covered<'a> {
    pub path: &'a Location,
    pub is_folder: bool,
    /// The number of names of each start of `path` that a deny rule matches.
    pub denied_depths: &'a [usize],
}

pub fn lifted(except: &RuleList, covered: &Covered<'_>, bases: &Bases<'_>) -> Lifted {
    let depth_of = |folder: &Location, path| bases.view.volumes.depth_of(folder, path, Effect::Except);
    let mut best = Lifted::Nothing;
    for (base, start) in except.starts() {
        if base == Base::Anywhere {
            let depth = bases.depth_of_anywhere(covered.path);
            // Such a pattern spells none of the folders that it passes over. The origin needs no spelling.
            if covered.denied_depths.iter().all(|denied| *denied >= depth.max(1)) {
                best = best.max(follow(except, start, depth, covered, bases));
            }
            continue;
        }
        for folder in bases.folders(base, Effect::Except).into_iter().flatten().chain(bases.as_written(base)) {
            best = best.max(match depth_of(&folder, covered.path) {
                Some(depth) => follow(except, start.clone(), depth, covered, bases),
                None if folder.is_within(covered.path) => Lifted::SomethingBeneath,
                None => Lifted::Nothing,
            });
        }
    }
    best
}

/// Follows the path from its name at `depth`. In a denied folder only the patterns that spell that folder go on.
fn follow(except: &RuleList, mut progress: Progress, depth: usize, covered: &Covered<'_>, bases: &Bases<'_>) -> Lifted {
    let (volumes, length) = (&bases.view.volumes, covered.path.names().count());
    let mut is_inside_exception = except.covering(&progress).is_some();
    let mut is_denied = !is_inside_exception && covered.denied_depths.iter().any(|denied| *denied <= depth);
    let mut folder = covered.path.first(depth);
    for (name, depth) in covered.path.names().zip(1..).skip(depth) {
        let mut next = except.step_by_segment(&progress, &folder, name, volumes);
        let (is_named, covers) = (except.matching(&next).is_some(), except.covering(&next).is_some());
        let is_file = depth == length && !covered.is_folder;
        let matches_deny = covered.denied_depths.contains(&depth);
        if matches_deny && !is_named && !(is_file && is_inside_exception) {
            (is_denied, is_inside_exception) = (true, false);
            next = except.step_by_spelling(&progress, &folder, name, volumes);
        } else {
            is_denied &= !(covers || (is_named && depth == length));
            is_inside_exception |= covers;
            merge(&mut next, except.repeating(&progress));
        }
        progress = next;
        folder.push(name);
    }
    match (is_denied, progress.is_empty()) {
        (false, _) if is_inside_exception => Lifted::Everything,
        (false, _) => Lifted::Itself,
        (true, false) if covered.is_folder => Lifted::SomethingBeneath,
        (true, _) => Lifted::Nothing,
    }
}
