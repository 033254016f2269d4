//! What is judged, and the lists that it is held against.

use crate::projection::Target;
use crate::rules::paths::matcher::{Matcher, Standing};
use crate::rules::paths::resolved_target::ResolvedTarget;
use crate::verdict::{Bar, Level};

/// A deny or an ask list of one level, and the targets that it is held against.
pub struct Check<'a> {
    pub level: Level,
    pub bar: Bar,
    pub is_for_reads: bool,
    pub matcher: Matcher<'a>,
}

/// A target, or a link that a tool follows beneath one.
pub struct Subject<'a> {
    pub found: ResolvedTarget<'a>,
    /// The target that it came from, and its index.
    pub origin: (usize, &'a Target),
    /// Its path from that target.
    pub relative: &'a str,
}

impl Subject<'_> {
    /// How each list stands to it, or `None` for one that has no say.
    pub fn standings(&self, checks: &[Check<'_>]) -> Vec<Option<Standing>> {
        let standing =
            |check: &Check<'_>| self.meets(check.bar, check.is_for_reads).then(|| check.matcher.of_target(&self.found));
        checks.iter().map(standing).collect()
    }

    /// Only what exists can be destroyed.
    pub fn meets(&self, bar: Bar, is_for_reads: bool) -> bool {
        self.found.target.is_read() == is_for_reads && (bar != Bar::Destroy || self.found.exists())
    }

    /// Removing a whole folder is up to the write rules, but a change that picks its files names them.
    pub fn is_searched_for(&self, bar: Bar) -> bool {
        self.found.is_subtree() && (bar != Bar::Destroy || self.found.has_picks())
    }
}
