//! Holds a tool's name and its projection against the rules of every level.

mod line;
mod shell;

use crate::disk::PathError;
use crate::projection::{Files, LeftOut, Projection, Staged, Target};
use crate::rules::paths::{DiskView, Origin, PathJudge, PathRules};
use crate::scope::Scope;
use crate::shell::Line;
use crate::text::quoted;
use crate::verdict::{Bar, Cause, Fault, Level, PathCause, PathProblem, Reason, Verdict};

/// What the caller wants to learn beside the verdict.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    /// The rule behind a permit.
    pub cites: bool,
    /// Every denied entry that a search would reach, so that the call can be narrowed.
    pub left_out: bool,
}

pub struct Judged {
    pub verdict: Verdict,
    pub left_out: Vec<LeftOut>,
    /// The call's command line, if path rules have looked into it.
    pub line: Option<Line>,
    /// The level that has the call confined, since it gives a shell a line whose files are not all seen.
    pub confining: Option<usize>,
}

pub struct Judge<'a> {
    scopes: Vec<(Level, &'a Scope)>,
    /// Gives the edits that the host holds for this call.
    staged: &'a dyn Fn() -> Vec<Files>,
    wanted: Wanted,
    left_out: Vec<LeftOut>,
    line: Option<Line>,
    is_unseen: bool,
}

