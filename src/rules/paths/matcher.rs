//! A deny or an ask list on today's disk. It holds for a file if it matches any name of it that no exception lifts.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::bases::Bases;
use super::except::{self, Covered, Lifted};
use super::links::{self, Anchor, HardLinks, Links};
use super::pattern::{Base, Effect};
use super::resolved_target::ResolvedTarget;
use super::rule_list::{Progress, RuleId, RuleList, merge};
use super::rules::BarList;
use crate::disk::{EntryKind, FileId, Location};
use crate::verdict::CheckError;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    pub rule: RuleId,
    /// The name by which the rule knows the file, where that is another.
    pub known_as: Option<Location>,
}

/// How a list stands to one path.
#[derive(Debug, Default)]
pub struct Standing {
    pub found: Option<Match>,
    /// Whether a rule covers the path and an exception lifts some of that, so that each entry beneath must be looked at.
    pub is_mixed: bool,
    /// A rule that an exception lifts from the path itself, and leaves on what lies beneath.
    pub covers_entries: Option<RuleId>,
    /// How far the rules have come that do not cover it.
    pub progress: Progress,
}

pub struct Matcher<'a> {
    pub list: &'a RuleList,
    pub bases: &'a Bases<'a>,
    pub links: Arc<Links>,
    exceptions: Vec<&'a RuleList>,
    anywhere: Option<Progress>,
}

impl<'a> Matcher<'a> {
    pub fn new(
        bar: &'a BarList,
        exceptions: Vec<&'a RuleList>,
        bases: &'a Bases<'a>,
        hard_links: &HardLinks<'_>,
    ) -> Result<Self, CheckError> {
        let list = &bar.list;
        let links = bar.links.links(list, bases, hard_links, exceptions.is_empty())?;
        let anywhere = list.starts().find(|(base, _)| *base == Base::Anywhere).map(|(_, start)| start);
        Ok(Self { list, bases, links, exceptions, anywhere })
    }

    /// Finds the hard links of all that the list covers at or beneath `places`.
    pub fn seek_hard_links(&mut self, places: &[(Location, EntryKind)]) -> Result<(), CheckError> {
        let covered = places.iter().filter_map(|(at, kind)| {
            let standing = self.of_path(at, *kind);
            Some((at.clone(), *kind, standing.found.map(|found| found.rule).or(standing.covers_entries)?))
        });
        let found = links::hard_links_at(self.list, self.bases, covered, self.exceptions.is_empty())?;
        if !found.hard.is_empty() {
            Arc::make_mut(&mut self.links).hard = found.hard;
        }
        Ok(())
    }

    /// How the list stands to a target under all its spellings.
    pub fn of_target(&self, target: &ResolvedTarget<'_>) -> Standing {
        let mut standing = Standing::default();
        for spelling in target.spellings() {
            self.add_path(spelling, target.is_folder(), &mut standing);
            if let Some(found) = standing.found.as_mut().filter(|_| *spelling != target.written) {
                found.known_as.get_or_insert_with(|| spelling.clone());
            }
            if standing.found.is_some() && !standing.is_mixed {
                return standing;
            }
        }
        standing.found = standing.found.or_else(|| self.of_hard_link(target.resolved.entry?.id));
        standing
    }

    /// The match of the folder that holds a target, unless an exception lifts it from the target.
    pub fn of_holder(&self, target: &ResolvedTarget<'_>, own: &Standing) -> Option<Match> {
        own.found.as_ref().filter(|_| !own.is_mixed)?;
        target.spellings().find_map(|spelling| self.of_path(&spelling.parent()?, EntryKind::Folder).found)
    }

    pub fn of_path(&self, path: &Location, kind: EntryKind) -> Standing {
        let mut standing = Standing::default();
        self.add_path(path, kind == EntryKind::Folder, &mut standing);
        standing
    }

    /// The same list, without its rules that have no fixed folder.
    pub fn anchored(&self) -> Self {
        Self { links: self.links.clone(), exceptions: self.exceptions.clone(), anywhere: None, ..*self }
    }

    pub fn of_hard_link(&self, file: FileId) -> Option<Match> {
        let mut names = self.links.hard.get(&file)?.iter();
        let (rule, name) = names
            .find(|(_, name)| self.exceptions.is_empty() || self.of_path(name, EntryKind::File).found.is_some())?;
        Some(Match { rule: *rule, known_as: Some(name.clone()) })
    }

    /// The anchors that lie beneath `folder`.
    pub fn anchors_beneath(&self, folder: &Location) -> impl Iterator<Item = &Anchor> {
        self.links.anchors_in(folder).filter(move |anchor| {
            let depth = self.bases.view.volumes.depth_of(folder, &anchor.at, Effect::Deny);
            depth.is_some_and(|depth| anchor.at.names().count() > depth)
        })
    }

    /// Each place from which rules go on along `path`: its depth, the rules there, and the link that leads to it.
    fn starts_on<'s>(&'s self, path: &'s Location) -> impl Iterator<Item = (usize, &'s Progress, Option<&'s Anchor>)> {
        let anywhere = self.anywhere.iter().map(|start| (self.bases.depth_of_anywhere(path), start, None));
        anywhere.chain(self.links.anchors_on(path).filter_map(|anchor| {
            Some((self.bases.view.volumes.depth_of(&anchor.at, path, Effect::Deny)?, &anchor.progress, Some(anchor)))
        }))
    }

    fn add_path(&self, path: &Location, is_folder: bool, standing: &mut Standing) {
        for (depth, start, anchor) in self.starts_on(path) {
            let covered = anchor.and_then(|anchor| anchor.covered).map(ControlFlow::Break);
            let rule = match covered.unwrap_or_else(|| self.list.follow(start, path, depth, &self.bases.view.volumes)) {
                ControlFlow::Break(rule) => rule,
                ControlFlow::Continue(progress) => {
                    merge(&mut standing.progress, progress);
                    continue;
                }
            };
            let link = anchor.and_then(|anchor| anchor.link.as_ref());
            let lifted = match link {
                Some(link) => {
                    self.lifted(&path.names().skip(depth).fold(link.clone(), |at, name| at.child(name)), is_folder)
                }
                None => self.lifted(path, is_folder),
            };
            let found = Match { rule, known_as: link.cloned() };
            match lifted {
                Lifted::Nothing => return *standing = Standing { found: Some(found), ..Standing::default() },
                Lifted::SomethingBeneath => (standing.found, standing.is_mixed) = (Some(found), true),
                Lifted::Itself => (standing.is_mixed, standing.covers_entries) = (true, Some(rule)),
                Lifted::Everything => standing.is_mixed = true,
            }
        }
    }

    fn lifted(&self, path: &Location, is_folder: bool) -> Lifted {
        if self.exceptions.is_empty() {
            return Lifted::Nothing;
        }
        let starts = self.starts_on(path).filter(|(.., anchor)| anchor.is_none_or(|anchor| anchor.link.is_none()));
        let denied_depths: Vec<usize> = starts
            .flat_map(|(depth, start, _)| self.list.matching_depths(start, path, depth, &self.bases.view.volumes))
            .collect();
        let covered = Covered { path, is_folder, denied_depths: &denied_depths };
        // No rule matches the name of a link that lies beyond another link, so no exception can be held against it.
        let exceptions = self.exceptions.iter().filter(|_| !denied_depths.is_empty());
        exceptions.map(|except| except::lifted(except, &covered, self.bases)).max().unwrap_or(Lifted::Nothing)
    }
}
