//! Globs, matched against the disk as bash does by default.

use std::io;

use foldhash::HashSet;

use super::Walker;
use super::changes::Listing;
use super::state::State;
use crate::disk::{Disk, EntryKind, Location, Step, resolve_text};
use crate::glob::Glob;
use crate::projection::{Access, Target};
use crate::shell::{Dialect, LineTarget, Span, Word, pattern};

/// Bytes that the matches of one glob may come to.
const MOST_BYTES: usize = 512 << 10;

impl Walker<'_> {
    /// The words that `pattern` matches, of which `shape` knows the ends. `None` if that cannot be told.
    pub(super) fn glob(&mut self, pattern: &str, shape: &Word, state: &State) -> Option<Vec<Word>> {
        self.line.has_patterns |= self.context.disk.is_none();
        let disk = self.context.disk.filter(|_| !state.has_odd_options && state.get("GLOBIGNORE").is_none())?;
        let segments: Vec<&str> = pattern.split_inclusive('/').collect();
        let mut paths = vec![String::new()];
        let mut is_listed = false;
        for (index, segment) in segments.iter().enumerate() {
            let (name, slash) = segment.split_at(segment.trim_end_matches('/').len());
            if let Some(literal) = pattern::literal(name) {
                for path in &mut paths {
                    path.extend([&literal, slash]);
                }
                continue;
            }
            let (glob, shows_hidden) = (pattern::glob(name)?, name.starts_with('.') || name.starts_with("\\."));
            let is_last = index + 1 == segments.len();
            let mut matches = Vec::new();
            for path in paths {
                let (folder, kind) = self.look_up(disk, &path, state)?;
                let names = if kind == Some(EntryKind::Folder) {
                    self.names_in(disk, &folder, &glob, shows_hidden, !slash.is_empty())?
                } else {
                    Vec::new()
                };
                matches.extend(names.iter().map(|name| [&path, name, slash].concat()));
                let command = self.line.commands.len();
                self.changes.listings.push(Listing {
                    command,
                    is_claimed: false,
                    pattern: shape.clone(),
                    folder,
                    glob: glob.clone(),
                    is_last,
                });
            }
            (paths, is_listed) = (matches, slash.is_empty());
        }
        let mut words = Vec::new();
        for path in paths {
            if is_listed
                || self
                    .look_up(disk, &path, state)?
                    .1
                    .is_some_and(|kind| kind == EntryKind::Folder || !path.ends_with('/'))
            {
                words.push(Word::new(path, shape.span));
            }
        }
        words.sort_unstable_by(|one, other| one.prefix().cmp(other.prefix()));
        for word in &mut words {
            word.is_match = true;
        }
        let bytes: usize = words.iter().map(|word| word.prefix().len() + super::WORK_PER_ITEM).sum();
        (bytes <= MOST_BYTES.min(self.work_left / 4)).then_some(words)
    }

    /// Where `path` really leads, and what is there. A link that leads nowhere is still there.
    fn look_up(&self, disk: &dyn Disk, path: &str, state: &State) -> Option<(Location, Option<EntryKind>)> {
        let absolute = self.context.absolute(state.folder(), if path.is_empty() { "." } else { path }).ok()?;
        let resolved = resolve_text(disk, &absolute).ok()?;
        // The system does not go back out of a folder that is not there.
        for (at, _) in absolute.match_indices("/../").filter(|(at, _)| *at > 0) {
            if resolve_text(disk, absolute.get(..at)?).ok()?.entry.is_none_or(|it| it.kind != EntryKind::Folder) {
                return Some((resolved.real, None));
            }
        }
        let kind = resolved.entry.map(|entry| entry.kind).or(resolved.final_link.map(|_| EntryKind::Symlink));
        Some((resolved.real, kind))
    }

    fn names_in(
        &self,
        disk: &dyn Disk,
        folder: &Location,
        glob: &Glob,
        shows_hidden: bool,
        wants_folders: bool,
    ) -> Option<Vec<String>> {
        let mut names = Vec::new();
        let mut is_certain = true;
        let listed = disk.list(folder, &mut |name, kind| {
            if (shows_hidden || !name.starts_with('.')) && !(wants_folders && kind == EntryKind::File) {
                // In the C locale, `?` and a class take one byte of a longer character.
                is_certain &= name.is_ascii() || !matches_by_bytes(glob, name) || glob.matches(name);
                names.extend(glob.matches(name).then(|| name.to_owned()));
            }
            Step::Continue
        });
        // Before version 5.2, bash lets `.*` match these two.
        if shows_hidden && self.context.dialect == Dialect::Bash {
            names.extend([".", ".."].into_iter().filter(|name| glob.matches(name)).map(str::to_owned));
        }
        let is_read = listed.is_ok() || listed.is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied);
        (is_read && is_certain && !names.iter().any(|name| name.contains('\0'))).then_some(names)
    }

    /// A glob shows the names that it matches, even to a program that opens none of them. The command's own targets start at `first`.
    pub(super) fn note_matches(&mut self, command: usize, words: &[Word], first: usize, state: &State) {
        if !self.sees_files() || !words.iter().any(|word| word.is_match) {
            return;
        }
        let opened: HashSet<&str> = self.line.targets.iter().skip(first).map(|it| it.target.path.as_str()).collect();
        let paths = words
            .iter()
            .filter(|it| it.is_match && !it.is_dot_entry())
            .filter_map(|it| self.context.absolute(state.folder(), it.prefix()).ok());
        let shown: Vec<String> = paths.filter(|path| !opened.contains(path.as_str())).collect();
        self.line.targets.extend(shown.into_iter().map(|path| LineTarget {
            target: Target { path, access: Access::Read, names_only: true, subtree: None },
            command,
            is_redirection: false,
            is_match: true,
            search: None,
        }));
    }

    /// As `note_matches`, for words that no command receives.
    pub(super) fn note_loose_matches(&mut self, words: &[Word], span: Span, state: &State) {
        let command = self.add_command(Vec::new(), span);
        self.note_matches(command, words, self.line.targets.len(), state);
    }
}

fn matches_by_bytes(glob: &Glob, name: &str) -> bool {
    glob.matches(&name.bytes().map(char::from).collect::<String>())
}
