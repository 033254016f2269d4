//! The first half of expanding a word: its variables and substitutions.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::redirections::keeps_output;
use super::source::{Origin, Source};
use super::state::{Name, State, Value};
use super::{Walked, Walker};
use crate::shell::syntax::{Node, Operator, Parameter, Part, Separator, Step};
use crate::shell::{Span, Word, pattern};

/// What `<(…)` becomes. It is a pipe, and so no file.
const PROCESS_FILE: &str = crate::shell::programs::PIPE;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece<'t> {
    /// Braces, `~` and wildcards count in it.
    Bare(&'t str),
    Quoted(Cow<'t, str>),
    /// An unquoted value, which is split into words and in which wildcards count.
    Unquoted(String),
    Unknown {
        splits: bool,
        is_safe_in_arithmetic: bool,
    },
    Name {
        name: Name,
        is_quoted: bool,
    },
    /// The edge between two elements of `"$@"`.
    Break,
}

pub type Pieces<'t> = SmallVec<[Piece<'t>; 4]>;

const NUMBER: Piece = Piece::Unknown { splits: false, is_safe_in_arithmetic: true };

fn piece<'t>(value: &Value, is_quoted: bool) -> Piece<'t> {
    match value {
        Value::Text(text) if is_quoted => Piece::Quoted(text.to_string().into()),
        Value::Text(text) => Piece::Unquoted(text.to_string()),
        Value::Number => NUMBER,
        Value::Name(name) => Piece::Name { name: name.clone(), is_quoted },
        _ => Piece::Unknown { splits: !is_quoted, is_safe_in_arithmetic: value.is_safe_in_arithmetic() },
    }
}

fn push_elements(pieces: &mut Pieces, list: &Value, is_quoted: bool) {
    let Value::List(words) = list else { return pieces.push(piece(list, is_quoted && list.text().is_some())) };
    for (index, word) in words.iter().enumerate() {
        pieces.extend((index > 0).then_some(Piece::Break));
        pieces.push(piece(&Value::of(word), is_quoted && !word.is_many()));
    }
}

