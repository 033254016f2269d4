//! What a command line would run, and which files it would touch, worked out without running it.
//!
//! - A **command** is one program with its words. A **wrapper** is a command that runs another, as `timeout` does.
//! - A word is **known** if the line spells out its value.
//! - A command's files are **seen** if they are all among the line's targets. Otherwise the line has an **unseen** part.

mod line;
mod narrow;
mod pattern;
pub mod programs;
pub mod syntax;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod walk;
mod word;

pub use line::{Cause, Command, Effect, Ending, Invocation, Line, LineTarget, Mention, Unseen, Variable, Wrapper};
pub use narrow::{narrow, quote};
pub use syntax::{Fault, ParseError, Span};
pub use word::Word;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::disk::{Disk, Interruptible, Location, Workspace};

/// What one line may ask of the disk, in entries of a listing. Past that every look fails, and what needs one is not seen.
const MOST_DISK_WORK: usize = 250_000;
pub use crate::projection::Dialect;

/// The commands of a line, and their files.
pub fn analyse(invocation: &Invocation, disk: &dyn Disk, workspace: &Workspace) -> Result<Line, ParseError> {
    let spent = AtomicUsize::new(0);
    // The start of a search has no cost of its own here, since each of its entries counts.
    let may_spend = |cost| spent.fetch_add(if cost == usize::MAX { 0 } else { cost }, Relaxed) < MOST_DISK_WORK;
    walk::walk(invocation, Some(&Interruptible { disk, may_spend: &may_spend }), workspace.home.as_ref())
}

/// The commands of a line, without a look at the disk. The result has no targets, mentions or unseen parts.
pub fn analyse_commands(invocation: &Invocation, home: Option<&Location>) -> Result<Line, ParseError> {
    walk::walk(invocation, None, home)
}
