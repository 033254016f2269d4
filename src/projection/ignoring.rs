//! Which files each search engine is sure to pass over. Claiming too few only makes a search look wider.

use std::iter::successors;

use super::lookup::{Found, Lookup};
use crate::disk::{IgnoreRules, Location};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Ripgrep,
    Fd,
    /// omp's `grep` and `glob`.
    OmpWalker,
}

impl Engine {
    pub fn ignoring(self, root: &Location, lookup: &Lookup) -> Option<IgnoreRules> {
        let holds = |folder: &Location, name| lookup.found_at(&folder.child(name)) != Found::Nothing;
        let above = |name| successors(root.parent(), Location::parent).any(|folder| holds(&folder, name));
        let in_repository = || holds(root, ".git") || above(".git");
        match self {
            Self::Ripgrep => Some(IgnoreRules { needs_repository: true, extra_files: &[".ignore", ".rgignore"] }),
            Self::Fd => Some(IgnoreRules { needs_repository: in_repository(), extra_files: &[".ignore", ".fdignore"] }),
            // It reads the ignore files above its root only inside a repository.
            Self::OmpWalker if above(".ignore") => None,
            Self::OmpWalker => {
                let needs_repository = in_repository() || above(".gitignore");
                Some(IgnoreRules { needs_repository, extra_files: &[".ignore"] })
            }
        }
    }
}
