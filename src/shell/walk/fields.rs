//! The second half of expanding a word: braces, `~`, splitting into words, and globs.

use super::pieces::Piece;
use super::source::Source;
use super::state::{Name, State, Value};
use super::{Walked, Walker, braces};
use crate::shell::syntax::{self, Part, name_length};
use crate::shell::{Span, Word, pattern};

/// A word in the making.
#[derive(Clone, Default)]
#[expect(clippy::struct_excessive_bools, reason = "Each piece of the word sets its own.")]
struct Field {
    text: String,
    /// The text with its quoted wildcards escaped.
    pattern: String,
    /// Where in `text` the first and the last unknown piece lie.
    unknown: Option<(usize, usize)>,
    /// An empty word counts only if it has quotes.
    is_quoted: bool,
    /// The name, if that is its one unknown piece.
    name: Option<Name>,
    /// Whether each unknown piece is a name.
    has_only_names: bool,
    /// Whether an unquoted name may leave no word at all.
    may_vanish: bool,
    /// Whether it lies at the edge of a value that may be split, and so counts only if it has text of its own.
    adjoins_split: bool,
}

impl Field {
    fn push_bare(&mut self, text: &str) {
        self.text.push_str(text);
        self.pattern.push_str(text);
    }

    fn push_quoted(&mut self, text: &str) {
        self.text.push_str(text);
        pattern::escape_into(&mut self.pattern, text);
        self.is_quoted = true;
    }

    fn push_name(&mut self, name: &Name, is_quoted: bool) {
        let is_first = self.unknown.is_none();
        let has_only_names = self.has_only_names || is_first;
        self.push_quoted(if let Name::Other(prefix) = name { prefix } else { "" });
        self.push_unknown();
        (self.name, self.has_only_names, self.may_vanish) =
            (is_first.then(|| name.clone()), has_only_names, !is_quoted);
    }

    fn push_unknown(&mut self) {
        (self.name, self.has_only_names) = (None, false);
        self.unknown = Some((self.unknown.map_or(self.text.len(), |(first, _)| first), self.text.len()));
    }

    /// Whether it is a commit, or a range such as `COMMIT..HEAD`. Other text could name a file if git prints nothing.
    fn is_commit(&self) -> bool {
        let is_branch = |end: &str| end.starts_with(char::is_alphanumeric) && !end.contains(['.', ':']);
        let is_range = self.text.starts_with("..") && is_branch(self.text.trim_start_matches('.'));
        self.name == Some(Name::Commit) && self.unknown == Some((0, 0)) && (self.text.is_empty() || is_range)
    }

    /// `.env` for `"$D"/.env*`. `None` unless its last name has text and ends in `*`, where the word's suffix says nothing.
    fn shortest_end(&self) -> Option<String> {
        let known = self.text.get(self.unknown.map_or(0, |(_, last)| last)..)?.strip_suffix('*')?;
        let name = known.rsplit_once('/').map(|(_, name)| name).or(self.unknown.is_none().then_some(known))?;
        (!name.is_empty()).then(|| name.replace('*', ""))
    }

    /// Whether it is a glob such as `folder/*`.
    fn takes_all(&self) -> bool {
        let pattern = self.pattern.trim_end_matches('/');
        let (folder, name) = pattern.rsplit_once('/').unwrap_or(("", pattern));
        matches!(name, "*" | "**" | ".*" | ".[!.]*" | ".[^.]*" | ".??*")
            && self.unknown.is_none()
            && pattern::literal(folder).is_some()
    }

    fn has_wildcards(&self) -> bool {
        self.pattern.contains(['*', '?', '[']) && pattern::literal(&self.pattern).is_none()
    }

    /// With `is_glob`, it stands for whatever its wildcards may match.
    fn into_word(self, is_glob: bool, span: Span) -> Word {
        let (mut first, mut last) = match self.unknown {
            None if !is_glob => return Word::new(self.text, span),
            ends => ends.unwrap_or((self.text.len(), 0)),
        };
        if is_glob {
            first = first.min(self.text.find(['*', '?', '[', '\\']).unwrap_or(first));
            last = last.max(self.text.rfind(['*', '?', ']', '\\']).map_or(last, |at| at + 1));
        }
        let (prefix, suffix) = (self.text.get(..first).unwrap_or_default(), self.text.get(last..).unwrap_or_default());
        let word = Word::between(prefix, suffix, is_glob || (self.may_vanish && self.text.is_empty()), span);
        let word = match self.shortest_end().filter(|_| is_glob) {
            Some(end) => word.with_shortest_end(end),
            None if self.is_commit() && !is_glob => word.being_commit(),
            None => word,
        };
        if self.has_only_names && !is_glob && !self.text.starts_with('-') { word.being_no_option() } else { word }
    }
}

