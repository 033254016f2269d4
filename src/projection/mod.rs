//! The files that a tool call would touch, worked out without running it.
//!
//! `hosts` says what each host's tools do. `grammar` reads their arguments, `spelling` turns a name into a path,
//! and `tools` puts the two together.

mod argument;
mod doubt;
mod footprint;
mod grammar;
mod hosts;
mod ignoring;
mod lookup;
mod model;
mod provided;
mod spelling;
mod suffix;
#[cfg(test)]
mod testing;
mod tools;
mod wire;

pub use argument::{Argument, Shape, Unreadable};
pub use grammar::url::is_excusable_prefix;
pub use hosts::{Host, is_file_tool};
pub use model::{Access, Kind, Projection, Quirk, Target};
pub use provided::provided;
pub use tools::{expand_scope, project};
