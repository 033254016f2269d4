//! `xargs`, and the listings whose files it can be followed to.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::arguments::Arguments;
use super::description::{Inner, Input, Printed, Runs};
use super::usage::Usage;
use super::wrappers::{command_after, with_mark_unknown};
use crate::disk::{EntryKind, resolve_text};
use crate::shell::word::Start;
use crate::shell::{Effect, Word};
use crate::walk::{Next, Walk};

pub fn xargs(arguments: &Arguments, usage: &mut Usage) {
    let Some(Inner { runs: Runs::Words(words), word: start, .. }) = command_after(arguments, 0, usage) else { return };
    let default = arguments.has("-i").then(|| Word::new("{}", usage.span));
    let mark = ["-I", "-J", "-i"].into_iter().find_map(|option| arguments.value(option)).or(default.as_ref());
    let replaces_with_many = arguments.has("-J");
    let printed = listing(arguments, usage).filter(|_| !replaces_with_many);
    let found = printed.as_ref().map(|printed| Arc::new(printed.found.clone()));
    let is_exact = printed.as_ref().is_some_and(|printed| arrives_whole(printed, usage));
    // Where a name may arrive in pieces, the files are judged all the same, and so is any other word.
    let items = |is_many, span| {
        let found = found.clone().map(|found| Word::between("", "", is_many, span).standing_for(found));
        found.into_iter().chain((!is_exact).then(|| Word::between("", "", is_many, span)))
    };
    let mut command = Vec::new();
    for word in &words {
        match mark.map(Word::known) {
            None => command.push(word.clone()),
            Some(Some(mark)) if replaces_with_many && !word.may_be(mark) => command.push(word.clone()),
            Some(Some(mark)) if !replaces_with_many && word.is(mark) => command.extend(items(false, word.span).next()),
            Some(Some(mark)) if !replaces_with_many => command.push(with_mark_unknown(word, mark)),
            Some(_) => command.push(Word::anything(word.span)),
        }
    }
    // A later `-n` or `-L` makes GNU's version drop the mark, and add the words at the end after all.
    if mark.is_none() || arguments.has_any(&["-n", "-L", "-l", "-J"]) {
        command.extend(items(true, usage.span));
    }
    // With no input, GNU's version runs the command once, and `grep -r` or `rg` then searches the working folder.
    let alone = (found.is_some() && mark.is_none() && !arguments.has("-r")).then(|| words.clone());
    let unknown = mark.and_then(Word::known).filter(|_| found.is_some() && !is_exact);
    let unknown = unknown.map(|mark| words.iter().map(|word| with_mark_unknown(word, mark)).collect());
    for words in [command].into_iter().chain(alone).chain(unknown) {
        usage.description.inners.push(Inner { keeps_input: false, ..Inner::new(Runs::Words(words), start) });
    }
    usage.description.follows = printed;
}

/// Passes a listing on, if the program only drops or sorts its lines.
pub fn pass_listing_on(program: &str, arguments: &Arguments, usage: &mut Usage) {
    let Input::Pipe(Some(printed)) = usage.input else { return };
    let options: &[&str] = match program {
        "grep" => &["-E", "-F", "-P", "-e", "-i", "-v", "-w", "-x"],
        "head" | "tail" => &["-#", "-n"],
        "sort" => &["-V", "-f", "-n", "-r", "-u"],
        "uniq" => &[],
        _ => return,
    };
    let keeps_lines = arguments.options.iter().all(|given| options.iter().any(|it| given.option.is(it)));
    if keeps_lines && usage.description.effect == Effect::Inert && !printed.ends_with_nul {
        let mut printed = Printed::clone(printed);
        printed.found.iter_mut().for_each(|start| start.is_filtered = true);
        usage.description.printed = Some(printed);
    }
}

/// The listing that comes through the pipe, if `xargs` reads it as it was meant.
fn listing(arguments: &Arguments, usage: &Usage) -> Option<Rc<Printed>> {
    let Input::Pipe(Some(printed)) = usage.input else { return None };
    let reads_lines = arguments.values("-d").all(|delimiter| delimiter.is("\\n") || delimiter.is("\n"));
    let is_alike = printed.ends_with_nul == arguments.has("-0") && !(printed.ends_with_nul && arguments.has("-d"));
    (is_alike && reads_lines && !arguments.has("-a") && printed.folder.as_ref() == usage.folder.as_deref())
        .then(|| printed.clone())
}

/// Whether no path is split at a blank, loses a quote, or looks like an option.
fn arrives_whole(printed: &Printed, usage: &Usage) -> bool {
    let is_special = |it: char| it.is_ascii_control() || matches!(it, ' ' | '\'' | '"' | '\\');
    let is_odd = |path: &str| path.starts_with('-') || (!printed.ends_with_nul && path.contains(is_special));
    let Some(disk) = usage.context.disk else { return false };
    let is_plain = |Start { word, subtree, .. }: &Start| {
        let Ok(root) = resolve_text(disk, word.prefix()) else { return false };
        if root.entry.is_some_and(|entry| entry.kind != EntryKind::Folder) {
            return true;
        }
        let (has_odd, entries_left) = (AtomicBool::new(false), AtomicUsize::new(usize::MAX));
        let walk = Walk { disk, root: &root.real, subtree, relative_root: "", entries_left: &entries_left };
        let walked = walk.run(false, |is_in_odd, entry| {
            let is_odd = *is_in_odd || is_odd(entry.name);
            // The walk does not look behind a link.
            if (is_odd && entry.is_picked()) || (subtree.follows_links && entry.kind == EntryKind::Symlink) {
                has_odd.store(true, Relaxed);
                return Next::Stop;
            }
            Next::Enter(is_odd)
        });
        walked.is_ok() && !has_odd.into_inner()
    };
    !printed.roots.iter().any(|root| is_odd(root)) && printed.found.iter().all(is_plain)
}
