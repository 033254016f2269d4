//! One tool call, from its input to its verdict: project it, judge it and, where that helps, change it.

mod change;

use change::Change;

use crate::call::{Chain, Wanted};
use crate::disk::{Disk, Location, PathError, Reusing, Workspace};
use crate::hosts::{Host, is_file_tool, is_shell_tool};
use crate::projection::input::{Changes, Input};
use crate::projection::{Projection, Staged};
use crate::rules::paths::DiskView;
use crate::verdict::{Cause, ConfinementFailure, Verdict};

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub chain: &'a Chain,
    pub tool: &'a [u16],
    pub input: &'a dyn Input,
    /// The working folder.
    pub cwd: &'a str,
    pub description: Description<'a>,
    pub purpose: Purpose,
    /// Whether a permit names the rule that allows it.
    pub cites: bool,
    /// The key of a question to which the user has said yes.
    pub approved: Option<&'a str>,
}

/// What the caller does with a permit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It runs its own input.
    Authorize,
    /// It runs nothing. The verdict is that of `Authorize`, but it also learns whether the input could be narrowed.
    Explain,
    /// It runs the input with the changes that it is given.
    Admit,
    /// As `Admit`, and it can also drop entries from the result of a listing.
    Guard,
}

/// Where the projection comes from.
#[derive(Clone, Copy)]
pub enum Description<'a> {
    /// The table of this host, in which the tool has this name.
    Host(Host, &'a str),
    /// The same, for a call that a projector has made of this one. Its input cannot be narrowed.
    Mapped {
        host: Host,
        tool: &'a str,
        input: &'a dyn Input,
        cwd: &'a str,
    },
    /// Other code, as JSON. `is_described` says whether anything describes the tool, where that is known.
    Provided {
        json: &'a str,
        is_described: Option<bool>,
    },
    Missing,
}

pub struct Evaluation {
    pub verdict: Verdict,
    /// What must change in the input before it runs.
    pub changes: Option<Changes>,
    /// The denied paths that those changes leave out or, if there are none, that must be dropped from the result.
    pub left_out: Vec<String>,
    /// For a refusal, whether `Admit` would narrow or confine the call instead.
    pub is_narrowable: bool,
    /// Whether a permit must be committed through `Request::commit`, which knows more than `Chain::commit` alone.
    pub needs_request: bool,
}

