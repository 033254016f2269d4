//! The subcommands of git that show what files hold.

use super::Repository;
use super::pathspecs::{self, Shown, path_of_object, touch_object};
use crate::projection::{Access, Source, Subtree, Target};
use crate::shell::narrow::Exclusion;
use crate::shell::programs::arguments::Arguments;
use crate::shell::programs::usage::Usage;
use crate::shell::{Cause, Word};

/// With one of these, the output depends on what the files hold.
const PATCH_OPTIONS: [&str; 9] =
    ["-p", "-U", "-c", "-S", "--check", "--word-diff", "--word-diff-regex", "--diff-merges", "--patch-with-stat"];
/// These print names, and no patch unless one is asked for too.
const NAME_OPTIONS: [&str; 4] = ["--stat", "--stat-width", "--name-only", "--dirstat"];

pub(super) fn shown(arguments: &Arguments, names_only: bool, source: Source, starts_at_top: bool) -> Shown {
    let exclusion = Exclusion::Git { front: None, hashes: Vec::new() };
    let search = arguments.end_of(arguments.words.len() - 1).map(|at| (at, exclusion));
    Shown { access: Access::Read, names_only, source, ignoring: None, starts_at_top, search }
}

/// Whether it names an object by its hash: `1a2b`, `1a2b^{blob}` or `v1-0-g1a2b`.
fn is_hash(word: &Word) -> bool {
    let name = word.known().unwrap_or_default();
    let keeps_file =
        |kind: &str| ["}", "blob}", "object}"].iter().any(|it| kind.starts_with(it)) && !kind.contains(':');
    let name = name.split_once("^{").filter(|(_, kind)| keeps_file(kind)).map_or(name, |(name, _)| name);
    let digits = name.rsplit("-g").next().filter(|_| !name.contains(':')).unwrap_or_default();
    digits.len() >= 4 && digits.bytes().all(|it| it.is_ascii_hexdigit())
}

/// A hash may be that of a file, which git then shows whatever the options and pathspecs say.
fn touch_hashes(commits: &[&Word], repository: &Repository, shown: &Shown, usage: &mut Usage) {
    if commits.iter().any(|word| is_hash(word)) {
        let tracked = Shown { names_only: false, source: Source::GitIndex, starts_at_top: true, ..shown.clone() };
        pathspecs::touch(&[], repository, &tracked, usage);
    }
}

/// As `shown`, for a subcommand that is given `commits`. With `lists_commits`, it is to go on listing them all.
fn shown_of(mut shown: Shown, arguments: &Arguments, commits: &[&Word], lists_commits: bool) -> Shown {
    let hashes = commits.iter().filter(|word| is_hash(word)).map(|word| word.span.end).collect();
    let front = arguments.end_of(0).filter(|_| lists_commits);
    // The words of one expansion cannot be told apart in the line.
    let are_apart = commits.windows(2).all(|pair| pair.first().map(|it| it.span) != pair.last().map(|it| it.span));
    let is_possible = are_apart && front.is_some() == lists_commits && !arguments.has("--follow");
    shown.search = shown.search.filter(|_| is_possible).map(|(at, _)| (at, Exclusion::Git { front, hashes }));
    shown
}

/// Splits operands into commits and pathspecs. Without `--`, git takes a word for a path only if it exists or has a wildcard.
pub(super) fn split_known<'a, 'w>(
    operands: &'a [&'w Word],
    dashes: Option<usize>,
    usage: &Usage,
) -> (&'a [&'w Word], &'a [&'w Word]) {
    let is_path = |word: &&Word| {
        let text = word.known().unwrap_or_default();
        let exists = |path: String| {
            usage.context.kind(&path).is_ok_and(|kind| kind.is_some()) && !usage.context.may_path_be_gone(&path)
        };
        let has_magic = [":(", ":!", ":^"].iter().any(|magic| text.starts_with(magic));
        let is_pattern = text.contains(['*', '?', '[']) && !text.contains(['{', ':']);
        has_magic
            || is_pattern
            || (!text.is_empty() && usage.context.absolute(usage.folder.as_deref(), text).is_ok_and(exists))
    };
    let count = dashes.unwrap_or_else(|| operands.iter().position(is_path).unwrap_or(operands.len()));
    operands.split_at(count.min(operands.len()))
}

