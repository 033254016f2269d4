//! What a deny or an ask wants to find in a command, and whether it does.

use super::rule::{Pattern, WILDCARD};
use super::tokens::{GivenOption, Operand, Tokens};
use crate::disk::Location;
use crate::shell::Word;
use crate::shell::programs::ProgramOption;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Found {
    No,
    /// Only for some value of a word that is not known.
    Possibly,
    Surely,
}

impl Found {
    /// A rule with a wildcard is held only against the word itself, or `/*` would match every file.
    fn of_file(pattern: &Pattern, file: &Operand, home: Option<&Location>) -> Self {
        let is_named = !pattern.text.contains(WILDCARD) && file.spellings.iter().any(|it| pattern.matches(it, home));
        if is_named { Self::Surely } else { Self::of(pattern, &file.word, home) }
    }

    fn of(pattern: &Pattern, word: &Word, home: Option<&Location>) -> Self {
        match (pattern.may_match(word, home), word.known()) {
            (false, _) => Self::No,
            (true, None) if !pattern.is_any_run() => Self::Possibly,
            (true, _) => Self::Surely,
        }
    }
}

#[derive(Clone, Debug)]
struct WantedOption {
    name: Pattern,
    known: Option<&'static ProgramOption>,
    value: Option<Pattern>,
}

/// One reading of a rule's words after the program.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    options: Vec<WantedOption>,
    /// Each is the next operand.
    operands: Vec<Pattern>,
    /// Each is any operand.
    files: Vec<Pattern>,
    /// These start with a wildcard, so each is any word, an option too.
    anywhere: Vec<Pattern>,
    is_exact: bool,
}

impl Wanted {
    /// With `takes_values`, the word after an option that is not known is that option's value.
    pub fn new(tokens: &Tokens, takes_values: bool, is_exact: bool) -> Self {
        let pattern = |word: &Word| Pattern::new(word.prefix().to_owned());
        let is_operand = |value: &Word| tokens.operands.iter().any(|it| it.is_optional && it.word.span == value.span);
        let mut wanted = Self { is_exact, ..Self::default() };
        for GivenOption { name, known, value, .. } in &tokens.options {
            // What follows the first letter of a cluster that is not known is taken for more letters.
            let counts =
                |value: &&Word| known.is_some() || if is_operand(value) { takes_values } else { name.len() > 2 };
            let value = value.as_deref().filter(counts).map(pattern).filter(|value| !value.is_any_run());
            wanted.options.push(WantedOption { name: Pattern::new(name.to_string()), known: *known, value });
        }
        let is_value = |operand: &Operand| {
            tokens.options.iter().any(|it| it.value.as_ref().is_some_and(|it| it.span == operand.word.span))
        };
        for operand in
            tokens.operands.iter().filter(|operand| !(takes_values && operand.is_optional && is_value(operand)))
        {
            let pattern = pattern(&operand.word);
            match (pattern.is_any_run(), operand.is_file) {
                (false, _) if pattern.text.starts_with(WILDCARD) => wanted.anywhere.push(pattern),
                (false, true) => wanted.files.push(pattern),
                _ => wanted.operands.push(pattern),
            }
        }
        wanted
    }

    pub fn is_empty(&self) -> bool {
        self.options.is_empty()
            && self.files.is_empty()
            && self.anywhere.is_empty()
            && self.operands.iter().all(Pattern::is_any_run)
    }

    /// A word that the command must have among its operands.
    pub fn key(&self) -> Option<&str> {
        self.operands.iter().chain(&self.files).rev().find_map(Pattern::literal)
    }

