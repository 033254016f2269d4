//! What differs between the hosts.

use super::ignoring::Engine;
use super::spelling::{self, Spelling};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    Pi,
    Omp,
    Senpi,
}

/// What a built-in tool does to files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    /// Shows the file at `path`.
    Read,
    /// Creates or overwrites the file at `path`.
    Write,
    /// Changes the file at `path`.
    Edit,
    /// Shows the names in the folder at `path`.
    List,
    /// Searches beneath the one root at `path`.
    Search(Engine),
    /// Takes a patch in the `apply_patch` grammar, and touches just the files that it names.
    ApplyPatch,
    OmpRead,
    OmpWrite,
    OmpEdit,
    OmpGrep,
    OmpGlob,
    AstGrep,
    AstEdit,
    /// Runs commands, code or other agents.
    Execute,
    NoFiles,
    /// Keeps files of its own in places that its arguments do not show.
    Undescribed,
}

use Behaviour as B;

type Tools = &'static [(&'static [&'static str], Behaviour)];

const PI_FILE_TOOLS: Tools = &[
    (&["read"], B::Read),
    (&["write"], B::Write),
    (&["edit"], B::Edit),
    (&["ls"], B::List),
    (&["grep"], B::Search(Engine::Ripgrep)),
    (&["find"], B::Search(Engine::Fd)),
];

const PI_TOOLS: Tools = &[(&["bash", "powershell", "codemode"], B::Execute), (&["tool_search"], B::NoFiles)];

const SENPI_TOOLS: Tools =
    &[(&["apply_patch"], B::ApplyPatch), (&["bash", "bash_input", "monitor", "eval"], B::Execute)];

const OMP_TOOLS: Tools = &[
    (&["read"], B::OmpRead),
    (&["write"], B::OmpWrite),
    (&["edit", "apply_patch"], B::OmpEdit),
    (&["grep"], B::OmpGrep),
    (&["glob"], B::OmpGlob),
    (&["ast_grep"], B::AstGrep),
    (&["ast_edit"], B::AstEdit),
    (&["bash", "eval", "task", "hub", "debug", "lsp", "github", "security_scan"], B::Execute),
    (&["ask", "todo", "web_search", "think", "yield", "goal", "recall", "reflect"], B::NoFiles),
    (&["checkpoint", "rewind", "context_notes", "new_context"], B::NoFiles),
    (&["retain", "memory_edit", "learn", "manage_skill"], B::Undescribed),
];

struct Row {
    name: &'static str,
    spelling: Spelling,
    tools: &'static [Tools],
}

impl Host {
    pub const ALL: [Self; 3] = [Self::Pi, Self::Omp, Self::Senpi];

    const fn row(self) -> Row {
        match self {
            Self::Pi => Row { name: "pi", spelling: spelling::PI, tools: &[PI_FILE_TOOLS, PI_TOOLS] },
            Self::Omp => Row { name: "omp", spelling: spelling::OMP, tools: &[OMP_TOOLS] },
            Self::Senpi => Row { name: "senpi", spelling: spelling::SENPI, tools: &[PI_FILE_TOOLS, SENPI_TOOLS] },
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|host| host.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn has_builtin(self, tool: &str) -> bool {
        self.behaviour(tool).is_some()
    }

    pub(super) fn spelling(self) -> Spelling {
        self.row().spelling
    }

    pub(super) fn behaviour(self, tool: &str) -> Option<Behaviour> {
        let mut rows = self.row().tools.iter().copied().flatten();
        rows.find(|(names, _)| names.contains(&tool)).map(|&(_, behaviour)| behaviour)
    }
}

/// Whether some host has a built-in of this name that touches files, other than by executing.
pub fn is_file_tool(tool: &str) -> bool {
    let mut behaviours = Host::ALL.into_iter().filter_map(|host| host.behaviour(tool));
    behaviours.any(|behaviour| !matches!(behaviour, B::Execute | B::NoFiles | B::Undescribed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_exact_and_belong_to_one_host() {
        assert_eq!(["pi", "omp", "senpi"].map(Host::named), Host::ALL.map(Some));
        assert_eq!(Host::named("Pi"), None);
        assert_eq!(Host::ALL.map(|host| host.has_builtin("apply_patch")), [false, true, true]);
        assert_eq!(["ls", "ast_edit", "bash", "todo", "Read"].map(is_file_tool), [true, true, false, false, false]);
    }
}
