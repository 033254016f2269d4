//! Programs that run another command.

use super::arguments::Arguments;
use super::description::{Inner, Input, Runs};
use super::usage::Usage;
use crate::projection::{Access, Target};
use crate::shell::{Cause, Effect, Span, Word};

/// The words as one script, as `eval` and `watch` join them.
pub fn joined(words: &[Word], whole: Span) -> Word {
    let span = words
        .first()
        .zip(words.last())
        .map_or(whole, |(first, last)| Span { start: first.span.start, end: last.span.end });
    let texts: Option<Vec<&str>> = words.iter().map(Word::known).collect();
    texts.map_or_else(|| Word::anything(span), |texts| Word::new(texts.join(" "), span))
}

/// The command that starts after the first `skipped` operands. If the wrapper's own words could not be read, it may be any.
pub(super) fn command_after(arguments: &Arguments, skipped: usize, usage: &Usage) -> Option<Inner> {
    let (start, words) = arguments.tail(skipped);
    let is_lost = !arguments.faults.is_empty() || arguments.operands.iter().take(skipped).any(|word| word.is_many());
    let words = if is_lost { vec![Word::anything(usage.span)] } else { words.to_vec() };
    (!words.is_empty()).then(|| Inner::new(Runs::Words(words), start))
}

pub(super) fn script(script: Word, word: usize) -> Inner {
    Inner::new(Runs::Script { script, arguments: Vec::new(), may_be_posix: true }, word)
}

/// `nice`, `stdbuf`, `time` and the like.
pub fn plain(arguments: &Arguments, usage: &mut Usage) {
    usage.description.inners.extend(command_after(arguments, 0, usage));
}

pub fn arch(arguments: &Arguments, usage: &mut Usage) {
    usage.raise(if arguments.operands.is_empty() { Effect::Reads } else { Effect::Inert });
    plain(arguments, usage);
}

/// `timeout`, whose first operand is its own.
pub fn after_one(arguments: &Arguments, usage: &mut Usage) {
    usage.description.inners.extend(command_after(arguments, 1, usage));
}

/// `command` and `builtin`.
pub fn in_this_shell(arguments: &Arguments, usage: &mut Usage) {
    if arguments.has_any(&["-v", "-V"]) {
        return usage.raise(Effect::Reads);
    }
    usage
        .description
        .inners
        .extend(command_after(arguments, 0, usage).map(|inner| Inner { keeps_shell: true, ..inner }));
}

/// Takes the `NAME=value` operands that come before the command.
fn with_variables(arguments: &Arguments, usage: &Usage) -> Option<Inner> {
    let assignment = |word: &Word| {
        let (name, _) = word.prefix().split_once('=').filter(|_| !word.is_many())?;
        Some((name.to_owned(), word.after(name.len() + 1)))
    };
    let dash = usize::from(arguments.operands.first().is_some_and(|first| first.is("-")));
    let variables: Vec<_> = arguments.operands.iter().skip(dash).map_while(|word| assignment(word)).collect();
    let inner = command_after(arguments, dash + variables.len(), usage)?;
    Some(Inner { variables, resets_variables: dash > 0, ..inner })
}

pub fn env(arguments: &Arguments, usage: &mut Usage) {
    if let Some(split) = arguments.value("-S") {
        // Its own splitting is close to the shell's, but for escapes and for what starts like an option.
        let words = [std::slice::from_ref(split), arguments.tail(0).1].concat();
        let is_plain = |word: &Word| word.known().is_some_and(|text| !text.contains(['\\', '$', '#']));
        let is_read = words.iter().all(is_plain) && !split.prefix().trim_start().starts_with('-');
        let text = if is_read { joined(&words, usage.span) } else { Word::anything(split.span) };
        return usage.description.inners.push(script(text, arguments.last_option));
    }
    let Some(mut inner) = with_variables(arguments, usage) else { return usage.raise(Effect::Reads) };
    inner.resets_variables |= arguments.has("-i");
    inner.folder = arguments.value("-C").cloned();
    inner.resets_variables |= arguments.values("-u").any(|name| name.known().is_none());
    let unset = arguments.values("-u").map(|name| (name.prefix().to_owned(), Word::between("", "", false, name.span)));
    inner.variables.splice(..0, unset);
    if inner.resets_variables {
        usage.raise(Effect::Reads);
    }
    usage.description.inners.push(inner);
}

/// `sudo` and `doas`.
pub fn as_another_user(arguments: &Arguments, usage: &mut Usage) {
    usage.raise(Effect::Changes);
    let inner = match with_variables(arguments, usage) {
        Some(inner) => inner,
        None if arguments.has_any(&["-s", "-i"]) => return shell_input(usage, Vec::new(), true, arguments.words.len()),
        None => return,
    };
    let folder = if arguments.has("-i") { Some(Word::anything(usage.span)) } else { arguments.value("-D").cloned() };
    usage.description.inners.push(Inner { folder, resets_variables: true, ..inner });
}

