//! The subcommands of git that show references or settings, most of which can also change them.

use super::Repository;
use crate::projection::Access;
use crate::shell::programs::arguments::Arguments;
use crate::shell::programs::usage::Usage;
use crate::shell::{Effect, Word};

/// Subcommands that show commits, references or settings, and no file.
pub fn no_files(_: &Arguments, usage: &mut Usage) {
    usage.raise(Effect::Reads);
}

/// `git branch` and `git tag` only list if they have no operand, or an option that says so.
pub fn list_references(arguments: &Arguments, usage: &mut Usage) {
    let lists =
        arguments.operands.is_empty() || arguments.has_any(&["--list", "--contains", "--merged", "--points-at"]);
    if !lists || arguments.options.iter().any(|given| given.option.is_undescribed) || !arguments.faults.is_empty() {
        usage.outside_table();
    }
}

/// Describes the verbs of a subcommand that only read.
fn with_verbs(arguments: &Arguments, verbs: &[&str], lists_alone: bool, usage: &mut Usage) {
    let is_reading = arguments.operands.first().map_or(lists_alone, |verb| verbs.iter().any(|it| verb.is(it)));
    if !is_reading {
        usage.outside_table();
    }
}

pub fn remote(arguments: &Arguments, usage: &mut Usage) {
    with_verbs(arguments, &["get-url"], true, usage);
}

pub fn worktree(arguments: &Arguments, usage: &mut Usage) {
    with_verbs(arguments, &["list"], false, usage);
}

pub fn symbolic_ref(arguments: &Arguments, usage: &mut Usage) {
    if arguments.operands.len() != 1 || arguments.has("-d") || arguments.operands.iter().any(|word| word.is_many()) {
        usage.outside_table();
    }
}

/// Reads the words from `verb` on as those of another subcommand, without a way to narrow them.
fn as_subcommand(name: &str, words: &[Word], usage: &mut Usage) {
    let entry = crate::shell::programs::look_up("git").and_then(|git| git.subcommand(name));
    entry.into_iter().for_each(|entry| usage.describe_as(entry, words));
    usage.description.targets.iter_mut().for_each(|target| target.search = None);
}

pub fn stash(arguments: &Arguments, usage: &mut Usage) {
    let words = arguments.words.get(1..).unwrap_or_default();
    match words.first().and_then(Word::known) {
        Some("list") => as_subcommand("log", words, usage),
        // It takes no pathspec, and prints names unless it is asked for more.
        Some("show") => {
            let options = words.iter().filter(|word| word.may_be_option()).cloned();
            let words: Vec<Word> =
                [Word::new("show", usage.span), Word::new("--stat", usage.span)].into_iter().chain(options).collect();
            as_subcommand("log", &words, usage);
            if words.len() > 2
                && !words
                    .iter()
                    .skip(2)
                    .all(|word| matches!(word.known(), Some("--stat" | "--name-only" | "--name-status" | "--numstat")))
            {
                as_subcommand("show", words.get(..1).unwrap_or_default(), usage);
            }
        }
        _ => {
            let entry = crate::shell::programs::look_up("git").and_then(|git| git.subcommand("stash"));
            let parsed = entry.map(|entry| Arguments::parse(arguments.words, entry.options(), true));
            usage.description.texts.extend(parsed.iter().flat_map(Arguments::texts));
            usage.outside_table();
        }
    }
}

pub fn reflog(arguments: &Arguments, usage: &mut Usage) {
    let changes = |verb: &Word| ["expire", "delete", "drop", "write"].iter().any(|it| verb.may_be(it));
    if arguments.words.get(1).is_some_and(changes) {
        usage.outside_table();
    } else {
        as_subcommand("log", arguments.words, usage);
    }
}

pub fn config(arguments: &Arguments, usage: &mut Usage) {
    let is_reading = match arguments.operands.as_slice() {
        _ if arguments.options.iter().any(|given| given.option.is_undescribed) || !arguments.faults.is_empty() => false,
        [verb, ..] if verb.is("get") || verb.is("list") => true,
        // Its options end at the key, so `git config KEY VALUE --get` sets that key.
        _ if arguments.is_permuted() => false,
        _ if arguments.has("--get") || arguments.has("-l") => true,
        [key] => key.known().is_some_and(|key| key.contains('.')),
        _ => false,
    };
    if !is_reading {
        return usage.outside_table();
    }
    // These may hold a password.
    let own = Repository::of(usage)
        .and_then(|it| it.top)
        .filter(|_| !arguments.has("--global"))
        .map(|top| top.child(".git").child("config"));
    let users = usage.context.home.filter(|_| !arguments.has("--local")).map(|home| home.child(".gitconfig"));
    for file in own.into_iter().chain(users).filter(|_| !arguments.has("-f")) {
        usage.file(&Word::new(file.native(usage.context.platform), usage.span), Access::Read);
    }
}
