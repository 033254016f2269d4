//! Which files each search engine is sure to pass over. Claiming too few only makes a search look wider.

use std::iter::successors;

use ignore::gitignore::GitignoreBuilder;

use super::lookup::{Found, Lookup};
use crate::disk::{IgnoreRules, Location, resolve};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Ripgrep,
    Fd,
    /// omp's `grep` and `glob`, which read the ignore files above their root only inside a repository.
    OmpWalker,
    /// omp's AST tools, which never read those above their root.
    OmpAst,
}

impl Engine {
    pub fn ignoring(self, root: &Location, lookup: &Lookup) -> Option<IgnoreRules> {
        // The path rules walk the real folder.
        let real = resolve(lookup.disk, root).ok()?.real;
        let holds = |folder: &Location, name| lookup.found_at(&folder.child(name)) != Found::Nothing;
        let holders = |name| successors(real.parent(), Location::parent).filter(move |folder| holds(folder, name));
        let above = |name| holders(name).next().is_some();
        let in_repository = || holds(&real, ".git") || above(".git");
        let (needs_repository, extra_files): (bool, &[&str]) = match self {
            Self::Ripgrep => (true, &[".ignore", ".rgignore"]),
            Self::Fd => (in_repository(), &[".ignore", ".fdignore"]),
            _ if above(".ignore") => return None,
            _ if !above(".gitignore") => (false, &[".ignore"]),
            Self::OmpWalker if real == *root && holders(".gitignore").all(|folder| spares(&folder, root, lookup)) => {
                (true, &[".ignore"])
            }
            Self::OmpWalker | Self::OmpAst => return None,
        };
        // omp does not find the `info/exclude` of a linked worktree.
        let git_exclude = matches!(self, Self::Ripgrep | Self::Fd);
        Some(IgnoreRules { needs_repository, git_exclude, extra_files, glob: None })
    }
}

/// What ripgrep still passes over when it is given `glob`.
///
/// Hosts root a glob at different folders, so only its last name is kept, which picks no fewer files.
pub fn with_glob(rules: &IgnoreRules, glob: &str) -> Option<IgnoreRules> {
    let glob = match glob.strip_prefix('!') {
        // Only a name that is left out at every depth means the same from every root.
        Some(excluded) => last_name(excluded)
            .filter(|name| excluded.trim_start_matches("**/") == *name)
            .map(|name| format!("!{name}")),
        None if glob.is_empty() => None,
        None => Some(last_name(glob)?.to_owned()),
    };
    Some(IgnoreRules { glob, ..*rules })
}

/// `None` unless all of `glob` is plain.
fn last_name(glob: &str) -> Option<&str> {
    glob.rsplit('/').next().filter(|name| !name.is_empty() && glob.split('/').all(is_plain_glob))
}

/// Whether every version of ripgrep reads it alike.
fn is_plain_glob(name: &str) -> bool {
    let braces: String = name.matches(['{', '}']).collect();
    matches!(braces.as_str(), "" | "{}") && name.chars().all(|one| one.is_alphanumeric() || "*?{,}._-".contains(one))
}

/// Whether no pattern in `folder`'s `.gitignore` covers `root`. omp drops those that do, so as to search it anyway.
fn spares(folder: &Location, root: &Location, lookup: &Lookup) -> bool {
    let Ok(text) = lookup.disk.read_text(&folder.child(".gitignore")) else { return false };
    let mut builder = GitignoreBuilder::new(".");
    let mut patterns = text.trim_start_matches('\u{FEFF}').lines().filter(|line| !line.starts_with('!'));
    let is_readable = patterns.all(|pattern| builder.add_line(None, pattern).is_ok());
    let path = root.names_from(folder).into_iter().flatten().collect::<Vec<_>>().join("/");
    is_readable && builder.build().is_ok_and(|rules| rules.matched_path_or_any_parents(&path, true).is_none())
}