/// `word`, with text that is not known in the place of each `mark`.
pub fn with_mark_unknown(word: &Word, mark: &str) -> Word {
    let prefix = word.prefix().split_once(mark).map(|(prefix, _)| prefix);
    let suffix = word.suffix().rsplit_once(mark).map(|(_, suffix)| suffix);
    if prefix.is_none() && suffix.is_none() {
        return word.clone();
    }
    Word::between(prefix.unwrap_or(word.prefix()), suffix.unwrap_or(word.suffix()), word.is_many(), word.span)
}

pub fn watch(arguments: &Arguments, usage: &mut Usage) {
    let (start, words) = arguments.tail(0);
    if arguments.has("-x") || !arguments.faults.is_empty() {
        return plain(arguments, usage);
    }
    usage.description.inners.push(script(joined(words, usage.span), start));
}

/// `bash`, `sh` and their kin.
pub fn shell(arguments: &Arguments, usage: &mut Usage) {
    let name = arguments.words.first().and_then(Word::program).unwrap_or_default();
    let (mut index, mut letters, mut is_plain) = (1, String::new(), true);
    while let Some(word) = arguments.words.get(index).filter(|word| word.prefix().starts_with(['-', '+'])) {
        let Some(text) = word.known() else { return runs_anything(usage, index) };
        index += 1;
        match text {
            "-" | "--" => break,
            "--version" | "--help" => return usage.raise(Effect::Reads),
            "--login" | "--noprofile" | "--norc" => {}
            "--rcfile" | "--init-file" => (index, is_plain) = (index + 1, false),
            _ if text.starts_with("--") => is_plain = false,
            _ => {
                letters.extend(text.chars().skip(1));
                for _ in text.matches(['o', 'O']) {
                    is_plain &= arguments.words.get(index).is_some_and(|it| {
                        ["pipefail", "errexit", "nounset", "xtrace"].iter().any(|plain| it.is(plain))
                    });
                    index += 1;
                }
            }
        }
    }
    let is_keyword_mode =
        letters.contains('k') || arguments.words.iter().take(index).any(|word| word.may_be("keyword"));
    if !is_plain
        || letters.contains(|letter| !"celosuvx".contains(letter))
        || !matches!(name, "bash" | "sh" | "dash" | "ash")
    {
        // Its globs and variables may work differently, but its commands are still those that bash would find.
        usage.outside_table();
    }
    let (may_be_posix, operands) = (!matches!(name, "bash" | "zsh"), arguments.words.get(index..).unwrap_or_default());
    match operands.split_first() {
        _ if is_keyword_mode => runs_anything(usage, index),
        Some((script, rest)) if letters.contains('c') => {
            let runs = Runs::Script { script: script.clone(), arguments: rest.to_vec(), may_be_posix };
            usage.description.inners.push(Inner::new(runs, index));
        }
        Some((file, rest)) if !letters.contains('s') => {
            if file.is_many() || (file.may_be_option() && !rest.is_empty()) {
                runs_anything(usage, index);
            }
            script_file(file, rest, index, usage);
        }
        _ => shell_input(usage, operands.to_vec(), may_be_posix, arguments.words.len()),
    }
}

/// `source`
pub fn source(arguments: &Arguments, usage: &mut Usage) {
    let index = 1 + usize::from(arguments.words.get(1).is_some_and(|word| word.is("--")));
    match arguments.words.get(index..).and_then(<[Word]>::split_first) {
        Some((file, rest)) => script_file(file, rest, index, usage),
        None => usage.outside_table(),
    }
}

/// A script in a file is a program of its own, unless the file is really a pipe.
fn script_file(file: &Word, rest: &[Word], index: usize, usage: &mut Usage) {
    usage.outside_table();
    usage.note_ending(file, &Target::new("", Access::Read, None));
    if ["dev/std", "dev/fd/", "proc/"].iter().any(|stream| file.prefix().contains(stream)) {
        runs_anything(usage, index);
    } else if file.program().is_some() && usage.description.inners.is_empty() {
        usage.description.is_runner = true;
        usage.description.inners.push(Inner::new(Runs::Words([std::slice::from_ref(file), rest].concat()), index));
    }
}

fn shell_input(usage: &mut Usage, operands: Vec<Word>, may_be_posix: bool, index: usize) {
    match usage.input {
        Input::Text(script) => {
            let arguments = [vec![Word::between("", "", false, usage.span)], operands].concat();
            usage
                .description
                .inners
                .push(Inner::new(Runs::Script { script: script.clone(), arguments, may_be_posix }, index));
        }
        Input::File => usage.outside_table(),
        Input::Pipe(_) | Input::Inherited => runs_anything(usage, index),
    }
}

/// Notes that the command may run any other.
pub fn runs_anything(usage: &mut Usage, index: usize) {
    usage.description.inners.push(Inner::new(Runs::Words(vec![Word::anything(usage.span)]), index));
}

/// PowerShell, `fish` and other shells whose language is not bash's.
pub fn foreign_shell(arguments: &Arguments, usage: &mut Usage) {
    usage.note_unknown(usage.span, Cause::Command);
    runs_anything(usage, arguments.words.len());
}
