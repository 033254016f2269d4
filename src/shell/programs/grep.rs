//! `grep`.

use super::arguments::Arguments;
use super::usage::Usage;
use crate::disk::{EntryKind, Platform};
use crate::glob::Glob;
use crate::projection::{Access, Filter, Subtree, Target};
use crate::shell::narrow::{Exclusion, Search};
use crate::shell::{Cause, Word, pattern};

/// With more turns between including and excluding, the filter is left open, which bounds its depth.
const MOST_TURNS: usize = 16;

/// The operands that are files: all but the first, unless an option gives the pattern.
pub fn files<'a, 'w>(arguments: &'a Arguments<'w>, has_pattern: bool, usage: &mut Usage) -> &'a [&'w Word] {
    match arguments.operands.split_first().filter(|_| !has_pattern) {
        // Which of a glob's matches comes first depends on the locale.
        Some((first, rest)) if !(first.is_match && rest.first().is_some_and(|next| next.span == first.span)) => {
            if first.is_many() {
                usage.raise(crate::shell::Effect::Reads);
                usage.note_unseen(first.span, Cause::Word);
            }
            rest
        }
        _ => &arguments.operands,
    }
}

/// What holds for an entry if the last of `rules` that matches it decides, and `otherwise` if none does.
pub fn last_match(rules: impl IntoIterator<Item = (bool, Filter)>, otherwise: Filter) -> Filter {
    let mut runs: Vec<(bool, Vec<Filter>)> = Vec::new();
    for (answer, filter) in rules {
        match runs.last_mut() {
            Some((last, filters)) if *last == answer => filters.push(filter),
            _ => runs.push((answer, vec![filter])),
        }
    }
    let forgotten = runs.len().saturating_sub(MOST_TURNS);
    runs.into_iter().skip(forgotten).fold(
        if forgotten > 0 { Filter::Maybe } else { otherwise },
        |before, (answer, filters)| {
            let matches = Filter::Any(filters);
            if answer {
                Filter::Any(vec![matches, before])
            } else {
                Filter::All(vec![Filter::Not(matches.into()), before])
            }
        },
    )
}

/// Versions disagree on slashes and braces.
fn name_glob(word: &Word) -> Option<Glob> {
    let has_braces = |text: &str| text.replace("\\{", "").contains('{');
    pattern::glob(word.known().filter(|text| !text.contains('/') && !has_braces(text))?)
}

pub fn grep(arguments: &Arguments, usage: &mut Usage) {
    let files = files(arguments, arguments.has_any(&["-e", "-f"]), usage);
    let skips_folders = |action: &Word| action.is("read") || action.is("skip");
    let is_recursive = arguments.has_any(&["-r", "-R"]) || !arguments.values("-d").all(skips_folders);
    let has_glob = files.iter().any(|file| file.is_match);
    let here = (is_recursive && files.is_empty()).then(|| usage.here());
    for root in files.iter().copied().chain(&here).filter(|root| !root.is("-")) {
        let subtree =
            usage.context.disk.filter(|_| is_recursive).map(|_| subtree(arguments, root, usage.context.platform));
        let at = arguments.end_of(arguments.last_option).filter(|_| subtree.is_some() || has_glob);
        let search = at.map(|at| Search::new(Exclusion::Grep, at, root.prefix(), usage.folder.as_deref()));
        usage.touch(root, Target::new("", Access::Read, subtree), search);
    }
}

fn subtree(arguments: &Arguments, root: &Word, platform: Platform) -> Subtree {
    let rules = arguments.options.iter().filter(|given| given.option.is("--include") || given.option.is("--exclude"));
    let rules = rules.map(|given| {
        let includes = given.option.is("--include");
        let filter = given.value.as_deref().and_then(name_glob).map_or(Filter::Maybe, |glob| {
            // BSD's version also tries the whole path.
            let by_path = (includes && platform == Platform::MacOs).then(|| Filter::Path {
                prefix: format!("{}/", root.prefix().trim_end_matches('/')),
                glob: glob.clone(),
            });
            Filter::Any([Filter::Name(glob)].into_iter().chain(by_path).collect())
        });
        (includes, filter)
    });
    let mut rules = rules.peekable();
    let otherwise = if rules.peek().is_some_and(|(includes, _)| *includes) { Filter::Never } else { Filter::Always };
    let picks = last_match(rules, otherwise);
    let folders = Filter::Any(arguments.values("--exclude-dir").filter_map(name_glob).map(Filter::Name).collect());
    let follows_links = arguments.has_any(&["-R", "-S"]);
    let is_folder = Filter::Kind(EntryKind::Folder);
    // It opens no folder, and no link that it does not follow.
    let is_opened = if follows_links { Filter::Not(is_folder.clone().into()) } else { Filter::Kind(EntryKind::File) };
    Subtree {
        follows_links,
        skips: Filter::All(vec![is_folder, folders]),
        picks: Filter::All(vec![is_opened, picks]),
        ..Subtree::default()
    }
}
