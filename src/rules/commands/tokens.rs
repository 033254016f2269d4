//! Sorts the words of a rule or a command into options and operands, as far as the table knows the program.

use std::borrow::Cow;

use super::rule::WILDCARD;
use crate::disk::{Location, Platform};
use crate::shell::Word;
use crate::shell::programs::{Entry, ProgramOption, Takes, look_up};

pub struct GivenOption<'w> {
    /// With its dashes.
    pub name: Cow<'w, str>,
    pub known: Option<&'static ProgramOption>,
    /// For an option that is not known, what may be its value.
    pub value: Option<Cow<'w, Word>>,
    /// Whether it comes before the subcommand.
    pub is_global: bool,
}

pub struct Operand<'w> {
    /// A subcommand under its first name, and a file without needless slashes and dots.
    pub word: Cow<'w, Word>,
    /// Whether it may be an option or an option's value instead, or no word at all.
    pub is_optional: bool,
    pub may_be_option: bool,
    pub is_file: bool,
    /// Other ways to write a file: the folder for `folder/*`, and the absolute path.
    pub spellings: Vec<String>,
}

#[derive(Default)]
pub struct Tokens<'w> {
    pub options: Vec<GivenOption<'w>>,
    pub operands: Vec<Operand<'w>>,
}

struct Reader<'w> {
    tokens: Tokens<'w>,
    rest: std::slice::Iter<'w, Word>,
    folder: Option<&'w Location>,
    entry: Option<&'static Entry>,
    /// The program, once `entry` is its subcommand.
    parent: Option<&'static Entry>,
    /// Whether the last word was an option that may take this one for its value.
    may_be_value: bool,
    has_options: bool,
    has_operand: bool,
}

impl<'w> Tokens<'w> {
    /// `words` follow the program, which runs in `folder`.
    pub fn new(program: &str, words: &'w [Word], folder: Option<&'w Location>) -> Self {
        let (tokens, rest, entry) = (Self::default(), words.iter(), look_up(program));
        let mut reader = Reader {
            tokens,
            rest,
            folder,
            entry,
            parent: None,
            may_be_value: false,
            has_options: true,
            has_operand: false,
        };
        while let Some(word) = reader.rest.next() {
            let may_be_value = std::mem::take(&mut reader.may_be_value);
            let is_whole = word.known().is_some() || word.prefix().contains('=');
            if reader.has_options && word.is("--") {
                reader.has_options = false;
            } else if reader.has_options && word.may_be_option() && is_whole {
                reader.option(word);
            } else {
                reader.operand(word, may_be_value);
            }
        }
        reader.tokens
    }
}

