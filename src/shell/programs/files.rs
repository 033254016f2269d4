//! The smaller programs whose operands are not all files of one kind.

use super::arguments::Arguments;
use super::usage::Usage;
use crate::glob::Glob;
use crate::projection::{Access, Filter, Subtree};
use crate::shell::{Cause, Effect, Word};

pub fn hidden() -> Filter {
    Glob::plain(".*").map_or(Filter::Maybe, Filter::Name)
}

/// Lists each operand, or else the working folder.
fn list_each(arguments: &Arguments, subtree: Option<&Subtree>, usage: &mut Usage) {
    if arguments.operands.is_empty() {
        usage.listing(&usage.here(), subtree.cloned());
    }
    for word in &arguments.operands {
        usage.listing(word, subtree.cloned());
    }
}

pub fn ls(arguments: &Arguments, usage: &mut Usage) {
    let subtree = Subtree {
        max_depth: (!arguments.has("-R")).then_some(1),
        follows_links: arguments.has("-L") && arguments.has("-R"),
        // BSD's version shows hidden names to root, but enters no such folder.
        skips: if arguments.has_any(&["-a", "-A", "-f"]) { Filter::Never } else { hidden() },
        ..Subtree::default()
    };
    list_each(arguments, Some(&subtree).filter(|_| !arguments.has("-d")), usage);
}

pub fn tree(arguments: &Arguments, usage: &mut Usage) {
    expect_numbers(arguments, &["-L"], usage);
    let patterns = arguments.values("-I").flat_map(|patterns| patterns.known().unwrap_or_default().split('|'));
    let plain =
        patterns.filter(|it| !it.contains(['/', '\\', '['])).filter_map(crate::shell::pattern::glob).map(Filter::Name);
    let subtree = Subtree {
        max_depth: arguments.number("-L"),
        follows_links: arguments.has("-l"),
        skips: Filter::Any(plain.chain((!arguments.has("-a")).then(hidden)).collect()),
        picks: if arguments.has("-d") {
            Filter::Not(Filter::Kind(crate::disk::EntryKind::File).into())
        } else {
            Filter::Always
        },
        ..Subtree::default()
    };
    list_each(arguments, Some(&subtree), usage);
}

pub fn du(arguments: &Arguments, usage: &mut Usage) {
    let subtree = Subtree {
        max_depth: arguments.number("-d"),
        follows_links: arguments.has("-L"),
        picks: if arguments.has("-a") {
            Filter::Always
        } else {
            Filter::Not(Filter::Kind(crate::disk::EntryKind::File).into())
        },
        ..Subtree::default()
    };
    list_each(arguments, Some(&subtree).filter(|_| !arguments.has("-s")), usage);
}

/// `test`, `[` and `[[`.
pub fn test(arguments: &Arguments, usage: &mut Usage) {
    let words = arguments.words.get(1..).unwrap_or_default();
    let is_unary = |word: &Word| matches!(word.known().map(str::as_bytes), Some([b'-', letter]) if b"abcdefghkprsuwxGLNOS".contains(letter));
    let is_binary = |word: &Word| matches!(word.known(), Some("-nt" | "-ot" | "-ef"));
    for (index, word) in words.iter().enumerate() {
        let before = index.checked_sub(1).and_then(|index| words.get(index));
        // After another word, `-a` means "and".
        let is_file = before.is_some_and(|it| is_binary(it) || (is_unary(it) && (!it.is("-a") || index <= 2)));
        if is_file || words.get(index + 1).is_some_and(is_binary) {
            usage.listing(word, None);
        }
    }
}

/// `uniq` and `xxd`, which read their first operand and write their second.
pub fn input_and_output(arguments: &Arguments, usage: &mut Usage) {
    for (index, word) in arguments.operands.iter().enumerate().filter(|(_, word)| !word.is("-")) {
        usage.file(word, if index == 0 && !word.is_many() { Access::Read } else { Access::Write });
    }
}

/// `xxd` reads no further than an option's first letters, so only a number can be the rest of a word.
pub fn xxd(arguments: &Arguments, usage: &mut Usage) {
    expect_numbers(arguments, &["-c", "-g", "-l", "-o", "-s"], usage);
    input_and_output(arguments, usage);
}

