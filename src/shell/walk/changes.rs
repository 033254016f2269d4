//! What one part of a line may change for another: the matches of a glob, a link on a path, an ignore file, git's index.

use std::ops::Range;

use foldhash::HashMap;

use super::Walker;
use super::commands::Call;
use crate::disk::{Disk, EntryKind, Location, Step, resolve, resolve_text};
use crate::glob::Glob;
use crate::projection::{Access, Filter, Source, Target};
use crate::shell::programs::{Link, Printed};
use crate::shell::{Cause, Span, Word};

/// Pairs of a glob and a written file that are compared. Past that, every such glob counts as changed.
const MOST_PAIRS: usize = 1_000_000;

/// A folder whose names a glob has matched.
pub struct Listing {
    pub command: usize,
    /// Whether `command` is the one that gets the matches, and not just the next one.
    pub is_claimed: bool,
    /// What the glob may match, whatever the disk holds.
    pub pattern: Word,
    pub folder: Location,
    pub glob: Glob,
    /// Whether the glob ends with this name.
    pub is_last: bool,
}

#[derive(Default)]
pub struct Changes {
    pub listings: Vec<Listing>,
    pub links: Vec<(usize, Link)>,
    /// Commands that may still be running when later ones start, each with the first command that is sure to come after.
    overlaps: HashMap<usize, usize>,
    pending_overlaps: Vec<(Range<usize>, usize)>,
    pub first_unknown_program: Option<usize>,
}

impl Changes {
    pub fn note_overlap(&mut self, commands: Range<usize>, end: usize) {
        self.pending_overlaps.push((commands, end));
    }

    /// Bash matches a command's globs after all of its substitutions have run.
    pub fn claim_listings(&mut self, first: usize, command: usize) {
        for listing in self.listings.iter_mut().skip(first).filter(|listing| !listing.is_claimed) {
            (listing.command, listing.is_claimed) = (command, true);
        }
    }

    pub fn has_unknown_program(&self) -> bool {
        self.first_unknown_program.is_some()
    }

    /// Whether `other` may have run by the time that `command` looks.
    fn may_precede(&self, other: usize, command: usize) -> bool {
        other != command && other < self.overlaps.get(&command).map_or(command, |end| command.max(*end))
    }

    fn follows_unknown_program(&self, command: usize) -> bool {
        self.first_unknown_program.is_some_and(|first| self.may_precede(first, command))
    }
}

