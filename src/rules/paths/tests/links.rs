use std::io::ErrorKind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;
use crate::disk::Interruptible;

#[test]
fn a_deny_applies_as_written_and_at_every_step_of_the_way() {
    let disk = linux()
        .file("/w/open")
        .link("/w/out", "vault")
        .link("/w/gone", "/w/vault/new")
        .link("/w/s/.env", "../open")
        .link("/w/first", "s/.env");
    let rules =
        denying(disk, &["vault/**", ".env"]).refuses(&["out/new/k", "gone", "s/.env", "first"]).permits(&["open"]);
    assert!(rules.refusal("gone").unwrap().advice.contains("(linked with \"/w/vault/new\")"));
    assert!(!rules.refusal("vault/a").unwrap().advice.contains("linked"));
}

#[test]
fn a_deny_covers_the_target_of_a_symlink_that_it_names() {
    let disk = || linux().file("/w/real/key").file("/w/real/other");
    for (pattern, link, target) in [
        (".env", "/w/.env", "real/key"),
        ("*.pem", "/w/k.pem", "real/key"),
        ("**/*.pem", "/w/k.pem", "real/key"),
        ("vault", "/w/vault/deep/l", "/w/real/key"),
        ("conf/key", "/w/conf", "real"),
        ("conf/*/key", "/w/conf/any", "../real"),
        ("conf/**/key", "/w/conf/a/b", "/w/real"),
        ("conf/**/k.pem", "/w/conf/a/b/k.pem", "/w/real/key"),
        ("~/.ssh", "/home/me/.ssh/id", "/w/real/key"),
        ("/etc/key", "/etc", "/w/real"),
        ("node_modules/pkg/key", "/w/node_modules/pkg", "../real"),
        ("~", "/home/me/l", "/w/real/key"),
    ] {
        denying(disk().link(link, target), &[pattern]).refuses(&["real/key"]).permits(&["real/other"]);
    }
    denying(linux().link("/w/.env", "not/yet"), &[".env"]).refuses(&["not/yet"]);
    let two_steps = disk().link("/w/vault", "store").link("/w/store/l", "../real/key");
    denying(two_steps, &["vault"]).refuses(&["store/new", "real/key"]);
    let many = ["a", "b", "c", "d", "e", "f", "g", "h"];
    denying(disk().link("/w/h", "real/key"), &many).refuses(&["real/key"]).permits(&["real/other"]);
}

#[test]
fn links_are_sought_only_where_the_rule_says() {
    let disk = || linux().file("/w/real").link("/w/s/.env", "../real");
    denying(disk(), &[".env", "**/.env", "/**/.env", "/w/**/.env"]).permits(&["real"]);
    denying(linux().link("/home/me/deep/l", "/w/real"), &["~"]).permits(&["real"]);
    denying(linux().link("/home/me/deep/l", "/w/real"), &["/home"]).permits(&["real"]);
    let beyond = linux().link("/w/vault/l", "../next").link("/w/next/l", "../real");
    denying(beyond, &["vault"]).refuses(&["next/a"]).permits(&["real"]);
}

#[test]
fn links_that_a_machine_made_do_not_deny_the_workspace() {
    let disk = linux()
        .file("/w/packages/a/x")
        .link("/w/node_modules/a", "../packages/a")
        .hard_link("/w/node_modules/.pnpm/a/x", "/w/packages/a/x")
        .link("/proc/self/cwd", "/w")
        .link("/w/vault/proc/l", "/w/secret");
    denying(disk, &["node_modules", "/proc", "vault"])
        .permits(&["packages/a/x"])
        .refuses(&["node_modules/a/x", "secret"]);
}

#[test]
fn a_hard_link_is_the_same_file() {
    let disk = || {
        linux().file("/w/a").hard_link("/w/b", "/w/a").file("/w/docs/deep/h").hard_link("/w/s/hard", "/w/docs/deep/h")
    };
    for pattern in ["docs", "docs/**", "docs/deep/h", "docs/**/h"] {
        denying(disk(), &[pattern]).refuses(&["s/hard", "s/..."]).permits(&["a", "t/..."]);
    }
    denying(disk().link("/w/vault/l", "../a"), &["vault"]).refuses(&["b"]);
    let mixed = touching(Access::Read, &["/w/new", "/w/s/hard"]);
    assert!(denying(disk(), &["docs"]).judge("read", &mixed).is_some());
}

#[test]
fn an_allow_holds_for_the_file_really_touched() {
    let disk =
        || linux().file("/w/src/a").link("/w/in", "src").link("/w/src/out", "/etc").link("/w/src/gone", "../new");
    allowing(disk(), &["src"]).permits(&["in/a", "in/new"]).refuses(&["src/out/passwd", "src/gone"]);
    allowing(disk(), &["src/out", "/w/src/out"]).refuses(&["src/out/passwd"]);
}

#[test]
fn a_delete_removes_the_link_and_not_its_target() {
    let disk = || linux().file("/w/src/a").link("/w/l", "src/a").link("/w/in", "src").link("/w/src/l", "../l");
    allowing(disk(), &["src"]).to(Access::Delete).refuses(&["l", "in/..."]).permits(&["in/a", "in/l"]);
    allowing(disk(), &["l", "in"])
        .to(Access::Delete)
        .permits(&["l"])
        .refuses(&["in/..."])
        .to(Access::Write)
        .refuses(&["l"]);
}

