//! Confinement: a command line, wrapped so that the operating system holds it to the path rules.
//!
//! `layout` asks the rules for the right to each place, `mounts` turns that into bubblewrap's arguments, `bubblewrap`
//! finds the program, and `git` keeps a commit off the denied files.

mod bubblewrap;
mod git;
mod layout;
mod mounts;
mod quote;
mod system;
#[cfg(test)]
mod tests;

pub use bubblewrap::{find_bubblewrap, is_available};
use layout::{Layout, Place};
use quote::quoted_path;

use crate::limits::CONFINED_LINE_BYTES;
use crate::projection::CommandLine;
use crate::rules::paths::{Bases, DiskView, PathRules, Right, Rights};
use crate::shell::{Line, quote};
use crate::verdict::{CheckError, ConfinementFailure};

/// A line that runs `command` under all of `levels`. It sets the command's variables itself, since one such as
/// `LD_PRELOAD` would otherwise act on bubblewrap.
///
/// `line` is what is seen of the command.
pub fn wrap(
    command: &CommandLine,
    line: Option<&Line>,
    levels: &[&PathRules],
    view: &DiskView<'_>,
) -> Result<String, ConfinementFailure> {
    view.disk.begin_search().map_err(|error| CheckError::Path(error.into()))?;
    let program = bubblewrap::usable()?;
    if command.text.contains('\0')
        || command.variables.iter().any(|(name, value)| name.contains('\0') || value.contains('\0'))
    {
        return Err(ConfinementFailure::Unspellable);
    }
    let bases = levels.iter().map(|rules| Bases::new(&rules.origin, view)).collect::<Result<Vec<_>, _>>();
    let bases = bases.map_err(CheckError::from)?;
    let mut rights = Rights::new(levels.iter().copied().zip(&bases))?;
    let folder = command.cwd.as_ref().ok_or(ConfinementFailure::UnknownFolder)?;
    let layout = Layout::new(&mut rights, view, folder, line)?;

    let denied = layout.places.iter().filter(|(_, place)| **place == Place::File(Right::Nothing)).map(|(at, _)| at);
    let text = line.and_then(|line| git::leave_out(&command.text, line, folder, denied, view.disk));

    let mounts = mounts::arguments(&layout)?;
    let folder = layout.start.native(view.disk.platform());
    let variables = command.variables.iter().flat_map(|(name, value)| ["--setenv", name, value]);
    let words = [program.as_str()].into_iter().chain(bubblewrap::ISOLATION).chain(mounts.iter().map(String::as_str));
    let words = words.chain(variables).chain(["--chdir", &folder, "--", system::shell(view.disk), "-c"]);
    let wrapper: Vec<_> = words.map(quoted_path).collect::<Option<_>>().ok_or(ConfinementFailure::Unspellable)?;
    let line = format!("{} {}", wrapper.join(" "), quote(text.as_ref().unwrap_or(&command.text)));
    if line.len() > CONFINED_LINE_BYTES { Err(ConfinementFailure::TooLong) } else { Ok(line) }
}
