//! Reading and setting variables.

use std::sync::Arc;

use super::pieces::Piece;
use super::source::Source;
use super::state::{Binding, State, Value};
use super::{Walked, Walker};
use crate::disk::Location;
use crate::shell::syntax::{Assignment, Part};
use crate::shell::{Fault, ParseError, Span, Variable};

/// Variables and functions that one line may define.
const MOST_BINDINGS: usize = 256;

/// Bash itself gives these text from the line, or from what the line reads.
fn is_set_by_bash(name: &str) -> bool {
    matches!(name, "_" | "REPLY" | "MAPFILE" | "OPTARG" | "FUNCNAME" | "DIRSTACK" | "PWD" | "OLDPWD" | "*" | "@" | "0")
        || name.starts_with("BASH")
}

/// Bash keeps its own number in these, and evaluates what is assigned to them as arithmetic.
fn is_number_of_bash(name: &str) -> bool {
    matches!(
        name,
        "?" | "#" | "$" | "!" | "RANDOM" | "SRANDOM" | "SECONDS" | "LINENO" | "OPTIND" | "HISTCMD" | "BASHPID"
    ) || matches!(name, "UID" | "EUID" | "PPID" | "PIPESTATUS" | "GROUPS" | "EPOCHSECONDS" | "EPOCHREALTIME")
}

fn is_upper_case(name: &str) -> bool {
    name.bytes().any(|byte| byte.is_ascii_uppercase()) && !name.bytes().any(|byte| byte.is_ascii_lowercase())
}

/// Whether programs may get it. An upper-case variable may have been exported before the line started.
pub fn reaches_programs(binding: &Binding) -> bool {
    binding.is_exported || (is_upper_case(&binding.name) && !binding.name.ends_with(')'))
}

pub fn environment(state: &State) -> Vec<Variable> {
    let text = |value: &Value| if let Value::Text(text) = value { Some(Arc::clone(text)) } else { None };
    let bindings = state.bindings.iter().filter(|binding| reaches_programs(binding));
    bindings.map(|binding| Variable { name: binding.name.clone(), value: text(&binding.value) }).collect()
}

impl Walker<'_> {
    pub(super) fn path_value(&self, folder: Option<&Location>) -> Value {
        folder.map_or(Value::Unknown, |folder| Value::Text(self.context.spelling(folder).as_ref().into()))
    }

    /// The value of `$name`. That of `$@` is a list.
    pub(super) fn value(&self, name: &str, state: &State) -> Value {
        if let Ok(position) = name.parse::<usize>() {
            return match (state.get("@"), position.checked_sub(1)) {
                (Some(Value::List(words)), Some(index))
                    if !words.iter().take(position).any(crate::shell::Word::is_many) =>
                {
                    words.get(index).map_or(Value::Text("".into()), Value::of)
                }
                (_, None) => state.get("0").cloned().unwrap_or(Value::Unknown),
                _ => Value::Unknown,
            };
        }
        match (name, state.get(name)) {
            _ if is_number_of_bash(name) => Value::Number,
            ("@", Some(list)) => list.clone(),
            ("PWD", None) => self.path_value(state.folder()),
            ("OLDPWD", None) if state.places.len() == 1 => {
                self.path_value(state.places.first().and_then(|it| it.previous.as_ref()))
            }
            ("HOME", None) if !state.has_unknown_home => self.path_value(self.line.home.as_ref()),
            (_, Some(Value::List(_))) => Value::Unknown,
            _ if is_set_by_bash(name) => Value::Unknown,
            (_, value) => value.cloned().unwrap_or(Value::Inherited),
        }
    }

    pub(super) fn bind(
        &mut self,
        state: &mut State,
        name: &str,
        value: Value,
        exports: bool,
        span: Span,
    ) -> Walked<()> {
        self.spend(state.bindings.len() * 8, span)?;
        state.set(name, value, exports);
        if state.bindings.len() > MOST_BINDINGS {
            Err(ParseError { fault: Fault::TooMuchWork, at: span.start })
        } else {
            Ok(())
        }
    }

    pub(super) fn assign(
        &mut self,
        state: &mut State,
        name: &str,
        mut value: Value,
        exports: bool,
        span: Span,
    ) -> Walked<()> {
        let is_plain = matches!(&value, Value::Text(text) if !text.contains(['$', '`', '\\']));
        // Bash expands these when it traces or starts, and takes aliases, programs and functions from the others.
        let holds_code = (matches!(name, "PS4" | "BASH_ENV") && !is_plain)
            || matches!(name, "BASH_ALIASES" | "BASH_CMDS")
            || name.starts_with("BASH_FUNC_")
            // As with `git -c`, an alias may stand for any command.
            || (name.starts_with("GIT_CONFIG_") && value.text().is_some_and(|text| text.to_ascii_lowercase().contains("alias.")));
        if holds_code || (is_number_of_bash(name) && !value.is_safe_in_arithmetic()) {
            self.add_hidden_command(span);
        }
        if state.has_odd_variables {
            state.forget(|binding| !binding.name.ends_with(')'));
            value = Value::Unknown;
        }
        self.note_set(name);
        self.bind(state, name, value, exports, span)
    }

    pub(super) fn assignment(
        &mut self,
        assignment: &Assignment,
        exports: bool,
        source: &Source,
        state: &mut State,
    ) -> Walked<()> {
        let Assignment { name, index, appends, value } = assignment;
        let span = source.origin.span(value.span);
        let new = if let [Part::Array(words)] = value.parts.as_slice() {
            let elements = self.expand_all(words, source, state)?;
            self.note_loose_matches(&elements, span, state);
            Value::list(&elements)
        } else {
            let pieces = self.pieces(&value.parts, span, source, state)?;
            match pieces.as_slice() {
                [Piece::Unknown { splits: false, is_safe_in_arithmetic: true }] if is_arithmetic(&value.parts) => {
                    Value::Number
                }
                [Piece::Name { name, .. }] => Value::Name(name.clone()),
                [Piece::Unknown { is_safe_in_arithmetic: true, .. }] => Value::Inherited,
                _ => Value::of(&self.join(&pieces, span, state)),
            }
        };
        if let Some(index) = index {
            self.arithmetic_parts(index, span, source, state)?;
        }
        let value = match (state.get(name), new) {
            _ if index.is_some() => Value::Unknown,
            (Some(Value::Text(old)), Value::Text(new)) if *appends => {
                self.spend(old.len(), span)?;
                Value::Text([&**old, &new].concat().into())
            }
            _ if *appends => Value::Unknown,
            (_, new @ Value::List(_)) if !exports => new,
            // Text replaces only the first element of an array.
            (Some(Value::List(_)), _) | (_, Value::List(_)) => Value::Unknown,
            (_, new) => new,
        };
        self.assign(state, name, value, exports, span)
    }
}

fn is_arithmetic(parts: &[Part]) -> bool {
    matches!(
        parts,
        [Part::Arithmetic(_) | Part::Substitution { .. } | Part::Variable { name: "?" | "!" | "$" | "#", .. }]
    )
}