#[test]
fn dot_dot_after_a_link_is_judged_both_ways() {
    let disk = || linux().folder("/w/docs/adr").link("/w/lnk", "docs/adr");
    for pattern in ["docs/n", "./n"] {
        denying(disk(), &[pattern]).refuses(&["lnk/../n"]);
        allowing(disk(), &[pattern]).refuses(&["lnk/../n"]);
    }
}

#[test]
fn rules_hold_when_the_working_folder_or_the_home_is_a_link() {
    let disk = || linux().link("/x/alias", "/w").link("/home/me", "/disk/me").link("/tmp", "private/tmp");
    let (inside, outside) =
        (["src/a", "/w/src/a", "/home/me/n/a", "/disk/me/n/a", "/tmp/o/a", "/private/tmp/o/a"], ["a", "/disk/me/a"]);
    for patterns in [["./src", "~/n", "/tmp/o"], ["/x/alias/src", "/home/me/n", "/tmp/o"]] {
        allowing(disk(), &patterns).in_folder("/x/alias").permits(&inside).refuses(&outside);
        denying(disk(), &patterns).in_folder("/x/alias").refuses(&inside).permits(&outside);
    }
    denying(disk(), &["w", "x", "alias"]).in_folder("/x/alias").permits(&["a", "/w/a"]);
    denying(disk().link("/w/s/t/l", "/out"), &["./s/**/l"]).in_folder("/x/alias").refuses(&["s/t/l"]);
}

#[test]
fn what_cannot_be_resolved_is_refused() {
    let looped = || linux().link("/w/a", "b").link("/w/b", "a");
    assert_eq!(denying(looped(), &["x"]).refusal("a").unwrap().reason, Some(Reason::Denied));
    assert_eq!(allowing(looped(), &["."]).refusal("a/c").unwrap().reason, Some(Reason::NotAllowed));
    denying(linux().folder("/w/shut").failing("/w/shut", ErrorKind::PermissionDenied), &["x"])
        .refuses(&["shut/a", "a\0"]);
}

#[test]
fn a_denied_place_that_nobody_can_enter_blocks_nothing_else_but_a_failing_disk_does() {
    denying(linux().link("/w/a", "a").link("/w/s/x", "."), &["a", "s/**/x/y"]).permits(&["b"]);
    let disk = |kind| linux().folder("/home/me/.ssh").failing("/home", kind);
    for pattern in ["~/.ssh", "/home/*/.ssh", "/home/me"] {
        denying(disk(ErrorKind::PermissionDenied), &[pattern]).permits(&["a"]);
        denying(disk(ErrorKind::OutOfMemory), &[pattern]).refuses(&["a"]);
    }
}

#[test]
fn a_link_is_found_by_name_in_a_folder_that_cannot_be_listed() {
    denying(linux().link("/w/.env", "real").unlistable("/w"), &[".env", "*.pem"]).refuses(&["real"]);
}

#[test]
fn only_an_absolute_allow_reaches_through_the_link_that_is_the_home_folder() {
    let disk = || linux().folder("/disk/me").link("/home/me", "/disk/me");
    allowing(disk(), &["me"]).in_folder("/home").refuses(&["me/a"]);
    allowing(disk(), &["/home/me"]).in_folder("/home").permits(&["me/a"]);
}

#[test]
fn a_link_that_merely_lies_in_a_denied_folder_does_not_deny_the_workspace() {
    for target in ["..", "/"] {
        let disk = || linux().file("/w/a").link("/w/build/root", target);
        denying(disk(), &["build"]).permits(&["a"]).refuses(&["build/root/a"]);
        denying(disk(), &["build/root"]).refuses(&["a"]);
    }
}

#[test]
fn a_denied_virtual_environment_does_not_deny_the_systems_python() {
    let disk = || linux().file("/usr/bin/python3").link("/w/.env/bin/python", "/usr/bin/python3");
    denying(disk().file("/w/.env/pyvenv.cfg"), &[".env"]).permits(&["/usr/bin/python3"]).refuses(&[".env/bin/python"]);
    denying(disk(), &[".env"]).refuses(&["/usr/bin/python3"]);
}

#[test]
fn a_file_with_hard_links_does_not_have_the_denied_folders_searched_again() {
    let disk = (0..50).fold(linux(), |disk, name| disk.file(&format!("/w/vault/{name}")));
    let disk = disk.file("/w/a").hard_link("/w/b", "/w/a").hard_link("/w/twin", "/w/vault/7");
    let rules = denying(disk.changed_at(std::time::UNIX_EPOCH), &["vault"]).permits(&["a"]);
    let steps = AtomicUsize::new(0);
    let counted = Interruptible { disk: &rules.disk, may_spend: &|_| steps.fetch_add(1, Relaxed) < 10 };
    assert_eq!(rules.judge_on(&counted, "read", &touching(Access::Read, &["/w/b"])), None);
    rules.refuses(&["twin"]);
}
