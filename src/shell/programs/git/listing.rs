//! The subcommands of git that list files.

use super::Repository;
use super::pathspecs::{self, Shown, path_of_object};
use super::reading::shown;
use crate::ignoring::IgnoreRules;
use crate::projection::Source;
use crate::shell::programs::arguments::{Arguments, Given};
use crate::shell::programs::description::Printed;
use crate::shell::programs::usage::Usage;
use crate::shell::word::Start;
use crate::shell::{Cause, LineTarget, Word};

/// Adds the tracked files, and the untracked ones if they are listed one by one.
fn list(arguments: &Arguments, shown: &Shown, lists_untracked: bool, ignores: bool, usage: &mut Usage) {
    let Some(repository) = Repository::of(usage) else { return };
    pathspecs::touch(&arguments.operands, &repository, shown, usage);
    if lists_untracked {
        let ignoring = ignores.then_some(IgnoreRules { git_exclude: true, ..IgnoreRules::GIT });
        pathspecs::touch(
            &arguments.operands,
            &repository,
            &Shown { names_only: true, source: Source::Disk, ignoring, ..shown.clone() },
            usage,
        );
    }
}

pub fn status(arguments: &Arguments, usage: &mut Usage) {
    let lists_all =
        arguments.has("-u") && arguments.value("-u").is_none_or(|mode| !mode.is("no") && !mode.is("normal"));
    let mut shown = shown(arguments, true, Source::GitIndex, true);
    if arguments.has("-v") {
        // The patch of `-v` takes no notice of pathspecs.
        let Some(repository) = Repository::of(usage) else { return };
        shown.search = None;
        pathspecs::touch(
            &[],
            &repository,
            &Shown { names_only: false, source: Source::GitIndexAndDisk, ..shown.clone() },
            usage,
        );
    }
    list(arguments, &shown, lists_all || arguments.has("--ignored"), !arguments.has("--ignored"), usage);
}

pub fn ls_files(arguments: &Arguments, usage: &mut Usage) {
    let ignores = arguments.has("--exclude-standard") && !arguments.has_any(&["-i", "-x"]);
    list(arguments, &shown(arguments, true, Source::GitIndex, false), arguments.has("-o"), ignores, usage);
    let prints_paths = |given: &Given| ["-z", "-c", "--exclude-standard"].iter().any(|it| given.option.is(it));
    if arguments.options.iter().all(prints_paths) {
        let start = |it: &LineTarget| Start {
            word: Word::new(&it.target.path, usage.span),
            subtree: it.target.subtree.as_deref().cloned().unwrap_or_default(),
            search: it.search.as_deref().cloned(),
            is_filtered: false,
        };
        usage.description.printed = Some(Printed {
            found: usage.description.targets.iter().map(start).collect(),
            roots: arguments.operands.iter().map(|word| word.prefix().to_owned()).collect(),
            folder: usage.folder.as_deref().cloned(),
            ends_with_nul: arguments.has("-z"),
        });
    }
}

pub fn ls_tree(arguments: &Arguments, usage: &mut Usage) {
    let Some(mut repository) = Repository::of(usage) else { return };
    let Some((tree, paths)) = arguments.operands.split_first() else { return };
    let Some(name) = tree.known() else { return usage.note_unseen(tree.span, Cause::Word) };
    if let Some(top) =
        repository.top.as_ref().filter(|_| arguments.has("--full-tree") || path_of_object(name).is_some())
    {
        repository.here =
            top.join(path_of_object(name).unwrap_or_default(), usage.context.platform).unwrap_or_else(|_| top.clone());
    }
    let first = usage.description.targets.len();
    pathspecs::touch(
        paths,
        &repository,
        &Shown { search: None, ..shown(arguments, true, Source::GitIndex, false) },
        usage,
    );
    for subtree in usage.description.targets.iter_mut().skip(first).filter_map(|it| it.target.subtree.as_mut()) {
        subtree.max_depth = (!arguments.has("-r")).then_some(1);
    }
}