/// A value that is no number means that the program sorts its words in another way than the table does.
fn expect_numbers(arguments: &Arguments, options: &[&'static str], usage: &mut Usage) {
    let is_number =
        |word: &&Word| word.prefix().trim_start_matches(['+', '-']).starts_with(|it: char| it.is_ascii_digit());
    for value in options.iter().flat_map(|option| arguments.values(option)).filter(|value| !is_number(value)) {
        usage.note_unknown(value.span, Cause::Option);
    }
}

/// It takes more words from a file that follows `@`.
pub fn strings(arguments: &Arguments, usage: &mut Usage) {
    for word in &arguments.operands {
        usage.operand(word, Access::Read);
        if word.prefix().starts_with('@') {
            usage.note_unseen(word.span, Cause::Option);
        }
    }
}

/// `less` and `more` take a command of their own after a `+`, which may start a shell.
pub fn pager(arguments: &Arguments, usage: &mut Usage) {
    for word in &arguments.operands {
        if word.prefix().starts_with('+') {
            usage.note_unknown(word.span, Cause::Script);
        } else {
            usage.operand(word, Access::Read);
        }
    }
}

pub fn dd(arguments: &Arguments, usage: &mut Usage) {
    for word in &arguments.operands {
        match word.prefix().split_once('=') {
            Some(("if", _)) => usage.file(&word.after(3), Access::Read),
            Some(("of", _)) => usage.file(&word.after(3), Access::Write),
            Some(_) => {}
            None => usage.note_unknown(word.span, Cause::Word),
        }
    }
}

pub fn date(arguments: &Arguments, usage: &mut Usage) {
    let sets_clock = !arguments.has("-j") && arguments.operands.iter().any(|word| !word.prefix().starts_with('+'));
    usage.raise(if sets_clock { Effect::Changes } else { Effect::Reads });
}

pub fn diff(arguments: &Arguments, usage: &mut Usage) {
    let names = arguments.values("-x").filter_map(|it| crate::shell::pattern::glob(it.known()?)).map(Filter::Name);
    let skips = Filter::Any(names.filter(|_| arguments.has("-r")).collect());
    let subtree =
        Subtree { max_depth: (!arguments.has("-r")).then_some(1), follows_links: true, skips, ..Subtree::default() };
    for word in arguments.operands.iter().filter(|word| !word.is("-")) {
        usage.tree(word, Access::Read, subtree.clone());
    }
}

pub fn jq(arguments: &Arguments, usage: &mut Usage) {
    for file in arguments.values("--rawfile") {
        usage.file(file, Access::Read);
    }
    let Some((filter, files)) = arguments.operands.split_first() else { return };
    let loads = |text: &str| {
        let is_statement = |word| {
            text.match_indices(word).any(|(at, _)| !text.get(..at).is_some_and(|it| it.ends_with(['.', '"', '_'])))
        };
        ["import", "include", "modulemeta"].into_iter().any(is_statement)
    };
    if arguments.has("-f") {
        usage.file(filter, Access::Read);
    } else if filter.known().is_none_or(loads) {
        usage.raise(Effect::Reads);
        usage.note_unseen(filter.span, Cause::Script);
    }
    // The operands after `--args` are text.
    let end = arguments
        .options
        .iter()
        .find(|given| given.option.is("--args"))
        .and_then(|given| arguments.words.get(given.index..));
    let is_text = |word: &Word| end.is_some_and(|rest| rest.as_ptr_range().contains(&std::ptr::from_ref(word)));
    for file in files.iter().filter(|word| !is_text(word)) {
        usage.operand(file, Access::Read);
    }
}

pub fn rm(arguments: &Arguments, usage: &mut Usage) {
    usage.raise(Effect::Changes);
    // It refuses `.` and `..`, which `.*` may match.
    for word in arguments.operands.iter().filter(|word| !(word.is_match && word.is_dot_entry())) {
        if arguments.has("-r") {
            usage.tree(word, Access::Delete, Subtree::default());
        } else {
            usage.file(word, Access::Delete);
        }
    }
}

pub fn mkdir(arguments: &Arguments, usage: &mut Usage) {
    for word in &arguments.operands {
        usage.file(word, Access::Write);
        // With `-p`, it also makes the folders that a `..` leaves again.
        let path = word.known().filter(|_| arguments.has("-p")).unwrap_or_default();
        let left: Vec<_> = path.match_indices("/..").filter_map(|(at, _)| path.get(..at)).take(65).collect();
        if left.len() > 64 {
            usage.note_unseen(word.span, Cause::Disk);
        }
        for folder in left.into_iter().map(|folder| Word::new(folder, word.span)) {
            if usage.path(&folder).is_some_and(|path| {
                !matches!(usage.context.kind(&path), Ok(Some(_))) || usage.context.may_path_be_gone(&path)
            }) {
                usage.file(&folder, Access::Write);
            }
        }
    }
}

/// `chmod`, `chown` and `chgrp`, whose first operand says what to set.
pub fn set_mode(arguments: &Arguments, usage: &mut Usage) {
    usage.raise(Effect::Changes);
    usage.context.has_changed_modes.set(true);
    let has_mode = !arguments.has_any(&["--reference", "-w"])
        && !arguments.operands.first().is_some_and(|it| it.is_many() || it.is_match);
    let subtree = Subtree { follows_links: arguments.has("-L"), ..Subtree::default() };
    for word in arguments.operands.iter().skip(usize::from(has_mode)) {
        if arguments.has("-R") {
            usage.tree(word, Access::Write, subtree.clone());
        } else {
            usage.file(word, Access::Write);
        }
    }
}

/// The name is random, so the template stands for it.
pub fn mktemp(arguments: &Arguments, usage: &mut Usage) {
    let default = Word::new("tmp.XXXXXXXXXX", usage.span);
    let temporary = Word::new(std::env::temp_dir().to_string_lossy(), usage.span);
    let is_temporary = arguments.operands.is_empty() || arguments.has_any(&["-t", "--tmpdir"]);
    let given = arguments.value("-p").or(arguments.value("--tmpdir"));
    let folder =
        given.or(Some(&temporary).filter(|_| is_temporary)).cloned().unwrap_or_else(|| Word::new("", usage.span));
    let suffix = arguments.value("--suffix").map_or(Some(""), Word::known);
    for template in arguments.operands.iter().copied().chain(arguments.operands.is_empty().then_some(&default)) {
        let word = match (folder.known(), template.known(), suffix) {
            (Some(""), Some(name), Some(suffix)) => Word::new([name, suffix].concat(), template.span),
            (Some(folder), Some(name), Some(suffix)) => Word::new([folder, "/", name, suffix].concat(), template.span),
            _ => Word::anything(usage.span),
        };
        usage.file(&word, Access::Write);
    }
}
