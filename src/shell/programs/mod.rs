//! What each everyday program does with its words. `table` has one entry a program; the other modules describe the programs
//! whose operands need more than one word to say.

mod arguments;
mod awk;
mod changing;
mod context;
mod copy;
mod describe;
mod description;
mod files;
mod find;
mod git;
mod grep;
mod options;
mod program;
mod ripgrep;
mod runners;
mod sed;
mod table;
mod usage;
mod variables;
mod wrappers;
mod xargs;

pub(super) use context::{Context, LONGEST_FOLDER, PIPE, is_stream};
pub(super) use description::{Description, Inner, Input, Link, Printed, Runs};
pub use options::{Options, ProgramOption, Takes};
pub use table::{Entry, look_up};
pub(super) use usage::Usage;
pub use variables::is_harmless_variable;
pub(super) use variables::steers_programs;
pub(super) use wrappers::joined;
