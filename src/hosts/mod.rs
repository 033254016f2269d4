//! What each host's built-in tools do: from a tool's input to its projection.
//!
//! Each host has a `table` of tools. Its `spelling` turns a name into a path, which `lookup` finds on the disk.

mod keys;
mod lookup;
mod mcp;
mod narrowing;
mod omp;
mod patch;
mod pi;
mod pi_find;
mod pi_grep;
mod senpi;
mod shell;
mod spelling;
mod table;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use lookup::Lookup;
pub use omp::is_excusable_prefix;
use table::{Behaviour, Table};

use crate::disk::{Disk, Workspace};
use crate::projection::input::{Changes, Input};
use crate::projection::{LeftOut, Projection, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    Pi,
    Omp,
    Senpi,
}

impl Host {
    pub const ALL: [Self; 3] = [Self::Pi, Self::Omp, Self::Senpi];

    fn table(self) -> &'static Table {
        match self {
            Self::Pi => &pi::TABLE,
            Self::Omp => &omp::TABLE,
            Self::Senpi => &senpi::TABLE,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|host| host.table().name == name)
    }

    pub fn has_builtin(self, tool: &str) -> bool {
        self.table().behaviour(tool).is_some()
    }

    pub fn builtins(self) -> impl Iterator<Item = &'static str> {
        self.table().tools.iter().copied().flatten().flat_map(|(names, _)| names.iter().copied())
    }

    /// The tools by which a subagent gives its answer.
    pub fn answering_tools(self) -> &'static [&'static str] {
        self.table().answering
    }

    /// The tools that may pass their input on to another tool.
    pub fn delegating_tools(self) -> &'static [&'static str] {
        self.table().delegating
    }

    /// How the names of a server's tools start. Where the host is not known, a deny takes every host's spelling, and an
    /// allow only the one that tells servers apart.
    pub fn mcp_prefixes(host: Option<Self>, server: &str, is_deny: bool) -> Vec<String> {
        let unknown: &[Self] = if is_deny { &Self::ALL } else { &[Self::Pi] };
        let hosts = if host.is_some() { host.as_slice() } else { unknown };
        hosts.iter().map(|host| (host.table().mcp.prefix_of)(server)).collect()
    }

    /// Whether the host could give an MCP tool this name, or one that this glob matches.
    pub fn could_name_mcp_tool(self, name: &str) -> bool {
        (self.table().mcp.could_give)(name)
    }

    /// What this host's built-in `tool` would do. It looks at the disk, and changes nothing.
    pub fn project(self, tool: &str, input: &dyn Input, disk: &dyn Disk, workspace: &Workspace) -> Projection {
        let mut projection = self.project_for(true, tool, input, disk, workspace);
        if let Projection::Command(command) = &mut projection {
            command.shown = crate::shell::analyse(&(&**command).into(), disk, workspace).ok().map(Into::into);
        }
        projection
    }

    /// Changes to `input` with which the call leaves these entries of its targets out, and finds all the rest.
    pub fn narrow(
        self,
        tool: &str,
        input: &dyn Input,
        targets: &[Target],
        left_out: &[LeftOut],
        disk: &dyn Disk,
        workspace: &Workspace,
    ) -> Option<Changes> {
        let lookup = Lookup { disk, workspace, spelling: self.table().spelling, wants_reads: true };
        self.table().narrow(tool, input, targets, left_out, &lookup)
    }

    /// As `project`. Unless `wants_reads`, it does not search the disk for the files that a call only reads.
    pub fn project_for(
        self,
        wants_reads: bool,
        tool: &str,
        input: &dyn Input,
        disk: &dyn Disk,
        workspace: &Workspace,
    ) -> Projection {
        self.table().project(tool, input, &Lookup { disk, workspace, spelling: self.table().spelling, wants_reads })
    }
}

/// Whether some host has a built-in of this name that touches files, other than by executing.
pub fn is_file_tool(tool: &str) -> bool {
    let mut behaviours = Host::ALL.into_iter().filter_map(|host| host.table().behaviour(tool));
    behaviours.any(|behaviour| matches!(behaviour, Behaviour::Reads(..) | Behaviour::Changes(..)))
}

/// Whether some host has a built-in of this name that gives a line to a shell.
pub fn is_shell_tool(tool: &str) -> bool {
    Host::ALL.into_iter().any(|host| matches!(host.table().behaviour(tool), Some(Behaviour::Runs(_))))
}

/// The roots of a provider's list of files, folders and globs, which is split as omp splits one and spelt as pi spells.
pub fn expand_scope(entries: &dyn Input, separators: &dyn Input, disk: &dyn Disk, workspace: &Workspace) -> Projection {
    omp::roots_of_list(entries, separators, Lookup { disk, workspace, spelling: pi::SPELLING, wants_reads: true })
        .unwrap_or_else(|error| Projection::Unknown(error.to_string()))
}
