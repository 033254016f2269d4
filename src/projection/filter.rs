//! A test of the entries beneath a folder, as a tool's options spell it.

use std::collections::BTreeSet;

use super::path_glob::PathGlob;
use crate::disk::EntryKind;
use crate::glob::Glob;

/// It has three answers, since not every option can be followed: yes, no, and maybe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Filter {
    Always,
    Never,
    Maybe,
    /// The entry's last name matches.
    Name(Glob),
    /// `prefix`, followed by the entry's path from the folder, matches.
    Path {
        prefix: String,
        glob: Glob,
    },
    /// As `Path`, for a glob of ripgrep, fd or omp.
    Globset(Box<PathGlob>),
    /// The entry's path from the folder is one of these.
    Exact(BTreeSet<String>),
    Kind(EntryKind),
    Not(Box<Filter>),
    All(Vec<Filter>),
    Any(Vec<Filter>),
}

impl Filter {
    /// `relative` is the entry's names from the folder, joined with `/`. `None` is maybe.
    pub fn test(&self, relative: &str, kind: EntryKind) -> Option<bool> {
        // One part that gives `decisive` settles the whole. Otherwise one maybe leaves it open.
        let combine = |parts: &[Self], decisive: bool| {
            let mut answer = Some(!decisive);
            for part in parts {
                match part.test(relative, kind) {
                    Some(given) if given == decisive => return Some(decisive),
                    Some(_) => {}
                    None => answer = None,
                }
            }
            answer
        };
        match self {
            Self::Always => Some(true),
            Self::Never => Some(false),
            Self::Maybe => None,
            Self::Name(glob) => glob.surely_matches(relative.rsplit('/').next().unwrap_or(relative)),
            Self::Path { prefix, glob } => glob.surely_matches(&[prefix, relative].concat()),
            Self::Globset(glob) => glob.matches(relative),
            Self::Exact(paths) => Some(paths.contains(relative)),
            Self::Kind(wanted) => Some(*wanted == kind),
            Self::Not(inner) => inner.test(relative, kind).map(|answer| !answer),
            Self::All(parts) => combine(parts, false),
            Self::Any(parts) => combine(parts, true),
        }
    }

    /// What a glob matches against `prefix` and the entry's path, as ripgrep, fd and omp match one.
    pub fn of_glob(text: &str, prefix: &str, ignores_case: bool) -> Self {
        PathGlob::new(text, prefix, ignores_case).map_or(Self::Maybe, |glob| Self::Globset(glob.into()))
    }

    /// What a glob matches as ripgrep reads it, without any `!` before it.
    ///
    /// One with a `/` before its end is matched against `prefix` and the entry's path, and any other against the name.
    pub fn of_ripgrep_glob(text: &str, prefix: &str) -> Self {
        let (text, only_folders) = text.strip_suffix('/').map_or((text, false), |text| (text, true));
        let is_plain = !text.is_empty() && !text.starts_with('#') && !text.ends_with(char::is_whitespace);
        let matches = match text.strip_prefix('/').unwrap_or(text) {
            _ if !is_plain => Self::Maybe,
            name if !text.contains('/') => Self::of_glob(&format!("**/{name}"), "", false),
            // `a/**` does not match `a` itself.
            path if path.ends_with("/**") => Self::of_glob(&format!("{path}/*"), prefix, false),
            path => Self::of_glob(path, prefix, false),
        };
        if only_folders { Self::All(vec![matches, Self::Kind(EntryKind::Folder)]) } else { matches }
    }
}

#[cfg(test)]
mod tests {
    use super::Filter::{All, Always, Any, Maybe, Never, Not};
    use super::*;

    #[test]
    fn a_maybe_stays_open_unless_another_part_settles_the_whole() {
        let filters = [All(vec![Maybe, Never]), All(vec![Maybe, Always]), Any(vec![Maybe, Always]), Not(Maybe.into())];
        assert_eq!(filters.map(|filter| filter.test("a", EntryKind::File)), [Some(false), None, Some(true), None]);
    }

    #[test]
    fn a_ripgrep_glob_is_anchored_by_any_slash() {
        for (glob, path, expected) in [
            ("*.{c,h}", "s/a.h", Some(true)),
            ("{a,b}", "s/a", Some(true)),
            ("{a,t/b}", "s/a", Some(false)),
            ("/a", "s/a", Some(false)),
            ("s/*", "s/d/a", Some(false)),
            ("s/**", "s/d/a", Some(true)),
            ("s/**", "s", Some(false)),
            ("**/a", "a", Some(true)),
            ("a/", "a", Some(false)),
            (r"/{a\,\*,b}", "a,*", Some(true)),
            (r"/{a\,\*,b}", "a,x", Some(false)),
            ("?", "é", Some(false)),
            ("[ab]", "c", Some(false)),
            ("[ab", "c", None),
            ("s[/]a", "s/a", None),
            ("s[]/]a", "s/a", None),
            ("s[!x]a", "s/a", None),
            ("s[.-0]a", "s/a", None),
            ("s[!x]a", "s-a", Some(true)),
            ("s[!x]a", "t/a", Some(false)),
            ("/[[]a-z]*", "[a-z]/b", Some(false)),
            ("*", "a.", None),
            ("{a,{b}}", "b", Some(true)),
            ("{a,}", "c", None),
            ("#a", "c", None),
            ("?", "\0", None),
            ("S/a", "s/a", Some(false)),
            (&"{a,b}".repeat(40), "c", Some(false)),
            (&"{".repeat(100_000), "c", None),
            (&["{b,".repeat(1000), "a".into(), "}".repeat(1000)].concat(), "c", None),
        ] {
            assert_eq!(Filter::of_ripgrep_glob(glob, "").test(path, EntryKind::File), expected, "{glob} on {path}");
        }
    }
}
