//! How one program is told to leave an entry out.

use std::collections::BTreeSet;

use super::quote;
use crate::disk::Location;
use crate::projection::LeftOut;
use crate::shell::{Span, Word, pattern};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exclusion {
    /// By its last name alone.
    Grep,
    Ripgrep(Anchor),
    /// `front` is where the tests start, and `prints` whether they have no action.
    Find {
        front: usize,
        has_tests: bool,
        prints: bool,
    },
    Git {
        /// A pathspec makes `git log` pass over commits, unless options at this place tell it not to.
        front: Option<usize>,
        /// The ends of the operands that are hashes. One may name a file, which no pathspec would leave out.
        hashes: Vec<usize>,
    },
}

/// What a glob of ripgrep's can know an entry by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// Its path from the working folder.
    Path,
    /// The end of its path.
    Ending,
    Name,
}

/// The quotes around a script, which words that are inserted into it must get through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enclosure {
    None,
    SingleQuotes,
    DoubleQuotes,
    Backticks,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Search {
    pub exclusion: Exclusion,
    /// Where in the line the words go.
    pub at: usize,
    /// What comes before an entry's path from the target.
    pub prefix: String,
    /// The folder that the prefix starts from.
    pub base: Option<Location>,
    pub enclosure: Enclosure,
    /// The operand that names the target, if a glob matched it.
    pub matched: Option<Word>,
}

/// Text that takes the place of a span of the line, which may be empty.
pub type Edit = (Span, String);

impl Search {
    pub fn new(exclusion: Exclusion, at: usize, prefix: &str, base: Option<&Location>) -> Self {
        Self { exclusion, at, prefix: prefix.into(), base: base.cloned(), enclosure: Enclosure::None, matched: None }
    }

    /// The words that leave an entry out.
    pub fn words(&self, entry: &LeftOut) -> Option<String> {
        let path = format!("{}{}", self.prefix, entry.relative);
        let name = entry.relative.rsplit('/').next()?;
        // A name that is not Unicode has a NUL in it, and a glob loses a blank at its end.
        if path.contains(['\0', '\n']) || path.ends_with(char::is_whitespace) {
            return None;
        }
        let (name, pattern) = (pattern::escape(name), pattern::escape(&path));
        Some(match self.exclusion {
            Exclusion::Grep if entry.is_folder => quote(&format!("--exclude-dir={name}")),
            Exclusion::Grep => quote(&format!("--exclude={name}")),
            Exclusion::Ripgrep(Anchor::Path) => quote(&format!("--glob=!/{pattern}")),
            Exclusion::Ripgrep(Anchor::Ending) => quote(&format!("--glob=!**/{pattern}")),
            Exclusion::Ripgrep(Anchor::Name) if entry.is_folder => {
                [quote(&format!("--glob=!{name}")), quote(&format!("--glob=!**/{name}/**"))].join(" ")
            }
            Exclusion::Ripgrep(Anchor::Name) => quote(&format!("--glob=!{name}")),
            Exclusion::Find { .. } => format!("-path {}", quote(&pattern)),
            Exclusion::Git { .. } => quote(&format!(":(top,exclude,literal){path}")),
        })
    }

    /// The end of a path by which an exclusion that is not anchored knows the entry.
    pub fn ending<'e>(&self, entry: &'e LeftOut) -> Option<&'e str> {
        match self.exclusion {
            Exclusion::Grep | Exclusion::Ripgrep(Anchor::Name) => entry.relative.rsplit('/').next(),
            Exclusion::Ripgrep(Anchor::Ending) => Some(&entry.relative),
            _ => None,
        }
    }

    pub fn edits(&self, words: &BTreeSet<String>) -> Vec<Edit> {
        let joined = |separator| words.iter().map(String::as_str).collect::<Vec<_>>().join(separator);
        let at_end = || self.insertion(self.at, &format!(" {}", joined(" ")));
        match &self.exclusion {
            Exclusion::Grep | Exclusion::Ripgrep(_) => vec![at_end()],
            Exclusion::Git { front, hashes } => {
                let options = front.map(|front| self.insertion(front, " --full-history --sparse"));
                options
                    .into_iter()
                    .chain(hashes.iter().map(|end| self.insertion(*end, "^0")))
                    .chain([at_end()])
                    .collect()
            }
            Exclusion::Find { front, has_tests, prints } => {
                let (open, close) = if *has_tests { (" '('", " ')'") } else { ("", "") };
                vec![
                    self.insertion(*front, &format!(" '(' {} ')' -prune -o{open}", joined(" -o "))),
                    self.insertion(self.at, &[close, if *prints { " -print" } else { "" }].concat()),
                ]
            }
        }
    }

    pub fn insertion(&self, at: usize, text: &str) -> Edit {
        self.replacement(Span { start: at, end: at }, text)
    }

    pub fn replacement(&self, span: Span, text: &str) -> Edit {
        let escaped = |special: &[char]| {
            text.chars().flat_map(|it| special.contains(&it).then_some('\\').into_iter().chain([it])).collect()
        };
        let text = match self.enclosure {
            Enclosure::None => text.to_owned(),
            Enclosure::SingleQuotes => text.replace('\'', r"'\''"),
            Enclosure::DoubleQuotes => escaped(&['\\', '$', '`', '"']),
            Enclosure::Backticks => escaped(&['\\', '$', '`']),
        };
        (span, text)
    }
}
