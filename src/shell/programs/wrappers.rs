//! Programs that run another command.

use super::arguments::Arguments;
use super::usage::{Inner, Input, Runs, Usage};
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

fn script(script: Word, word: usize) -> Inner {
    Inner::new(Runs::Script { script, arguments: Vec::new(), may_be_posix: true }, word)
}

/// `nice`, `stdbuf`, `time` and the like.
pub fn plain(arguments: &Arguments, usage: &mut Usage) {
    usage.done.inners.extend(command_after(arguments, 0, usage));
}

pub fn arch(arguments: &Arguments, usage: &mut Usage) {
    usage.raise(if arguments.operands.is_empty() { Effect::Reads } else { Effect::Inert });
    plain(arguments, usage);
}

/// `python -m pip install` is `pip install`.
pub fn python(arguments: &Arguments, usage: &mut Usage) {
    runs_option(arguments, usage);
    let first = arguments.options.iter().find(|given| given.option.is("-m") || given.option.is("-c"));
    if let Some(given) = first.filter(|given| given.option.is("-m")) {
        let is_apart = matches!(given.value, Some(std::borrow::Cow::Borrowed(_)));
        let rest = arguments.words.iter().skip(given.index + 1 + usize::from(is_apart));
        usage.done.inners.push(Inner::new(
            Runs::Words(given.value.as_deref().into_iter().chain(rest).cloned().collect()),
            given.index,
        ));
    }
}

/// `timeout`, whose first operand is its own.
pub fn after_one(arguments: &Arguments, usage: &mut Usage) {
    usage.done.inners.extend(command_after(arguments, 1, usage));
}

/// `command` and `builtin`.
pub fn in_this_shell(arguments: &Arguments, usage: &mut Usage) {
    if arguments.has_any(&["-v", "-V"]) {
        return usage.raise(Effect::Reads);
    }
    usage.done.inners.extend(command_after(arguments, 0, usage).map(|inner| Inner { keeps_shell: true, ..inner }));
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
        return usage.done.inners.push(script(text, arguments.last_option));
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
    usage.done.inners.push(inner);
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
    usage.done.inners.push(Inner { folder, resets_variables: true, ..inner });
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
    usage.done.inners.push(script(joined(words, usage.span), start));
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
            usage.done.inners.push(Inner::new(runs, index));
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
    } else if file.program().is_some() && usage.done.inners.is_empty() {
        usage.done.is_runner = true;
        usage.done.inners.push(Inner::new(Runs::Words([std::slice::from_ref(file), rest].concat()), index));
    }
}

fn shell_input(usage: &mut Usage, operands: Vec<Word>, may_be_posix: bool, index: usize) {
    match usage.input {
        Input::Text(script) => {
            let arguments = [vec![Word::between("", "", false, usage.span)], operands].concat();
            usage.done.inners.push(Inner::new(Runs::Script { script: script.clone(), arguments, may_be_posix }, index));
        }
        Input::File => usage.outside_table(),
        Input::Pipe(_) | Input::Inherited => runs_anything(usage, index),
    }
}

/// Notes that the command may run any other.
pub fn runs_anything(usage: &mut Usage, index: usize) {
    usage.done.inners.push(Inner::new(Runs::Words(vec![Word::anything(usage.span)]), index));
}

/// PowerShell, `fish` and other shells whose language is not bash's.
pub fn foreign_shell(arguments: &Arguments, usage: &mut Usage) {
    usage.doubt_all(usage.span, Cause::Command);
    runs_anything(usage, arguments.words.len());
}

/// A program outside the table that runs the command after its options, such as `npx` or `uv run`.
pub fn runner(arguments: &Arguments, usage: &mut Usage) {
    runner_after(arguments, 0, usage);
}

/// `flock`, `chroot` and other runners whose first operand is their own.
pub fn runner_after_one(arguments: &Arguments, usage: &mut Usage) {
    runner_after(arguments, 1, usage);
}