impl Walker<'_> {
    pub(super) fn pieces<'t>(
        &mut self,
        parts: &'t [Part],
        span: Span,
        source: &Source,
        state: &mut State,
    ) -> Walked<Pieces<'t>> {
        let mut pieces = Pieces::new();
        for part in parts {
            let first = pieces.len();
            match part {
                Part::Bare(text) => pieces.push(Piece::Bare(text)),
                Part::Quoted(text) => pieces.push(Piece::Quoted(Cow::Borrowed(text))),
                Part::Variable { name: "@", is_quoted } => {
                    push_elements(&mut pieces, &self.value("@", state), *is_quoted);
                }
                Part::Variable { name, is_quoted } => pieces.push(piece(&self.value(name, state), *is_quoted)),
                Part::Bytes => pieces.push(piece(&Value::Unknown, true)),
                _ => self.nested(span, |walker| walker.expansion(part, span, source, state, &mut pieces))?,
            }
            for piece in pieces.iter().skip(first) {
                match piece {
                    Piece::Quoted(Cow::Owned(text)) | Piece::Unquoted(text) => self.spend(text.len(), span)?,
                    Piece::Break => self.spend(0, span)?,
                    _ => {}
                }
            }
        }
        Ok(pieces)
    }

    fn expansion(
        &mut self,
        part: &Part,
        span: Span,
        source: &Source,
        state: &mut State,
        into: &mut Pieces,
    ) -> Walked<()> {
        match part {
            Part::Parameter(parameter) => self.parameter(parameter, span, source, state, into)?,
            Part::Substitution { list, is_quoted } => {
                self.list(list, source, state.clone())?;
                into.push(piece(&self.output(list, source, state), *is_quoted));
            }
            Part::Backticks { script, is_quoted } => {
                let origin = self.origin_of_backticks(script, span, source);
                self.script(script, origin, state.clone(), false)?;
                let output = if script == "pwd" { self.output_of_pwd(state) } else { Value::Unknown };
                into.push(piece(&output, *is_quoted));
            }
            Part::Process(list) => {
                self.in_background(|walker| walker.list(list, source, state.clone()))?;
                into.push(Piece::Quoted(PROCESS_FILE.into()));
            }
            Part::Arithmetic(parts) => {
                self.arithmetic_parts(parts, span, source, state)?;
                into.push(NUMBER);
            }
            Part::Array(words) => {
                let elements = self.expand_all(words, source, state)?;
                self.note_loose_matches(&elements, span, state);
                into.push(piece(&Value::Unknown, true));
            }
            _ => {}
        }
        Ok(())
    }

    fn origin_of_backticks(&self, script: &str, word: Span, source: &Source) -> Origin {
        let text = word.of(self.text);
        let ends = text.find('`').zip(text.rfind('`'));
        let span = ends.map_or(word, |(first, last)| Span { start: word.start + first, end: word.start + last + 1 });
        source.origin.of_word(script, span, self.text)
    }

    /// What a substitution prints, for the few that agents use to spell a value out.
    fn output(&self, list: &[Step], source: &Source, state: &State) -> Value {
        let Some((Step { node: Node::Simple { assignments, words }, redirections, .. }, before)) = list.split_last()
        else {
            return Value::Unknown;
        };
        let words: Option<SmallVec<[&str; 2]>> = words.iter().map(crate::shell::syntax::Word::bare).collect();
        let is_plain = assignments.is_empty() && before.iter().all(|step| step.then == Separator::Pipe);
        let is_ours = |program: &str| {
            state.bindings.iter().all(|it| &*it.name != "PATH" && it.name.strip_suffix("()") != Some(program))
        };
        let words = words.filter(|words| is_plain && words.first().is_some_and(|program| is_ours(program)));
        match (words.as_deref(), redirections.as_slice()) {
            (Some(["pwd"]), []) => self.output_of_pwd(state),
            (Some(["cat"]), [redirection]) if redirection.descriptor.is_none() => match redirection.operator {
                Operator::HereDocument(index) => match source.documents.get(index).map(SmallVec::as_slice) {
                    Some([Part::Quoted(text)]) => Value::Text(text.trim_end_matches('\n').into()),
                    _ => Value::Unknown,
                },
                _ => Value::Unknown,
            },
            (Some(["wc", "-l" | "-c" | "-w" | "-m"] | ["date", "+%s" | "+%s%N"] | ["nproc"]), _) => Value::Number,
            (Some(["mktemp"] | ["mktemp", "-d"]), []) if state.get("TMPDIR").is_none() => {
                let prefix = std::env::temp_dir().join("tmp.").to_string_lossy().into_owned();
                if prefix.contains([' ', '\\', '*', '?', '[']) {
                    Value::Unknown
                } else {
                    Value::Name(Name::Other(prefix.into()))
                }
            }
            (Some(["git", words @ ..]), _) if keeps_output(redirections) => {
                name_from_git(words).map_or(Value::Unknown, Value::Name)
            }
            _ => Value::Unknown,
        }
    }

    fn output_of_pwd(&self, state: &State) -> Value {
        if state.get("pwd()").is_some() { Value::Unknown } else { self.path_value(state.folder()) }
    }

    fn parameter(
        &mut self,
        parameter: &Parameter,
        span: Span,
        source: &Source,
        state: &mut State,
        into: &mut Pieces,
    ) -> Walked<()> {
        let Parameter { prefix, name, index, operator, operand, is_quoted } = parameter;
        let is_each = *name == "@" || matches!(index.as_deref(), Some([Part::Bare("@")]));
        let is_all = is_each || matches!(index.as_deref(), Some([Part::Bare("*")]));
        if let Some(index) = index.as_deref().filter(|_| !is_all) {
            self.arithmetic_parts(index, span, source, state)?;
        }
        // The operand is expanded only in some cases.
        let before = state.clone();
        let operand = self.pieces(operand, span, source, state)?;
        *state = before.merge(state);
        let value = self.value(name, state);
        let is_plain_name = matches!(&value, Value::Text(text) if crate::shell::syntax::is_name(text));
        // `${!x}` and `${x@P}` run the substitutions in a value.
        if (*prefix == "!" && !is_all && !is_plain_name) || (*operator == "@" && operand.contains(&Piece::Bare("P"))) {
            self.add_hidden_command(span);
        }
        match *operator {
            ":" => self.arithmetic(&operand, span, state)?,
            ":=" | "=" => self.assign(state, name, Value::Unknown, false, span)?,
            _ => {}
        }
        match (*prefix, *operator, &value) {
            ("#", ..) => into.push(NUMBER),
            ("", "", _) if is_each => push_elements(into, state.get(name).unwrap_or(&value), *is_quoted),
            ("", _, Value::Text(text)) if index.is_none() => {
                into.push(piece(&edited(text, operator, &operand), *is_quoted));
            }
            ("", ":-" | "-", _) if !is_each && value.is_safe_in_arithmetic() && is_digits(&operand) => {
                into.push(piece(&Value::Inherited, *is_quoted));
            }
            _ => {
                let splits = is_each
                    || *prefix == "!"
                    || operand.iter().any(|it| matches!(it, Piece::Break | Piece::Unknown { splits: true, .. }));
                into.push(piece(&Value::Unknown, *is_quoted && !splits));
            }
        }
        Ok(())
    }
}

