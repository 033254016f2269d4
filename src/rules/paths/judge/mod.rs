//! The verdict of the path rules of every level on some targets.

mod beneath;
mod subject;

use std::sync::atomic::AtomicUsize;

use subject::{Check, Subject};

use super::allow;
use super::bases::Bases;
use super::disk_view::DiskView;
use super::links::HardLinks;
use super::matcher::{Match, Matcher, Standing};
use super::pattern::Effect;
use super::resolved_target::ResolvedTarget;
use super::rule_list::RuleList;
use super::rules::{AccessRules, PathRules};
use crate::disk::PathError;
use crate::limits::SEARCH_ENTRIES;
use crate::projection::{Access, LeftOut, Target};
use crate::verdict::{Bar, Cause, CheckError, Grant, Level, PathCause, PathProblem, Reach, Reason, Verdict};

pub struct PathJudge<'a> {
    levels: &'a [(Level, &'a PathRules)],
    view: &'a DiskView<'a>,
    /// Whether a permit names its rule.
    cites: bool,
    /// If present, searches go on past the first denied entry, and each is noted here.
    pub left_out: Option<Vec<LeftOut>>,
    /// Whether a glob matched the target of this index, so that the call could go on without it.
    pub is_match: &'a dyn Fn(usize) -> bool,
    entries_left: AtomicUsize,
}

