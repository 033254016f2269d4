//! A command's words, sorted into options and operands.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::options::{Options, ProgramOption, Takes};
use crate::shell::{Cause, Span, Word};

pub struct Given<'w> {
    pub option: &'static ProgramOption,
    /// Of two values, the second.
    pub value: Option<Cow<'w, Word>>,
    /// The index of its own word.
    pub index: usize,
}

#[derive(Default)]
pub struct Arguments<'w> {
    /// All of them, with the program first.
    pub words: &'w [Word],
    pub options: Vec<Given<'w>>,
    pub operands: Vec<&'w Word>,
    /// How many operands come before `--`, if it is there.
    pub dashes: Option<usize>,
    /// The index of the last word that belongs to an option, or else 0.
    pub last_option: usize,
    /// The words that could not be sorted.
    pub faults: SmallVec<[(Span, Cause); 1]>,
}

impl<'w> Arguments<'w> {
    /// With `permutes`, options may follow operands.
    pub fn parse(words: &'w [Word], options: &'static Options, permutes: bool) -> Self {
        let mut arguments = Self { words, ..Self::default() };
        let mut index = 1;
        while let Some(word) = words.get(index) {
            let has_options = arguments.dashes.is_none() && (permutes || arguments.operands.is_empty());
            if has_options && word.is("--") {
                arguments.dashes = Some(arguments.operands.len());
            } else if !has_options || !word.may_be_option() {
                arguments.operands.push(word);
            } else if word.prefix().len() < 2 {
                arguments.faults.push((word.span, Cause::Word));
                arguments.operands.push(word);
            } else {
                let last = if word.prefix().starts_with("--") || options.get(word.prefix()).is_some() {
                    arguments.long(word, index, options)
                } else {
                    arguments.cluster(word, index, options)
                };
                if last.is_none() {
                    arguments
                        .faults
                        .push((word.span, if word.known().is_some() { Cause::Option } else { Cause::Word }));
                }
                index = last.unwrap_or(index);
                arguments.last_option = index;
            }
            index += 1;
        }
        arguments
    }

    /// Gives the index of the option's last word.
    fn long(&mut self, word: &'w Word, index: usize, options: &'static Options) -> Option<usize> {
        let (name, has_value) = match word.prefix().split_once('=') {
            Some((name, _)) => (name, true),
            None => (word.known()?, false),
        };
        let option = options.get(name).or_else(|| {
            // It may be short for an option of the table, or be one that the table lacks.
            let completed = options.completing(name)?;
            self.faults.push((word.span, Cause::Option));
            Some(completed)
        })?;
        if !has_value {
            return self.with_next_words(option, index);
        }
        matches!(option.takes, Takes::Attached | Takes::Value).then(|| {
            self.push(option, Some(Cow::Owned(word.after(name.len() + 1))), index);
            index
        })
    }

    fn cluster(&mut self, word: &'w Word, index: usize, options: &'static Options) -> Option<usize> {
        for (at, letter) in word.prefix().char_indices().skip(1) {
            let option = options.short(letter).or_else(|| options.get("-#").filter(|_| letter.is_ascii_digit()))?;
            if option.takes == Takes::Nothing {
                self.push(option, None, index);
            } else if self.options.last().is_some_and(|last| last.index == index && last.option.is("-#")) {
                // In `head -20c` the letter is a unit, and takes no value.
                return None;
            } else if at + 1 < word.prefix().len() {
                self.push(option, Some(Cow::Owned(word.after(at + 1))), index);
                return Some(index);
            } else {
                return word.known().and_then(|_| self.with_next_words(option, index));
            }
        }
        word.known().map(|_| index)
    }

    fn with_next_words(&mut self, option: &'static ProgramOption, index: usize) -> Option<usize> {
        let count = match option.takes {
            Takes::Nothing | Takes::Attached => 0,
            Takes::Value => 1,
            Takes::TwoValues => 2,
        };
        let values = self.words.get(index + 1..=index + count)?;
        self.faults.extend(values.iter().filter(|value| value.is_many()).map(|value| (value.span, Cause::Word)));
        self.push(option, values.last().map(Cow::Borrowed), index);
        Some(index + count)
    }

    fn push(&mut self, option: &'static ProgramOption, value: Option<Cow<'w, Word>>, index: usize) {
        self.options.push(Given { option, value, index });
    }

    /// `name` is the option's first spelling in the table.
    pub fn has(&self, name: &str) -> bool {
        self.options.iter().any(|given| given.option.is(name))
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    pub fn values(&self, name: &'static str) -> impl DoubleEndedIterator<Item = &Word> {
        self.options.iter().filter(move |given| given.option.is(name)).filter_map(|given| given.value.as_deref())
    }

    pub fn value(&self, name: &'static str) -> Option<&Word> {
        self.values(name).next_back()
    }

    pub fn number(&self, name: &'static str) -> Option<usize> {
        self.value(name)?.known()?.parse().ok()
    }

    pub fn index_of(&self, operand: &Word) -> Option<usize> {
        self.words.iter().position(|word| std::ptr::eq(word, operand))
    }

    /// Whether an option follows an operand.
    pub fn is_permuted(&self) -> bool {
        self.operands.first().and_then(|first| self.index_of(first)).is_some_and(|first| first < self.last_option)
    }

    /// The operands of a program whose options come first, without the first `skipped`, and the index at which they start.
    pub fn tail(&self, skipped: usize) -> (usize, &'w [Word]) {
        let start = self.words.len() - self.operands.len() + skipped;
        (start, self.words.get(start..).unwrap_or_default())
    }

    /// How far from the end the last word of each option that takes text lies. The last word of all lies at 1.
    pub fn texts(&self) -> impl Iterator<Item = usize> {
        let texts = self.options.iter().filter(|given| given.option.takes_text && self.faults.is_empty());
        texts.map(|given| self.words.len() - given.index - usize::from(matches!(given.value, Some(Cow::Borrowed(_)))))
    }

    /// The place in the line just after the word at `index`, if no later word comes from the same text.
    pub fn end_of(&self, index: usize) -> Option<usize> {
        let span = self.words.get(index)?.span;
        (span != Span::default() && self.words.get(index + 1).is_none_or(|next| next.span != span)).then_some(span.end)
    }
}
