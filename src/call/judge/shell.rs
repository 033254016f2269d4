//! The verdict of every level on a call that may run shell commands.

use smallvec::SmallVec;

use super::Judge;
use super::line::{LineJudge, lacks_excuse};
use crate::projection::{Access, CommandLine, Files, LeftOut, Projection, Target};
use crate::rules::paths::{DiskView, PathJudge, PathRules};
use crate::scope::Scope;
use crate::shell::{self, Line, LineTarget, ParseError};
use crate::verdict::{Cause, CommandProblem, Level, PathCause, Reason, Verdict};

/// A longer line may take milliseconds, so it counts as a search, which is not done on the event loop.
const QUICK_LINE_BYTES: usize = 2 << 10;

impl Judge<'_> {
    /// The verdict of the command rules on a call that may run commands, and shows no line.
    pub(super) fn without_line(&mut self, tool: &[u16], projection: &Projection) -> Verdict {
        let unreadable = match projection {
            Projection::UnreadableCommand(reason) | Projection::MayRunCommands(reason) => Some(reason.as_str()),
            _ => None,
        };
        self.is_unseen = unreadable.is_some();
        Verdict::of_all(self.scopes.iter().filter(|(_, scope)| scope.has_command_rules()), |(level, scope)| {
            let lists =
                [scope.tools.allow.as_ref(), scope.tools.ask.as_ref(), scope.paths.as_ref().map(|it| &it.unchecked)];
            let is_limited = scope.commands.as_ref().is_some_and(|rules| rules.allow.is_some())
                && *projection == Projection::Execution
                && !lists.into_iter().flatten().any(|list| list.contains(tool));
            let cause = unreadable.map(|reason| Cause::CommandsUnknown(reason.into()));
            cause.or(is_limited.then_some(Cause::RunsAnyCommand)).map_or(Verdict::PERMIT, |cause| level.verdict(cause))
        })
    }

    pub(super) fn command(
        &mut self,
        tool: &[u16],
        command: &CommandLine,
        levels: &[(Level, &PathRules)],
        view: &DiskView<'_>,
    ) -> Verdict {
        // Path rules give no shell to a scope that does not speak of commands.
        let closed = self.scopes.iter().filter(|(_, scope)| scope.commands.is_none() && lacks_excuse(scope, tool));
        let closed = Verdict::of_all(closed, |(level, _)| {
            let shown = || Cause::InCommand { command: command.text.clone(), cause: Cause::Executes.into() };
            level.verdict(if level.asks_otherwise { shown() } else { Cause::Executes })
        });
        closed.and(|| {
            if command.text.len() > QUICK_LINE_BYTES
                && let Err(error) = view.disk.begin_search()
            {
                return Verdict::refuse(None, Cause::CommandsUnknown(error.to_string()));
            }
            let invocation = command.into();
            if levels.is_empty() {
                let line = shell::analyse_commands(&invocation, view.workspace.home.as_ref());
                let verdict = self.line(tool, &command.text, &line, levels, view);
                // The matches of a glob may be words that the rules let through.
                if verdict.reason().is_none() || !line.is_ok_and(|line| line.has_patterns) {
                    return verdict;
                }
            }
            let line = shell::analyse(&invocation, view.disk, view.workspace);
            let verdict = self.line(tool, &command.text, &line, levels, view);
            self.is_unseen = !line.as_ref().is_ok_and(|line| line.unseen.is_empty());
            self.line = line.ok().filter(|_| !levels.is_empty());
            verdict
        })
    }

    fn line(
        &mut self,
        tool: &[u16],
        text: &str,
        line: &Result<Line, ParseError>,
        levels: &[(Level, &PathRules)],
        view: &DiskView<'_>,
    ) -> Verdict {
        let line = match line {
            Ok(line) => line,
            Err(error) => {
                let cares = |scope: &Scope| scope.has_command_rules() || lacks_excuse(scope, tool);
                return Verdict::of_all(self.scopes.iter().filter(|(_, scope)| cares(scope)), |(level, _)| {
                    let problem = CommandProblem::Unreadable(error.to_string());
                    level.verdict(Cause::Command { command: text.into(), problem })
                });
            }
        };
        let judges = self.scopes.iter().filter_map(|(level, scope)| LineJudge::new(*level, scope, text, line));
        let judges: Vec<_> = judges.collect();
        Verdict::of_all(&judges, |judge| judge.commands(self.wanted.cites))
            .and(|| if levels.is_empty() { Verdict::PERMIT } else { self.files_of_line(text, line, levels, view) })
            .and(|| Verdict::of_all(&judges, |judge| judge.unseen(tool)))
    }

    fn files_of_line(
        &mut self,
        text: &str,
        line: &Line,
        levels: &[(Level, &PathRules)],
        view: &DiskView<'_>,
    ) -> Verdict {
        let naming = |command_of: &dyn Fn(usize) -> Option<usize>, verdict: Verdict| {
            verdict.map_cause(|cause| {
                let index = if let Cause::Path(path) = &cause { command_of(path.target) } else { None };
                let command = index.and_then(|index| line.commands.get(index)).map_or(text, |it| it.span.of(text));
                Cause::InCommand { command: command.into(), cause: cause.into() }
            })
        };
        let seen = self.targets_of_line(line, levels, view);

        naming(&|target| Some(line.targets.get(target)?.command), seen)
            .and(|| {
                let mentions: Vec<_> =
                    line.mentions.iter().map(|it| Target::new(&it.path, Access::Read, None)).collect();
                let verdict = PathJudge::new(levels, view, false, false).judge_mentions(&mentions);
                naming(&|mention| Some(line.mentions.get(mention)?.command), verdict)
            })
            .and(|| {
                Verdict::of_all(&line.endings, |it| {
                    naming(&|_| Some(it.command), judge_ending(&it.target, levels, view))
                })
            })
            .and(|| judge_unlisted_copy(text, line, levels))
    }

    /// Judges equal targets once. The verdict, and the entries to leave out, name the targets by their index in the line.
    fn targets_of_line(&mut self, line: &Line, levels: &[(Level, &PathRules)], view: &DiskView<'_>) -> Verdict {
        let (mut targets, mut indexes) = (Vec::<Target>::new(), Vec::<SmallVec<[usize; 2]>>::new());
        let mut latest = foldhash::HashMap::default();
        // A search such as `grep -r x *` can go on without the denied matches of its glob.
        let can_be_dropped = |it: &LineTarget| it.is_match && it.is_narrowable() && it.target.is_read();
        for (index, seen @ LineTarget { target, .. }) in line.targets.iter().enumerate() {
            let key = (&target.path, target.access, target.names_only, can_be_dropped(seen));
            // Most lines have one target, and need no map.
            let at = if line.targets.len() == 1 { &mut 0 } else { latest.entry(key).or_insert(targets.len()) };
            if targets.get(*at) != Some(target) {
                *at = targets.len();
                targets.push(target.clone());
                indexes.push(SmallVec::new());
            }
            indexes.get_mut(*at).into_iter().for_each(|equal| equal.push(index));
        }
        let equal = |target: usize| indexes.get(target).into_iter().flatten().copied();
        let is_match =
            |target| equal(target).next().and_then(|index| line.targets.get(index)).is_some_and(can_be_dropped);
        let earlier = self.left_out.len();
        let verdict = self.files_with_matches(&Files { targets, ..Files::default() }, &is_match, levels, view);
        for entry in self.left_out.split_off(earlier) {
            self.left_out.extend(equal(entry.target).map(|target| LeftOut { target, ..entry.clone() }));
        }
        verdict.map_cause(|cause| match cause {
            Cause::Path(cause) => Cause::Path(PathCause { target: equal(cause.target).next().unwrap_or(0), ..cause }),
            other => other,
        })
    }
}

