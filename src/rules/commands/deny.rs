//! A deny or an ask list, which finds its commands however they are spelt.

use std::borrow::Cow;

use super::index::Index;
use super::rule::{CommandRule, Pattern, WILDCARD};
use super::tokens::Tokens;
use super::wanted::{Found, Wanted};
use crate::disk::Location;
use crate::shell::{Command, Line, Span, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    /// Its index in the list.
    pub rule: usize,
    /// If not, the rule matches only for some value of a word that is not known.
    pub is_sure: bool,
}

#[derive(Clone, Debug)]
struct Reading {
    rule: usize,
    program: Pattern,
    wanted: Wanted,
}

#[derive(Clone, Debug, Default)]
pub struct DenyList {
    rules: Vec<CommandRule>,
    readings: Vec<Reading>,
    index: Index,
}

/// Some disks find a program whatever the case of its name, and `pip3` is `pip`.
fn folded(name: &str) -> Cow<'_, str> {
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
    let name = if matches!(stem, "pip" | "python") { stem } else { name };
    if name.contains(char::is_uppercase) { name.to_lowercase().into() } else { name.into() }
}

/// The rule's words, and those without the `:*` of a last word such as `push:*`.
fn spellings(rule: &CommandRule) -> impl Iterator<Item = Vec<Word>> {
    // The spans only tell the words apart.
    let words = rule.words.iter().enumerate().map(|(at, word)| Word::new(&word.text, Span { start: at, end: at }));
    let words: Vec<Word> = words.collect();
    let shorter = words.split_last().and_then(|(last, before)| {
        let stem = last.prefix().strip_suffix(WILDCARD)?.strip_suffix(':')?;
        Some(before.iter().cloned().chain((!stem.is_empty()).then(|| Word::new(stem, last.span))).collect())
    });
    [words].into_iter().chain(shorter)
}

impl DenyList {
    pub fn new(rules: Vec<CommandRule>) -> Self {
        let mut list = Self::default();
        for (at, rule) in rules.iter().enumerate() {
            for words in spellings(rule) {
                let Some((first, rest)) = words.split_first() else { continue };
                let program = Pattern::new(folded(first.program().unwrap_or_default()).into_owned());
                // A `*` in the program's place may be several words.
                let rest = if program.is_any_run() { &words } else { rest };
                let tokens = Tokens::new(&program.text, rest, None);
                let has_two_readings = tokens.operands.iter().any(|operand| operand.is_optional);
                for takes_values in [false, true].into_iter().take(1 + usize::from(has_two_readings)) {
                    let wanted = Wanted::new(&tokens, takes_values, rule.is_exact);
                    list.index.add(program.literal(), wanted.key(), list.readings.len());
                    list.readings.push(Reading { rule: at, program: program.clone(), wanted });
                }
            }
        }
        Self { rules, ..list }
    }

    pub fn rules(&self) -> &[CommandRule] {
        &self.rules
    }

    /// The first rule that surely matches one of the line's commands, with that command's index, or else the first that may.
    pub fn find_in(&self, line: &Line) -> Option<(usize, Match)> {
        let matches = line
            .commands
            .iter()
            .enumerate()
            .filter_map(|(at, command)| Some((at, self.find(command, line.home.as_ref())?)));
        matches.min_by_key(|(_, found)| !found.is_sure)
    }

    /// The first rule that surely matches, or else the first that may.
    pub fn find(&self, command: &Command, home: Option<&Location>) -> Option<Match> {
        let (program, words) = command.words.split_first()?;
        let Some(name) = program.program().map(folded) else {
            // It may be a wrapper, or a shell.
            let everything = self.readings.iter().take(64).find(|it| it.program.is_any_run() && it.wanted.is_empty());
            return everything
                .or(self.readings.first())
                .map(|reading| Match { rule: reading.rule, is_sure: everything.is_some() });
        };
        // git's subcommands are also programs of their own.
        if let Some(subcommand) = name.strip_prefix("git-").filter(|_| self.index.of(&name).is_none()) {
            let words = [&[Word::new("git", program.span), Word::new(subcommand, program.span)], words].concat();
            if let Some(found) = self.find(&Command { words, ..command.clone() }, home) {
                return Some(found);
            }
        }
        let of_program = self.index.of(&name);
        if of_program.is_none() && self.index.others.is_empty() {
            return None;
        }
        let (tokens, spelt) =
            (Tokens::new(&name, words, command.folder.as_ref()), program.program().unwrap_or_default());
        let mut candidates = self.index.others.clone();
        if let Some(rules) = of_program {
            let operands: Option<foldhash::HashSet<&str>> =
                tokens.operands.iter().map(|operand| operand.word.known()).collect();
            match operands {
                Some(mut operands) => {
                    operands.extend(tokens.operands.iter().flat_map(|it| &it.spellings).map(String::as_str));
                    candidates.extend(operands.iter().flat_map(|word| rules.wanting(word)).chain(&rules.general));
                }
                None => candidates.extend(&rules.all),
            }
        }
        let readings = candidates
            .iter()
            .filter_map(|at| self.readings.get(*at))
            .filter(|it| it.program.matches(&name, None) || it.program.matches(spelt, None));
        let matches = readings
            .map(|it| (it.rule, it.wanted.find(&tokens, words, home).min(self.has_variables(it.rule, command, home))));
        let matches = matches
            .filter(|(_, found)| *found != Found::No)
            .map(|(rule, found)| Match { rule, is_sure: found == Found::Surely });
        matches.min_by_key(|found| (!found.is_sure, found.rule))
    }

    /// A rule that spells a variable is about the commands that have it.
    fn has_variables(&self, rule: usize, command: &Command, home: Option<&Location>) -> Found {
        let find = |(name, pattern): &(String, Pattern)| match command
            .variables
            .iter()
            .find(|it| *it.name == **name)
            .map(|it| &it.value)
        {
            Some(Some(value)) if pattern.matches(value, home) => Found::Surely,
            Some(None) if pattern.is_any_run() => Found::Surely,
            Some(None) => Found::Possibly,
            _ => Found::No,
        };
        self.rules.get(rule).into_iter().flat_map(|rule| &rule.variables).map(find).min().unwrap_or(Found::Surely)
    }
}
