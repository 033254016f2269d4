//! The verdict on what lies beneath a folder.

use std::collections::VecDeque;

use super::PathJudge;
use super::subject::{Check, Subject};
use crate::disk::{Location, PathError};
use crate::limits::LIST_ENTRIES;
use crate::projection::{Subtree, Target};
use crate::rules::paths::bases::Bases;
use crate::rules::paths::matcher::Standing;
use crate::rules::paths::resolved_target::ResolvedTarget;
use crate::rules::paths::search::{Hit, Search, Sought};
use crate::verdict::{Bar, CheckError, Reach, Verdict};
use crate::walk::Walk;

impl PathJudge<'_> {
    /// Searches the subtree, and then each link in it that the tool follows.
    pub(super) fn judge_beneath(
        &mut self,
        subject: &Subject<'_>,
        bases: &[Bases<'_>],
        checks: &[Check<'_>],
        standings: &[Option<Standing>],
    ) -> Verdict {
        let (mut verdict, links) = self.search(subject, checks, standings);
        let mut pending: VecDeque<_> =
            links.into_iter().map(|link| (link, vec![subject.found.resolved.real.clone()])).collect();
        for count in 0.. {
            let Some(((path, relative), roots)) = pending.pop_front() else { break };
            if count == LIST_ENTRIES {
                return verdict.and(|| self.cannot_check(subject.origin, &CheckError::TooManyEntries));
            }
            // The ignore files above a link's target are not those that the tool reads.
            let subtree = Subtree { ignoring: None, ..subject.found.subtree().clone() };
            let path = path.native(self.view.disk.platform()).into_owned();
            let target = Target { path, subtree: Some(subtree.into()), ..subject.origin.1.clone() };
            let found = match ResolvedTarget::readings(&target, self.view).map(|mut readings| readings.next()) {
                Ok(Some(found)) if found.is_followed(&relative, &roots) => found,
                Ok(_) | Err(PathError::Loop | PathError::Forbidden) => continue,
                Err(error) => return verdict.and(|| self.cannot_check(subject.origin, &error.into())),
            };
            let link = Subject { found, origin: subject.origin, relative: &relative };
            let standings = link.standings(checks);
            let of_link = self
                .judge_named(&link, checks, &standings, false)
                .and(|| self.judge_allows(&link, bases, checks, &standings))
                .and(|| {
                    let (verdict, links) = self.search(&link, checks, &standings);
                    let roots = [&roots[..], std::slice::from_ref(&link.found.resolved.real)].concat();
                    pending.extend(links.into_iter().map(|link| (link, roots.clone())));
                    verdict
                });
            verdict = verdict.and(|| of_link);
        }
        verdict
    }

    fn search(
        &mut self,
        subject: &Subject<'_>,
        checks: &[Check<'_>],
        standings: &[Option<Standing>],
    ) -> (Verdict, Vec<(Location, String)>) {
        let found = &subject.found;
        if !found.is_subtree() {
            return (Verdict::PERMIT, Vec::new());
        }
        let searched = checks.iter().zip(standings).filter(|(check, _)| subject.is_searched_for(check.bar));
        let (checks, lists): (Vec<_>, Vec<_>) = searched
            .filter_map(|(check, standing)| {
                // An ask list that names the root has had its say.
                let standing =
                    standing.as_ref().filter(|one| one.found.is_none() || one.is_mixed || found.target.names_only)?;
                Some((check, Sought { matcher: &check.matcher, is_deny: check.bar != Bar::Ask, standing }))
            })
            .unzip();
        let (root, subtree) = (&found.resolved.real, found.subtree());
        let walk = Walk {
            disk: self.view.disk,
            root,
            subtree,
            relative_root: subject.relative,
            entries_left: &self.entries_left,
        };
        let Target { access, names_only, .. } = *found.target;
        let result = Search { walk, lists: &lists, access, names_only, finds_all: self.left_out.is_some() }.run();

        let hits = result.hits.iter().filter_map(|hit| Some((*checks.get(hit.list)?, hit)));
        for (check, hit) in hits.clone().filter(|_| result.error.is_none()) {
            self.leave_out(check, subject, &hit.relative, hit.is_folder);
        }
        let verdict = Verdict::of_all(hits, |(check, Hit { found, path, relative, .. })| {
            let reach = if relative.is_empty() {
                Reach::Itself
            } else {
                Reach::Holds(path.native(self.view.disk.platform()).into())
            };
            self.barred(check, subject, found, reach)
        });
        let error = result.error.map(CheckError::from);
        (verdict.and(|| error.map_or(Verdict::PERMIT, |error| self.cannot_check(subject.origin, &error))), result.links)
    }
}
