//! What an exception lifts from a deny, and what it leaves.

use super::*;

fn excepting(disk: MemoryDisk, deny: &[&str], except: &[&str]) -> Rules {
    rules(disk, &json!({ "read": { "deny": deny, "except": except } }))
}

#[test]
fn an_exception_with_a_fixed_folder_holds_only_there() {
    excepting(linux(), &[".env*"], &["./.env.example"]).permits(&[".env.example"]).refuses(&["/x/.env.example"]);
    excepting(linux(), &[".ssh"], &["~/.ssh/config"])
        .permits(&["/home/me/.ssh/config"])
        .refuses(&["/home/me/.ssh/id", ".ssh/config"]);
    excepting(linux(), &["/vault"], &["/vault/a"]).permits(&["/vault/a"]).refuses(&["vault/a"]);
    excepting(linux(), &["*.pem"], &["."]).permits(&["a.pem", "s/a.pem"]).refuses(&["/x/a.pem"]);
}

#[test]
fn an_excepted_folder_lifts_its_files_but_no_denied_folder_in_it() {
    let disk = linux().file("/w/test/a.pem").file("/w/test/secrets/a.pem").file("/w/test/keys/a.pem");
    excepting(disk, &["*.pem", "secrets"], &["test"])
        .permits(&["test/a.pem", "test/keys/a.pem", "test/keys/..."])
        .refuses(&["a.pem", "test/secrets", "test/secrets/a", "test/secrets/a.pem", "test/..."]);
}

#[test]
fn a_lone_wildcard_does_not_spell_a_denied_folder() {
    for except in ["*/README.md", "**/README.md", "README.md"] {
        excepting(linux(), &["secrets"], &[except]).refuses(&["secrets/README.md", "a/secrets/README.md"]);
    }
    excepting(linux(), &["secrets"], &["**/secrets/README.md"]).permits(&["secrets/README.md", "a/secrets/README.md"]);
}

#[test]
fn an_exception_with_a_wildcard_lifts_its_matches_and_nothing_beneath_them() {
    let disk = linux().file("/w/secrets/a.md").file("/w/secrets/d.md/key");
    excepting(disk, &["secrets"], &["secrets/*.md"]).permits(&["secrets/a.md", "secrets/d.md"]).refuses(&[
        "secrets/d.md/key",
        "secrets/d.md/...",
        "secrets/...",
    ]);
}

#[test]
fn a_search_of_an_excepted_folder_passes_and_of_the_denied_one_does_not() {
    let disk = linux().file("/w/secrets/public/d/a").file("/w/secrets/key");
    excepting(disk, &["secrets"], &["secrets/public"])
        .permits(&["secrets/public/...", "secrets/public/d/..."])
        .refuses(&["secrets/...", "./..."]);
}

#[test]
fn a_deny_above_the_working_folder_yields_only_to_an_exception_that_starts_within_it() {
    let disk = || linux().file("/home/me/p/src/a").file("/home/me/p/b");
    excepting(disk(), &["~"], &["./src"]).in_folder("/home/me/p").permits(&["src/a"]).refuses(&["b"]);
    excepting(disk(), &["~"], &["."]).in_folder("/home/me/p").permits(&["b", "./..."]).refuses(&["/home/me/c"]);
    excepting(disk(), &["~"], &["src"]).in_folder("/home/me/p").refuses(&["src/a"]);
}

#[test]
fn a_search_is_refused_for_the_denied_entries_beside_an_exception_and_not_for_their_folder() {
    let first_denied = |except: &str| {
        let disk = linux().file("/home/me/a/public").file("/home/me/b");
        let rules = excepting(disk, &["/home"], &[except]).in_folder("/home/me/a");
        rules.refusal("/home/...").map(|refusal| refusal.about.path.unwrap())
    };
    assert_eq!(first_denied("/home/me/a").as_deref(), Some("/home/me/b"));
    assert_eq!(first_denied("./public").as_deref(), Some("/home/me/b"));
    assert_eq!(first_denied("/elsewhere").as_deref(), Some("/home"));
}

#[test]
fn each_name_of_an_exception_is_compared_as_its_own_folder_does() {
    let disk = linux().file("/w/m/a.pem").file("/w/M/a.pem").caseless_beneath(Some("/w/m"));
    excepting(disk, &["*.pem"], &["m/A.pem"]).permits(&["m/a.pem"]).refuses(&["M/a.pem"]);
}
