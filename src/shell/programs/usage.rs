//! Collects what one command does, as the table describes it.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::arguments::Arguments;
use super::ground::{Ground, is_stream};
use super::program::{Grammar, Operands};
use super::table::{Entry, look_up};
use super::xargs::Printed;
use crate::disk::{Location, Platform};
use crate::projection::{Access, Subtree, Target};
use crate::shell::narrow::Search;
use crate::shell::{Cause, Effect, LineTarget, Span, Word};

/// A program in one of these folders is taken for the one that the table describes.
const SYSTEM_FOLDERS: [&str; 4] = ["/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"];

/// Bytes that the filters of one command may come to.
const MOST_FILTER_BYTES: usize = 16 << 20;

/// What a command's standard input is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// Whatever surrounds the command, which is not followed.
    Inherited,
    /// With the files whose names come through it, if those are known.
    Pipe(Option<Rc<Printed>>),
    File,
    /// A here-document or a here-string.
    Text(Word),
}

/// What a wrapper runs.
pub struct Inner {
    pub runs: Runs,
    /// The index of the wrapper's word that starts it.
    pub word: usize,
    pub folder: Option<Word>,
    pub variables: Vec<(String, Word)>,
    /// Whether it runs in this shell, so that a `cd` lasts.
    pub keeps_shell: bool,
    pub keeps_input: bool,
    pub resets_variables: bool,
}

pub enum Runs {
    Words(Vec<Word>),
    Script { script: Word, arguments: Vec<Word>, may_be_posix: bool },
}

impl Inner {
    pub fn new(runs: Runs, word: usize) -> Self {
        Self {
            runs,
            word,
            folder: None,
            variables: Vec::new(),
            keeps_shell: false,
            keeps_input: true,
            resets_variables: false,
        }
    }
}

/// A path at which a command may put a link.
pub struct Link {
    pub at: String,
    /// If it copies or moves this path there, it does so only if that is a link or holds one.
    pub source: Option<String>,
}

#[derive(Default)]
pub struct Done {
    pub effect: Effect,
    pub targets: Vec<LineTarget>,
    pub unseen: Vec<(Span, Cause)>,
    pub inners: Vec<Inner>,
    pub links: Vec<Link>,
    /// As `Line::endings`.
    pub endings: Vec<Target>,
    /// Whether it copies or moves more entries than were listed.
    pub has_unlisted_entries: bool,
    /// The files whose names it prints, if it prints nothing else.
    pub printed: Option<Printed>,
    /// The listing whose files it gives to the command that it runs.
    pub follows: Option<Rc<Printed>>,
    /// The words that name no file, by how far from the end they lie. The last word lies at 1.
    pub texts: BTreeSet<usize>,
    /// As `Program::takes_names`.
    pub takes_names: bool,
    /// The files to which an option sends the output, as a redirection would.
    pub writes: Vec<Word>,
    /// Whether `inners` are the work of a program outside the table.
    pub is_runner: bool,
    /// The folder that the program has moved to, as `git -C` does.
    pub folder: Option<Location>,
}

impl Done {
    pub fn is_outside_table(&self) -> bool {
        self.unseen.iter().any(|(_, cause)| *cause == Cause::Program)
    }
}

pub struct Usage<'u> {
    pub(super) ground: &'u Ground<'u>,
    pub(super) folder: Option<Cow<'u, Location>>,
    pub(super) span: Span,
    pub(super) input: &'u Input,
    pub(super) done: Done,
}

impl<'u> Usage<'u> {
    pub fn new(ground: &'u Ground, folder: Option<&'u Location>, span: Span, input: &'u Input) -> Self {
        Self { ground, folder: folder.map(Cow::Borrowed), span, input, done: Done::default() }
    }

    pub fn finish(mut self) -> Done {
        if let Some(Cow::Owned(folder)) = self.folder {
            self.done.folder = Some(folder);
        }
        self.done
    }

    /// `words` start with the program.
    pub fn describe(&mut self, words: &[Word]) {
        let Some(program) = words.first() else { return };
        let Some(name) = program.program() else { return self.doubt_all(program.span, Cause::Command) };
        let Some(entry) = look_up(name) else { return self.outside_table() };
        let folder = program.known().and_then(|path| path.strip_suffix(name));
        if folder.is_some_and(|folder| folder.is_empty() || SYSTEM_FOLDERS.contains(&folder)) && entry.is_spelt(name) {
            return self.describe_as(entry, words);
        }
        // Another program of that name may well run what the usual one would.
        self.describe_as(entry, words);
        self.done = Done { inners: std::mem::take(&mut self.done.inners), is_runner: true, ..Done::default() };
        self.outside_table();
    }