impl Walker<'_> {
    pub(super) fn expand_all(
        &mut self,
        words: &[syntax::Word],
        source: &Source,
        state: &mut State,
    ) -> Walked<Vec<Word>> {
        let mut expanded = Vec::with_capacity(words.len());
        for word in words {
            self.expand(word, source, state, &mut expanded)?;
        }
        Ok(expanded)
    }

    pub(super) fn expand(
        &mut self,
        word: &syntax::Word,
        source: &Source,
        state: &mut State,
        into: &mut Vec<Word>,
    ) -> Walked<()> {
        let (span, first) = (source.origin.span(word.span), into.len());
        match word.parts.as_slice() {
            [Part::Bare(text)] if !text.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'[' | b'{' | b'~')) => {
                into.push(Word::new(*text, span));
            }
            [Part::Quoted(text)] => into.push(Word::new(&**text, span)),
            parts => {
                let pieces = self.pieces(parts, span, source, state)?;
                self.expand_braces(&pieces, span, state, into)?;
            }
        }
        for word in into.iter_mut().skip(first) {
            self.spend(word.prefix().len(), span)?;
            self.hide_omp_url(word);
        }
        Ok(())
    }

    fn expand_braces(&mut self, pieces: &[Piece], span: Span, state: &State, into: &mut Vec<Word>) -> Walked<()> {
        if state.is_dash || !braces::has_braces(pieces) {
            return self.split(pieces, span, state, into);
        }
        self.expanded_braces += 1;
        // Bash expands braces first, so that `$a{b,c}` reads `$ab` and `$ac`.
        let extends_name = |pair: &[Piece]| match pair {
            [Piece::Unquoted(_) | Piece::Name { .. }, Piece::Bare(next)] => {
                next.starts_with(|it: char| it.is_ascii_alphanumeric() || it == '_')
            }
            [Piece::Unquoted(_), Piece::Quoted(_)] => true,
            [Piece::Quoted(dollar), _] => dollar == "$",
            _ => false,
        };
        let size: usize = pieces.iter().map(|piece| piece.text().map_or(0, str::len)).sum();
        let words = (size < 4096 && !state.has_odd_options).then(|| braces::expand(pieces)).flatten();
        let Some(words) = words.filter(|words| !words.iter().any(|word| word.windows(2).any(extends_name))) else {
            into.push(Word::anything(span));
            return self.spend(size, span);
        };
        for word in &words {
            self.spend(size, span)?;
            self.split(word, span, state, into)?;
        }
        Ok(())
    }

    /// Expands a word that is neither split nor matched against files, such as the value of an assignment.
    pub(super) fn unsplit(&mut self, word: &syntax::Word, source: &Source, state: &mut State) -> Walked<Word> {
        let span = source.origin.span(word.span);
        let pieces = self.pieces(&word.parts, span, source, state)?;
        Ok(self.join(&pieces, span, state))
    }

    pub(super) fn join(&self, pieces: &[Piece], span: Span, state: &State) -> Word {
        let mut field = Field::default();
        for (index, piece) in pieces.iter().enumerate() {
            match (piece, piece.text()) {
                (Piece::Bare(text), _) if index == 0 => self.push_start(&mut field, text, pieces.len() == 1, state),
                (Piece::Bare(text), _) if text.contains(":~") => field.push_unknown(),
                (_, Some(text)) => field.text.push_str(text),
                (_, None) => field.push_unknown(),
            }
        }
        let mut word = field.into_word(false, span);
        self.hide_omp_url(&mut word);
        word
    }

    /// Adds the unquoted start of a word, in which `~` counts: at the very start, or after `name=`.
    fn push_start(&self, field: &mut Field, text: &str, is_whole: bool, state: &State) {
        let name = name_length(text);
        let is_assignment = name > 0 && text.get(name..).is_some_and(|rest| rest.starts_with('='));
        let (before, rest) = text.split_at(if is_assignment { name + 1 } else { 0 });
        let (user, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        if (!user.starts_with('~') || (user == "~+" && state.is_dash)) && !text.contains(":~") {
            return field.push_bare(text);
        }
        field.push_bare(before);
        let value = match user {
            _ if text.contains(":~") || (path.is_empty() && !is_whole) => Value::Unknown,
            "~" => self.value("HOME", state),
            "~+" => self.value("PWD", state),
            _ => Value::Unknown,
        };
        match value {
            Value::Text(folder) => field.push_quoted(&folder),
            _ => field.push_unknown(),
        }
        if !text.contains(":~") {
            field.push_bare(path);
        }
    }

    fn split(&mut self, pieces: &[Piece], span: Span, state: &State, into: &mut Vec<Word>) -> Walked<()> {
        let splits_at_blanks = state.get("IFS").is_none();
        let mut field = Field::default();
        for (index, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Bare(text) if index == 0 => {
                    let ends_name =
                        pieces.get(1).is_none_or(|next| matches!(next, Piece::Bare(it) if it.starts_with('/')));
                    self.push_start(&mut field, text, ends_name, state);
                }
                Piece::Bare(text) if text.contains(":~") && field.text.contains('=') => field.push_unknown(),
                Piece::Bare(text) => field.push_bare(text),
                Piece::Quoted(text) => field.push_quoted(text),
                Piece::Unquoted(text) if !text.contains('\\') && (splits_at_blanks || !splits_at(state, text)) => {
                    for (index, run) in text.split(|it| splits_at_blanks && matches!(it, ' ' | '\t' | '\n')).enumerate()
                    {
                        if index > 0 {
                            self.finish(std::mem::take(&mut field), span, state, into)?;
                        }
                        field.push_bare(run);
                    }
                }
                Piece::Unknown { splits: false, .. } => field.push_unknown(),
                Piece::Name { name, is_quoted } if *is_quoted || splits_at_blanks => {
                    field.push_name(name, *is_quoted);
                }
                Piece::Break => self.finish(std::mem::take(&mut field), span, state, into)?,
                Piece::Unquoted(_) | Piece::Unknown { .. } | Piece::Name { .. } => {
                    // Of the words that it may become, the first has the text before it, and the last the text after it.
                    field.push_unknown();
                    field.adjoins_split = true;
                    self.finish(std::mem::take(&mut field), span, state, into)?;
                    if !into.last().is_some_and(|last| *last == Word::anything(span)) {
                        into.push(Word::anything(span));
                    }
                    field.push_unknown();
                    field.adjoins_split = true;
                }
            }
        }
        self.finish(field, span, state, into)
    }

    fn finish(&mut self, field: Field, span: Span, state: &State, into: &mut Vec<Word>) -> Walked<()> {
        let is_glob = field.has_wildcards();
        if field.text.is_empty() && (field.adjoins_split || (field.unknown.is_none() && !field.is_quoted)) {
            return Ok(());
        }
        let (first, takes_all) = (into.len(), is_glob && field.takes_all());
        match (is_glob && field.unknown.is_none())
            .then(|| self.glob(&field.pattern, &field.clone().into_word(true, span), state))
            .flatten()
        {
            Some(matches) if matches.is_empty() => into.push(field.into_word(false, span)),
            Some(matches) => into.extend(matches),
            None => into.push(field.into_word(is_glob, span)),
        }
        into.iter_mut().skip(first).for_each(|word| word.takes_all = takes_all);
        self.spend(0, span)
    }
}

/// Whether the `IFS` that the line has set may split `text`.
fn splits_at(state: &State, text: &str) -> bool {
    let Some(Value::Text(separators)) = state.get("IFS") else { return true };
    separators.len() > 16 || text.contains(|it| separators.contains(it))
}

impl Piece<'_> {
    fn text(&self) -> Option<&str> {
        match self {
            Self::Bare(text) => Some(text),
            Self::Quoted(text) => Some(text),
            Self::Unquoted(text) => Some(text),
            Self::Unknown { .. } | Self::Name { .. } | Self::Break => None,
        }
    }
}

/// The text of a here-document.
pub fn join_document(pieces: &[Piece], span: Span) -> Word {
    let text: Option<String> = pieces.iter().map(Piece::text).collect();
    text.map_or_else(|| Word::anything(span), |text| Word::new(text, span))
}
