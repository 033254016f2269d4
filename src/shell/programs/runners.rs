//! Programs outside the table that run another command. Only a deny or an ask looks at what they run.

use super::arguments::Arguments;
use super::description::{Inner, Runs};
use super::usage::Usage;
use super::wrappers::{joined, script};
use crate::shell::Word;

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
            ([.., option], [text, ..]) if option.is("-c") => usage.description.inners.push(script(text.clone(), start)),
            (_, []) => {}
            (_, [program, ..]) if skipped > 0 && program.known().is_none() => {}
            (_, command) => usage.description.inners.push(Inner::new(Runs::Words(command.to_vec()), start)),
        }
    }
}

/// A program outside the table that runs the script of its option `--command`, such as `su`.
pub fn runs_option(arguments: &Arguments, usage: &mut Usage) {
    usage.outside_table();
    usage.description.is_runner = true;
    usage
        .description
        .inners
        .extend(arguments.values("--command").map(|text| script(text.clone(), arguments.last_option)));
}

/// GNU's `script` runs its option `--command`, and BSD's runs the words after its file.
pub fn record(arguments: &Arguments, usage: &mut Usage) {
    runs_option(arguments, usage);
    if let Some(start) = arguments.operands.get(1).and_then(|program| arguments.index_of(program)) {
        usage
            .description
            .inners
            .push(Inner::new(Runs::Words(arguments.words.iter().skip(start).cloned().collect()), start));
    }
}

/// A program outside the table that runs what follows `--`, such as `mise exec`.
pub fn runs_after_dashes(arguments: &Arguments, usage: &mut Usage) {
    runs_option(arguments, usage);
    let command: Vec<Word> =
        arguments.operands.iter().skip(arguments.dashes.unwrap_or(0)).map(|word| (*word).clone()).collect();
    usage
        .description
        .inners
        .extend((!command.is_empty()).then(|| Inner::new(Runs::Words(command), arguments.words.len())));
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
    usage.description.inners.push(Inner::new(runs, start));
}

/// A program outside the table, one of whose subcommands may be a runner.
pub fn with_runners(arguments: &Arguments, usage: &mut Usage) {
    let name = arguments.words.first().and_then(Word::program).unwrap_or_default();
    let parent = super::look_up(name).or_else(|| super::look_up("git")?.subcommand(name));
    let mut words = arguments.words.iter().enumerate().skip(1).take(8);
    let is_runner = |entry: &&super::Entry| matches!(entry.program.operands, super::program::Operands::Described(_));
    match words.find_map(|(index, word)| Some((index, parent?.subcommand(word.known()?).filter(is_runner)?))) {
        Some((index, entry)) => {
            let before = usage.description.inners.len();
            usage.describe_as(entry, arguments.words.get(index..).unwrap_or_default());
            usage.description.inners.iter_mut().skip(before).for_each(|inner| inner.word += index);
        }
        None => usage.outside_table(),
    }
}

/// `python -m pip install` is `pip install`.
pub fn python(arguments: &Arguments, usage: &mut Usage) {
    runs_option(arguments, usage);
    let first = arguments.options.iter().find(|given| given.option.is("-m") || given.option.is("-c"));
    if let Some(given) = first.filter(|given| given.option.is("-m")) {
        let is_apart = matches!(given.value, Some(std::borrow::Cow::Borrowed(_)));
        let rest = arguments.words.iter().skip(given.index + 1 + usize::from(is_apart));
        usage.description.inners.push(Inner::new(
            Runs::Words(given.value.as_deref().into_iter().chain(rest).cloned().collect()),
            given.index,
        ));
    }
}
