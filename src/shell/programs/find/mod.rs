//! `find`.

mod expression;

use std::sync::Arc;

use super::arguments::Arguments;
use super::describe::are_too_many;
use super::description::{Inner, Printed, Runs};
use super::usage::Usage;
use super::wrappers::with_mark_unknown;

use crate::disk::EntryKind;
use crate::glob::Glob;
use crate::projection::{Access, Filter, Source, Subtree, Target};
use crate::shell::narrow::{Exclusion, Search};
use crate::shell::word::{Found, Start};
use crate::shell::{Cause, Effect, Word};
use expression::{Action, Expression};

/// Options that hold for the whole walk, and which GNU's version wants before the tests.
const GLOBAL: [(&str, usize); 5] = [("-maxdepth", 2), ("-mindepth", 2), ("-xdev", 1), ("-mount", 1), ("-noleaf", 1)];

pub fn find(arguments: &Arguments, usage: &mut Usage) {
    let words = arguments.words;
    let is_flag = |word: &&Word| {
        matches!(word.known(), Some("-H" | "-L" | "-P" | "-E" | "-X" | "-s" | "-x" | "-O1" | "-O2" | "-O3" | "--"))
    };
    let first_root = 1 + words.iter().skip(1).take_while(is_flag).count();
    let is_root = |word: &&Word| !word.prefix().starts_with('-') && !word.is("(") && !word.is("!");
    let first_test = first_root + words.iter().skip(first_root).take_while(is_root).count();
    let here = [usage.here()];
    let roots = words.get(first_root..first_test).filter(|roots| !roots.is_empty()).unwrap_or(&here);
    for root in roots.iter().filter(|root| root.may_be_option()) {
        usage.note_unknown(root.span, Cause::Word);
    }
    usage.raise(Effect::Reads);
    if are_too_many(words.iter().skip(first_test).map(|word| word.prefix().len() + 16).sum(), roots.len()) {
        return unreadable(words, words.len(), usage);
    }
    let expression = match Expression::parse(words, first_test) {
        Ok(expression) => expression,
        Err(index) => return unreadable(words, index, usage),
    };
    let follows_links = expression.follows_links || words.iter().take(first_root).any(|word| word.is("-L"));
    let mut last_global = first_test - 1;
    while let Some((_, length)) =
        GLOBAL.iter().find(|(name, _)| words.get(last_global + 1).is_some_and(|word| word.is(name)))
    {
        last_global += length;
    }
    let exclusion = arguments.end_of(last_global).filter(|_| !expression.is_depth_first);
    let exclusion = exclusion.map(|front| Exclusion::Find {
        front,
        has_tests: last_global + 1 < words.len(),
        prints: expression.prints_by_default,
    });
    let start = |root: &Word, picks: &Filter| {
        let prefix =
            if root.prefix().ends_with('/') { root.prefix().to_owned() } else { format!("{}/", root.prefix()) };
        let search = exclusion
            .clone()
            .zip(arguments.end_of(words.len() - 1))
            .map(|(it, at)| Search::new(it, at, &prefix, usage.folder.as_deref()));
        let (skips, picks) = (under(&expression.skips, &prefix, follows_links), under(picks, &prefix, follows_links));
        Start {
            word: root.clone(),
            subtree: Subtree { max_depth: expression.max_depth, follows_links, skips, picks, ..Subtree::default() },
            search,
            is_filtered: false,
        }
    };
    let actions: Vec<(&Action, Found)> = expression
        .actions
        .iter()
        .map(|(action, picks)| (action, roots.iter().map(|root| start(root, picks)).collect()))
        .collect();
    if let [(Action::Print(Some(end)), found)] = actions.as_slice()
        && usage.context.disk.is_some()
    {
        let (roots, folder) =
            (roots.iter().map(|root| root.prefix().to_owned()).collect(), usage.folder.as_deref().cloned());
        let found = with_absolute_paths(found.clone(), usage);
        usage.description.printed = Some(Printed { found, roots, folder, ends_with_nul: *end == '\0' });
    }
    for (action, found) in actions {
        match action {
            Action::Print(_) => touch_each(usage, found, &Target::listing("", None)),
            Action::PrintTo(file) => {
                usage.file(file, Access::Write);
                touch_each(usage, found, &Target::listing("", None));
            }
            Action::Delete => touch_each(usage, found, &Target::new("", Access::Delete, None)),
            Action::Run { words: command, index, is_in_folder, takes_many } => {
                touch_each(usage, found.clone(), &Target::listing("", None));
                let entry = entry(found, *is_in_folder, *takes_many, usage);
                run(command, *index, *is_in_folder, &entry, usage);
            }
        }
    }
}

