//! What is given to the analysis of a command line, and what comes of it.

use std::sync::Arc;

use super::narrow::Search;
use super::{Span, Word};
use crate::disk::Location;
use crate::projection::{CommandLine, Dialect, Shown, Target};

#[derive(Clone, Copy, Debug)]
pub struct Invocation<'a> {
    pub line: &'a str,
    /// `None` if the folder in which the line starts is not known.
    pub cwd: Option<&'a Location>,
    /// Variables that are exported to the whole line.
    pub variables: &'a [(String, String)],
    pub dialect: Dialect,
}

impl<'a> From<&'a CommandLine> for Invocation<'a> {
    fn from(command: &'a CommandLine) -> Self {
        Self { line: &command.text, cwd: command.cwd.as_ref(), variables: &command.variables, dialect: command.dialect }
    }
}

impl From<Line> for Shown {
    fn from(line: Line) -> Self {
        let words = |command: &Command| command.words.iter().map(|word| word.known().map(String::from)).collect();
        let commands = line.commands.iter().filter(|command| !command.words.is_empty()).map(words).collect();
        Self { commands, targets: line.targets.into_iter().map(|seen| seen.target).collect() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// A wrapper comes before what it runs. A command in a loop or a function may come several times.
    pub commands: Vec<Command>,
    pub targets: Vec<LineTarget>,
    pub unseen: Vec<Unseen>,
    pub mentions: Vec<Mention>,
    /// Files of which only the end of the path is known, as in `"$D/.env"`.
    pub endings: Vec<Ending>,
    /// The first command that copies or moves more entries than were listed, so that some new paths are no targets.
    pub unlisted_copy: Option<usize>,
    /// Whether a glob was left as a pattern for want of the disk. `analyse` may then know words that `analyse_commands` does not.
    pub has_patterns: bool,
    /// What `~` stands for in a rule.
    pub home: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    /// The program comes first. There are none for a bare assignment or redirection, or for the head of a loop.
    /// A command that cannot be known at all, such as what a shell reads from a pipe, has one word that may be anything.
    pub words: Vec<Word>,
    /// Its leading variables, and those exported or upper-case ones that the line has set by then.
    pub variables: Vec<Variable>,
    pub wrapper: Option<Wrapper>,
    /// The folder in which it runs, if that is known and its operands are files.
    pub folder: Option<Location>,
    pub span: Span,
    /// What it does itself, apart from what it wraps and from what its redirections write.
    pub effect: Effect,
    /// The files that its redirections write, or git's `--output`.
    pub writes: Vec<Word>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: Arc<str>,
    /// `None` if it is not known.
    pub value: Option<Arc<str>>,
}

/// The command that runs this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wrapper {
    pub command: usize,
    /// Which of the wrapper's words holds this command's program, or its script.
    pub word: usize,
    /// Whether the wrapper is outside the table, as `npx` is. What it runs is then part of its own work, and only a deny looks at it.
    pub is_runner: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// It opens no file: it prints its arguments or its input, steers the shell, or only runs another command.
    #[default]
    Inert,
    /// It is known to change nothing.
    Reads,
    /// It changes nothing, unless a word that is not known is an option.
    Depends,
    /// It changes something, or may.
    Changes,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineTarget {
    pub target: Target,
    pub command: usize,
    pub is_redirection: bool,
    /// Whether a glob reached the path, rather than its name. What a walk reaches is the target's subtree.
    pub is_match: bool,
    /// How to leave entries of the subtree out, if the program can.
    pub(super) search: Option<Box<Search>>,
}

impl LineTarget {
    /// Whether `narrow` may be able to leave entries of the subtree out.
    pub fn is_narrowable(&self) -> bool {
        self.search.is_some()
    }
}

/// A part of the line whose files are not all among the targets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unseen {
    pub command: usize,
    /// The part at fault: a word, or the whole command.
    pub span: Span,
    pub cause: Cause,
}

impl Unseen {
    /// Whether it is the work of a program or subcommand outside the table, which an allow may excuse.
    pub fn is_excusable(&self) -> bool {
        self.cause == Cause::Program
    }
}

/// Displays as a clause that follows the quoted part: `"$F" has a value that the line does not spell out`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("runs a program whose files are not known")]
    Program,
    #[error("is an option whose files are not known")]
    Option,
    #[error("is a script that may reach files or run commands")]
    Script,
    #[error("has a value that the line does not spell out")]
    Word,
    #[error("runs a command that the line does not spell out")]
    Command,
    #[error("runs in a folder that the line does not spell out")]
    Folder,
    #[error("runs with {0} set, which may change what it opens")]
    Variable(Arc<str>),
    #[error("stands for files that another part of the line may change")]
    ChangedGlob,
    #[error("may pass through a link that another part of the line makes, moves or removes")]
    ChangedLink,
    #[error("names a file that depends on the process that opens it")]
    Device,
    #[error("names files that could not be looked up")]
    Disk,
}

/// A path that a word would name, if the unknown program that gets it takes it for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub path: String,
    pub command: usize,
}

/// A file whose folder is not known. A deny with no fixed folder may match it all the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// Its path starts with `/…/`, and has a `…` for each other part that is not known.
    pub target: Target,
    pub command: usize,
}