fn runner_after(arguments: &Arguments, skipped: usize, usage: &mut Usage) {
    runs_option(arguments, usage);
    let (start, words) = arguments.tail(skipped);
    // An option that the entry lacks may have taken the next word for its value.
    let extra = arguments.faults.len().min(2);
    for skipped in 0..=extra {
        let words = words.get(skipped..).unwrap_or_default();
        let options = words
            .iter()
            .take_while(|word| word.known().is_some_and(|text| text.starts_with('-') || text.contains('=')))
            .count();
        match words.split_at(options) {
            ([.., option], [text, ..]) if option.is("-c") => usage.done.inners.push(script(text.clone(), start)),
            (_, []) => {}
            (_, [program, ..]) if skipped > 0 && program.known().is_none() => {}
            (_, command) => usage.done.inners.push(Inner::new(Runs::Words(command.to_vec()), start)),
        }
    }
}

/// A program outside the table that runs the script of its option `--command`, such as `su`.
pub fn runs_option(arguments: &Arguments, usage: &mut Usage) {
    usage.outside_table();
    usage.done.is_runner = true;
    usage.done.inners.extend(arguments.values("--command").map(|text| script(text.clone(), arguments.last_option)));
}

/// GNU's `script` runs its option `--command`, and BSD's runs the words after its file.
pub fn record(arguments: &Arguments, usage: &mut Usage) {
    runs_option(arguments, usage);
    let program = arguments.operands.get(1);
    if let Some(start) =
        program.and_then(|program| arguments.words.iter().position(|word| std::ptr::eq(word, *program)))
    {
        usage.done.inners.push(Inner::new(Runs::Words(arguments.words.iter().skip(start).cloned().collect()), start));
    }
}

/// A program outside the table that runs what follows `--`, such as `mise exec`.
pub fn runs_after_dashes(arguments: &Arguments, usage: &mut Usage) {
    runs_option(arguments, usage);
    let command: Vec<Word> =
        arguments.operands.iter().skip(arguments.dashes.unwrap_or(0)).map(|word| (*word).clone()).collect();
    usage.done.inners.extend((!command.is_empty()).then(|| Inner::new(Runs::Words(command), arguments.words.len())));
}

/// `git submodule foreach`, `git bisect run` and `parallel`, which give their operands to a shell.
pub fn runs_script(arguments: &Arguments, usage: &mut Usage) {
    runs_option(arguments, usage);
    let (start, words) = arguments.tail(0);
    let is_parallel = arguments.words.first().and_then(Word::program) == Some("parallel");
    let end = words.iter().position(|word| word.prefix().starts_with(":::")).unwrap_or(words.len());
    let text = joined(words.get(..end).unwrap_or_default(), usage.span);
    let text = match text.known() {
        Some(known) if is_parallel && arguments.faults.is_empty() => {
            Word::new(format!("{} $@", known.replace("{}", "$@")), text.span)
        }
        _ if is_parallel => Word::anything(text.span),
        _ => text,
    };
    let runs = Runs::Script { script: text, arguments: vec![Word::anything(usage.span)], may_be_posix: true };
    usage.done.inners.push(Inner::new(runs, start));
}

/// A program outside the table, one of whose subcommands may be a runner.
pub fn with_runners(arguments: &Arguments, usage: &mut Usage) {
    let name = arguments.words.first().and_then(Word::program).unwrap_or_default();
    let parent = super::look_up(name).or_else(|| super::look_up("git")?.subcommand(name));
    let mut words = arguments.words.iter().enumerate().skip(1).take(8);
    let is_runner = |entry: &&super::Entry| matches!(entry.program.operands, super::program::Operands::Described(_));
    match words.find_map(|(index, word)| Some((index, parent?.subcommand(word.known()?).filter(is_runner)?))) {
        Some((index, entry)) => usage.describe_as(entry, arguments.words.get(index..).unwrap_or_default()),
        None => usage.outside_table(),
    }
}
