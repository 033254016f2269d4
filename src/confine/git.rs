//! Keeps `git add` and `git commit` off the files that git cannot read.
//!
//! Both fail on a denied file, unless they are told to leave it out. `git commit` with paths also records a tracked file
//! that it cannot look up as deleted, where `git commit -a` passes it over.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::quote::quoted_path;
use crate::disk::{Disk, Location, PathError, resolve};
use crate::shell::programs::{Options, ProgramOption, Takes, look_up};
use crate::shell::{Command, Line, Word};

/// The shell's array of the pathspecs that leave the denied files out. It is not exported.
const EXCLUSIONS: &str = "invoke_scope_denied";

/// A `git add` or a `git commit`.
struct Staging<'a> {
    command: &'a Command,
    name: &'a str,
    /// Its `-a`, or for `git add` its `-A` or `-u`.
    all: Option<&'static str>,
    operands: Vec<&'a Word>,
    has_dashes: bool,
    /// Whether each word is surely an option of the table, its value, or an operand.
    is_understood: bool,
}

/// Each git command of a line, with git's own options and the words from its subcommand on.
fn git_commands(line: &Line) -> impl Iterator<Item = (&Command, &[Word], &[Word])> {
    line.commands.iter().filter_map(|command| {
        let (program, words) = command.words.split_first()?;
        let options = program.program().filter(|name| *name == "git").and_then(look_up)?.options();
        let mut at = 0;
        while let Some(word) = words.get(at).filter(|word| word.prefix().starts_with('-')) {
            at += 1 + usize::from(options.get(word.prefix()).is_some_and(|option| option.takes == Takes::Value));
        }
        words.split_at_checked(at).map(|(front, rest)| (command, front, rest))
    })
}

impl<'a> Staging<'a> {
    fn new(command: &'a Command, words: &'a [Word]) -> Option<Self> {
        let name = words.first()?.known().filter(|name| matches!(*name, "add" | "stage" | "commit"))?;
        let table = look_up("git")?.subcommand(name)?.options();
        let mut it = Self { command, name, all: None, operands: Vec::new(), has_dashes: false, is_understood: true };
        let mut words = words.iter().skip(1);
        while let Some(word) = words.next() {
            if it.has_dashes || !word.prefix().starts_with('-') {
                it.is_understood &= it.has_dashes || !word.may_be_option();
                it.operands.push(word);
            } else if word.is("--") {
                it.has_dashes = true;
            } else if it.read_options(word.prefix(), table) && word.known().is_some() {
                it.is_understood &= words.next().is_some_and(|value| !value.is_many());
            }
        }
        Some(it)
    }

    fn is_commit(&self) -> bool {
        self.name == "commit"
    }

    /// Notes the options of one word, and says whether the next word is a value.
    fn read_options(&mut self, text: &str, table: &Options) -> bool {
        let named: Vec<(Option<&ProgramOption>, bool)> = match text.split_once('=') {
            Some((name, _)) if text.starts_with("--") => vec![(table.get(name), false)],
            None if text.starts_with("--") => vec![(table.get(text), true)],
            _ => text.char_indices().skip(1).map(|(at, letter)| (table.short(letter), at + 1 == text.len())).collect(),
        };
        let for_all: &[&str] = if self.is_commit() { &["-a"] } else { &["-A", "-u"] };
        for (option, ends_word) in named {
            self.is_understood &= option.is_some();
            let Some(option) = option else { continue };
            self.all = self.all.or(option.names().find(|name| for_all.contains(name)));
            if option.takes != Takes::Nothing {
                return option.takes == Takes::Value && ends_word;
            }
        }
        false
    }

    /// What to put after its last word, before the exclusions. Exclusions alone would stand for every other file.
    fn paths_to_add(&self) -> Option<&'static str> {
        match (self.operands.as_slice(), self.is_commit()) {
            _ if !self.is_understood => None,
            // `-a` takes no paths, and `--include` with the whole tree does the same.
            ([], true) => (self.all.is_some() && !self.has_dashes).then_some(" --no-all --include :/"),
            ([], false) => self.all.is_some().then_some(" :/"),
            (operands, _) => operands.iter().any(|word| word.known().is_some()).then_some(""),
        }
    }
}

