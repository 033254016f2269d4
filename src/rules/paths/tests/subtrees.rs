use std::io::{self, ErrorKind};

use super::*;
use crate::disk::{Entry, EntryKind, Location, Step};
use crate::limits::SEARCH_ENTRIES;

fn found(rules: &Rules, root: &str) -> Option<String> {
    rules.refusal(root).and_then(|refusal| refusal.about.path)
}

#[test]
fn a_subtree_needs_an_allow_that_covers_all_of_it() {
    let disk = || linux().file("/w/s/d/a").file("/w/s/a.ts");
    for pattern in ["s", "s/**", "s/**/*", "**"] {
        allowing(disk(), &[pattern]).permits(&["s/...", "s/d/..."]);
    }
    for pattern in ["s/*", "s/d/a", "s/**/*.ts", "s/**/a*", "s/**/*/x", "*"] {
        allowing(disk(), &[pattern]).refuses(&["s/...", "s/d/...", "s/new/..."]);
    }
    allowing(disk(), &["s/*"]).permits(&["s/a.ts/...", "s/d"]);
}

#[test]
fn a_search_is_refused_for_the_nearest_denied_path_that_exists() {
    let disk = linux().file("/w/a/deep/k.pem").file("/w/z/k.pem").file("/w/m/j.pem").file("/w/t/x").file("/w/hr/pay/x");
    let rules = denying(disk, &["*.pem", "t/gone", "./hr/*/x"]).permits(&["t/...", "new/...", "."]);
    assert_eq!(found(&rules, "./...").as_deref(), Some("/w/m/j.pem"));
    assert_eq!(found(&rules, "a/...").as_deref(), Some("/w/a/deep/k.pem"));
    assert_eq!(found(&rules, "hr/...").as_deref(), Some("/w/hr/pay/x"));
    assert!(rules.refusal("a/...").unwrap().advice.contains("would reach \"/w/a/deep/k.pem\""));
}

#[test]
fn a_search_meets_rules_that_start_beneath_it() {
    let disk = || linux().file("/home/me/.ssh/id").file("/w/s/t/real").file("/w/u/real/key").file("/x/a");
    assert_eq!(
        found(&denying(disk(), &["~/.ssh"]).permits(&["/x/..."]), "/home/...").as_deref(),
        Some("/home/me/.ssh")
    );
    let linked = denying(disk().link("/w/.env", "s/t/real").link("/w/conf", "u/real"), &["./.env", "conf/key"]);
    assert_eq!(
        [found(&linked, "s/..."), found(&linked, "u/...")],
        [Some("/w/s/t/real".into()), Some("/w/u/real/key".into())]
    );
    denying(disk().link("/w/.env", "s/t/REAL"), &["./.env"]).permits(&["s/..."]);
}

#[test]
fn a_search_follows_no_link_but_its_root() {
    let disk = linux().file("/w/hr/pay").link("/w/s/l", "../hr").link("/w/up", ".");
    denying(disk, &["./hr/pay"]).permits(&["s/..."]).refuses(&["s/l/...", "up/..."]);
}

#[test]
fn a_write_may_not_span_a_literal_prefix_though_nothing_is_there() {
    let disk = || linux().folder("/w/s").link("/w/l", "t/new");
    for pattern in ["s/gen", "s/gen/*.ts", "/w/s/a/b", "s/[id]"] {
        denying(disk(), &[pattern])
            .permits(&["s/..."])
            .to(Access::Write)
            .refuses(&["s/...", "./..."])
            .permits(&["s/other/..."]);
    }
    denying(disk(), &["s/*/gen", "s/*.ts", "gen", "**/s/gen"]).to(Access::Write).permits(&["s/..."]);
    denying(disk(), &["./l"]).permits(&["t/..."]).to(Access::Delete).refuses(&["t/..."]);
    denying(disk(), &["~/.ssh"]).to(Access::Write).refuses(&["/home/..."]).permits(&["s/..."]);
}

#[test]
fn a_search_that_fails_refuses_unless_the_tool_would_fail_too() {
    let disk = |kind| linux().file("/w/s/t/a").failing("/w/s/t", kind);
    denying(disk(ErrorKind::PermissionDenied), &[".env"]).permits(&["s/..."]);
    denying(disk(ErrorKind::OutOfMemory), &[".env"]).refuses(&["s/..."]);
    denying(disk(ErrorKind::OutOfMemory), &["s/u"]).permits(&["s/..."]);
}

/// `/big` holds this many files, and nothing else exists.
struct Crowded(usize);

impl Disk for Crowded {
    fn platform(&self) -> Platform {
        Platform::Linux
    }

    fn entry(&self, at: &Location) -> io::Result<Option<Entry>> {
        MemoryDisk::linux().folder("/big").folder("/w").entry(at)
    }

    fn read_link(&self, _: &Location) -> io::Result<String> {
        Err(ErrorKind::InvalidInput.into())
    }

    fn true_name(&self, _: &Location) -> io::Result<String> {
        Err(ErrorKind::Unsupported.into())
    }

    fn list(&self, folder: &Location, each: &mut dyn FnMut(&str, EntryKind) -> Step) -> io::Result<()> {
        let files = if folder.name() == "big" { self.0 } else { 0 };
        let _ = (0..files).find(|_| each("f", EntryKind::File) == Step::Stop);
        Ok(())
    }
}

#[test]
fn a_search_of_the_disk_stops_at_its_limit() {
    // Seeking links also visits `/big` itself.
    for (pattern, target, most) in [(".env", "/big/...", SEARCH_ENTRIES), ("/big", "/w/a", SEARCH_ENTRIES - 1)] {
        let rules = denying(linux(), &[pattern]);
        let judge = |files| {
            let (disk, projection) = (Crowded(files), touching(Access::Read, &[target]));
            rules.judge_on(&disk, "", &projection)
        };
        assert_eq!(judge(most), None);
        for refusal in [most + 1, usize::MAX].map(|files| judge(files).unwrap()) {
            assert_eq!(refusal.reason, Some(Reason::Unknown));
            assert!(refusal.advice.contains("limit of 500000 entries"));
        }
    }
}

#[test]
fn deleting_a_folder_takes_all_beneath_it_whatever_the_target_says() {
    let disk = || linux().file("/w/docs/adr/1").folder("/w/s").link("/w/l", "docs");
    denying(disk(), &["docs/adr"]).permits(&["docs"]).to(Access::Delete).refuses(&["docs"]).permits(&["s", "l"]);
}

#[test]
fn a_search_that_fails_names_the_folder() {
    let disk = linux().folder("/w/s/mount").failing("/w/s/mount", std::io::ErrorKind::NotConnected);
    let advice = denying(disk, &["*.pem"]).refusal("s/...").unwrap().advice;
    assert!(advice.contains(r#"the folder "/w/s/mount" cannot be listed"#), "{advice}");
}