/// The rest of the path may lead to a folder that an allow covers, so only a deny or an ask has a say.
fn judge_ending(ending: &Target, levels: &[(Level, &PathRules)], view: &DiskView<'_>) -> Verdict {
    let platform = view.disk.platform();
    let Ok(path) = view.workspace.cwd.join(&ending.path, platform) else { return Verdict::PERMIT };
    let target = [Target { path: path.native(platform).into_owned(), ..ending.clone() }];
    Verdict::of_all(levels, |(level, rules)| {
        let level = [(Level { asks_otherwise: false, ..*level }, *rules)];
        let verdict = PathJudge::new(&level, view, false, false).judge(&target);
        if verdict.reason() == Some(Reason::NotAllowed) { Verdict::PERMIT } else { verdict }
    })
}

/// A write rule could match one of the new paths that were not listed.
fn judge_unlisted_copy(text: &str, line: &Line, levels: &[(Level, &PathRules)]) -> Verdict {
    let Some(command) = line.unlisted_copy.and_then(|index| line.commands.get(index)) else { return Verdict::PERMIT };
    let cares = |rules: &PathRules| rules.write.deny.is_some() || rules.write.ask.is_some();
    Verdict::of_all(levels.iter().filter(|(_, rules)| cares(rules)), |(level, _)| {
        level.verdict(Cause::Command { command: command.span.of(text).into(), problem: CommandProblem::TooManyEntries })
    })
}