/// The commands of an expression that cannot be read are still judged.
fn unreadable(words: &[Word], index: usize, usage: &mut Usage) {
    let word = words.get(index);
    let cause = if word.is_some_and(|word| word.known().is_none()) { Cause::Word } else { Cause::Option };
    usage.note_unknown(word.map_or(usage.span, |word| word.span), cause);
    let runs = |word: &Word| matches!(word.known(), Some("-exec" | "-execdir" | "-ok" | "-okdir"));
    for command in words.split(runs).skip(1) {
        let command = command.iter().take_while(|word| !word.is(";")).map(|word| with_mark_unknown(word, "{}"));
        usage
            .description
            .inners
            .push(Inner { keeps_input: false, ..Inner::new(Runs::Words(command.collect()), words.len()) });
    }
}

fn touch_each(usage: &mut Usage, found: Found, target: &Target) {
    for Start { word, subtree, search, .. } in found {
        usage.touch(&word, Target { subtree: Some(subtree.into()), ..target.clone() }, search);
    }
}

/// A root whose path is not known stays as it is, and is noted as not seen wherever it is touched.
fn with_absolute_paths(mut found: Found, usage: &Usage) -> Found {
    for Start { word, .. } in &mut found {
        if let Some(Ok(path)) =
            word.known().filter(|it| !it.is_empty()).map(|path| usage.context.absolute(usage.folder.as_deref(), path))
        {
            *word = Word::new(path, usage.span);
        }
    }
    found
}

/// The word that `{}` stands for.
fn entry(found: Found, is_in_folder: bool, takes_many: bool, usage: &Usage) -> Word {
    // Every path starts as its root does, so it is no option.
    let prefix = match found.as_slice() {
        _ if is_in_folder => "./",
        [only] => only.word.prefix(),
        _ => "",
    };
    Word::between(prefix, "", takes_many, usage.span).standing_for(Arc::new(with_absolute_paths(found, usage)))
}

fn run(command: &[Word], index: usize, is_in_folder: bool, entry: &Word, usage: &mut Usage) {
    // A word that is not known may end the command, and what follows it is then more of the expression.
    for (at, word) in command.iter().enumerate().filter(|(_, word)| word.may_be(";")) {
        let may_go_on = |next: &Word| next.may_be_option() || ["(", ")", "!", ","].iter().any(|it| next.is(it));
        if word.is_many() || command.get(at + 1).is_some_and(may_go_on) {
            usage.note_unknown(word.span, Cause::Word);
        }
    }
    let words = command.iter().map(|word| {
        let mut word_with_entry = if word.is("{}") { entry.clone() } else { with_mark_unknown(word, "{}") };
        word_with_entry.span = word.span;
        word_with_entry
    });
    let folder = is_in_folder.then(|| Word::anything(usage.span));
    usage.description.inners.push(Inner {
        folder,
        keeps_input: false,
        ..Inner::new(Runs::Words(words.collect()), index)
    });
}