/// As `split_known`. A commit that is not known may be `commit:path`.
fn split<'a, 'w>(
    operands: &'a [&'w Word],
    dashes: Option<usize>,
    usage: &mut Usage,
) -> (&'a [&'w Word], &'a [&'w Word]) {
    let (commits, paths) = split_known(operands, dashes, usage);
    for commit in commits.iter().filter(|commit| commit.known().is_none() && !commit.is_commit()) {
        usage.note_unseen(commit.span, Cause::Word);
        if let Some((_, path)) = commit.suffix().split_once(':') {
            usage.note_ending(
                &Word::between("", ["/", path].concat(), false, commit.span),
                &Target::new("", Access::Read, None),
            );
        }
    }
    (commits, paths)
}

/// Adds the operands that are `commit:path`, and tells whether all are.
fn objects(commits: &[&Word], repository: &Repository, lists_folders: bool, usage: &mut Usage) -> bool {
    let paths: Vec<&str> = commits.iter().filter_map(|commit| path_of_object(commit.known()?)).collect();
    for path in &paths {
        touch_object(path, repository, lists_folders, usage);
    }
    // What names no object is taken for a pathspec, as `:src` and `*[:x]` may be.
    let may_be_pathspec =
        |text: &str| text.split(':').next().is_some_and(|start| start.contains(['*', '?', '[', '\\']));
    // In a pathspec, a `..` takes away the name before it, which may be the one that holds the colon.
    let may_name_files = |text: &str| text.starts_with(':') || text.split('/').any(|name| name == "..");
    for word in commits.iter().filter(|word| may_name_files(word.prefix()) && path_of_object(word.prefix()).is_some()) {
        let shown = Shown {
            access: Access::Read,
            names_only: false,
            source: Source::GitIndexAndDisk,
            ignoring: None,
            starts_at_top: true,
            search: None,
        };
        pathspecs::touch(&[word], repository, &shown, usage);
    }
    !paths.is_empty() && paths.len() == commits.len() && !commits.iter().any(|word| may_be_pathspec(word.prefix()))
}

/// Whether it shows names only. `None` if it shows nothing of the files.
fn names_only(arguments: &Arguments, patches_by_default: bool) -> Option<bool> {
    if arguments.has_any(&PATCH_OPTIONS) {
        Some(false)
    } else if arguments.has_any(&NAME_OPTIONS) {
        Some(true)
    } else {
        (patches_by_default && !arguments.has_any(&["-s", "--shortstat"])).then_some(false)
    }
}

fn history(arguments: &Arguments, patches_by_default: bool, usage: &mut Usage) {
    // `-L START,END:FILE` shows that file's patches.
    for range in arguments.values("-L") {
        usage.file(&range.after(range.prefix().rfind(':').map_or(0, |colon| colon + 1)), Access::Read);
    }
    let names_only = names_only(arguments, patches_by_default);
    if names_only.is_none() && !patches_by_default {
        return;
    }
    let Some(repository) = Repository::of(usage) else { return };
    let (commits, paths) = split(&arguments.operands, arguments.dashes, usage);
    let are_objects = patches_by_default && objects(commits, &repository, true, usage);
    let source = if names_only == Some(true) { Source::GitIndex } else { Source::GitIndexAndDisk };
    let shown =
        shown_of(shown(arguments, names_only == Some(true), source, true), arguments, commits, paths.is_empty());
    if names_only.is_some() && !are_objects {
        pathspecs::touch(paths, &repository, &shown, usage);
    }
    if patches_by_default && (names_only != Some(false) || !paths.is_empty()) {
        touch_hashes(commits, &repository, &shown, usage);
    }
}

pub fn log(arguments: &Arguments, usage: &mut Usage) {
    history(arguments, false, usage);
}

pub fn show(arguments: &Arguments, usage: &mut Usage) {
    history(arguments, true, usage);
}