impl<'w> Reader<'w> {
    fn known(&self, name: &str) -> Option<&'static ProgramOption> {
        // git's own options mean something else after the subcommand, where other programs still take theirs.
        let inherited = self.parent.filter(|parent| parent.first_name() != "git");
        let mut tables = self.entry.into_iter().chain(inherited).map(Entry::options);
        tables
            .clone()
            .find_map(|it| it.get(name))
            .or_else(|| tables.find_map(|it| it.completing(name)).filter(|_| name.starts_with("--")))
    }

    fn option(&mut self, word: &'w Word) {
        let text = word.prefix();
        let (name, value) =
            text.split_once('=').map_or((text, None), |(name, _)| (name, Some(word.after(name.len() + 1))));
        let is_single_dash = self.entry.is_some_and(Entry::has_single_dash_options);
        let is_unknown_long =
            name.get(1..).is_some_and(|rest| rest.contains('-')) && self.known(name.get(..2).unwrap_or(name)).is_none();
        if name.starts_with("--") || is_single_dash || is_unknown_long || name.starts_with(&format!("-{WILDCARD}")) {
            let name = name.strip_prefix('-').filter(|rest| is_single_dash && rest.starts_with('-')).unwrap_or(name);
            return self.push(name.into(), value.map(Cow::Owned));
        }
        for (at, letter) in text.char_indices().skip(1).take_while(|(_, letter)| !matches!(*letter, '=' | WILDCARD)) {
            let (name, end) = (format!("-{letter}"), at + letter.len_utf8());
            let takes = self.known(&name).map(|option| option.takes);
            let is_last = end == text.len();
            // Copying what follows each letter of a long cluster would take quadratic time.
            let attached =
                (!is_last && takes != Some(Takes::Nothing) && (at == 1 || takes.is_some())).then(|| word.after(end));
            if is_last || attached.is_some() || takes.is_some() {
                self.push(name.into(), attached.map(Cow::Owned));
            } else {
                self.tokens.options.push(GivenOption {
                    name: name.into(),
                    known: None,
                    value: None,
                    is_global: !self.has_operand,
                });
            }
            if takes.is_some_and(|takes| takes != Takes::Nothing) {
                break;
            }
        }
    }

    fn push(&mut self, name: Cow<'w, str>, attached: Option<Cow<'w, Word>>) {
        let known = self.known(&name);
        let value = match (attached, known.map(|option| option.takes)) {
            (Some(value), _) => Some(value),
            (None, Some(Takes::Value)) => self.rest.next().map(Cow::Borrowed),
            (None, Some(Takes::TwoValues)) => self.rest.nth(1).map(Cow::Borrowed),
            (None, Some(_)) => None,
            (None, None) => {
                self.may_be_value = true;
                self.rest
                    .clone()
                    .next()
                    .filter(|next| next.known().is_none() || !next.may_be_option())
                    .map(Cow::Borrowed)
            }
        };
        if let Some(many) = value.as_deref().filter(|value| value.is_many() && known.is_some()) {
            self.unknown(Cow::Owned(many.clone()), true);
        }
        match self.entry.and_then(|entry| entry.longhand(&name)) {
            Some(longhand) => longhand.split(' ').for_each(|name| self.push(name.into(), None)),
            None => self.tokens.options.push(GivenOption { name, known, value, is_global: !self.has_operand }),
        }
    }

    fn unknown(&mut self, word: Cow<'w, Word>, may_be_value: bool) {
        let may_be_option = self.has_options && word.may_be_option();
        let is_optional = may_be_value || may_be_option || word.is_many();
        self.may_be_value = may_be_option;
        let is_file = self.entry.is_some_and(Entry::takes_files);
        let spellings = if is_file { self.spellings(&word) } else { Vec::new() };
        self.tokens.operands.push(Operand { word, is_optional, may_be_option, is_file, spellings });
    }

    fn spellings(&self, file: &Word) -> Vec<String> {
        let absolute = |path: &str| {
            let location = self
                .folder
                .map_or_else(|| Location::parse(path, Platform::CURRENT), |it| it.join(path, Platform::CURRENT));
            Some(location.ok()?.native(Platform::CURRENT).replace('\\', "/"))
        };
        let paths = file.known().into_iter().chain(file.whole_folder()).filter_map(absolute);
        paths.chain(file.whole_folder().map(|folder| plain_path(folder).into_owned())).collect()
    }

    fn operand(&mut self, word: &'w Word, may_be_value: bool) {
        let Some(text) = word.known() else { return self.unknown(Cow::Borrowed(word), may_be_value) };
        let is_file = self.entry.is_some_and(Entry::takes_files);
        let mut spelling = if is_file { plain_path(text) } else { Cow::Borrowed(text) };
        // `cargo +nightly publish` and `make A=1 deploy` have their subcommand next.
        let is_optional = may_be_value || (!self.has_operand && (text.starts_with('+') || text.contains('=')));
        let subcommand = self.entry.filter(|_| !self.has_operand).and_then(|entry| entry.subcommand(text));
        if let Some(subcommand) = subcommand {
            (self.parent, self.entry, self.has_operand) = (self.entry, Some(subcommand), true);
            spelling = subcommand.first_name().into();
        } else if self.entry.is_some_and(Entry::is_wrapper)
            && !is_optional
            && !text.starts_with(|it: char| it.is_ascii_digit())
        {
            spelling = word.program().unwrap_or(text).into();
            (self.parent, self.entry, self.has_options, self.has_operand) = (None, look_up(&spelling), true, false);
        } else {
            self.has_operand |= !is_optional;
            spelling = self.refspec(spelling);
        }
        let spellings = if is_file { self.spellings(word) } else { Vec::new() };
        let word = if spelling == text { Cow::Borrowed(word) } else { Cow::Owned(Word::new(spelling, word.span)) };
        self.tokens.operands.push(Operand { word, is_optional, may_be_option: false, is_file, spellings });
    }

    /// For `git push`, `+branch` forces and `:branch` deletes.
    fn refspec(&mut self, text: Cow<'w, str>) -> Cow<'w, str> {
        if self.parent.is_none() || self.entry.is_none_or(|entry| entry.first_name() != "push") {
            return text;
        }
        let Some((option, rest)) = [("--force", '+'), ("--delete", ':')]
            .into_iter()
            .find_map(|(it, mark)| Some((it, text.strip_prefix(mark)?)))
        else {
            return text;
        };
        self.push(option.into(), None);
        rest.to_owned().into()
    }
}

/// `./a//b/` is `a/b`.
fn plain_path(text: &str) -> Cow<'_, str> {
    let is_plain = |name: &&str| !matches!(*name, "" | ".");
    if text.strip_prefix('/').unwrap_or(text).split('/').all(|name| is_plain(&name)) || text.is_empty() {
        return text.into();
    }
    match (text.starts_with('/'), text.split('/').filter(is_plain).collect::<Vec<_>>().join("/")) {
        (true, names) => format!("/{names}").into(),
        (false, names) if names.is_empty() => ".".into(),
        (false, names) => names.into(),
    }
}
