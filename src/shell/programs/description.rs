//! What one command does, as far as the table says.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::disk::Location;
use crate::projection::Target;
use crate::shell::word::Found;
use crate::shell::{Cause, Effect, LineTarget, Span, Word};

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
#[expect(clippy::struct_excessive_bools, reason = "The table says each by itself.")]
pub struct Description {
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
    /// As `Program::takes_files`.
    pub takes_files: bool,
    /// As `Program::takes_names`.
    pub takes_names: bool,
    /// The files to which an option sends the output, as a redirection would.
    pub writes: Vec<Word>,
    /// Whether `inners` are the work of a program outside the table.
    pub is_runner: bool,
    /// The folder that the program has moved to, as `git -C` does.
    pub folder: Option<Location>,
}

impl Description {
    pub fn is_outside_table(&self) -> bool {
        self.unseen.iter().any(|(_, cause)| *cause == Cause::Program)
    }
}

/// The files whose paths a command prints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Printed {
    /// Its words are absolute paths.
    pub found: Found,
    /// The text that the printed paths start with.
    pub roots: Vec<String>,
    /// The folder from which the printed paths start.
    pub folder: Option<Location>,
    /// Whether a NUL follows each path, rather than a line break.
    pub ends_with_nul: bool,
}