pub fn diff(arguments: &Arguments, usage: &mut Usage) {
    compare(arguments, names_only(arguments, true), usage);
}

/// `git diff-tree`, `diff-index` and `diff-files` print names unless they are asked for more.
pub fn raw_diff(arguments: &Arguments, usage: &mut Usage) {
    compare(arguments, names_only(arguments, false).or(Some(true)), usage);
}

fn compare(arguments: &Arguments, names_only: Option<bool>, usage: &mut Usage) {
    let Some(repository) = Repository::of(usage) else { return };
    // It compares two paths on the disk if it is told to, or if one of them lies outside a repository.
    let is_outside = |word: &&Word| {
        let path = repository.here.join(word.prefix(), usage.context.platform);
        !repository.top.as_ref().is_some_and(|top| path.is_ok_and(|path| path.is_within(top)))
    };
    if arguments.has("--no-index") || (arguments.operands.len() == 2 && arguments.operands.iter().any(is_outside)) {
        return arguments.operands.iter().for_each(|word| usage.tree(word, Access::Read, Subtree::default()));
    }
    let (commits, paths) = split(&arguments.operands, arguments.dashes, usage);
    let are_objects = objects(commits, &repository, false, usage);
    if let Some(names_only) = names_only.filter(|_| !are_objects || !paths.is_empty()) {
        let has_history = !names_only && (!commits.is_empty() || arguments.has("--cached"));
        let shown =
            shown(arguments, names_only, if has_history { Source::GitIndexAndDisk } else { Source::GitIndex }, true);
        let shown = shown_of(shown, arguments, commits, false);
        pathspecs::touch(paths, &repository, &shown, usage);
        if !names_only && !paths.is_empty() {
            touch_hashes(commits, &repository, &shown, usage);
        }
    }
}

pub fn grep(arguments: &Arguments, usage: &mut Usage) {
    let Some(repository) = Repository::of(usage) else { return };
    let skipped = usize::from(!arguments.has_any(&["-e", "-f"]));
    let operands = arguments.operands.get(skipped..).unwrap_or_default();
    for pattern in arguments.operands.iter().take(skipped).filter(|pattern| pattern.is_many()) {
        usage.note_unseen(pattern.span, Cause::Word);
    }
    // A `--` before the pattern only ends the options, and a second one may follow.
    let dashes = arguments.dashes.and_then(|count| count.checked_sub(skipped));
    if let Some(second) = operands.iter().find(|word| word.is("--")) {
        usage.note_unseen(second.span, Cause::Option);
    }
    let (commits, paths) = split(operands, dashes, usage);
    if !objects(commits, &repository, false, usage) {
        let source = if commits.is_empty() && !arguments.has("--untracked") {
            Source::GitIndex
        } else {
            Source::GitIndexAndDisk
        };
        let shown = shown_of(shown(arguments, false, source, false), arguments, commits, false);
        pathspecs::touch(paths, &repository, &shown, usage);
        touch_hashes(commits, &repository, &shown, usage);
    }
}

pub fn cat_file(arguments: &Arguments, usage: &mut Usage) {
    let Some(repository) = Repository::of(usage).filter(|_| !arguments.has("-t")) else { return };
    // With `--batch`, it takes the names of objects from its input.
    if arguments.has("--batch") {
        return touch_object("", &repository, false, usage);
    }
    let Some((object, kinds)) = arguments.operands.split_last() else { return };
    let is_commit = kinds.iter().any(|kind| kind.is("commit") || kind.is("tag")) || object.is("HEAD");
    match object.known().map(path_of_object) {
        None => usage.note_unseen(object.span, Cause::Word),
        Some(Some(path)) => touch_object(path, &repository, true, usage),
        // A hash may name any file.
        Some(None) if !is_commit => touch_object("", &repository, false, usage),
        Some(None) => {}
    }
}

/// `git blame` and `git hash-object`. A commit among the operands is judged as a path too, which does no harm.
pub fn read_each(arguments: &Arguments, usage: &mut Usage) {
    arguments.operands.iter().for_each(|word| usage.file(word, Access::Read));
}
