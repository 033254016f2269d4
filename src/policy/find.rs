//! Where policy files may lie.

use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::{PROJECT_FILE, Problem};
use crate::text::quoted;

/// `cwd` and each folder above it, the outermost first. Behind a link that is both the folders above the link and those
/// above its target.
pub fn folders(cwd: &Path) -> Vec<PathBuf> {
    let real = |folder: &Path| dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    let real_cwd = real(cwd);
    let inside_out: IndexSet<_> = real_cwd.ancestors().map(Path::to_owned).chain(cwd.ancestors().map(real)).collect();
    inside_out.into_iter().rev().collect()
}

/// A warning, if a file whose name is nearly that of the absent `path` lies in its place. Its author trusts it.
pub fn misnamed(path: &Path) -> Option<Problem> {
    let name = path.file_name()?.to_str()?;
    let near =
        [format!("{name}c"), format!("{name}.txt"), format!(".{name}"), name.replace('-', "_"), PROJECT_FILE.into()];
    let found = near.into_iter().find(|name| fs::symlink_metadata(path.with_file_name(name)).is_ok())?;
    Some(Problem::warning(format!("does not exist, and {} beside it is not read; rename that file", quoted(&found))))
}
