//! What a tool call would do, worked out without running it. Nothing here knows a host.

mod command_line;
mod error;
mod filter;
pub mod input;
mod path_glob;
mod target;
mod target_set;
#[cfg(test)]
mod tests;
mod wire;

pub use command_line::{CommandLine, Dialect, Shown};
pub use error::ProjectionError;
pub use filter::Filter;
pub use target::{Access, LeftOut, Source, Subtree, Target};
pub use target_set::TargetSet;
pub use wire::Kind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Projection {
    /// The call touches these files and no others.
    Files(Files),
    /// The call runs code, which may touch any file.
    Execution,
    /// The call starts an agent, which may touch any file, and shows it these.
    StartsAgent(Files),
    /// The call gives this line to a shell.
    Command(Box<CommandLine>),
    /// The call runs commands that cannot be read. The text says why.
    UnreadableCommand(String),
    /// The call only passes its input on to another tool, which does this.
    Delegate {
        tool: String,
        projection: Box<Projection>,
    },
    Staged(Staged),
    /// The call stays in a folder that the host keeps behind a URL prefix. Unless a scope excuses that prefix, it is
    /// judged as `projection`.
    HostUrl {
        prefix: &'static str,
        projection: Box<Projection>,
    },
    /// The call only reads, but could show any file. The text says why.
    AnyFile(String),
    /// Nothing describes this tool, whatever its input, so a scope may excuse it by name. The text says so.
    Undescribed(String),
    /// This input cannot be read. The text says why.
    Unknown(String),
    /// The same, for a tool that may run commands.
    MayRunCommands(String),
    /// As `Unknown`, but the part of the input that can be read changes these files.
    PartlyKnown(String, Files),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files {
    /// Whether the call changes anything, which need not be a file.
    pub is_mutation: bool,
    pub targets: Vec<Target>,
    /// Why the targets are wider than the input reads.
    pub widened: Option<String>,
    /// Whether its result is a listing from which a caller can drop entries.
    pub has_droppable_entries: bool,
}

/// A host may hold an edit back until a later tool call applies it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Staged {
    Hold(Files),
    Apply,
    Discard,
}

impl Projection {
    pub fn no_files() -> Self {
        Self::Files(Files::default())
    }

    /// What the call shows once these entries are dropped from its result, if they can be.
    pub fn without_listed(&self, left_out: &[LeftOut]) -> Option<Self> {
        let Self::Files(files @ Files { has_droppable_entries: true, .. }) = self else { return None };
        let mut files = files.clone();
        for (index, target) in files.targets.iter_mut().enumerate().filter(|(_, target)| target.names_only) {
            let dropped = left_out.iter().filter(|entry| entry.target == index).map(|entry| entry.relative.clone());
            if let Some(subtree) = &mut target.subtree {
                subtree.skips = Filter::Any(vec![subtree.skips.clone(), Filter::Exact(dropped.collect())]);
            }
        }
        Some(Self::Files(files))
    }
}
