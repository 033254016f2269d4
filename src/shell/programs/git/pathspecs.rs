//! The files that git's pathspecs and `commit:path` operands name.

use std::collections::BTreeSet;

use super::Repository;
use crate::disk::Location;
use crate::ignoring::IgnoreRules;
use crate::projection::{Access, Filter, Source, Subtree, Target};
use crate::shell::narrow::{Exclusion, Search};
use crate::shell::programs::usage::Usage;
use crate::shell::{Cause, Word, pattern};

/// What a subcommand does with the files that its pathspecs match.
#[derive(Clone)]
pub struct Shown {
    pub access: Access,
    pub names_only: bool,
    pub source: Source,
    pub ignoring: Option<IgnoreRules>,
    /// Whether, without a pathspec, it covers the whole repository rather than the working folder.
    pub starts_at_top: bool,
    /// Where in the line an exclusion can be added, and how.
    pub search: Option<(usize, Exclusion)>,
}

#[expect(clippy::struct_excessive_bools, reason = "Each kind of magic is given by itself.")]
struct Pathspec<'t> {
    text: &'t str,
    excludes: bool,
    is_from_top: bool,
    is_literal: bool,
    /// Whether it has magic that is not followed here, such as `icase`.
    is_odd: bool,
}

impl<'t> Pathspec<'t> {
    fn parse(word: &'t str) -> Self {
        let (magic, text): (Vec<&str>, _) =
            match (word.strip_prefix(":(").and_then(|rest| rest.split_once(')')), word.strip_prefix(':')) {
                (Some((magic, text)), _) => (magic.split(',').collect(), text),
                (None, Some(rest)) => {
                    let text = rest.trim_start_matches(['/', '!', '^']);
                    (
                        rest.get(..rest.len() - text.len()).unwrap_or_default().matches(|_| true).collect(),
                        text.strip_prefix(':').unwrap_or(text),
                    )
                }
                (None, None) => (Vec::new(), word),
            };
        let has = |names: &[&str]| magic.iter().any(|name| names.contains(name));
        Self {
            text,
            excludes: has(&["exclude", "!", "^"]),
            is_from_top: has(&["top", "/"]),
            is_literal: has(&["literal"]) || !text.contains(['*', '?', '[', '\\']),
            is_odd: magic.iter().any(|name| !["exclude", "!", "^", "top", "/", "literal"].contains(name)),
        }
    }

    /// The path before its first wildcard, and the pattern for what lies beneath that.
    fn split(&self, repository: &Repository, top: &Location, usage: &Usage) -> Option<(Location, Option<&'t str>)> {
        let wildcard = self.text.find(['*', '?', '[', '\\']).filter(|_| !self.is_literal);
        let cut = wildcard.map_or(self.text.len(), |at| {
            self.text.get(..at).and_then(|start| start.rfind('/')).map_or(0, |slash| slash + 1)
        });
        let (path, pattern) = self.text.split_at(cut);
        let base = if self.is_from_top { top } else { &repository.here };
        let is_plain = !self.is_odd && !pattern.split('/').any(|name| matches!(name, "." | ".."));
        Some((base.join(path, usage.context.platform).ok().filter(|_| is_plain)?, wildcard.map(|_| pattern)))
    }
}

/// A `*` also matches `/`. What a matching folder holds counts too, and so does a file with that very name.
fn matching(pattern: &str, prefix: &str) -> Filter {
    let path = |pattern: &str| {
        pattern::glob(pattern).map_or(Filter::Maybe, |glob| Filter::Path { prefix: prefix.to_owned(), glob })
    };
    let escaped = pattern::escape(pattern.trim_end_matches('/'));
    Filter::Any(vec![path(pattern), path(&escaped), path(&format!("{escaped}/*"))])
}

fn relative(path: &Location, ancestor: &Location) -> Option<String> {
    Some(path.names_from(ancestor)?.collect::<Vec<_>>().join("/"))
}

fn as_prefix(path: String) -> String {
    if path.is_empty() { path } else { path + "/" }
}

