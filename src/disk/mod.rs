//! The disk behind a small trait, so that every platform's rules can be tested on any machine.

mod git_index;
mod interruptible;
mod listing;
mod location;
#[cfg(any(test, feature = "testing"))]
pub mod memory;
mod os;
mod remembered;
mod resolve;
mod reusing;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod stamp;
mod watcher;
mod workspace;

use std::io;
use std::time::SystemTime;

pub use interruptible::Interruptible;
pub use listing::Listing;
pub use location::{Location, PathError, Platform};
pub use os::OsDisk;
pub use remembered::{Recording, Stamps};
pub use resolve::{MAC_DATA_VOLUME, Resolved, resolve, resolve_text};
pub use reusing::Reusing;
pub use workspace::Workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EntryKind {
    File,
    Folder,
    Symlink,
}

/// Equal for two hard links of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId {
    pub volume: u64,
    pub index: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub kind: EntryKind,
    pub id: FileId,
    pub hard_links: u64,
}

/// Differs once a folder has gained, lost or renamed an entry, or a file has gained a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub id: FileId,
    pub changed: SystemTime,
}

/// What a listing does after an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Continue,
    Stop,
}

pub trait Disk: Sync {
    fn platform(&self) -> Platform;

    /// The entry itself, not where a final symlink leads. `None` if nothing is there.
    fn entry(&self, at: &Location) -> io::Result<Option<Entry>>;

    /// As `entry`, if the system can tell in one step that no symlink lies on the path.
    fn entry_without_links(&self, _at: &Location) -> Option<Resolved> {
        None
    }

    fn read_link(&self, at: &Location) -> io::Result<String>;

    /// The text of a small file, such as a list of ignore patterns. A byte that is not UTF-8 becomes U+FFFD.
    fn read_text(&self, _at: &Location) -> io::Result<String> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Windows' own spelling of an existing path: long names, and the volume behind a mapped drive.
    fn true_name(&self, at: &Location) -> io::Result<String>;

    /// A folder that does not exist has no entries. In a name, each byte that is not UTF-8 is a NUL and two hex digits.
    fn list(&self, folder: &Location, each: &mut dyn FnMut(&str, EntryKind) -> Step) -> io::Result<()>;

    /// `None` unless the next change of the entry is sure to give another stamp.
    fn stamp(&self, _at: &Location) -> Option<Stamp> {
        None
    }

    /// The paths in the index of the repository whose top folder is `top`.
    fn tracked_files(&self, _top: &Location) -> io::Result<Vec<(String, EntryKind)>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Called before work that may take long, which a disk that is in a hurry then refuses.
    fn begin_search(&self) -> io::Result<()> {
        Ok(())
    }

    /// The nearest folder that holds a `.git`, at `from` or above it.
    fn top_of_repository(&self, from: &Location) -> io::Result<Option<Location>> {
        for folder in std::iter::successors(Some(from.clone()), Location::parent) {
            if self.entry(&folder.child(".git"))?.is_some() {
                return Ok(Some(folder));
            }
        }
        Ok(None)
    }
}