    pub(super) fn describe_as(&mut self, entry: &'static Entry, words: &[Word]) {
        let before = self.done.unseen.len();
        self.done.takes_names |= entry.program.takes_names;
        self.describe_words(entry, words);
        if !entry.program.is_whole {
            // Whoever excuses the program excuses whatever is not known about its words too.
            self.done.unseen.truncate(before);
            self.outside_table();
        }
    }

    fn describe_words(&mut self, entry: &'static Entry, words: &[Word]) {
        let program = entry.program;
        match (program.operands, program.grammar) {
            (Operands::Printed, _) => {}
            _ if !program.is_whole && self.ground.disk.is_none() => {}
            (Operands::Reported, _) => self.raise(Effect::Reads),

            (Operands::Described(describe), Grammar::Expression) => {
                describe(&Arguments { words, ..Arguments::default() }, self);
            }
            (_, grammar) => {
                let usual = Arguments::parse(words, entry.options(), grammar == Grammar::Gnu);
                self.describe_arguments(entry, &usual);
                // A Mac may have either version. BSD's takes every word after the first operand for an operand too.
                let first_operand =
                    words.iter().position(|word| usual.operands.first().is_some_and(|it| std::ptr::eq(*it, word)));
                let is_permuted = first_operand.is_some_and(|first| first < usual.last_option);
                let stops = is_permuted
                    && (matches!(program.operands, Operands::Opened(_)) || !program.only_reads)
                    && program.takes_files;
                if self.ground.platform == Platform::MacOs
                    && !entry.is_subcommand
                    && grammar == Grammar::Gnu
                    && (stops || !program.bsd.is_empty())
                {
                    let bsd = Arguments::parse(words, entry.bsd_options(), !stops);
                    if bsd.operands != usual.operands || bsd.options.len() != usual.options.len() {
                        self.describe_arguments(entry, &bsd);
                    }
                }
            }
        }
    }

    fn describe_arguments(&mut self, entry: &'static Entry, arguments: &Arguments) {
        let before = self.done.unseen.len();
        match entry.program.operands {
            Operands::Opened(access) => arguments.operands.iter().for_each(|word| self.operand(word, access)),
            Operands::Listed => arguments.operands.iter().for_each(|word| self.listing(word, None)),
            Operands::Described(describe) => {
                if entry.program.takes_files && are_too_many(filter_bytes(arguments), arguments.operands.len()) {
                    self.doubt_all(self.span, Cause::Disk);
                    return super::wrappers::runs_anything(self, arguments.words.len());
                }
                describe(arguments, self);
            }
            Operands::Printed | Operands::Reported | Operands::Unknown => {}
        }
        self.done.texts.extend(arguments.texts());
        // Whoever excuses a program outside the table excuses its options too.
        if self.done.unseen.iter().skip(before).any(|(_, cause)| *cause == Cause::Program) {
            return;
        }
        for given in &arguments.options {
            if let (Some(access), Some(value)) = (given.option.opens, &given.value) {
                if access == Access::Read || entry.program.is_whole || !value.is("-") {
                    self.operand(value, access);
                }
                if access == Access::Write && entry.is_subcommand && entry.program.is_whole {
                    self.done.writes.push(value.clone().into_owned());
                }
            }
            if let Some(word) = arguments.words.get(given.index).filter(|_| given.option.is_undescribed) {
                self.doubt_all(word.span, Cause::Option);
            }
        }
        for (span, cause) in &arguments.faults {
            let is_harmless = *cause == Cause::Word && entry.program.only_reads && !entry.options().may_change;
            self.raise(match cause {
                _ if is_harmless => Effect::Reads,
                Cause::Word => Effect::Depends,
                _ => Effect::Changes,
            });
            self.doubt(*span, cause.clone());
        }
    }

    pub(super) fn raise(&mut self, effect: Effect) {
        self.done.effect = self.done.effect.max(effect);
    }

    /// Notes that some file is not seen.
    pub(super) fn doubt(&mut self, span: Span, cause: Cause) {
        self.done.unseen.push((span, cause));
    }

    /// Notes that the command may do anything.
    pub(super) fn doubt_all(&mut self, span: Span, cause: Cause) {
        self.raise(Effect::Changes);
        self.doubt(span, cause);
    }

    pub(super) fn outside_table(&mut self) {
        self.doubt_all(self.span, Cause::Program);
    }

    /// As `file`, for a program that takes `-` for its input.
    pub(super) fn operand(&mut self, word: &Word, access: Access) {
        if access != Access::Read || !word.is("-") {
            self.file(word, access);
        }
    }

