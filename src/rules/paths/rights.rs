//! What the path rules of every level let any program do with an entry, for a system that must enforce them by itself.

use super::allow;
use super::bases::Bases;
use super::links::HardLinks;
use super::matcher::Matcher;
use super::rule_list::RuleList;
use super::rules::{BarList, PathRules};
use crate::disk::{Entry, EntryKind, Location};
use crate::verdict::CheckError;

/// In rising order. A system cannot let a program change a file without letting it read the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Right {
    Nothing,
    Read,
    ReadAndWrite,
}

/// A deny or an ask list, or an allow list, and the most that is left to what it does not let through.
pub(super) struct Limit<List> {
    pub list: List,
    leaves: Right,
}

pub struct Rights<'a> {
    pub(super) bars: Vec<Limit<Matcher<'a>>>,
    pub(super) allows: Vec<Limit<(&'a RuleList, &'a Bases<'a>)>>,
}

impl<'a> Rights<'a> {
    /// An ask list counts as a deny, since nobody can be asked while a program runs. `survey` adds the hard links.
    pub fn new(levels: impl Iterator<Item = (&'a PathRules, &'a Bases<'a>)>) -> Result<Self, CheckError> {
        let (mut bars, mut allows) = (Vec::new(), Vec::new());
        for (PathRules { read, write, .. }, bases) in levels {
            for (rules, leaves) in [(read, Right::Nothing), (write, Right::Read)] {
                let lists: [(&Option<BarList>, _); 2] = [(&rules.deny, rules.except.as_ref()), (&rules.ask, None)];
                for (bar, except) in lists.into_iter().filter_map(|(bar, except)| Some((bar.as_ref()?, except))) {
                    bars.push(Limit {
                        list: Matcher::new(bar, Vec::from_iter(except), bases, &HardLinks::Of(Vec::new()))?,
                        leaves,
                    });
                }
                allows.extend(rules.allow.as_ref().map(|list| Limit { list: (list, bases), leaves }));
            }
        }
        Ok(Self { bars, allows })
    }

    /// Whether only what a list allows can be read or written.
    pub fn has_allow_list(&self) -> bool {
        !self.allows.is_empty()
    }

    /// What the deny and ask lists leave of a file, or of whatever lies in a folder. With it comes whether the folder is
    /// denied, and an exception may lift some entry of it.
    ///
    /// Rules with no fixed folder do not reach what belongs to the system.
    pub fn left_by_bars(&self, at: &Location, entry: Entry, is_systems: bool) -> (Right, bool) {
        let (mut right, mut is_mixed) = (Right::ReadAndWrite, false);
        let is_folder = entry.kind == EntryKind::Folder;
        for Limit { list: matcher, leaves } in &self.bars {
            let standing =
                if is_systems { matcher.anchored().of_path(at, entry.kind) } else { matcher.of_path(at, entry.kind) };
            let is_covered = standing.found.is_some() || (is_folder && standing.covers_entries.is_some());
            is_mixed |= is_folder && is_covered && standing.is_mixed;
            if is_covered || matcher.of_hard_link(entry.id).is_some() {
                right = right.min(*leaves);
            }
        }
        (right, is_mixed)
    }

    /// The same for the allow lists. `at` has no symlink in it.
    pub fn left_by_allows(&self, at: &Location, kind: EntryKind) -> Result<Right, CheckError> {
        self.allows.iter().try_fold(Right::ReadAndWrite, |right, Limit { list: (list, bases), leaves }| {
            let rule = allow::allowing(list, at, kind == EntryKind::Folder, bases)?;
            Ok(if rule.is_some() { right } else { right.min(*leaves) })
        })
    }
}
