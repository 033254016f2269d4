//! `cp`, `mv` and `ln`, which put each source at a destination, or inside it.

use std::io::ErrorKind;

use super::arguments::Arguments;
use super::description::Link;
use super::usage::Usage;
use crate::disk::{EntryKind, Platform, Step, resolve_text};
use crate::projection::{Access, Subtree, Target};
use crate::shell::{Cause, Effect, Word};

/// The entries of a folder that is copied or moved are judged one by one, up to this many.
const MOST_ENTRIES: usize = 20_000;

/// Calls `each` with every source, and the paths at which it may arrive.
pub fn each_source(arguments: &Arguments, usage: &mut Usage, mut each: impl FnMut(&Word, &[String], &mut Usage)) {
    usage.raise(Effect::Changes);
    let here = usage.here();
    let (sources, destination) = match (arguments.value("-t"), arguments.operands.as_slice()) {
        (Some(folder), sources) => (sources, folder),
        (None, sources @ [_]) => (sources, &here),
        (None, [sources @ .., last]) => (sources, *last),
        (None, []) => return,
    };
    // Which of a glob's matches comes last depends on the locale.
    if destination.is_match && sources.last().is_some_and(|source| source.span == destination.span) {
        usage.note_unseen(destination.span, Cause::Word);
    }
    let path = usage.path(destination);
    if path.is_none() {
        usage.note_ending(destination, &Target::new("", Access::Write, None));
    }
    let is_folder = arguments.has("-t") || sources.len() > 1 || sources.iter().any(|source| source.found().is_some());
    let (is_itself, is_inside) = path.as_deref().map_or((false, false), |path| match usage.context.kind(path) {
        _ if arguments.has("-T") => (true, false),
        Ok(Some(EntryKind::Folder)) => {
            let is_link = || {
                usage.context.disk.is_some_and(|disk| resolve_text(disk, path).is_ok_and(|it| it.final_link.is_some()))
            };
            let replaces_link = arguments.has("--no-dereference") && is_link();
            (replaces_link || usage.context.may_path_be_gone(path), true)
        }
        Ok(Some(_)) => (true, usage.context.may_path_be_gone(path)),
        Ok(None) => (!is_folder, is_folder || path.ends_with('/') || usage.context.has_changed()),
        Err(_) => (true, true),
    });
    for source in sources {
        let mut places = Vec::from_iter(path.clone().filter(|_| is_itself));
        if let Some(folder) = path.as_deref().filter(|_| is_inside).map(|path| path.trim_end_matches('/')) {
            match source.known().map(|text| text.trim_end_matches('/').rsplit('/').next().unwrap_or_default()) {
                Some("" | "." | "..") => places.push(format!("{folder}/.")),
                Some(name) => places.push(format!("{folder}/{name}")),
                None => {
                    usage.file(&Word::new(format!("{folder}/…"), destination.span), Access::Write);
                    usage.note_unseen(source.span, Cause::Word);
                }
            }
            // BSD's `cp` copies what `source/` holds.
            if usage.context.platform == Platform::MacOs
                && source.suffix().ends_with('/')
                && arguments.has_any(&["-r", "-a"])
            {
                places.push(format!("{folder}/."));
            }
        }
        each(source, &places, usage);
    }
}

/// Adds the paths beneath `source`, from there. `None` if there may be others.
fn add_entries(source: &str, paths: &mut Vec<String>, usage: &mut Usage) -> Option<()> {
    let disk = usage.context.disk?;
    let found = resolve_text(disk, source).inspect_err(|_| usage.description.has_unlisted_entries = true).ok()?;
    let is_folder = found.entry.is_some_and(|entry| entry.kind == EntryKind::Folder);
    let may_differ = is_folder || found.entry.is_none() || usage.context.may_path_be_gone(source);
    let mut is_whole = !(usage.context.has_changed() && may_differ);
    let mut folders = Vec::from_iter(is_folder.then(|| (found.real, String::new())));
    while let Some((folder, prefix)) = folders.pop() {
        let listed = disk.list(&folder, &mut |name, kind| {
            paths.extend((!name.contains('\0')).then(|| format!("{prefix}/{name}")));
            folders.extend((kind == EntryKind::Folder).then(|| (folder.child(name), format!("{prefix}/{name}"))));
            is_whole &= kind != EntryKind::Symlink && !name.contains('\0');
            if paths.len() <= MOST_ENTRIES { Step::Continue } else { Step::Stop }
        });
        is_whole &= listed.is_ok();
        // The program cannot read such a folder either.
        if paths.len() > MOST_ENTRIES || listed.is_err_and(|error| error.kind() != ErrorKind::PermissionDenied) {
            usage.description.has_unlisted_entries = true;
            return None;
        }
    }
    is_whole.then_some(())
}

