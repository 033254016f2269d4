//! The disk as a line meets it, with what the line's earlier parts have changed.

use std::borrow::Cow;
use std::cell::Cell;

use foldhash::HashSet;

use crate::disk::{Disk, EntryKind, Location, Platform, resolve_text};
use crate::projection::{Access, Target};
use crate::shell::{Cause, Dialect, Span};

/// The path that stands for a process substitution.
pub const PIPE: &str = "/dev/fd/63";

/// No system enters a folder with a longer path in one step, and one counts as not known.
pub const LONGEST_FOLDER: usize = 4096;

/// Whether `path` is a device that holds no file.
pub fn is_stream(path: &str, access: Access) -> bool {
    let is_device = matches!(path, "/dev/null" | "/dev/zero" | "/dev/random" | "/dev/urandom" | "/dev/tty" | PIPE);
    match access {
        Access::Read => is_device || matches!(path, "/dev/stdin" | "/dev/fd/0"),
        Access::Write => is_device || matches!(path, "/dev/stdout" | "/dev/stderr" | "/dev/fd/1" | "/dev/fd/2"),
        Access::Delete => false,
    }
}

pub struct Context<'a> {
    /// `None` if only the commands are wanted.
    pub disk: Option<&'a dyn Disk>,
    pub platform: Platform,
    pub dialect: Dialect,
    pub home: Option<&'a Location>,
    removed: HashSet<Location>,
    has_written: bool,
    /// Whether a program has run whose files are not known.
    pub has_run_unknown: bool,
    pub(super) has_changed_modes: Cell<bool>,
    /// Whether a descriptor may hold a file the other way round, as after `1<file`.
    has_crossed_streams: bool,
    /// A word such as `/dev/stdout`, which opens a descriptor's file again.
    pub(super) reopening: Cell<Option<Span>>,
}

impl<'a> Context<'a> {
    pub fn new(disk: Option<&'a dyn Disk>, dialect: Dialect, home: Option<&'a Location>) -> Self {
        Self {
            disk,
            platform: disk.map_or(Platform::CURRENT, Disk::platform),
            dialect,
            home,
            removed: HashSet::default(),
            has_written: false,
            has_run_unknown: false,
            has_changed_modes: Cell::new(false),
            has_crossed_streams: false,
            reopening: Cell::new(None),
        }
    }

    /// `path` as seen from `folder`. It keeps its `..`, which only the disk can settle.
    pub fn absolute(&self, folder: Option<&Location>, path: &str) -> Result<String, Cause> {
        if self.platform == Platform::Windows && path.starts_with('/') {
            // Git Bash spells `C:\a` as `/c/a`, and has its own places for `/tmp` and `/usr`.
            return match (path.as_bytes(), path.get(2..)) {
                ([_, drive] | [_, drive, b'/', ..], Some(rest)) if drive.is_ascii_alphabetic() => {
                    Ok(format!("{}:/{}", char::from(*drive), rest.trim_start_matches('/')))
                }
                _ => Err(Cause::Disk),
            };
        }
        let absolute = if self.platform.is_rooted(path) {
            path.to_owned()
        } else {
            let folder = folder.ok_or(Cause::Folder)?.native(self.platform);
            let separator = if folder.ends_with(['/', '\\']) { "" } else { "/" };
            if path == "." { folder.into_owned() } else { [&folder, separator, path].concat() }
        };
        if depends_on_process(&absolute) { Err(Cause::Device) } else { Ok(absolute) }
    }

    /// As the shell spells it.
    pub fn spelling<'l>(&self, folder: &'l Location) -> Cow<'l, str> {
        if self.platform == Platform::Windows {
            folder.native(self.platform).replace('\\', "/").into()
        } else {
            folder.native(self.platform)
        }
    }

    /// What `path` leads to now. `Err` if that cannot be told.
    pub(super) fn kind(&self, path: &str) -> Result<Option<EntryKind>, Cause> {
        let found = resolve_text(self.disk.ok_or(Cause::Disk)?, path).map_err(|_| Cause::Disk)?;
        Ok(found.entry.map(|entry| entry.kind))
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.kind(path) == Ok(Some(EntryKind::Folder))
    }

    pub fn note_change(&mut self, target: &Target) {
        self.has_written |= target.access == Access::Write;
        if let Some(disk) = self.disk.filter(|_| target.access == Access::Delete) {
            let found = resolve_text(disk, &target.path);
            self.removed.insert(found.map(|it| it.final_link.unwrap_or(it.real)).unwrap_or_default());
        }
    }

    pub fn has_removed(&self) -> bool {
        !self.removed.is_empty()
    }

    pub(super) fn has_changed(&self) -> bool {
        self.has_written || self.has_run_unknown || self.has_removed()
    }

    /// Whether an earlier part of the line may have removed `path`, or closed the way to it.
    pub fn may_be_gone(&self, path: &Location) -> bool {
        self.has_changed_modes.get()
            || (self.has_removed()
                && std::iter::successors(Some(path.clone()), Location::parent).any(|it| self.removed.contains(&it)))
    }

    pub(super) fn may_path_be_gone(&self, path: &str) -> bool {
        let Some(disk) = self.disk.filter(|_| self.has_removed()) else { return false };
        resolve_text(disk, path)
            .map_or(true, |found| found.hops.iter().chain([&found.real]).any(|it| self.may_be_gone(it)))
    }

    pub fn note_opening(&mut self, descriptor: u32, reads: bool) {
        self.has_crossed_streams |= reads != (descriptor == 0) || descriptor > 9;
    }

    pub fn note_copy(&mut self, descriptor: u32, from: &str) {
        self.has_crossed_streams |= (descriptor == 0) != from.starts_with('0') || descriptor > 9;
    }

    /// A word that may open a descriptor's file in another way than the line's redirection did.
    pub fn reopened_stream(&self) -> Option<Span> {
        self.reopening.get().filter(|_| self.has_crossed_streams)
    }
}

/// Such a path leads elsewhere for the program than for us.
fn depends_on_process(path: &str) -> bool {
    if !path.contains("proc") && !path.contains("dev") {
        return false;
    }
    let Ok(location) = Location::parse(path, Platform::Linux) else { return false };
    let is_process =
        |name: &str| matches!(name, "self" | "thread-self") || name.bytes().all(|byte| byte.is_ascii_digit());
    let depends = |names: &mut dyn Iterator<Item = &str>| match (names.next(), names.next()) {
        (Some("proc"), Some(name)) => is_process(name),
        (Some("dev"), Some(name)) => matches!(name, "fd" | "stdin" | "stdout" | "stderr" | "tcp" | "udp"),
        _ => false,
    };
    // A `..` after a link of these folders does not lead back into them.
    let before_dots =
        path.match_indices("/..").take(64).filter_map(|(at, _)| Location::parse(path.get(..at)?, Platform::Linux).ok());
    before_dots.chain([location]).any(|location| depends(&mut location.names()))
}