impl Request<'_> {
    pub fn evaluate(&self, disk: &dyn Disk) -> Evaluation {
        let mut evaluation = self.evaluate_unanswered(disk);
        if self.approved.is_some() && evaluation.verdict.question_key().as_deref() == self.approved {
            evaluation.verdict = Verdict::PERMIT;
        }
        evaluation
    }

    pub fn commit(&self, disk: &dyn Disk) -> Verdict {
        let projection = self.chain.needs_projection(self.tool).then(|| self.project_in_cwd(disk).0);
        self.chain.commit(self.tool, projection.as_ref().and_then(staged).cloned())
    }

    fn evaluate_unanswered(&self, disk: &dyn Disk) -> Evaluation {
        let plain = |verdict, needs_request| Evaluation {
            verdict,
            changes: None,
            left_out: Vec::new(),
            is_narrowable: false,
            needs_request,
        };
        let is_answer = self.chain.is_answer(self.tool);
        if !self.chain.needs_projection(self.tool) {
            return plain(
                self.chain.evaluate(self.tool, None, Wanted { cites: self.cites, left_out: false }).verdict,
                is_answer,
            );
        }
        let reusing = Reusing::new(disk);
        let disk = if self.purpose == Purpose::Authorize { disk } else { &reusing };
        let (projection, workspace) = self.project_in_cwd(disk);
        let view = DiskView::new(disk, &workspace);
        let judge = |projection: &Projection, left_out| {
            self.chain.evaluate(self.tool, Some((projection, &view)), Wanted { cites: self.cites, left_out })
        };
        let judged = judge(&projection, self.purpose != Purpose::Authorize);
        let needs_request = is_answer || staged(&projection).is_some();
        let confining = judged.confining;
        if judged.left_out.is_empty() && confining.is_none() {
            return plain(judged.verdict, needs_request);
        }

        let bare = |level| Verdict::refuse(level, Cause::Confinement(ConfinementFailure::NotAdmitted));
        let unchanged = plain(judged.verdict.clone().and(|| confining.map_or(Verdict::PERMIT, bare)), needs_request);
        if self.purpose == Purpose::Authorize {
            return unchanged;
        }
        let Change { verdict, changes, left_out } =
            self.change(&projection, judged, &|narrower| judge(narrower, false), &view);
        match (&verdict, self.purpose) {
            (Verdict::Refuse(refusal), Purpose::Explain) if !matches!(*refusal.what, Cause::Confinement(_)) => {
                unchanged
            }
            (Verdict::Refuse(_), _) => plain(verdict, needs_request),
            (_, Purpose::Explain) => Evaluation { is_narrowable: true, ..unchanged },
            _ => Evaluation { verdict, changes, left_out, ..unchanged },
        }
    }

    fn project_in_cwd(&self, disk: &dyn Disk) -> (Projection, Workspace) {
        match Workspace::at(self.cwd) {
            Ok(workspace) => (self.project(disk, &workspace), workspace),
            Err(_) if matches!(self.description, Description::Missing) => {
                (self.project(disk, &Workspace::default()), Workspace::default())
            }
            Err(error) => (self.by_name(unusable_folder(self.cwd, &error)), Workspace::default()),
        }
    }

    fn project(&self, disk: &dyn Disk, workspace: &Workspace) -> Projection {
        let of_table = |host: Host, tool, input, workspace: &Workspace| {
            host.project_for(self.chain.wants_reads(), tool, input, disk, workspace)
        };
        self.by_name(match self.description {
            Description::Host(host, tool) => of_table(host, tool, self.input, workspace),
            Description::Mapped { host, tool, input, cwd } => {
                project_in(cwd, |mapped| of_table(host, tool, input, mapped))
            }
            Description::Provided { json, is_described } => self.read(json, is_described, &workspace.cwd, disk),
            Description::Missing => Projection::Unknown("nothing describes it, since no host is named".into()),
        })
    }

    /// Where a description says little, the tool's name tells whether it may run commands.
    fn by_name(&self, described: Projection) -> Projection {
        let name = || String::from_utf16_lossy(self.tool);
        match described {
            Projection::Execution | Projection::Undescribed(_) if is_shell_tool(&name()) => {
                Projection::UnreadableCommand("its projection has no `command`".into())
            }
            Projection::Unknown(reason) if !is_file_tool(&name()) => Projection::MayRunCommands(reason),
            projection => projection,
        }
    }

    fn read(&self, json: &str, is_described: Option<bool>, cwd: &Location, disk: &dyn Disk) -> Projection {
        // A projector cannot say whether it knows a tool, so it is held to know those with a file tool's name.
        let is_described = is_described.unwrap_or_else(|| is_file_tool(&String::from_utf16_lossy(self.tool)));
        match Projection::from_json(json, cwd, disk.platform()) {
            Ok(Some(Projection::Unknown(reason))) if !is_described => Projection::Undescribed(reason),
            Ok(Some(projection)) => projection,
            Ok(None) => Projection::Unknown("it is left to a tool that nothing describes".into()),
            Err(cause) => Projection::Unknown(format!("its projection is malformed: {cause}")),
        }
    }
}

/// What `project` gives in the working folder `cwd`, which is absolute.
pub fn project_in(cwd: &str, project: impl FnOnce(&Workspace) -> Projection) -> Projection {
    Workspace::at(cwd).map_or_else(|error| unusable_folder(cwd, &error), |workspace| project(&workspace))
}

fn unusable_folder(cwd: &str, error: &PathError) -> Projection {
    Projection::Unknown(format!("the working folder {cwd:?} cannot be used, since {error}"))
}

fn staged(projection: &Projection) -> Option<&Staged> {
    match projection {
        Projection::Staged(staged) => Some(staged),
        Projection::Delegate { projection, .. } => staged(projection),
        _ => None,
    }
}
