//! The builtins that change the shell's own state.

use super::commands::{Call, function_named};
use super::state::{Outcome, State, Value};
use super::{Walked, Walker};
use crate::shell::syntax::{is_name, name_length};
use crate::shell::{Cause, Effect, Word, Wrapper};

/// The names that `set -o` takes for options that change nothing that is followed here.
const PLAIN_OPTIONS: [&str; 8] =
    ["errexit", "errtrace", "functrace", "noclobber", "nounset", "pipefail", "verbose", "xtrace"];

pub fn declares(name: &str) -> bool {
    matches!(name, "declare" | "export" | "local" | "readonly" | "typeset")
}

/// Whether the command may keep its leading variables, as the special builtins of POSIX and functions may.
pub fn keeps_variables(words: &[Word], state: &State) -> bool {
    let name = words.first().and_then(Word::known).unwrap_or_default();
    declares(name)
        || matches!(name, ":" | "." | "source" | "eval" | "set" | "shift" | "trap" | "unset" | "exec")
        || function_named(name, state).is_some()
}

impl Walker<'_> {
    /// `None` if it is a program, or a builtin that the table describes.
    pub(super) fn builtin(&mut self, name: &str, call: Call, before: &State) -> Walked<Option<Outcome>> {
        let arguments = call.words.get(1..).unwrap_or_default();
        let mut state = before.clone();
        match name {
            "cd" | "pushd" | "popd" => return Ok(Some(self.change_folder(name, call, before))),
            "eval" => return self.eval(call, state).map(Some),
            "exit" => {
                return Ok(Some(
                    Outcome::same(state).reached_if(arguments.len() > 1 || arguments.iter().any(Word::may_be_option)),
                ));
            }
            "break" | "continue" | "return" => self.jumped = Some(self.with_jumps(state.clone())),
            "set" => self.set(call, &mut state),
            "shopt" if arguments.iter().any(|it| it.may_be("keyword") || it.may_be("histexpand")) => {
                self.add_hidden_command(call.span);
            }
            "shopt" => state.has_odd_options |= arguments.len() > 1,
            "shift" => shift(arguments, &mut state),
            "trap" => self.trap(call, &state),
            "read" => self.read(call, "dinNptu", &mut state)?,
            "mapfile" | "readarray" => self.read(call, "dnOsuc", &mut state)?,
            "getopts" => self.set_unknown(call, arguments.get(1), &mut state)?,
            "unset" => self.unset(call, &mut state)?,
            "let" => {
                for word in arguments {
                    self.arithmetic_text(word.known().unwrap_or("$"), word.span, &mut state)?;
                }
            }
            "printf" => self.set_by_option(call, 'v', &mut state)?,
            "wait" => self.set_by_option(call, 'p', &mut state)?,
            _ if declares(name) => self.declare(name, call, &mut state)?,
            _ => {
                match name {
                    "test" | "[" => self.check_tested_variables(arguments),
                    // These give a name another meaning, or run text of their own choosing.
                    "alias" | "enable" | "fc" | "compgen" | "complete" | "bind" | "hash" | "jobs"
                        if redefines(name, arguments) =>
                    {
                        self.add_hidden_command(call.span);
                    }
                    _ => {}
                }
                return Ok(None);
            }
        }
        self.note_environment(call.command, &state);
        Ok(Some(Outcome::same(state)))
    }

    fn eval(&mut self, call: Call, state: State) -> Walked<Outcome> {
        let skipped = 1 + usize::from(call.words.get(1).is_some_and(|first| first.is("--")));
        let script = crate::shell::programs::joined(call.words.get(skipped..).unwrap_or_default(), call.span);
        let is_runner = self.wrapper.is_some_and(|wrapper| wrapper.is_runner);
        let outer = self.wrapper.replace(Wrapper { command: call.command, word: call.words.len() - 1, is_runner });
        let outcome = self.script_of(&script, call.origin, state, false);
        self.wrapper = outer;
        outcome
    }

    fn trap(&mut self, call: Call, state: &State) {
        let mut arguments = call.words.iter().skip(1).skip_while(|word| word.is("--"));
        let Some(script) = arguments.next().filter(|script| !matches!(script.known(), Some("" | "-" | "-p" | "-l")))
        else {
            return;
        };
        // Other traps run in the middle of the line, and may change its folder and variables.
        let is_at_end = arguments
            .all(|signal| matches!(signal.known(), Some("0" | "EXIT" | "INT" | "TERM" | "HUP" | "SIGINT" | "SIGTERM")));
        let Some(text) = script.known() else { return self.add_hidden_command(script.span) };
        self.defer(text, call.origin.of_word(text, script.span, self.text), state);
        if !is_at_end {
            self.note_unseen(call.command, script.span, Cause::Script);
        }
    }

    fn set(&mut self, call: Call, state: &mut State) {
        let mut rest = call.words.get(1..).unwrap_or_default();
        // Alone, it prints every variable.
        self.raise_effect(call.command, if rest.is_empty() { Effect::Reads } else { Effect::Inert });
        while let Some((word, after)) = rest.split_first() {
            let letters = word.known().and_then(|text| text.strip_prefix(['-', '+']));
            let Some(letters) = letters.filter(|letters| !matches!(*letters, "" | "-")) else {
                state.has_odd_options |= word.may_be_option() && word.known().is_none();
                // Unlike `--`, a last `-` keeps the arguments. So does an option that bash refuses.
                if letters == Some("") && after.is_empty() {
                    return;
                }
                let arguments = Value::list(if letters.is_some() { after } else { rest });
                return state.set("@", if state.has_odd_options { Value::Unknown } else { arguments }, false);
            };
            rest = after;
            for letter in letters.chars() {
                let name = rest.split_first().filter(|_| letter == 'o').map(|(name, after)| (rest = after, name).1);
                let is_plain =
                    "euxvCET".contains(letter) || name.is_some_and(|it| PLAIN_OPTIONS.iter().any(|plain| it.is(plain)));
                // With `-k`, an argument may be a variable instead. With `-H`, `!` repeats earlier text.
                if matches!(letter, 'k' | 'H') || name.is_some_and(|it| it.may_be("keyword") || it.may_be("histexpand"))
                {
                    self.add_hidden_command(call.span);
                } else if letter == 'a' || name.is_some_and(|it| it.is("allexport")) {
                    self.raise_effect(call.command, Effect::Changes);
                } else {
                    state.has_odd_options |= !is_plain;
                }
            }
        }
    }

    /// Sets the variable that `name` names to a value that is not known. An index in the name would be evaluated.
    fn set_unknown(&mut self, call: Call, name: Option<&Word>, state: &mut State) -> Walked<()> {
        match name.map(|name| name.known().filter(|name| is_name(name))) {
            Some(Some(name)) => self.assign(state, name, Value::Unknown, false, call.span)?,
            Some(None) => self.add_hidden_command(call.span),
            None => {}
        }
        Ok(())
    }

    /// Follows `printf -v NAME` and `wait -p NAME`, before whose letter `-f` and `-n` may stand.
    fn set_by_option(&mut self, call: Call, letter: char, state: &mut State) -> Walked<()> {
        let mut words = call.words.iter().skip(1);
        while let Some(word) = words.next() {
            let letters = word.prefix().strip_prefix('-').unwrap_or_default();
            if let Some(rest) = letters.trim_start_matches(['f', 'n']).strip_prefix(letter) {
                let attached = word.after(word.prefix().len() - rest.len());
                self.set_unknown(call, if attached.is("") { words.next() } else { Some(&attached) }, state)?;
            } else if letter == 'v' {
                // A format that is not known may be `-vNAME`, if another word follows to be the format.
                let may_end_name = word.suffix().ends_with(']') || is_name(&format!("_{}", word.suffix()));
                if word.known().is_none() && word.may_be_option() && may_end_name && (word.is_many() || words.len() > 0)
                {
                    self.add_hidden_command(word.span);
                }
                break;
            }
        }
        Ok(())
    }

    /// `valued` has the options whose value is no variable's name.
    fn read(&mut self, call: Call, valued: &str, state: &mut State) -> Walked<()> {
        let mut words = call.words.iter().skip(1);
        while let Some(word) = words.next() {
            let Some(letters) = word.known().and_then(|text| text.strip_prefix('-')) else {
                self.set_unknown(call, Some(word), state)?;
                continue;
            };
            let Some(at) = letters.find(|letter| valued.contains(letter) || matches!(letter, 'a' | 'C')) else {
                continue;
            };
            let attached = word.after(at + 2);
            let value = if attached.is("") { words.next() } else { Some(&attached) };
            match letters.as_bytes().get(at) {
                Some(b'a') => self.set_unknown(call, value, state)?,
                Some(b'C') => self.add_hidden_command(call.span),
                _ if value.is_some_and(Word::is_many) => self.add_hidden_command(call.span),
                _ => {}
            }
        }
        Ok(())
    }

    fn unset(&mut self, call: Call, state: &mut State) -> Walked<()> {
        for word in call.words.iter().skip(1).filter(|word| !word.known().is_some_and(|text| text.starts_with('-'))) {
            state.forget(|binding| binding.name.strip_suffix("()") == word.known());
            match word.known().filter(|name| is_name(name)) {
                // It may uncover the value that a `local` hid.
                Some(name) if state.get(name).is_some() => {
                    self.assign(state, name, Value::Unknown, false, call.span)?;
                }
                Some(name) => self.assign(state, name, Value::Inherited, false, call.span)?,
                None => self.add_hidden_command(call.span),
            }
        }
        Ok(())
    }

    fn declare(&mut self, builtin: &str, call: Call, state: &mut State) -> Walked<()> {
        let arguments = call.words.get(1..).unwrap_or_default();
        let count =
            arguments.iter().take_while(|word| word.known().is_some_and(|text| text.starts_with(['-', '+']))).count();
        let (options, names) = arguments.split_at(count);
        let given: foldhash::HashSet<char> = options.iter().flat_map(|option| option.prefix().chars()).collect();
        let has = |letters: &str| letters.chars().any(|letter| given.contains(&letter));
        // Integers and references evaluate what they are given, and an exported function replaces a program.
        if has("if") || (has("n") && builtin != "export") {
            self.add_hidden_command(call.span);
        }
        self.raise_effect(call.command, if names.is_empty() || has("pF") { Effect::Reads } else { Effect::Inert });
        let exports = builtin == "export" || has("x");
        for word in names {
            let (name, rest) = word.prefix().split_at(name_length(word.prefix()));
            let value = rest.strip_prefix('=').map(|_| word.after(name.len() + 1));
            // For an array, a value in parentheses is expanded once more.
            let is_array = has("aA") || matches!(state.get(name), Some(Value::List(_)));
            let is_literal = word
                .span
                .of(self.text)
                .strip_prefix(name)
                .is_some_and(|it| it.starts_with("=(") || it.starts_with("+=("));
            let assigned = rest.find('=').map(|at| word.after(name.len() + at + 1));
            let hides = is_array
                && !is_literal
                && assigned.is_some_and(|it| it.known().is_none_or(|text| text.starts_with('(')));
            if name.is_empty()
                || word.is_many()
                || hides
                || !(value.is_some() || rest.starts_with("+=") || word.is(name))
            {
                self.add_hidden_command(word.span);
                continue;
            }
            let value = match value {
                // Outside a function, `local` fails.
                Some(value) if !has("luaAn") && !is_array && (builtin != "local" || self.calls > 0) => {
                    Value::of(&value)
                }
                None if word.is(name) && matches!(builtin, "export" | "readonly") && !has("n") => {
                    state.get(name).cloned().unwrap_or(Value::Inherited)
                }
                _ => Value::Unknown,
            };
            if !matches!(builtin, "export" | "readonly") {
                self.locals.push(name.to_owned());
            }
            self.assign(state, name, value, exports, call.span)?;
        }
        state.has_odd_variables |= builtin == "readonly" || has("rlun");
        Ok(())
    }
}

fn redefines(builtin: &str, arguments: &[Word]) -> bool {
    let has = |letter| {
        arguments.iter().any(|word| word.known().is_none_or(|text| text.starts_with('-') && text.contains(letter)))
    };
    match builtin {
        "alias" => arguments.iter().any(|word| word.known().is_none_or(|text| text.contains('='))),
        "hash" => has('p'),
        "jobs" => has('x'),
        "compgen" | "complete" => has('C') || has('W') || has('F'),
        _ => builtin == "fc" || !arguments.is_empty(),
    }
}

fn shift(arguments: &[Word], state: &mut State) {
    let count = arguments.first().map_or(Some(1), |count| count.known()?.parse::<usize>().ok());
    let value = match (state.get("@"), count) {
        (None, _) => return,
        (Some(Value::List(words)), Some(count)) if !words.iter().any(Word::is_many) => {
            Value::list(words.get(count..).unwrap_or(words))
        }
        _ => Value::Unknown,
    };
    state.set("@", value, false);
}
