//! The small languages inside tool arguments. Nothing here looks at the disk.

pub mod apply_patch;
pub mod delimiters;
pub mod glob;
pub mod hashline;
mod lines;
pub mod member;
pub mod patch;
pub mod selector;
pub mod sloppy;
pub mod url;

/// What an edit does to the file that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action<'a> {
    Create,
    Update,
    Delete,
    MoveTo(&'a str),
}

/// A name as written, and what happens to it.
pub type Change<'a> = (&'a str, Action<'a>);
