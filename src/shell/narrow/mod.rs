//! Adds exclusions to the searches of a line, so that they leave some entries out and find all the rest.

mod namesakes;
mod quote;
mod search;

use std::collections::{BTreeMap, BTreeSet};

use super::{Invocation, Line, LineTarget, Span, Word};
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
    let mut globs = BTreeMap::<usize, (&Word, &LineTarget, BTreeSet<&str>)>::new();
    let mut operands_left = BTreeMap::<usize, usize>::new();
    for (index, target) in line.targets.iter().enumerate().filter(|(_, it)| it.search.is_some()) {
        if !dropped.contains(&index) {
            *operands_left.entry(target.command).or_default() += 1;
            continue;
        }
        let word = target.search.as_ref()?.matched.as_ref()?;
        globs.entry(word.span.start).or_insert_with(|| (word, target, BTreeSet::new())).2.insert(word.prefix());
    }
    let words_of_glob =
        words_of_globs(line, |span| globs.get(&span.start).is_some_and(|(word, ..)| word.span == span))?;
    let mut edits = Vec::new();
    for (start, (&Word { span, .. }, target, names)) in globs {
        let (search, command) = (target.search.as_ref()?, line.commands.get(target.command)?);
        let kept = words_of_glob.get(&start)?.iter().filter(|word| !names.contains(word.prefix()));
        // A NUL marks a name that is not Unicode.
        let kept = kept.map(|word| word.known().filter(|name| !name.contains('\0')).map(quote));
        let kept: Vec<String> = kept.collect::<Option<_>>()?;
        // With no operand left, it would search its input or the working folder instead.
        let count = operands_left.get(&target.command)?;
        if span.of(text).contains(['(', '`']) {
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

/// The words that each wanted glob gives, by its start in the line. `None` if a loop has one give other words next time.
fn words_of_globs(line: &Line, is_wanted: impl Fn(Span) -> bool) -> Option<BTreeMap<usize, &[Word]>> {
    let runs = line.commands.iter().flat_map(|command| command.words.chunk_by(|one, next| one.span == next.span));
    let mut all = BTreeMap::new();
    for words in runs {
        let span = words.first()?.span;
        if is_wanted(span) && *all.entry(span.start).or_insert(words) != words {
            return None;
        }
    }
    Some(all)
}
