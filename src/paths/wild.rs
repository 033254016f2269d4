//! Matches one name against one segment that has wildcards.

use super::folding::{Volumes, loosest};
use super::pattern::Effect;
use crate::disk::Location;

#[derive(Debug)]
pub struct Wild {
    /// In the `glob` crate's syntax.
    source: String,
    exact: glob::Pattern,
    /// `None` if folding leaves the pattern as it is.
    loose: Option<glob::Pattern>,
}

impl Wild {
    /// `segment` with its brackets as written.
    pub fn as_written(segment: &str) -> Option<Self> {
        Self::new(segment.replace('[', "[[]"))
    }

    /// `segment` with its brackets as classes, if it has any and they are well formed.
    pub fn with_classes(segment: &str) -> Option<Self> {
        segment.contains('[').then(|| Self::new(segment.replace("[^", "[!")))?
    }

    fn new(source: String) -> Option<Self> {
        let loose =
            Some(loosest(&source)).filter(|loose| *loose != source).and_then(|loose| glob::Pattern::new(&loose).ok());
        Some(Self { exact: glob::Pattern::new(&source).ok()?, loose, source })
    }

    /// The extension, folded, that every matching name has; empty if there is none.
    pub fn extension(&self) -> String {
        let extension = extension_of(&self.source);
        if extension.contains(['*', '?', '[', ']']) { String::new() } else { loosest(extension).into_owned() }
    }

    /// Whether it matches every name.
    pub fn is_star(&self) -> bool {
        self.source == "*"
    }

    pub fn matches(
        &self,
        folder: &Location,
        name: &str,
        loose_name: &str,
        effect: Effect,
        volumes: &Volumes<'_>,
    ) -> bool {
        let matches = |source: &str, name: &str| glob::Pattern::new(source).is_ok_and(|pattern| pattern.matches(name));
        self.exact.matches(name)
            || ((self.loose.is_some() || name != loose_name)
                && (!name.is_ascii() || self.loose.as_ref().unwrap_or(&self.exact).matches(loose_name))
                && volumes.matches_folded(folder, (&self.source, name), effect, matches))
    }
}

pub fn extension_of(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}