    pub fn find(&self, tokens: &Tokens, words: &[Word], home: Option<&Location>) -> Found {
        let unknown = || tokens.operands.iter().filter(|operand| operand.word.known().is_none());
        // Each thing that is missing takes one word that is not known.
        let mut missing = usize::from(!self.has_operands(tokens, false, home));
        if missing > 0 && (unknown().next().is_none() || !self.has_operands(tokens, true, home)) {
            return Found::No;
        }
        let files = self.files.iter().map(|file| tokens.operands.iter().map(|it| Found::of_file(file, it, home)).max());
        let anywhere =
            self.anywhere.iter().map(|pattern| words.iter().map(|word| Found::of(pattern, word, home)).max());
        let mut found = Found::Surely;
        for (index, one) in files.chain(anywhere).enumerate() {
            found = found.min(one.unwrap_or(Found::No));
            missing += usize::from(one == Some(Found::Possibly) && index < self.files.len());
        }
        let mut lacks_option = false;
        for option in &self.options {
            let given = tokens.options.iter().map(|given| option.find(given, home)).max().unwrap_or(Found::No);
            lacks_option |= given == Found::No;
            let may_be_given = || unknown().any(|operand| operand.may_be_option && option.may_be(&operand.word));
            found = found.min(if given == Found::No && may_be_given() { Found::Possibly } else { given });
        }
        missing += usize::from(lacks_option);
        if (self.is_exact && self.has_more(tokens, home))
            || (missing > unknown().count() && !unknown().any(|it| it.word.is_many()))
        {
            return Found::No;
        }
        if missing > 0 { found.min(Found::Possibly) } else { found }
    }

    /// Bit `n` of the state is set if the first `n` of the rule's operands have been found.
    fn has_operands(&self, tokens: &Tokens, guesses: bool, home: Option<&Location>) -> bool {
        let runs =
            self.operands.iter().enumerate().fold(0_u128, |runs, (at, it)| runs | u128::from(it.is_any_run()) << at);
        let closed = |states: u128| (0..self.operands.len()).fold(states, |all, at| all | (all & runs & 1 << at) << 1);
        let (mut states, done) = (closed(1), 1 << self.operands.len());
        for Operand { word, is_optional, .. } in &tokens.operands {
            let is_known = word.known().is_some();
            if states & done != 0 || states == 0 {
                break;
            }
            let mut next = if *is_optional && (is_known || guesses) { states } else { states & runs };
            for (at, pattern) in self.operands.iter().enumerate().filter(|_| is_known || guesses) {
                let from = if word.is_many() { closed(states | next) } else { states };
                next |= u128::from(from >> at & 1 == 1 && pattern.may_match(word, home)) << (at + 1);
            }
            states = closed(next);
        }
        states & done != 0
    }

    /// Whether the command surely has words that an exact rule does not admit. Options before a subcommand are passed over.
    fn has_more(&self, tokens: &Tokens, home: Option<&Location>) -> bool {
        let is_extra = |given: &GivenOption| {
            (!given.is_global || self.operands.is_empty())
                && self.options.iter().all(|option| option.find(given, home) == Found::No)
        };
        let operands = tokens.operands.iter().filter(|operand| !operand.is_optional).count();
        !self.operands.iter().any(Pattern::is_any_run)
            && (operands > self.operands.len() + self.files.len() + self.anywhere.len()
                || tokens.options.iter().any(is_extra))
    }
}

impl WantedOption {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.known
            .into_iter()
            .flat_map(|known| known.names().map(|name| -> &str { name }))
            .chain([self.name.text.as_str()])
    }

    fn find(&self, given: &GivenOption, home: Option<&Location>) -> Found {
        // Most programs let a long option be cut short.
        let is_cut = |name: &str| self.known.is_some() && given.name.len() > 2 && name.starts_with(&*given.name);
        let is_named = match given.known {
            Some(known) => known.names().any(|name| self.name.matches(name, None)) || self.known == Some(known),
            None => self.name.matches(&given.name, None) || self.names().any(|name| name == given.name || is_cut(name)),
        };
        match (&self.value, &given.value) {
            _ if !is_named => Found::No,
            (None, _) => Found::Surely,
            (Some(_), None) => Found::No,
            (Some(pattern), Some(value)) => {
                let bare = value.prefix().starts_with('=').then(|| value.after(1));
                Found::of(pattern, value, home).max(bare.map_or(Found::No, |bare| Found::of(pattern, &bare, home)))
            }
        }
    }

    /// Whether a word that is not known could be this option. One that ends in `.txt` or `/a` is no plain option.
    fn may_be(&self, word: &Word) -> bool {
        let takes_value = self.known.is_none_or(|known| known.takes != crate::shell::programs::Takes::Nothing);
        let ends_well = (takes_value && (self.known.is_some() || self.value.is_some()))
            || word.suffix().bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
        let starts_well = !word.prefix().starts_with("--")
            || self.names().any(|name| name.starts_with(word.prefix()) || name.contains(WILDCARD));
        ends_well && starts_well
    }
}
