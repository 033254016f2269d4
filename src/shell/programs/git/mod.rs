//! `git`: its own options, and the subcommands that only read. Its own files under `.git` are no targets.

pub mod listing;
mod pathspecs;
pub mod reading;
pub mod references;

use std::borrow::Cow;

use super::arguments::Arguments;
use super::context::LONGEST_FOLDER;
use super::description::{Inner, Runs};
use super::usage::Usage;
use crate::disk::{Location, resolve_text};
use crate::projection::{Access, Source};
use crate::shell::{Cause, Effect, Word};
use pathspecs::Shown;

/// Settings that change only how the output looks.
const PLAIN_SETTINGS: [&str; 5] = ["color.", "core.quotepath=", "core.pager=cat", "advice.", "user."];

pub fn git(arguments: &Arguments, usage: &mut Usage) {
    for folder in arguments.values("-C").filter(|folder| !folder.is("")) {
        let real = usage.path(folder).and_then(|path| Some(resolve_text(usage.context.disk?, &path).ok()?.real));
        usage.folder = real.filter(|folder| folder.as_str().len() < LONGEST_FOLDER).map(Cow::Owned);
    }
    let (start, words) = arguments.tail(0);
    // An alias may stand for any subcommand, or for a script. The value of a setting may be a command too.
    let may_be_alias = |setting: &Word| {
        let start = setting.prefix().to_ascii_lowercase();
        ["alias.", "include"]
            .iter()
            .any(|key| start.starts_with(key) || (setting.known().is_none() && key.starts_with(&start)))
    };
    if arguments.values("-c").chain(arguments.values("--config-env")).any(may_be_alias) {
        usage.description.inners.push(Inner::new(Runs::Words(vec![Word::anything(usage.span)]), start));
    }
    let Some(name) = words.first() else { return usage.raise(Effect::Reads) };
    let (inners, unseen) = (usage.description.inners.len(), usage.description.unseen.len());
    match name.known().map(|name| super::look_up("git").and_then(|git| git.subcommand(name))) {
        Some(Some(entry)) => usage.describe_as(entry, words),
        Some(None) => usage.outside_table(),
        None => usage.note_unknown(name.span, Cause::Word),
    }
    usage.description.inners.iter_mut().skip(inners).for_each(|inner| inner.word += start);
    // An allow of git is none of the commands that `rebase -x` and its kin run.
    usage.description.is_runner = false;
    usage.raise(Effect::Reads);
    if usage.description.unseen.iter().skip(unseen).any(|(_, cause)| *cause == Cause::Program) {
        return;
    }
    let is_plain = |setting: &&Word| {
        let text = setting.known().map(str::to_ascii_lowercase).unwrap_or_default();
        PLAIN_SETTINGS.iter().any(|plain| text.starts_with(plain) && (!plain.ends_with("cat") || text == *plain))
    };
    for setting in arguments.values("-c").filter(|setting| !is_plain(setting)) {
        usage.note_unknown(setting.span, Cause::Option);
    }
}

/// The real working folder, and the top of its repository.
struct Repository {
    here: Location,
    top: Option<Location>,
}

impl Repository {
    /// `None` without the disk, or with a note if it cannot be found.
    fn of(usage: &mut Usage) -> Option<Self> {
        let (disk, path) = (usage.context.disk?, usage.path(&usage.here())?);
        let here = resolve_text(disk, &path).ok().map(|found| found.real);
        let found = here.and_then(|here| Some(Self { top: disk.top_of_repository(&here).ok()?, here }));
        if found.is_none() {
            usage.note_unseen(usage.span, Cause::Disk);
        }
        found
    }
}

/// Adds the tracked files that `operands` name.
fn change_named(operands: &[&Word], access: Access, usage: &mut Usage) {
    let named: Vec<&Word> = operands.iter().copied().filter(|it| it.known().is_some()).collect();
    if let Some(repository) = Repository::of(usage).filter(|_| !named.is_empty()) {
        let shown = Shown {
            access,
            names_only: false,
            source: Source::GitIndex,
            ignoring: None,
            starts_at_top: false,
            search: None,
        };
        pathspecs::touch(&named, &repository, &shown, usage);
    }
}

/// The subcommand changes only the index, and shows nothing of the files that it names.
fn change_index(arguments: &Arguments, usage: &mut Usage) {
    if arguments.faults.is_empty() && !arguments.has("-p") {
        usage.description.texts.extend(1..arguments.words.len());
    }
}

pub fn reset(arguments: &Arguments, usage: &mut Usage) {
    if !arguments.has_any(&["--hard", "--merge", "--keep"]) {
        change_index(arguments, usage);
    }
}

pub fn rm(arguments: &Arguments, usage: &mut Usage) {
    if arguments.has_any(&["--cached", "-n"]) {
        change_index(arguments, usage);
    } else {
        change_named(&arguments.operands, Access::Delete, usage);
    }
}

pub fn restore(arguments: &Arguments, usage: &mut Usage) {
    if arguments.has("-S") && !arguments.has("-W") {
        change_index(arguments, usage);
    } else {
        change_named(&arguments.operands, Access::Write, usage);
    }
}

/// Without `--`, an operand that names no file is a commit.
pub fn checkout(arguments: &Arguments, usage: &mut Usage) {
    let operands = if arguments.has_any(&["-b", "-B", "-d", "--orphan"]) { &[] } else { arguments.operands.as_slice() };
    let (_, paths) = reading::split_known(operands, arguments.dashes, usage);
    change_named(paths, Access::Write, usage);
}
