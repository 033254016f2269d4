//! Arithmetic and `[[`. Bash evaluates a variable's value as arithmetic too, so `a[$(command)]` in one runs the command.

use super::pieces::Piece;
use super::source::Source;
use super::state::{State, Value};
use super::{Walked, Walker};
use crate::shell::programs::Input;
use crate::shell::programs::Usage;
use crate::shell::syntax::{self, Part, is_name};
use crate::shell::{Span, Word};

impl Walker<'_> {
    pub(super) fn arithmetic_parts(
        &mut self,
        parts: &[Part],
        span: Span,
        source: &Source,
        state: &mut State,
    ) -> Walked<()> {
        let pieces = self.pieces(parts, span, source, state)?;
        self.arithmetic(&pieces, span, state)
    }

    pub(super) fn arithmetic(&mut self, pieces: &[Piece], span: Span, state: &mut State) -> Walked<()> {
        let mut text = String::new();
        for piece in pieces {
            text.push_str(match piece {
                Piece::Bare(known) => known,
                Piece::Quoted(known) => known,
                Piece::Unquoted(known) => known,
                Piece::Unknown { is_safe_in_arithmetic: true, .. } | Piece::Break => " ",
                Piece::Unknown { .. } | Piece::Name { .. } => "$",
            });
        }
        self.arithmetic_text(&text, span, state)
    }

    pub(super) fn arithmetic_text(&mut self, text: &str, span: Span, state: &mut State) -> Walked<()> {
        let names = || text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').filter(|name| is_name(name));
        if text.contains(['$', '`']) || names().any(|name| !self.value(name, state).is_safe_in_arithmetic()) {
            self.add_hidden_command(span);
        }
        let compared = ["<<=", ">>="].iter().fold(text.to_owned(), |text, shift| text.replace(shift, "+="));
        let plain = ["==", "!=", "<=", ">="].iter().fold(compared, |text, comparison| text.replace(comparison, " "));
        if plain.contains('=') || plain.contains("++") || plain.contains("--") {
            for name in names() {
                let is_number = state.get(name).is_some() || plain.contains(&[name, "="].concat());
                self.spend(plain.len() / 8, span)?;
                self.assign(state, name, if is_number { Value::Number } else { Value::Inherited }, false, span)?;
            }
        }
        Ok(())
    }

    /// `[[ … ]]`
    pub(super) fn test(
        &mut self,
        words: &[syntax::Word],
        span: Span,
        source: &Source,
        state: &mut State,
    ) -> Walked<()> {
        let is_comparison = |index: Option<usize>| {
            let word = index.and_then(|index| words.get(index)?.bare());
            matches!(word, Some("-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge"))
        };
        let mut expanded = vec![Word::new("[[", span)];
        for (index, word) in words.iter().enumerate() {
            let span = source.origin.span(word.span);
            let pieces = self.pieces(&word.parts, span, source, state)?;
            if is_comparison(index.checked_sub(1)) || is_comparison(Some(index + 1)) {
                self.arithmetic(&pieces, span, state)?;
            }
            expanded.push(self.join(&pieces, span, state));
        }
        let command = self.add_command(Vec::new(), span);
        self.check_tested_variables(&expanded);
        let mut usage = Usage::new(&self.context, state.folder(), span, &Input::Inherited);
        usage.describe(&expanded);
        let description = usage.finish();
        self.note_usage(command, description, source.origin);
        self.set_words(command, expanded);
        Ok(())
    }

    /// `-v` evaluates the index in `name[index]`.
    pub(super) fn check_tested_variables(&mut self, words: &[Word]) {
        for pair in words.windows(2) {
            if let [operator, name] = pair
                && operator.is("-v")
                && !name.known().is_some_and(is_name)
            {
                self.add_hidden_command(name.span);
            }
        }
    }
}
