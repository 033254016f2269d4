//! What omp does to a line before its shell reads it.

use super::Walker;
use super::source::{Origin, Source};
use super::state::{Outcome, Place, State};
use crate::shell::syntax::{Separator, Step};
use crate::shell::{Dialect, Span, Word};

/// omp replaces a URL of these schemes with the path of a file that it keeps.
const SCHEMES: [&str; 8] = ["agent", "artifact", "attachment", "local", "memory", "plan", "rule", "skill"];

/// Where each such URL starts.
fn urls(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices(":/").filter_map(|(at, _)| {
        let (before, after) = text.split_at(at);
        let scheme = SCHEMES.iter().find(|scheme| before.ends_with(**scheme))?;
        (after.starts_with("://") || *scheme == "local").then(|| at - scheme.len())
    })
}

impl Walker<'_> {
    /// omp puts its own quotes around the path, which may undo the line's. So a URL that spells shell syntax may run it.
    pub(super) fn note_omp_urls(&mut self, whole: Span) {
        if self.context.dialect != Dialect::Omp {
            return;
        }
        let mut end = 0;
        for start in urls(self.text) {
            if start < end {
                continue;
            }
            let (before, rest) = self.text.split_at(start);
            let url = rest.split(|it: char| it.is_whitespace() || "'\")`\\".contains(it)).next().unwrap_or_default();
            end = start + url.len();
            let is_quoted = before.ends_with(['\'', '"'])
                && rest.get(url.len()..).is_some_and(|after| after.starts_with(['\'', '"']));
            if url.contains('%') || (is_quoted && url.contains([';', '&', '|', '<', '>', '(', '$', '#'])) {
                return self.add_hidden_command(Span { start, end: end.min(whole.end) });
            }
        }
    }

    pub(super) fn hide_omp_url(&self, word: &mut Word) {
        let start = (self.context.dialect == Dialect::Omp).then(|| urls(word.prefix()).next());
        // It looks at the text as it is typed, in which quotes may break a URL up. A variable may hold one that it has replaced.
        let typed = word.span.of(self.text);
        let is_broken_up = || typed.len() < 4096 && !typed.contains(['$', '`']) && urls(typed).next().is_none();
        // It leaves a URL alone in the middle of quoted text.
        if let Some(start) = start
            .flatten()
            .filter(|_| !is_broken_up())
            .filter(|start| *start == 0 || !typed.starts_with(['\'', '"']) || !word.prefix().contains(' '))
        {
            // The path is absolute, so it is no option.
            let prefix = word.prefix().get(..start).filter(|prefix| !prefix.is_empty()).unwrap_or("/");
            *word = Word::between(prefix, "", word.is_many(), word.span);
        }
    }

    /// omp takes a leading `cd PATH &&` out of the line, and starts the shell there.
    pub(super) fn omp_lifts_cd(&self, step: Option<&Step>, source: &Source) -> bool {
        self.context.dialect == Dialect::Omp
            && source.origin == Origin::LINE
            && step.is_some_and(|step| step.span.start == 0 && step.then == Separator::And)
            && (self.text.starts_with("cd ") || self.text.starts_with("cd\t"))
    }

    /// omp reads that path as it does those of its file tools: `/` is the working folder, and there are no globs.
    pub(super) fn with_lifted_cd(&self, words: &[Word], before: &State, mut outcome: Outcome) -> Outcome {
        let Some(word) = words.get(1) else { return outcome };
        let (path, typed) = (word.prefix(), word.span.of(self.text));
        let is_odd = path.starts_with(['@', ':', '~'])
            || path.starts_with("file:")
            || typed.contains(['*', '?', '[', '{'])
            || path.contains(|it: char| it.is_whitespace() && it != ' ');
        if is_odd {
            outcome.success.state = outcome.success.state.merge(&before.at(Place::default()));
        } else if path.bytes().all(|byte| byte == b'/') {
            outcome.success.state = outcome.success.state.merge(before);
        }
        outcome
    }
}