/// Adds a target for each of `words`, or one for everything if none of them picks files.
pub fn touch(words: &[&Word], repository: &Repository, shown: &Shown, usage: &mut Usage) {
    // An earlier part of the line may have made the repository. A file that is named for a change is judged in any case.
    let counts_anyway = usage.context.has_changed() || shown.access != Access::Read;
    let Some(top) = repository.top.as_ref().or(counts_anyway.then_some(&repository.here)) else { return };
    let (mut picked, mut excluded) = (Vec::new(), Vec::new());
    for word in words {
        let Some(pathspec) = word.known().map(Pathspec::parse) else {
            usage.note_unseen(word.span, Cause::Word);
            continue;
        };
        let place = pathspec.split(repository, top, usage);
        if pathspec.excludes {
            excluded.extend(place);
        } else {
            picked.push((place.unwrap_or((top.clone(), None)), word.is_match));
        }
    }
    let has_paths = !picked.is_empty() || words.iter().any(|word| word.known().is_none());
    if !has_paths {
        picked.push(((if shown.starts_at_top { top } else { &repository.here }.clone(), None), false));
    }
    if picked.len() * excluded.len() > 1 << 16 {
        excluded.clear();
    }
    for ((folder, pattern), is_match) in picked {
        let exact: BTreeSet<String> =
            excluded.iter().filter(|(_, it)| it.is_none()).filter_map(|(path, _)| relative(path, &folder)).collect();
        let patterns = excluded
            .iter()
            .filter_map(|(base, pattern)| Some(matching((*pattern)?, &as_prefix(relative(&folder, base)?))));
        // A pattern that matches a folder's name does not exclude what the folder holds.
        let picks = [
            Filter::Not(Filter::Any(patterns.collect()).into()),
            pattern.map_or(Filter::Always, |it| matching(it, "")),
        ];
        let subtree = Subtree {
            source: shown.source,
            ignoring: shown.ignoring.clone(),
            skips: Filter::Exact(exact),
            picks: Filter::All(picks.into()),
            ..Subtree::default()
        };
        let search = shown
            .search
            .clone()
            .zip(relative(&folder, top))
            .map(|((at, exclusion), path)| Search::new(exclusion, at, &as_prefix(path), Some(top)));
        let target = Target::new(folder.native(usage.context.platform), shown.access, Some(subtree));
        usage.add(Target { names_only: shown.names_only, ..target }, is_match, search);
    }
}

/// The path of `commit:path`, `:path` or `:1:path`.
pub fn path_of_object(operand: &str) -> Option<&str> {
    if let Some(rest) = operand.strip_prefix(':') {
        let staged = ["0:", "1:", "2:", "3:"].iter().find_map(|stage| rest.strip_prefix(stage));
        return staged.or(Some(rest).filter(|rest| !rest.starts_with(['/', '(', '!', '^'])));
    }
    let mut depth = 0_usize;
    let colon = operand.find(|character| {
        depth = if character == '{' { depth + 1 } else { depth.saturating_sub(usize::from(character == '}')) };
        character == ':' && depth == 0
    })?;
    operand.get(colon + 1..)
}

/// Adds the file or folder of a `commit:path` operand. With `lists_folders`, a folder shows only its own names.
pub fn touch_object(path: &str, repository: &Repository, lists_folders: bool, usage: &mut Usage) {
    // A bare repository has no top, but a rule may still know the file by its name.
    let base = repository
        .top
        .as_ref()
        .filter(|_| !path.starts_with("./") && !path.starts_with("../"))
        .unwrap_or(&repository.here);
    let Ok(location) = base.join(path, usage.context.platform) else {
        return usage.note_unseen(usage.span, Cause::Disk);
    };
    let path = location.native(usage.context.platform);
    let subtree = (!lists_folders).then(|| Subtree { source: Source::GitIndexAndDisk, ..Subtree::default() });
    usage.add(Target::new(path.clone(), Access::Read, subtree), false, None);
}
