//! Adds exclusions to the searches of a line, so that they leave some entries out and find all the rest.

mod namesakes;
mod quote;
mod search;

use std::collections::{BTreeMap, BTreeSet};

use super::{Invocation, Line, LineTarget, Word};
use crate::disk::{Disk, Location};
use crate::projection::LeftOut;
use namesakes::{Searched, hides_others};
pub use quote::quote;
use search::Edit;
pub use search::{Anchor, Enclosure, Exclusion, Search};

/// Linux takes no longer argument, and the whole line is one.
const LONGEST_NARROWED: usize = 120 << 10;

/// `line` is what `analyse` made of `invocation`, and each of `left_out` names one of its targets.
/// One with an empty path is the target itself, which can be left out if a glob matched it. `None` if it cannot be said.
pub fn narrow(invocation: &Invocation, line: &Line, left_out: &[LeftOut], disk: &dyn Disk) -> Option<String> {
    let (mut beneath, mut dropped) = (BTreeMap::<usize, Vec<&LeftOut>>::new(), BTreeSet::new());
    for entry in left_out {
        line.targets.get(entry.target)?.search.as_ref()?;
        if entry.relative.is_empty() {
            dropped.insert(entry.target);
        } else {
            beneath.entry(entry.target).or_default().push(entry);
        }
    }
    let mut edits = without_matches(invocation.line, line, &dropped)?;
    let mut sites = BTreeMap::<usize, BTreeMap<&Option<Location>, Vec<Searched>>>::new();
    for (index, it) in line.targets.iter().enumerate().filter(|(index, _)| !dropped.contains(index)) {
        if let Some(search) = it.search.as_deref() {
            let searched =
                Searched { target: &it.target, search, left_out: beneath.remove(&index).unwrap_or_default() };
            sites.entry(search.at).or_default().entry(&search.base).or_default().push(searched);
        }
    }
    for runs in sites.values() {
        edits.extend(exclusions(runs.values(), disk)?);
    }
    edits.sort_by_key(|(span, _)| span.start);
    let (mut narrowed, mut done) = (String::new(), 0);
    for (span, text) in &edits {
        narrowed.extend([invocation.line.get(done..span.start)?, text]);
        done = span.end;
    }
    narrowed.push_str(invocation.line.get(done..)?);
    (narrowed.len() <= LONGEST_NARROWED).then_some(narrowed)
}

/// The edits of one search. A loop, or a `cd` that may fail, runs it in several folders, which must all want the same.
fn exclusions<'r>(runs: impl Iterator<Item = &'r Vec<Searched<'r>>>, disk: &dyn Disk) -> Option<Vec<Edit>> {
    let mut agreed: Option<(BTreeSet<String>, &Search)> = None;
    for run in runs {
        let words = run.iter().flat_map(|it| it.left_out.iter().map(|entry| it.search.words(entry)));
        let words: BTreeSet<String> = words.collect::<Option<_>>()?;
        if agreed.as_ref().is_some_and(|(others, _)| *others != words) || hides_others(run, disk) {
            return None;
        }
        agreed = Some((words, run.first()?.search));
    }
    Some(agreed.filter(|(words, _)| !words.is_empty()).map(|(words, search)| search.edits(&words)).unwrap_or_default())
}

/// Spells out each glob that matched one of `dropped`, without those matches.
fn without_matches(text: &str, line: &Line, dropped: &BTreeSet<usize>) -> Option<Vec<Edit>> {
    let mut globs = BTreeMap::<usize, (&LineTarget, BTreeSet<&str>)>::new();
    let mut operands_left = BTreeMap::<usize, usize>::new();
    for (index, target) in line.targets.iter().enumerate().filter(|(_, it)| it.search.is_some()) {
        if !dropped.contains(&index) {
            *operands_left.entry(target.command).or_default() += 1;
            continue;
        }
        let word = target.search.as_ref()?.matched.as_ref()?;
        globs.entry(word.span.start).or_insert_with(|| (target, BTreeSet::new())).1.insert(word.prefix());
    }
    let mut edits = Vec::new();
    for (target, names) in globs.into_values() {
        let (search, command) = (target.search.as_ref()?, line.commands.get(target.command)?);
        let span = search.matched.as_ref()?.span;
        let of_glob = |words: &'_ [Word]| words.iter().filter(|word| word.span == span).cloned().collect::<Vec<_>>();
        let all = of_glob(&command.words);
        let kept = all.iter().filter(|word| !names.contains(word.prefix())).map(|word| {
            // A NUL marks a name that is not Unicode.
            word.known().filter(|name| !name.contains('\0')).map(quote)
        });
        let kept: Vec<String> = kept.collect::<Option<_>>()?;
        let is_alike = line.commands.iter().map(|other| of_glob(&other.words)).all(|it| it.is_empty() || it == all);
        // With no operand left, it would search its input or the working folder instead.
        let count = operands_left.get(&target.command)?;
        if !is_alike || span.of(text).contains(['(', '`']) {
            return None;
        }
        edits.push(search.replacement(span, &kept.join(" ")));
        // With one file left, they would no longer print its name.
        if *count == 1 && matches!(search.exclusion, Exclusion::Grep | Exclusion::Ripgrep(_)) {
            edits.push(search.insertion(command.words.first()?.span.end, " -H"));
        }
    }
    Some(edits)
}