/// Adds `target` for each entry that `{}` stands for.
pub fn touch_found(usage: &mut Usage, found: &Found, target: &Target) {
    // A read can leave the denied files out, but a change would be refused for files that a filter may have dropped.
    if !target.is_read() && found.iter().any(|start| start.is_filtered) {
        return usage.note_unseen(usage.span, Cause::Word);
    }
    // git lists no folders but links to them and submodules, which a program that enters folders would search too.
    let is_from_git = found.iter().any(|start| start.subtree.source == Source::GitIndex);
    if is_from_git && target.subtree.is_some() {
        usage.note_unseen(usage.span, Cause::Word);
    }
    let found = found.iter().cloned().map(|Start { word, mut subtree, search, is_filtered }| {
        // A program opens what a link leads to, unless `find` has picked no link.
        let picks_links = !rules_out_links(&subtree.picks) && target.access != Access::Delete && !target.names_only;
        let follows_links =
            subtree.follows_links || picks_links || target.subtree.as_ref().is_some_and(|it| it.follows_links);
        if target.subtree.is_none() || is_from_git || rules_out_folders(&subtree.picks) {
            if picks_links && !subtree.follows_links {
                let other_link =
                    Filter::All(vec![Filter::Kind(EntryKind::Symlink), Filter::Not(subtree.picks.clone().into())]);
                subtree.skips = Filter::Any(vec![subtree.skips, other_link]);
            }
            return Start { word, subtree: Subtree { follows_links, ..subtree }, search, is_filtered };
        }
        let picks = with_all_beneath(&subtree.picks, word.prefix());
        Start { word, subtree: Subtree { follows_links, picks, ..Subtree::default() }, search: None, is_filtered }
    });
    touch_each(usage, found.collect(), target);
}

fn rules_out(filter: &Filter, kinds: &[EntryKind]) -> bool {
    match filter {
        Filter::Kind(kind) => !kinds.contains(kind),
        Filter::All(parts) => parts.iter().any(|part| rules_out(part, kinds)),
        _ => false,
    }
}

fn rules_out_links(filter: &Filter) -> bool {
    rules_out(filter, &[EntryKind::Symlink])
}

fn rules_out_folders(filter: &Filter) -> bool {
    rules_out(filter, &[EntryKind::Folder, EntryKind::Symlink])
}

/// A filter that holds for what `filter` picks, and for all that lies beneath it.
fn with_all_beneath(filter: &Filter, root: &str) -> Filter {
    let each = |parts: &[Filter]| parts.iter().map(|part| with_all_beneath(part, root)).collect();
    let beneath = |glob: &Glob, prefix: String, pattern: String| {
        let keeps_case = Glob::with_classes(glob.as_str()).as_ref() == Some(glob);
        let inside = Glob::with_classes(&pattern)
            .filter(|_| keeps_case)
            .map_or(Filter::Always, |glob| Filter::Path { prefix, glob });
        Filter::Any(vec![filter.clone(), inside])
    };
    match filter {
        Filter::Never => Filter::Never,
        // The root may be picked too, under its own name or as `.`.
        Filter::Name(glob) if glob.matches(".") || glob.matches("..") => Filter::Always,
        Filter::Name(glob) => beneath(
            glob,
            format!("/{}/", root.trim_end_matches('/').rsplit('/').next().unwrap_or_default()),
            format!("*/{}/*", glob.as_str()),
        ),
        Filter::Path { prefix, glob } if !glob.as_str().ends_with('/') => {
            beneath(glob, prefix.clone(), format!("{}/*", glob.as_str()))
        }
        Filter::All(parts) => Filter::All(each(parts)),
        Filter::Any(parts) => Filter::Any(each(parts)),
        _ => Filter::Always,
    }
}

/// `filter`, for the paths that start with `prefix`.
fn under(filter: &Filter, prefix: &str, follows_links: bool) -> Filter {
    let each = |parts: &[Filter]| parts.iter().map(|part| under(part, prefix, follows_links)).collect();
    match filter {
        // Versions disagree on how they join a name to several slashes.
        Filter::Path { .. } | Filter::Exact(_) if prefix.ends_with("//") => Filter::Maybe,
        Filter::Path { glob, .. } => Filter::Path { prefix: prefix.to_owned(), glob: glob.clone() },
        Filter::Exact(paths) => {
            Filter::Exact(paths.iter().filter_map(|path| path.strip_prefix(prefix)).map(str::to_owned).collect())
        }
        Filter::Not(inner) => Filter::Not(under(inner, prefix, follows_links).into()),
        Filter::All(parts) => Filter::All(each(parts)),
        Filter::Any(parts) => Filter::Any(each(parts)),
        // The test then sees what a link leads to.
        Filter::Kind(_) if follows_links => {
            let is_link = Filter::Kind(EntryKind::Symlink);
            Filter::Any(vec![
                Filter::All(vec![Filter::Not(is_link.clone().into()), filter.clone()]),
                Filter::All(vec![is_link, Filter::Maybe]),
            ])
        }
        other => other.clone(),
    }
}
