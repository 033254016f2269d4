//! The table of programs. `Options::parse` explains the notation of options, and `Program` the rest of an entry.

mod files;
mod git;
mod others;
mod search;
mod text;
mod wrappers;

use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;

use super::options::Options;
use super::program::{Grammar, Program};

const PARTS: [&[Program]; 6] =
    [text::PROGRAMS, search::PROGRAMS, files::PROGRAMS, wrappers::PROGRAMS, git::PROGRAMS, others::PROGRAMS];

static TABLE: LazyLock<HashMap<&str, Entry>> = LazyLock::new(|| index(PARTS.into_iter().flatten(), false));

/// A program, with its options and subcommands indexed once they are first wanted.
pub struct Entry {
    name: &'static str,
    pub(super) program: &'static Program,
    pub(super) is_subcommand: bool,
    options: OnceLock<Options>,
    bsd_options: OnceLock<Options>,
    subcommands: OnceLock<HashMap<&'static str, Entry>>,
}

fn index(programs: impl Iterator<Item = &'static Program>, is_subcommand: bool) -> HashMap<&'static str, Entry> {
    let entry = |name, program| Entry {
        name,
        program,
        is_subcommand,
        options: OnceLock::new(),
        bsd_options: OnceLock::new(),
        subcommands: OnceLock::new(),
    };
    programs
        .flat_map(|program| program.names.split_ascii_whitespace().map(move |name| (name, entry(name, program))))
        .collect()
}

/// Some disks find a program whatever the case of its name, so this does too.
pub fn look_up(name: &str) -> Option<&'static Entry> {
    TABLE.get(name).or_else(|| name.contains(char::is_uppercase).then(|| TABLE.get(name.to_lowercase().as_str()))?)
}

/// Every program has these.
const COMMON: &str = "--help --version";

impl Entry {
    pub(super) fn is_spelt(&self, name: &str) -> bool {
        self.name == name
    }

    /// GNU's options, and those of BSD's that do not clash with them.
    pub fn options(&self) -> &Options {
        self.options.get_or_init(|| {
            Options::parse([COMMON, self.program.bsd].into_iter().chain(self.program.options.iter().copied()))
        })
    }

    pub(super) fn bsd_options(&self) -> &Options {
        self.bsd_options.get_or_init(|| {
            Options::parse([COMMON].iter().chain(self.program.options).chain([&self.program.bsd]).copied())
        })
    }

    pub fn subcommand(&self, name: &str) -> Option<&Self> {
        self.subcommands.get_or_init(|| index(self.program.subcommands.iter(), true)).get(name)
    }

    /// `install`, for `npm i` too.
    pub fn first_name(&self) -> &'static str {
        self.program.names.split(' ').next().unwrap_or(self.name)
    }

    /// The options that `option` is short for, separated by spaces.
    pub fn longhand(&self, option: &str) -> Option<&'static str> {
        self.program.shorthands.iter().find(|(short, _)| *short == option).map(|(_, long)| *long)
    }

    pub fn takes_files(&self) -> bool {
        self.program.takes_files
    }

    pub fn is_wrapper(&self) -> bool {
        self.program.grammar == Grammar::Wrapper
    }

    /// Whether `-abc` is one option, and not three.
    pub fn has_single_dash_options(&self) -> bool {
        self.program.grammar == Grammar::SingleDash || self.name == "find"
    }
}