    pub fn file(&mut self, word: &Word, access: Access) {
        self.touch(word, Target::new("", access, None), None);
    }

    pub(super) fn tree(&mut self, word: &Word, access: Access, subtree: Subtree) {
        self.touch(word, Target::new("", access, Some(subtree)), None);
    }

    pub(super) fn listing(&mut self, word: &Word, subtree: Option<Subtree>) {
        self.touch(word, Target::listing("", subtree), None);
    }

    /// Adds `target`, with the path that `word` names.
    pub(super) fn touch(&mut self, word: &Word, target: Target, search: Option<Search>) {
        if let Some(path) = word.known().filter(|path| is_stream(path, target.access)) {
            if path.starts_with("/dev/std") || path.starts_with("/dev/fd") {
                self.ground.reopening.set(Some(word.span));
            }
            return;
        }
        self.raise(if target.access == Access::Read { Effect::Reads } else { Effect::Changes });
        if let Some(found) = word.found() {
            return super::find::touch_found(self, found, &target);
        }
        let path = self.path(word);
        if path.is_none() {
            self.note_ending(word, &target);
        }
        if let Some(path) = path.or_else(|| self.path_in_known_folder(word)) {
            let search = search.map(|search| Search { matched: word.is_match.then(|| word.clone()), ..search });
            self.add(Target { path, ..target }, word.is_match, search);
        }
    }

    /// Notes what is known of the end of a path that is not known as a whole.
    pub(super) fn note_ending(&mut self, word: &Word, target: &Target) {
        if self.ground.disk.is_none() || (word.known().is_some() && self.folder.is_some()) {
            return;
        }
        let start = word.prefix().rsplit('/').next().unwrap_or_default();
        let text = word.known().map_or_else(|| [start, "…", word.suffix()].concat(), str::to_owned);
        let end = text.rsplit("../").next().unwrap_or_default();
        if !matches!(end, "" | "…" | "." | "..") {
            let ending =
                |access| Target { path: format!("/…/{end}"), access, names_only: target.names_only, subtree: None };
            self.done.endings.push(ending(target.access));
            // Only a file that exists can be deleted, and then it must not be one that may not be read.
            self.done.endings.extend((target.access == Access::Delete).then(|| ending(Access::Read)));
        }
    }

    /// A stand-in for a word such as `docs/$name`, so that the rules about its folder apply.
    fn path_in_known_folder(&self, word: &Word) -> Option<String> {
        let (folder, _) =
            word.prefix().rsplit_once('/').filter(|_| word.known().is_none() && self.ground.disk.is_some())?;
        let path = self.ground.absolute(self.folder.as_deref(), &format!("{folder}/…")).ok()?;
        // From the working folder, or one above it, the rest may lead to anything that the rules allow.
        let parent = Location::parse(&path, self.ground.platform).ok()?.parent()?;
        (!self.folder.as_deref()?.is_within(&parent)).then_some(path)
    }

    pub(super) fn add(&mut self, target: Target, is_match: bool, search: Option<Search>) {
        self.done.targets.push(LineTarget {
            target,
            command: 0,
            is_redirection: false,
            is_match,
            search: search.map(Box::new),
        });
    }

    /// The absolute path that `word` names. `None` if there is none to judge, with a note if that leaves a file unseen.
    pub(super) fn path(&mut self, word: &Word) -> Option<String> {
        let path = word.known().ok_or(Cause::Word);
        if self.ground.disk.is_none() || path == Ok("") {
            return None;
        }
        path.and_then(|path| self.ground.absolute(self.folder.as_deref(), path))
            .map_err(|cause| self.doubt(word.span, cause))
            .ok()
    }

    /// The working folder, as a word.
    pub(super) fn here(&self) -> Word {
        Word::new(".", self.span)
    }
}

/// Each operand gets its own copy of the filters that a command's options make.
pub(super) fn are_too_many(filter_bytes: usize, operands: usize) -> bool {
    operands > 8 && filter_bytes.saturating_mul(operands) > MOST_FILTER_BYTES
}

/// In a glob of `rg` or `fd`, each pair of braces may double the filter.
fn filter_bytes(arguments: &Arguments) -> usize {
    let sizes = arguments.options.iter().map(|given| {
        let text = given.value.as_deref().map_or("", Word::prefix);
        let braces = if given.option.is("-g") || given.option.is("-E") { text.matches('{').count().min(16) } else { 0 };
        (text.len() + 16).saturating_mul(1 << braces)
    });
    sizes.fold(0, usize::saturating_add)
}