impl Walker<'_> {
    pub(super) fn has_written_since(&self, first_target: usize) -> bool {
        self.line.targets.iter().skip(first_target).any(|it| it.target.access != Access::Read)
    }

    /// `xargs` has been told the files of a listing, which holds only while the line makes no new one.
    pub(super) fn note_followed(&mut self, printed: &Printed, xargs: Call) {
        let Some((disk, glob)) = self.context.disk.zip(Glob::plain("*")) else { return };
        for start in &printed.found {
            let folder = resolve_text(disk, start.word.prefix()).map(|found| found.real).unwrap_or_default();
            // The redirections of `xargs` count as another part of the line than the command that it runs.
            let (command, pattern) = (xargs.command + 1, Word::anything(xargs.span));
            self.changes.listings.push(Listing {
                command,
                is_claimed: true,
                pattern,
                folder,
                glob: glob.clone(),
                is_last: false,
            });
        }
    }

    pub(super) fn note_what_changes(&mut self) {
        let Some(disk) = self.context.disk else { return };
        if let Some(span) = self.context.reopened_stream() {
            let command =
                self.line.commands.iter().position(|it| it.span.start <= span.start && span.end <= it.span.end);
            self.note_unseen(command.unwrap_or(0), span, Cause::Device);
        }
        // A command's redirections are opened before it runs, so that `rg x > .gitignore` has two parts.
        let is_one_part = self.line.commands.len() < 2 && !self.line.targets.iter().any(|it| it.is_redirection);
        if is_one_part || !(self.changes.has_unknown_program() || self.has_written_since(0)) {
            return;
        }
        for (commands, end) in std::mem::take(&mut self.changes.pending_overlaps) {
            for command in commands {
                self.changes.overlaps.entry(command).and_modify(|it| *it = end.max(*it)).or_insert(end);
            }
        }
        self.note_changed_globs(disk);
        self.note_changed_links(disk);
        self.drop_changed_ignore_files(disk);
    }

    fn note_changed_globs(&mut self, disk: &dyn Disk) {
        let listings = std::mem::take(&mut self.changes.listings);
        if listings.is_empty() {
            return;
        }
        // Only a new entry can add a match.
        let writes = self.line.targets.iter().filter(|it| {
            it.target.access == Access::Write && it.target.subtree.as_ref().is_none_or(|it| it.picks == Filter::Always)
        });
        let made: Vec<_> = writes
            .map(|it| (it.command, resolve_text(disk, &it.target.path).ok(), it.target.subtree.is_some()))
            .filter(|(_, found, is_tree)| {
                *is_tree || self.context.has_removed() || found.as_ref().is_none_or(|it| it.entry.is_none())
            })
            .collect();
        let opening: foldhash::HashSet<_> = self
            .line
            .targets
            .iter()
            .filter(|it| !it.target.names_only && !it.is_redirection)
            .map(|it| it.command)
            .collect();
        let outside_table: foldhash::HashSet<_> =
            self.line.unseen.iter().filter(|it| it.is_excusable()).map(|it| it.command).collect();
        let is_too_much = listings.len().saturating_mul(made.len()) > MOST_PAIRS;
        let mut changed = Vec::new();
        for listing in listings {
            let adds_match = |path: &Location, is_tree: bool| {
                let mut names = path.names_from(&listing.folder).into_iter().flatten();
                let is_inside = names.next().is_some_and(|name| {
                    let is_new = || disk.entry(&listing.folder.child(name)).is_ok_and(|entry| entry.is_none());
                    listing.glob.matches(name) && (!listing.is_last || names.next().is_none() || is_new())
                });
                is_inside || (is_tree && listing.folder.is_within(path))
            };
            let is_changed = is_too_much
                || made.iter().any(|(command, found, is_tree)| {
                    self.changes.may_precede(*command, listing.command)
                        && found.as_ref().is_none_or(|it| adds_match(&it.real, *is_tree))
                });
            // A program that the scope lets run could show the new names itself, so only what is opened counts.
            let only_lists = !opening.contains(&listing.command)
                && self
                    .line
                    .commands
                    .get(listing.command)
                    .is_some_and(|it| it.words.first().is_some_and(|it| it.is("ls") || it.is("echo")));
            let is_exposed = self.changes.follows_unknown_program(listing.command) && !only_lists;
            let is_excused = outside_table.contains(&listing.command);
            if is_changed || is_exposed {
                changed.push((listing.command, listing.pattern, is_changed || !is_excused));
            }
        }
        changed.dedup();
        // Rules must reckon with the new matches too, also in what the command wraps.
        let mut patterns: HashMap<usize, HashMap<Span, Word>> = HashMap::default();
        for (command, pattern, is_unseen) in changed {
            if is_unseen {
                self.note_unseen(command.min(self.line.commands.len() - 1), pattern.span, Cause::ChangedGlob);
            }
            patterns.entry(command).or_default().insert(pattern.span, pattern);
        }
        let mut outermost = Vec::with_capacity(self.line.commands.len());
        for (index, command) in self.line.commands.iter_mut().enumerate() {
            outermost.push(command.wrapper.and_then(|it| outermost.get(it.command).copied()).unwrap_or(index));
            let Some(patterns) = patterns.get(&index).or_else(|| patterns.get(outermost.last()?)) else { continue };
            let words = std::mem::take(&mut command.words);
            for run in words.chunk_by(|one, other| one.span == other.span) {
                command.words.extend(run.iter().chain(run.first().and_then(|it| patterns.get(&it.span))).cloned());
            }
        }
    }

    fn note_changed_links(&mut self, disk: &dyn Disk) {
        let mut places: HashMap<Location, Vec<usize>> = HashMap::default();
        let last = self.line.targets.last().map_or(0, |it| it.command);
        let mut any_link = false;
        for (command, Link { at, source }) in &self.changes.links {
            if *command >= last && self.changes.overlaps.is_empty() {
                continue;
            }
            let made_here = |source: &str| any_link && passes(disk, source, &places, |_| true, true);
            if source.as_deref().is_none_or(|source| made_here(source) || holds_link(disk, source)) {
                any_link = true;
                let found = resolve_text(disk, at).ok();
                let place = found.map(|it| it.final_link.unwrap_or(it.real)).unwrap_or_default();
                places.entry(place).or_default().push(*command);
            }
        }
        // What takes the place of a link that is removed leads elsewhere.
        let may_matter = |command| command < last || !self.changes.overlaps.is_empty();
        for it in self.line.targets.iter().filter(|it| it.target.access == Access::Delete && may_matter(it.command)) {
            if let Some(link) = resolve_text(disk, &it.target.path).ok().and_then(|found| found.final_link) {
                places.entry(link).or_default().push(it.command);
            }
        }
        if places.is_empty() {
            return;
        }
        let first_link = places.values().flatten().copied().min().unwrap_or(0);
        let is_affected = |command: usize, target: &Target| {
            let precedes = |other: usize| self.changes.may_precede(other, command);
            let follows = target.subtree.as_ref().is_some_and(|subtree| subtree.follows_links);
            (follows && precedes(first_link)) || passes(disk, &target.path, &places, precedes, !target.names_only)
        };
        let affected: Vec<_> =
            self.line.targets.iter().filter(|it| is_affected(it.command, &it.target)).map(|it| it.command).collect();
        for command in affected {
            let span = self.line.commands.get(command).map(|it| it.span).unwrap_or_default();
            self.note_unseen(command, span, Cause::ChangedLink);
        }
    }

    /// A search gets no credit for ignore files that may have changed, nor git for an index that may have grown.
    fn drop_changed_ignore_files(&mut self, disk: &dyn Disk) {
        if !self.line.targets.iter().any(|it| {
            it.target.subtree.as_ref().is_some_and(|it| it.ignoring.is_some() || it.source == Source::GitIndex)
        }) {
            return;
        }
        let is_setting = |path: &str| {
            path.split(['/', '\\']).any(|name| name.ends_with("ignore") || name.starts_with(".git") || name == "git")
        };
        let changes = |target: &Target| {
            target.access != Access::Read
                && (is_setting(&target.path)
                    || (target.subtree.is_some()
                        && (target.access == Access::Write
                            || target.subtree.as_ref().is_some_and(|it| it.picks != Filter::Always)))
                    || resolve_text(disk, &target.path).map_or(true, |found| is_setting(found.real.as_str())))
        };
        let writers: Vec<_> =
            self.line.targets.iter().filter(|it| changes(&it.target)).map(|it| it.command).take(2).collect();
        // `git restore` and its kin change only what is tracked, and their work is not all seen in any case.
        for it in self.line.targets.iter_mut().filter(|it| it.target.is_read()) {
            let is_changed = self.changes.follows_unknown_program(it.command)
                || writers.iter().any(|writer| *writer == it.command || self.changes.may_precede(*writer, it.command));
            if let Some(subtree) = it.target.subtree.as_mut().filter(|_| is_changed) {
                subtree.ignoring = None;
                if subtree.source == Source::GitIndex {
                    subtree.source = Source::GitIndexAndDisk;
                }
            }
        }
    }
}