/// Whether the line may give `git commit` a path.
pub fn commits_by_path(line: &Line) -> bool {
    git_commands(line).any(|(command, _, words)| match Staging::new(command, words) {
        Some(it) => {
            it.is_commit()
                && (!it.operands.is_empty() || words.iter().any(|word| word.prefix().starts_with("--pathspec")))
        }
        None => words.first().is_some_and(|name| name.known().is_none()),
    })
}

/// `text`, with each `git add` and `git commit` told to leave out the files of `denied`. `None` if nothing is to change.
pub fn leave_out<'a>(
    text: &str,
    line: &Line,
    start: &Location,
    denied: impl Iterator<Item = &'a Location>,
    disk: &dyn Disk,
) -> Option<String> {
    // The words that a wrapper runs may stand in quotes.
    let direct = git_commands(line).filter(|(command, ..)| command.wrapper.is_none());
    let stagings: Vec<_> = direct.filter_map(|(command, _, words)| Staging::new(command, words)).collect();
    stagings.iter().find_map(Staging::paths_to_add)?;
    let top = only_repository(line, start, disk)?;
    let denied: BTreeSet<String> =
        denied.filter_map(|file| Some(file.names_from(&top)?.collect::<Vec<_>>().join("/"))).collect();
    denied.first()?;
    let is_any_tracked = LazyCell::new(|| {
        disk.tracked_files(&top).map_or(true, |all| all.iter().any(|(path, _)| denied.contains(path)))
    });
    // A loop repeats a command, perhaps with other words.
    let mut additions = BTreeMap::<usize, Option<&str>>::new();
    for staging in stagings {
        let meets_untracked = !staging.is_commit() && staging.all != Some("-u");
        let paths = staging.paths_to_add().filter(|_| meets_untracked || *is_any_tracked);
        let known = additions.entry(staging.command.words.last()?.span.end).or_insert(paths);
        *known = paths.filter(|_| *known == paths);
    }
    additions.values().flatten().next()?;
    let pathspecs: Vec<_> = denied.iter().filter_map(|path| exclusion(path)).collect();
    let (mut changed, mut done) = (format!("{EXCLUSIONS}=({}); ", pathspecs.join(" ")), 0);
    for (at, paths) in additions.into_iter().filter_map(|(at, paths)| Some((at, paths?))) {
        changed.extend([text.get(done..at)?, paths, " \"${", EXCLUSIONS, "[@]}\""]);
        done = at;
    }
    Some(changed + text.get(done..)?)
}

/// The top of the repository, if the line surely stays in the one where it starts. A pathspec would hold in any.
fn only_repository(line: &Line, start: &Location, disk: &dyn Disk) -> Option<Location> {
    let top_of = |folder: &str| {
        let found = resolve(disk, &start.join(folder, disk.platform()).ok()?).ok().filter(|it| it.entry.is_some())?;
        disk.top_of_repository(&found.real).ok()?
    };
    let top = top_of(".")?;
    let stays = |folder: Option<&Word>| folder.and_then(Word::known).and_then(top_of).as_ref() == Some(&top);
    let moves_away = |words: &[Word]| match words.first().and_then(Word::known) {
        Some("cd" | "pushd" | "-C") => !stays(words.get(1)),
        Some(option) => option.starts_with("--git-dir") || option.starts_with("--work-tree"),
        None => false,
    };
    let leaves = line.commands.iter().any(|command| moves_away(&command.words))
        || git_commands(line).any(|(_, front, _)| (0..front.len()).filter_map(|at| front.get(at..)).any(moves_away));
    (!leaves).then_some(top)
}

/// It is a pattern from its first character on, since `git add` fails on a plain path that git ignores.
fn exclusion(path: &str) -> Option<String> {
    let escaped = path
        .char_indices()
        .flat_map(|(at, one)| (at == 0 || "*?[\\".contains(one)).then_some('\\').into_iter().chain([one]));
    quoted_path(&format!(":(top,exclude,glob){}", escaped.collect::<String>()))
}

/// Each folder that directly holds a tracked file, in the repositories that hold `places`.
pub fn tracked_folders<'a>(
    disk: &dyn Disk,
    places: impl Iterator<Item = &'a Location>,
) -> Result<BTreeSet<Location>, PathError> {
    let tops = places.filter_map(Location::parent).filter_map(|folder| disk.top_of_repository(&folder).ok()?);
    let mut folders = BTreeSet::new();
    for top in tops.collect::<BTreeSet<_>>() {
        folders.extend(disk.tracked_files(&top)?.iter().filter_map(|(path, _)| top.child(path).parent()));
    }
    Ok(folders)
}