impl<'a> Judge<'a> {
    pub fn new(scopes: Vec<(Level, &'a Scope)>, staged: &'a dyn Fn() -> Vec<Files>, wanted: Wanted) -> Self {
        Self { scopes, staged, wanted, left_out: Vec::new(), line: None, is_unseen: false }
    }

    pub fn finish(mut self, verdict: Verdict) -> Judged {
        self.left_out.sort();
        self.left_out.dedup();
        let confines = |scope: &Scope| scope.commands.as_ref().is_some_and(|rules| rules.confines);
        let is_due = self.is_unseen && self.scopes.iter().any(|(_, scope)| scope.paths.is_some());
        let confining = self.scopes.iter().find(|(_, scope)| is_due && confines(scope)).map(|(level, _)| level.number);
        Judged { verdict, left_out: self.left_out, line: self.line, confining }
    }

    /// The gravest reason is reported, and among equals the outermost scope's.
    pub fn name(&self, tool: &[u16]) -> Verdict {
        let stopping = self.scopes.iter().filter_map(|(level, scope)| Some((scope.stops(tool)?, *level, *scope)));
        let verdict = |(reason, level, scope): (Reason, Level, &Scope)| level.verdict(scope.cause_of(tool, reason));
        match stopping.clone().max_by_key(|(reason, ..)| *reason) {
            Some((Reason::Ask, ..)) | None => Verdict::of_all(stopping, verdict),
            Some(gravest) => verdict(gravest),
        }
    }

    pub fn projection(&mut self, tool: &[u16], projection: &Projection, view: &DiskView<'_>) -> Verdict {
        let levels: Vec<_> =
            self.scopes.iter().filter_map(|(level, scope)| Some((*level, scope.paths.as_ref()?))).collect();
        let verdict = self.judge(tool, projection, &levels, view);
        // This is asked last, since looking up a target has most often shown that the folder exists.
        Verdict::of_all(&levels, |(level, rules)| judge_origin(*level, rules, view)).and(|| verdict)
    }

    /// `levels` are those whose path rules have a say.
    fn judge(
        &mut self,
        tool: &[u16],
        projection: &Projection,
        levels: &[(Level, &PathRules)],
        view: &DiskView<'_>,
    ) -> Verdict {
        let each = |cause: &dyn Fn(&PathRules) -> Option<Cause>| {
            Verdict::of_all(levels, |(level, rules)| cause(rules).map_or(Verdict::PERMIT, |cause| level.verdict(cause)))
        };
        let unless_excused = |cause: Cause| each(&|rules| (!rules.unchecked.contains(tool)).then(|| cause.clone()));
        match projection {
            Projection::Files(files) | Projection::Staged(Staged::Hold(files)) => self.files(files, levels, view),
            // A tool that is reached through another must pass under its own name too.
            Projection::Delegate { tool: name, projection } => {
                let tool: Vec<u16> = name.encode_utf16().collect();
                let through = |cause| Cause::Through { tool: name.clone(), cause: Box::new(cause) };
                self.name(&tool).map_cause(through).and(|| self.judge(&tool, projection, levels, view))
            }
            Projection::Staged(Staged::Apply) => match (self.staged)() {
                held if held.is_empty() => each(&|_| Some(Cause::FilesUnknown(Projection::APPLIES_STAGED.into()))),
                // An edit that matched nothing stages nothing, so any of them may be the one that is applied.
                held => Verdict::of_all(&held, |files| self.files(files, levels, view)),
            },
            Projection::Staged(Staged::Discard) => Verdict::PERMIT,
            Projection::HostUrl { prefix, projection } => {
                let others: Vec<_> = levels.iter().copied().filter(|(_, rules)| !rules.excuses_url(prefix)).collect();
                self.judge(tool, projection, &others, view)
            }
            Projection::AnyFile(reason) => Verdict::of_all(levels, |level| self.any_file(reason, *level, view)),
            Projection::StartsAgent(files) => {
                self.files(files, levels, view).and(|| self.judge(tool, &Projection::Execution, levels, view))
            }
            Projection::Command(command) => self.command(tool, command, levels, view),
            Projection::Execution | Projection::UnreadableCommand(_) => {
                self.without_line(tool, projection).and(|| unless_excused(Cause::Executes))
            }
            Projection::Undescribed(reason) => unless_excused(Cause::FilesUnknown(format!(
                "{}, and paths.unchecked does not name it",
                reason.trim_end_matches('.')
            ))),
            // A level that lets the unknown pass, or asks about it, must not lose sight of a file for a stray key beside its path.
            Projection::PartlyKnown(reason, files) => {
                let lenient: Vec<_> =
                    levels.iter().copied().filter(|(level, _)| level.only_denies || level.asks_otherwise).collect();
                let unknown = Projection::Unknown(reason.clone());
                self.files(files, &lenient, view).and(|| self.judge(tool, &unknown, levels, view))
            }
            Projection::Unknown(reason) => each(&|_| Some(Cause::FilesUnknown(reason.clone()))),
            Projection::MayRunCommands(reason) => {
                each(&|_| Some(Cause::FilesUnknown(reason.clone()))).and(|| self.without_line(tool, projection))
            }
        }
    }

    fn files(&mut self, files: &Files, levels: &[(Level, &PathRules)], view: &DiskView<'_>) -> Verdict {
        self.files_with_matches(files, &|_| false, levels, view)
    }

    /// `is_match` says whether a glob matched the target of an index, so that a search could go on without it.
    fn files_with_matches(
        &mut self,
        files: &Files,
        is_match: &dyn Fn(usize) -> bool,
        levels: &[(Level, &PathRules)],
        view: &DiskView<'_>,
    ) -> Verdict {
        let mut judge = PathJudge::new(levels, view, self.wanted.cites, self.wanted.left_out);
        judge.is_match = is_match;
        let verdict = judge.judge(&files.targets);
        self.left_out.extend(judge.left_out.into_iter().flatten());
        verdict.map_cause(|cause| match cause {
            Cause::Path(cause) => Cause::Path(PathCause { note: files.widened.clone(), ..cause }),
            other => other,
        })
    }

    /// A search of the whole disk would be slow, and would name a file of some other project.
    fn any_file(&mut self, reason: &str, (level, rules): (Level, &PathRules), view: &DiskView<'_>) -> Verdict {
        let (everything, note) = (Target::whole_disk(), Some(reason.to_owned()));
        let mut lists = [(Bar::Deny, &rules.read.deny), (Bar::Ask, &rules.read.ask)].into_iter();
        let Some((bar, list)) = lists.find_map(|(bar, list)| Some((bar, list.as_ref()?.list.field))) else {
            return self.files(
                &Files { targets: vec![everything], widened: note, ..Files::default() },
                &[(level, rules)],
                view,
            );
        };
        let (path, access, problem) = (everything.path, everything.access, PathProblem::AnyFile { bar, list });
        level.verdict(Cause::Path(PathCause { target: 0, path, access, problem, note }))
    }
}

/// Relative patterns that start from no folder would protect nothing.
fn judge_origin(level: Level, rules: &PathRules, view: &DiskView<'_>) -> Verdict {
    let (option, folder, found) = match &rules.origin {
        Origin::Folder(root) => ("root", root, view.real_folder(root).map(drop)),
        _ => ("cwd", &view.workspace.cwd, view.real_cwd().map(drop)),
    };
    if found != Err(PathError::NotAFolder) {
        return Verdict::PERMIT;
    }
    let cause = format!(
        "start from the {option} {}, which is not an existing folder",
        quoted(&folder.native(view.disk.platform()))
    );
    level.verdict(Cause::Malformed { fault: Fault { at: "paths".into(), cause }, reason: Reason::Denied })
}