impl<'a> PathJudge<'a> {
    pub fn new(levels: &'a [(Level, &'a PathRules)], view: &'a DiskView<'a>, cites: bool, finds_all: bool) -> Self {
        Self {
            levels,
            view,
            cites,
            left_out: finds_all.then(Vec::new),
            is_match: &|_| false,
            entries_left: SEARCH_ENTRIES.into(),
        }
    }

    pub fn judge(&mut self, targets: &[Target]) -> Verdict {
        self.judge_all(targets, false)
    }

    /// For words that may or may not be paths. Only one that names an existing file counts, and it needs no allow.
    pub fn judge_mentions(&mut self, mentions: &[Target]) -> Verdict {
        self.judge_all(mentions, true)
    }

    fn judge_all(&mut self, targets: &[Target], are_mentions: bool) -> Verdict {
        let (mut subjects, mut unresolved) = (Vec::new(), Verdict::PERMIT);
        // Changes come first, since a refusal of one says more than that of the read which goes with it.
        let in_order = [false, true]
            .into_iter()
            .flat_map(|reads| targets.iter().enumerate().filter(move |(_, target)| target.is_read() == reads));
        for origin @ (_, target) in in_order.filter(|(_, target)| self.lists_for(target).next().is_some()) {
            match ResolvedTarget::readings(target, self.view) {
                Ok(readings) => {
                    let readings = readings.filter(|found| !are_mentions || found.resolved.entry.is_some());
                    subjects.extend(readings.map(|found| Subject { found, origin, relative: "" }));
                }
                Err(PathError::TooLong | PathError::Unspellable | PathError::Forbidden | PathError::Loop)
                    if are_mentions => {}
                Err(error) => unresolved = unresolved.and(|| self.cannot_check(origin, &error.into())),
            }
        }
        let Some(first) = subjects.first().map(|subject| subject.origin) else { return unresolved };
        let bases = self.levels.iter().map(|(_, rules)| Bases::new(&rules.origin, self.view));
        let bases = match bases.collect::<Result<Vec<_>, _>>() {
            Ok(bases) => bases,
            Err(error) => return self.cannot_check(first, &error.into()),
        };
        unresolved.and(|| {
            let (checks, unchecked) = self.checks_for(&subjects, &bases);
            unchecked.and(|| self.judge_subjects(&subjects, &checks, (!are_mentions).then_some(&bases[..])))
        })
    }

    /// Without `bases` no allow is needed.
    fn judge_subjects(
        &mut self,
        subjects: &[Subject<'_>],
        checks: &[Check<'_>],
        bases: Option<&[Bases<'_>]>,
    ) -> Verdict {
        let mut all: Vec<_> = subjects.iter().map(|subject| (subject, subject.standings(checks))).collect();
        let by_name = Verdict::of_all([false, true], |destroys| {
            Verdict::of_all(&all, |(subject, standings)| self.judge_named(subject, checks, standings, destroys))
        });
        let Some(bases) = bases else { return by_name };
        if matches!(by_name, Verdict::Refuse(_)) {
            // The call can go on only without the denied matches of its globs, and then the rest must be searched.
            all.retain(|(subject, standings)| {
                !self.may_drop(subject.origin.0)
                    || self.judge_named(subject, checks, standings, false).reason() != Some(Reason::Denied)
            });
            if all.len() == subjects.len() {
                return by_name;
            }
        }
        let of_rest =
            Verdict::of_all(&all, |(subject, standings)| self.judge_allows(subject, bases, checks, standings)).and(
                || {
                    let mut verdict = Verdict::PERMIT;
                    for (subject, standings) in all.iter().filter(|(subject, _)| subject.found.is_subtree()) {
                        // Every search has its own entries to leave out, so a refusal does not end the search for those.
                        if self.left_out.is_some() || !matches!(verdict, Verdict::Refuse(_)) {
                            let beneath = self.judge_beneath(subject, bases, checks, standings);
                            verdict = verdict.and(|| beneath);
                        }
                    }
                    verdict
                },
            );
        by_name.and(|| of_rest)
    }

    fn may_drop(&self, target: usize) -> bool {
        self.left_out.is_some() && (self.is_match)(target)
    }

    /// For each level that has a say on `target`, the list to blame if it cannot be checked.
    fn lists_for(&self, target: &Target) -> impl Iterator<Item = (Level, &'a RuleList)> {
        self.levels.iter().filter_map(move |(level, rules)| {
            let protecting = rules.read.deny.as_ref().map(|deny| &deny.list);
            Some((
                *level,
                if target.is_read() { rules.read.strictest()? } else { rules.write.strictest().or(protecting)? },
            ))
        })
    }

    fn cannot_check(&self, origin: (usize, &Target), error: &CheckError) -> Verdict {
        Verdict::of_all(self.lists_for(origin.1), |(level, list)| cannot_check(level, list, origin, error.clone()))
    }

    /// The lists that could hold for any of `subjects`, and the verdict for those that cannot be applied.
    fn checks_for<'c>(&self, subjects: &[Subject<'_>], bases: &'c [Bases<'c>]) -> (Vec<Check<'c>>, Verdict)
    where
        'a: 'c,
    {
        let (mut checks, mut verdict) = (Vec::new(), Verdict::PERMIT);
        for ((level, PathRules { read, write, .. }), bases) in self.levels.iter().zip(bases) {
            let lists = [
                (Bar::Deny, false, &write.deny, [&write.except, &None]),
                (Bar::Ask, false, &write.ask, [&None, &None]),
                (Bar::Deny, true, &read.deny, [&read.except, &None]),
                (Bar::Ask, true, &read.ask, [&None, &None]),
                (Bar::Destroy, false, &read.deny, [&read.except, &write.except]),
            ];
            for (bar, is_for_reads, list, exceptions) in lists {
                let mut concerned = subjects.iter().filter(|subject| subject.meets(bar, is_for_reads)).peekable();
                let Some((list, origin)) = list.as_ref().zip(concerned.peek().map(|first| first.origin)) else {
                    continue;
                };
                let hard_links = if concerned
                    .clone()
                    .any(|subject| subject.is_searched_for(bar) && !subject.found.target.names_only)
                {
                    HardLinks::All
                } else {
                    HardLinks::Of(concerned.filter_map(|subject| subject.found.hard_linked_file()).collect())
                };
                match Matcher::new(list, exceptions.into_iter().flatten().collect(), bases, &hard_links) {
                    Ok(matcher) => checks.push(Check { level: *level, bar, is_for_reads, matcher }),
                    Err(error) => verdict = verdict.and(|| cannot_check(*level, &list.list, origin, error)),
                }
            }
        }
        (checks, verdict)
    }

    /// Whether a list names the subject itself, or spells out something that a change beneath it could create.
    fn judge_named(
        &mut self,
        subject: &Subject<'_>,
        checks: &[Check<'_>],
        standings: &[Option<Standing>],
        destroys: bool,
    ) -> Verdict {
        let found = &subject.found;
        let applying = checks.iter().zip(standings).filter(|(check, _)| (check.bar == Bar::Destroy) == destroys);
        Verdict::of_all(
            applying.filter_map(|(check, standing)| Some((check, standing.as_ref()?))),
            |(check, standing)| {
                let named = match &standing.found {
                    Some(_) if found.target.names_only => check.matcher.of_holder(found, standing),
                    // A search of a denied folder can go on with the exceptions in it.
                    Some(_) if standing.is_mixed && found.is_subtree() && found.target.is_read() => None,
                    named => named.clone(),
                };
                if let Some(named) = named {
                    let reach = if subject.relative.is_empty() {
                        Reach::Itself
                    } else {
                        Reach::Holds(found.target.path.clone())
                    };
                    self.leave_out(check, subject, subject.relative, found.is_folder());
                    return self.barred(check, subject, &named, reach);
                }
                let creates =
                    !found.target.is_read() && check.bar != Bar::Destroy && found.is_subtree() && !found.has_picks();
                let spelled_out = creates.then(|| {
                    let (list, mut anchors) = (check.matcher.list, check.matcher.anchors_beneath(&found.resolved.real));
                    let anchored = anchors.find_map(|anchor| anchor.covered.or(list.prefix_beneath(&anchor.progress)));
                    list.prefix_beneath(&standing.progress).or(anchored)
                });
                let could_hold = |rule| self.barred(check, subject, &Match { rule, known_as: None }, Reach::CouldHold);
                spelled_out.flatten().map_or(Verdict::PERMIT, could_hold)
            },
        )
    }

    fn judge_allows(
        &self,
        subject: &Subject<'_>,
        bases: &[Bases<'_>],
        checks: &[Check<'_>],
        standings: &[Option<Standing>],
    ) -> Verdict {
        let found = &subject.found;
        Verdict::of_all(self.levels.iter().zip(bases), |((level, rules), bases)| {
            let AccessRules { allow, .. } = if found.target.is_read() { &rules.read } else { &rules.write };
            // What an ask list names needs no allow. Nobody is asked about a name alone, so there the allow is needed.
            let is_asked = (!found.target.names_only || found.is_subtree())
                && checks.iter().zip(standings).any(|(check, standing)| {
                    check.bar == Bar::Ask
                        && check.level == *level
                        && standing.as_ref().is_some_and(|one| one.found.is_some())
                });
            let Some(list) = allow.as_ref().filter(|_| !is_asked) else { return Verdict::PERMIT };
            Verdict::of_all(found.really_touched(), |(real, is_subtree)| {
                match allow::allowing(list, real, is_subtree, bases) {
                    Ok(Some(rule)) => {
                        let grant =
                            self.cites.then(|| Grant { rule: list.cite(rule), target: Some(subject.origin.1.clone()) });
                        Verdict::grant(level.number, grant)
                    }
                    Ok(None) => level.verdict(cause(subject.origin, allow::problem(list, found, real, bases))),
                    Err(error) => cannot_check(*level, list, subject.origin, error.into()),
                }
            })
        })
    }

    /// Only a read is narrowed: a change that passed over some files would leave its work half done.
    fn leave_out(&mut self, check: &Check<'_>, subject: &Subject<'_>, relative: &str, is_folder: bool) {
        // A NUL marks a name that is not Unicode, which no input can spell.
        if check.bar == Bar::Deny
            && subject.origin.1.access == Access::Read
            && (!relative.is_empty() || self.may_drop(subject.origin.0))
            && !relative.contains('\0')
        {
            let entry = LeftOut { target: subject.origin.0, relative: relative.into(), is_folder };
            self.left_out.iter_mut().for_each(|all| all.push(entry.clone()));
        }
    }

    fn barred(&self, check: &Check<'_>, subject: &Subject<'_>, found: &Match, reach: Reach) -> Verdict {
        let linked_with = found.known_as.as_ref().map(|at| at.native(self.view.disk.platform()).into());
        let problem =
            PathProblem::Barred { bar: check.bar, rule: check.matcher.list.cite(found.rule), reach, linked_with };
        check.level.verdict(cause(subject.origin, problem))
    }
}

fn cause((target, Target { path, access, .. }): (usize, &Target), problem: PathProblem) -> Cause {
    Cause::Path(PathCause { target, path: path.clone(), access: *access, problem, note: None })
}

fn cannot_check(level: Level, list: &RuleList, origin: (usize, &Target), error: CheckError) -> Verdict {
    let reason = if list.effect == Effect::Allow { Reason::NotAllowed } else { Reason::Denied };
    level.verdict(cause(origin, PathProblem::CannotCheck { list: list.field, reason, error }))
}
