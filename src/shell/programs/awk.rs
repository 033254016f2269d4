//! `awk`, whose script may open files and run commands.

use super::arguments::Arguments;
use super::usage::Usage;
use super::wrappers::runs_anything;
use crate::projection::Access;
use crate::shell::Cause;
use crate::shell::syntax::name_length;

/// With these, a script can reach other files than its operands.
const REACHING: [&str; 7] = ["system", "getline", "ARGV", "ARGC", "SYMTAB", "extension", "@"];

pub fn awk(arguments: &Arguments, usage: &mut Usage) {
    let mut files = arguments.operands.as_slice();
    if let Some((script, rest)) = files.split_first().filter(|_| !arguments.has_any(&["-f", "-e"])) {
        files = rest;
        match script.known().filter(|_| !script.is_match) {
            Some(text) if is_self_contained(text) => {}
            Some(text) if runs_commands(text) => {
                usage.note_unknown(script.span, Cause::Script);
                runs_anything(usage, arguments.words.len());
            }
            text => usage.note_unknown(script.span, if text.is_some() { Cause::Script } else { Cause::Word }),
        }
    }
    let is_in_place = arguments.values("-i").any(|library| library.prefix().contains("inplace"));
    for word in files {
        let name = name_length(word.prefix());
        if name == 0 || word.prefix().as_bytes().get(name) != Some(&b'=') {
            usage.operand(word, Access::Read);
            if is_in_place {
                usage.file(word, Access::Write);
            }
        }
    }
}

fn runs_commands(script: &str) -> bool {
    let has_pipe = |code: &str| code.replace("||", "").contains('|');
    if let Some(code) = without_literals(script) {
        return code.contains("system") || has_pipe(&code);
    }
    // A `|` may then be part of a pattern, but a pipe follows a `print` or comes before a `getline`.
    script.contains("system")
        || script.split_once("print").is_some_and(|(_, after)| has_pipe(after))
        || script.rsplit_once("getline").is_some_and(|(before, _)| has_pipe(before))
}

fn is_self_contained(script: &str) -> bool {
    let (code, is_exact) = without_literals(script).map_or((script.to_owned(), false), |code| (code, true));
    let redirects =
        if is_exact { redirects(&code) } else { code.split_once("print").is_some_and(|(_, rest)| rest.contains('>')) };
    !redirects
        && !script.contains("\\\n")
        && !code.replace("||", "").contains('|')
        && !REACHING.iter().any(|word| code.contains(word))
}

/// Whether a `print` has a `>` outside parentheses.
fn redirects(code: &str) -> bool {
    let (mut is_printing, mut depth, mut last) = (false, 0_usize, ' ');
    for (at, character) in code.char_indices() {
        match character {
            'p' if code.get(at..).is_some_and(|rest| rest.starts_with("print")) && !is_printing => {
                (is_printing, depth) = (true, 0);
            }
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            '>' if is_printing && depth == 0 => return true,
            ';' | '}' => is_printing = false,
            '\n' if depth == 0 && !",&|?:".contains(last) => is_printing = false,
            _ => {}
        }
        if !character.is_whitespace() {
            last = character;
        }
    }
    false
}

/// The script with a `0` for each string and regular expression, and no comments. `None` where versions may disagree on those.
fn without_literals(script: &str) -> Option<String> {
    let (mut code, mut rest) = (String::new(), script.chars());
    while let Some(character) = rest.next() {
        match character {
            '#' => rest = rest.as_str().trim_start_matches(|it| it != '\n').chars(),
            '\\' => return None,
            '/' if !starts_pattern(&code)? => code.push('/'),
            '"' | '/' => {
                let mut is_in_class = false;
                loop {
                    match rest.next()? {
                        '\\' => drop(rest.next()),
                        '\n' => return None,
                        '[' if character == '/' => {
                            is_in_class = true;
                            (!["]", "^]"].iter().any(|odd| rest.as_str().starts_with(odd))).then_some(())?;
                        }
                        ']' => is_in_class &= ends_named_class(script, rest.as_str()),
                        end if end == character => break (!is_in_class).then_some(())?,
                        _ => {}
                    }
                }
                code.push_str(" 0 ");
            }
            _ => code.push(character),
        }
    }
    Some(code)
}

/// Whether the `]` just before `rest` ends a name such as `[:alpha:]`, and so not its class.
fn ends_named_class(script: &str, rest: &str) -> bool {
    script.get(..script.len() - rest.len()).is_some_and(|before| before.ends_with(":]"))
}

/// Whether a `/` after `code` starts a regular expression, rather than a division.
fn starts_pattern(code: &str) -> Option<bool> {
    let code = code.trim_end_matches([' ', '\t']);
    let word = code.rsplit(|it: char| !it.is_ascii_alphanumeric() && it != '_').next().unwrap_or_default();
    match (word, code.chars().next_back()) {
        ("print" | "printf" | "return" | "case" | "else" | "do" | "exit" | "in" | "length", _)
        | (_, Some(')' | '$' | '+' | '-' | '.')) => None,
        ("", last) => Some(last != Some(']')),
        _ => Some(false),
    }
}
