//! Finds a command's entry in the table, and reads its words by that entry.

use super::arguments::Arguments;
use super::description::Description;
use super::program::{Grammar, Operands};
use super::table::{Entry, look_up};
use super::usage::Usage;
use crate::disk::Platform;
use crate::projection::Access;
use crate::shell::{Cause, Effect, Word};

/// A program in one of these folders is taken for the one that the table describes.
const SYSTEM_FOLDERS: [&str; 4] = ["/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"];

/// Bytes that the filters of one command may come to.
const MOST_FILTER_BYTES: usize = 16 << 20;

impl Usage<'_> {
    /// `words` start with the program.
    pub fn describe(&mut self, words: &[Word]) {
        let Some(program) = words.first() else { return };
        let Some(name) = program.program() else { return self.note_unknown(program.span, Cause::Command) };
        let Some(entry) = look_up(name) else { return self.outside_table() };
        let folder = program.known().and_then(|path| path.strip_suffix(name));
        if folder.is_some_and(|folder| folder.is_empty() || SYSTEM_FOLDERS.contains(&folder)) && entry.is_spelt(name) {
            return self.describe_as(entry, words);
        }
        // Another program of that name may well run what the usual one would.
        self.describe_as(entry, words);
        self.description = Description {
            inners: std::mem::take(&mut self.description.inners),
            is_runner: true,
            ..Description::default()
        };
        self.outside_table();
    }

    pub(super) fn describe_as(&mut self, entry: &'static Entry, words: &[Word]) {
        let before = self.description.unseen.len();
        self.description.takes_files |= entry.program.takes_files;
        self.description.takes_names |= entry.program.takes_names;
        self.describe_words(entry, words);
        if !entry.program.is_whole {
            // Whoever excuses the program excuses whatever is not known about its words too.
            self.description.unseen.truncate(before);
            self.outside_table();
        }
    }

    fn describe_words(&mut self, entry: &'static Entry, words: &[Word]) {
        let program = entry.program;
        match (program.operands, program.grammar) {
            (Operands::Printed, _) => {}
            _ if !program.is_whole && self.context.disk.is_none() => {}
            (Operands::Unknown, _) if !entry.options().describes_values => {}
            (Operands::Reported, _) => self.raise(Effect::Reads),

            (Operands::Described(describe), Grammar::Expression) => {
                describe(&Arguments { words, ..Arguments::default() }, self);
            }
            (_, grammar) => {
                let usual = Arguments::parse(words, entry.options(), grammar == Grammar::Gnu);
                self.describe_arguments(entry, &usual);
                // A Mac may have either version. BSD's takes every word after the first operand for an operand too.
                let stops = usual.is_permuted()
                    && (matches!(program.operands, Operands::Opened(_)) || !program.only_reads)
                    && program.takes_files;
                if self.context.platform == Platform::MacOs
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
        let before = self.description.unseen.len();
        match entry.program.operands {
            Operands::Opened(access) => arguments.operands.iter().for_each(|word| self.operand(word, access)),
            Operands::Listed => arguments.operands.iter().for_each(|word| self.listing(word, None)),
            Operands::Described(describe) => {
                if entry.program.takes_files && are_too_many(filter_bytes(arguments), arguments.operands.len()) {
                    self.note_unknown(self.span, Cause::Disk);
                    return super::wrappers::runs_anything(self, arguments.words.len());
                }
                describe(arguments, self);
            }
            Operands::Printed | Operands::Reported | Operands::Unknown => {}
        }
        self.description.texts.extend(arguments.texts());
        // Whoever excuses a program outside the table excuses its options too.
        if self.description.unseen.iter().skip(before).any(|(_, cause)| *cause == Cause::Program) {
            return;
        }
        for given in &arguments.options {
            if let (Some(access), Some(value)) = (given.option.opens, &given.value) {
                if access == Access::Read || entry.program.is_whole || !value.is("-") {
                    self.operand(value, access);
                }
                if access == Access::Write && entry.is_subcommand && entry.program.is_whole {
                    self.description.writes.push(value.clone().into_owned());
                }
            }
            if let Some(word) = arguments.words.get(given.index).filter(|_| given.option.is_undescribed) {
                self.note_unknown(word.span, Cause::Option);
            }
        }
        for (span, cause) in &arguments.faults {
            let is_harmless = *cause == Cause::Word && entry.program.only_reads && !entry.options().may_change;
            self.raise(match cause {
                _ if is_harmless => Effect::Reads,
                Cause::Word => Effect::Depends,
                _ => Effect::Changes,
            });
            self.note_unseen(*span, cause.clone());
        }
        super::xargs::pass_listing_on(entry.first_name(), arguments, self);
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
