//! The options of one program.

use foldhash::HashMap;

use crate::projection::Access;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    /// A value in the same word, or none.
    Attached,
    /// A value in the same word, or the next word.
    Value,
    TwoValues,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProgramOption {
    /// Its spellings, separated by commas.
    names: &'static str,
    /// The name by which the table's functions ask for it: the first in its group.
    key: &'static str,
    pub takes: Takes,
    /// What the program does with the file that the value names.
    pub(super) opens: Option<Access>,
    /// Whether the value is text, and so names no file even though the program's files are not known.
    pub(super) takes_text: bool,
    /// Whether it makes the program do what the table does not describe.
    pub(super) is_undescribed: bool,
}

impl ProgramOption {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split(',')
    }

    pub(super) fn is(&self, name: &str) -> bool {
        self.key == name
    }
}

#[derive(Debug, Default)]
pub struct Options {
    by_name: HashMap<&'static str, ProgramOption>,
    /// Whether one of them writes a file, or is undescribed.
    pub(super) may_change: bool,
    /// Whether one of them says that its value is a file, or is text.
    pub(super) describes_values: bool,
}

impl Options {
    /// Reads options separated by spaces. Where two have one spelling, the later wins.
    ///
    /// | Notation | The option |
    /// |---|---|
    /// | `-q,--quiet` | takes no value |
    /// | `-n,--lines=` | takes a value |
    /// | `--color=?` | may have a value in the same word |
    /// | `--arg==` | takes two values |
    /// | `-f=<`, `-o=>` | reads, or writes, the file that its value names |
    /// | `-m='` | takes text, in a program whose other words may name files |
    /// | `--pre=!`, `-c!` | makes the program's files unknown |
    /// | `--stat/--raw` | is either of two that do the same to files |
    /// | `-#` | is a number, as in `head -20` |
    pub(super) fn parse(lists: impl IntoIterator<Item = &'static str>) -> Self {
        let mut options = Self::default();
        for text in lists.into_iter().flat_map(str::split_ascii_whitespace) {
            let (names, marks) = text.split_at(text.find(['=', '!']).unwrap_or(text.len()));
            let (takes, opens) = match marks.trim_end_matches('!') {
                "" => (Takes::Nothing, None),
                "=?" => (Takes::Attached, None),
                "==" => (Takes::TwoValues, None),
                "=<" => (Takes::Value, Some(Access::Read)),
                "=>" => (Takes::Value, Some(Access::Write)),
                _ => (Takes::Value, None),
            };
            let (key, is_undescribed) = (names.split([',', '/']).next().unwrap_or(names), marks.ends_with('!'));
            let takes_text = marks.starts_with("='");
            options.describes_values |= takes_text || opens.is_some();
            options.may_change |= is_undescribed || opens == Some(Access::Write);
            for option in
                names.split('/').map(|names| ProgramOption { names, key, takes, opens, takes_text, is_undescribed })
            {
                options.by_name.extend(option.names().map(|name| (name, option)));
            }
        }
        options
    }

    /// `name` has its dashes.
    pub fn get(&self, name: &str) -> Option<&ProgramOption> {
        self.by_name.get(name)
    }

    pub fn short(&self, letter: char) -> Option<&ProgramOption> {
        self.get(std::str::from_utf8(&[b'-', u8::try_from(letter).ok()?]).ok()?)
    }

    /// The only long option that starts with `start`, as most programs let one be cut short.
    pub fn completing(&self, start: &str) -> Option<&ProgramOption> {
        let mut candidates = self.by_name.iter().filter(|(name, _)| name.starts_with(start)).map(|(_, option)| option);
        candidates.next().filter(|first| candidates.all(|other| other == *first))
    }
}
