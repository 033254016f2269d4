//! Why a tool call is not permitted, as data.

use serde::Serialize;

use crate::disk::PathError;
use crate::projection::Access;
use crate::text::Sample;
use crate::walk::WalkError;

/// The kind of a refusal, in rising severity: where several scopes refuse a name, the greatest is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    /// The user must say yes, and has not.
    Ask,
    Budget,
    Unknown,
    /// An allow list does not cover the call.
    #[serde(rename = "allow")]
    NotAllowed,
    #[serde(rename = "deny")]
    Denied,
    Source,
    Stale,
}

/// One rule, and where it stands in its scope.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Citation {
    /// Such as `paths.read.deny`.
    pub list: &'static str,
    pub position: usize,
    /// As it was written, with its quotes.
    pub rule: String,
}

/// One way in which a scope is malformed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The field: `tools.deny[0]`.
    pub at: String,
    pub cause: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    CallEnded,
    Malformed {
        fault: Fault,
        reason: Reason,
    },
    /// The tool comes from another source than its name suggests. The text says from which.
    WrongSource(String),
    ToolDenied {
        rule: Citation,
        has_only_names: bool,
    },
    ToolAsked(Citation),
    ToolNotAllowed {
        usable: Sample,
        has_only_names: bool,
    },
    /// The call passes its input on to this other tool, which is not permitted.
    Through {
        tool: String,
        cause: Box<Cause>,
    },
    BudgetSpent(u64),
    /// Path rules apply, and the tool runs code whose files cannot be known.
    Executes,
    /// Path rules apply, and the projection is unknown for this reason.
    FilesUnknown(String),
    Path(PathCause),
    /// `command` is the part of the line that is at fault.
    Command {
        command: String,
        problem: CommandProblem,
    },
    /// Path rules stop this part of a line.
    InCommand {
        command: String,
        cause: Box<Cause>,
    },
    /// Command rules apply, and the commands of the call cannot be read for this reason.
    CommandsUnknown(String),
    /// There is an allow list of commands, and the tool could run any.
    RunsAnyCommand,
    Confinement(ConfinementFailure),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CommandProblem {
    Denied(Citation),
    Asked(Citation),
    /// A deny or an ask matches for some value of a word that is not known.
    MayMatch(Citation),
    NotAllowed(Sample),
    /// This allow rule comes near.
    NotAsSpelt(Citation),
    StrayVariable(String),
    UnknownWord(String),
    Redirection {
        file: String,
        has_write_rules: bool,
    },
    Unreadable(String),
    /// It copies or moves more entries than can be held against the write rules.
    TooManyEntries,
    /// Its files are not all seen. `word` is the one at fault, unless that is the whole command.
    Unseen {
        word: Option<String>,
        why: String,
        is_excusable: bool,
    },
}

/// Why a line that must be confined is not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConfinementFailure {
    /// The caller runs its own input.
    NotAdmitted,
    OtherSystem,
    Missing,
    Changed,
    CannotStart(String),
    UnknownFolder,
    Unspellable,
    NoField,
    TooManyMounts,
    TooLong,
    Search(CheckError),
}

impl From<CheckError> for ConfinementFailure {
    fn from(error: CheckError) -> Self {
        Self::Search(error)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathCause {
    /// The index of the target, and its path as the projection spells it.
    pub target: usize,
    pub path: String,
    pub access: Access,
    pub problem: PathProblem,
    /// Why the projection is wider than the input reads.
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathProblem {
    /// `linked_with` is the name by which the rule knows the file, where that is another.
    Barred {
        bar: Bar,
        rule: Citation,
        reach: Reach,
        linked_with: Option<String>,
    },
    /// `really` is where the target leads, where that is elsewhere. `named_link` is a link on the way that a rule
    /// allows, and where that leads.
    NotAllowed {
        list: &'static str,
        patterns: Sample,
        is_subtree: bool,
        really: Option<String>,
        named_link: Option<(String, String)>,
    },
    /// The call could read any file, and this list bars some.
    AnyFile {
        bar: Bar,
        list: &'static str,
    },
    CannotCheck {
        list: &'static str,
        reason: Reason,
        error: CheckError,
    },
}

/// How a list stands in the way of a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bar {
    Deny,
    Ask,
    /// What may not be read may not be overwritten, moved or deleted.
    Destroy,
}

/// How a target comes to what a rule names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reach {
    Itself,
    /// It is a subtree that holds this path.
    Holds(String),
    /// It is a subtree in which a change could create what the rule spells out.
    CouldHold,
}

/// Why a list of patterns could not be applied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CheckError {
    Path(PathError),
    TooManyEntries,
    TooManyLinksToSeek,
}

impl From<PathError> for CheckError {
    fn from(error: PathError) -> Self {
        Self::Path(error)
    }
}

impl From<WalkError> for CheckError {
    fn from(error: WalkError) -> Self {
        match error {
            WalkError::Path(error) => Self::Path(error),
            WalkError::TooManyEntries => Self::TooManyEntries,
        }
    }
}

impl Cause {
    pub fn reason(&self) -> Reason {
        match self {
            Self::CallEnded => Reason::Stale,
            Self::WrongSource(_) => Reason::Source,
            Self::Malformed { reason, .. } => *reason,
            Self::ToolDenied { .. } => Reason::Denied,
            Self::ToolAsked(_) => Reason::Ask,
            Self::ToolNotAllowed { .. } => Reason::NotAllowed,
            Self::Through { cause, .. } | Self::InCommand { cause, .. } => cause.reason(),
            Self::Command { problem, .. } => match problem {
                CommandProblem::Denied(_) => Reason::Denied,
                CommandProblem::Asked(_) => Reason::Ask,
                CommandProblem::MayMatch(_)
                | CommandProblem::Unreadable(_)
                | CommandProblem::TooManyEntries
                | CommandProblem::Unseen { .. } => Reason::Unknown,
                _ => Reason::NotAllowed,
            },
            Self::BudgetSpent(_) => Reason::Budget,
            Self::Executes
            | Self::FilesUnknown(_)
            | Self::CommandsUnknown(_)
            | Self::RunsAnyCommand
            | Self::Confinement(_) => Reason::Unknown,
            Self::Path(cause) => match cause.problem {
                PathProblem::Barred { bar: Bar::Ask, .. } | PathProblem::AnyFile { bar: Bar::Ask, .. } => Reason::Ask,
                PathProblem::Barred { .. } | PathProblem::AnyFile { .. } => Reason::Denied,
                PathProblem::NotAllowed { .. } => Reason::NotAllowed,
                PathProblem::CannotCheck { reason, error: CheckError::Path(_), .. } => reason,
                PathProblem::CannotCheck { .. } => Reason::Unknown,
            },
        }
    }
}