/// Whether the way to `path` passes one of `places`, as changed by a command that `counts`.
fn passes(
    disk: &dyn Disk,
    path: &str,
    places: &HashMap<Location, Vec<usize>>,
    counts: impl Fn(usize) -> bool,
    with_last: bool,
) -> bool {
    let platform = disk.platform();
    let is_changed =
        |at: &Location| places.get(at).is_some_and(|commands| commands.iter().take(2).any(|it| counts(*it)));
    let is_beneath_change =
        |at: &Location| std::iter::successors(Some(at.clone()), Location::parent).any(|it| is_changed(&it));
    let Ok((mut at, rest)) = Location::default().start_of(path, platform) else { return true };
    let mut names = rest.split(|it| platform.is_separator(it)).filter(|name| !name.is_empty()).peekable();
    while let Some(name) = names.next() {
        let Ok(next) = at.join(name, platform) else { return true };
        if names.peek().is_none() && !with_last {
            break;
        }
        let Ok(found) = resolve(disk, &next) else { return true };
        let leads_on = !found.hops.is_empty() && found.hops.iter().chain([&found.real]).any(is_beneath_change);
        if is_changed(&next) || leads_on {
            return true;
        }
        at = found.real;
    }
    is_changed(&Location::default())
}

/// Whether `path` is a link or holds one, or may.
fn holds_link(disk: &dyn Disk, path: &str) -> bool {
    let Ok(found) = resolve_text(disk, path) else { return true };
    let mut has_link = found.final_link.is_some();
    let mut folders = Vec::from_iter(found.entry.filter(|entry| entry.kind == EntryKind::Folder).map(|_| found.real));
    while let Some(folder) = folders.pop().filter(|_| !has_link) {
        let listed = disk.list(&folder, &mut |name, kind| {
            has_link |= kind == EntryKind::Symlink;
            folders.extend((kind == EntryKind::Folder).then(|| folder.child(name)));
            if has_link { Step::Stop } else { Step::Continue }
        });
        has_link |= listed.is_err();
    }
    has_link
}