/// The names that lead from `folder` to `path`, each after a slash, if that lies within it.
fn path_within(path: &str, folder: &str, usage: &Usage) -> Option<String> {
    let disk = usage.context.disk?;
    let (path, folder) = (resolve_text(disk, path).ok()?, resolve_text(disk, folder).ok()?);

    Some(path.real.names_from(&folder.real)?.flat_map(|name| ["/", name]).collect())
}

/// Writes `places`, and beneath them what `source` holds. A rule with a wildcard sees a new file only by its own path.
pub fn write_tree(source: &Word, places: &[String], usage: &mut Usage) {
    let (from, mut entries) = (source.known().and_then(|_| usage.path(source)), Vec::new());
    usage.description.has_unlisted_entries |= usage.description.targets.len() > 4 * MOST_ENTRIES;
    let listed = from.as_deref().filter(|_| !usage.description.has_unlisted_entries);
    let is_whole = listed.and_then(|from| add_entries(from, &mut entries, usage)).is_some();
    for place in places {
        // A copy into its own source takes along what it has just put there, and may do so again and again.
        let inside = from.as_deref().filter(|_| !entries.is_empty()).and_then(|from| path_within(place, from, usage));
        let rest = (!is_whole || inside.is_some()).then(|| Subtree { follows_links: true, ..Subtree::default() });
        usage.add(Target::new(place.clone(), Access::Write, rest), false, None);
        for folder in [place.clone()].into_iter().chain(inside.map(|inside| [place.as_str(), &inside].concat())) {
            for entry in &entries {
                usage.add(Target::new([folder.as_str(), entry].concat(), Access::Write, None), false, None);
            }
        }
        usage.description.links.push(Link { at: place.clone(), source: from.clone() });
    }
}

pub fn cp(arguments: &Arguments, usage: &mut Usage) {
    let is_recursive = arguments.has_any(&["-r", "-a"]);
    // BSD's `-r` follows links, though its `-R` does not.
    let is_bsd_r = usage.context.platform == Platform::MacOs
        && arguments.words.iter().any(|it| it.may_be_option() && it.prefix().contains('r'));
    let follows_links = arguments.has("-L") || is_bsd_r;
    each_source(arguments, usage, |source, places, usage| {
        if is_recursive {
            usage.tree(source, Access::Read, Subtree { follows_links, ..Subtree::default() });
            return write_tree(source, places, usage);
        }
        usage.file(source, Access::Read);
        for place in places.iter().filter(|place| *place != "/dev/null") {
            usage.add(Target::new(place.clone(), Access::Write, None), false, None);
            let source = arguments.has_any(&["-P", "-d"]).then(|| usage.path(source));
            usage.description.links.extend(source.map(|source| Link { at: place.clone(), source }));
        }
    });
}

/// What is moved can be read under its new name.
pub fn mv(arguments: &Arguments, usage: &mut Usage) {
    each_source(arguments, usage, |source, places, usage| {
        usage.tree(source, Access::Read, Subtree::default());
        usage.tree(source, Access::Delete, Subtree::default());
        write_tree(source, places, usage);
    });
}

/// Through a link, its target can be read and written.
pub fn ln(arguments: &Arguments, usage: &mut Usage) {
    let starts_at_link = arguments.has("-s") && !arguments.has("-r");
    each_source(arguments, usage, |source, places, usage| {
        for place in places {
            let folder = place.trim_end_matches('/').rsplit_once('/').map_or("", |(folder, _)| folder);
            let target = match source.known() {
                Some(text) if starts_at_link && !text.starts_with('/') => {
                    Word::new(format!("{folder}/{text}"), source.span)
                }
                None if starts_at_link => Word::anything(source.span),
                _ => source.clone(),
            };
            usage.tree(&target, Access::Read, Subtree::default());
            usage.tree(&target, Access::Write, Subtree::default());
            usage.add(Target::new(place.clone(), Access::Write, None), false, None);
            usage.description.links.push(Link { at: place.clone(), source: None });
        }
    });
}