/// The one commit or branch that git prints, given `words`. `rev-parse` repeats a word that names a file.
fn name_from_git(words: &[&str]) -> Option<Name> {
    let is_plain = |word: &&str| !word.starts_with(['-', '~']) && !word.contains(['*', '?', '[', '{', ':']);
    let other = Name::Other("".into());
    match words {
        ["rev-parse", "HEAD"] | ["rev-parse", "--short" | "--verify", "HEAD"] => Some(Name::Commit),
        ["merge-base", commits @ ..] => commits.iter().all(is_plain).then_some(Name::Commit),
        ["branch", "--show-current"] => Some(other),
        ["rev-parse", "--short" | "--verify" | "--abbrev-ref", commit] => is_plain(commit).then_some(other),
        ["rev-parse", commits @ ..] => commits.iter().all(is_plain).then_some(other),
        _ => None,
    }
}

fn is_digits(pieces: &[Piece]) -> bool {
    matches!(pieces, [Piece::Bare(text)] if text.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Each end of a value is tried against the pattern, so a long one is left as not known.
const LONGEST_EDITED: usize = 512;

/// The value of `${text OPERATOR operand}`.
fn edited(text: &str, operator: &str, operand: &[Piece]) -> Value {
    let mut pattern = String::new();
    for piece in operand {
        match piece {
            Piece::Bare(bare) if !bare.contains(['~', '(']) => pattern.push_str(bare),
            _ => return Value::Unknown,
        }
    }
    let cuts = || text.char_indices().map(|(at, _)| at).chain([text.len()]).filter_map(|at| text.split_at_checked(at));
    let glob = pattern::glob(&pattern).filter(|_| text.len() <= LONGEST_EDITED && pattern.matches('*').count() < 3);
    // omp's shell takes no empty match.
    let glob = glob.filter(|glob| !glob.matches(""));
    let result = match (operator, glob) {
        (":-" | "-" | ":?" | "?", _) if !text.is_empty() => Some(text),
        (":-", _) => Some(pattern.as_str()),
        ("#", Some(glob)) => cuts().find(|(start, _)| glob.matches(start)).map(|(_, rest)| rest),
        ("##", Some(glob)) => cuts().rfind(|(start, _)| glob.matches(start)).map(|(_, rest)| rest),
        ("%", Some(glob)) => cuts().rfind(|(_, end)| glob.matches(end)).map(|(rest, _)| rest),
        ("%%", Some(glob)) => cuts().find(|(_, end)| glob.matches(end)).map(|(rest, _)| rest),
        _ => return Value::Unknown,
    };
    Value::of(&Word::new(result.unwrap_or(text), Span::default()))
}
