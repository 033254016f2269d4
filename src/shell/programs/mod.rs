//! What each everyday program does with its words. `table` has one entry a program; the other modules describe the programs
//! whose operands need more than one word to say.

mod arguments;
mod awk;
mod changing;
mod copy;
mod files;
mod find;
mod git;
mod grep;
mod ground;
mod options;
mod program;
mod ripgrep;
mod sed;
mod table;
mod usage;
mod variables;
mod wrappers;
mod xargs;

pub(super) use ground::{Ground, LONGEST_FOLDER, PIPE, is_stream};
pub use options::{Options, ProgramOption, Takes};
pub use table::{Entry, look_up};
pub(super) use usage::{Done, Inner, Input, Link, Runs, Usage};
pub use variables::is_harmless_variable;
pub(super) use variables::steers_programs;
pub(super) use wrappers::joined;
pub(super) use xargs::Printed;
