//! Which entries each host's searches reach, and how each host names the tools of an MCP server.

use serde_json::{Value, json};

use super::Host::{self, Omp, Pi, Senpi};
use super::is_file_tool;
use super::testing::{ignoring, projected};
use crate::disk::EntryKind;
use crate::disk::memory::MemoryDisk;
use crate::projection::Projection;
use crate::shell::testing::{Shell, check};

const ALL: &str = ".git/config .gitignore .h/h.ts a,b/m.md a.ts out/o.ts s/b.ts s/d/C.TS s/d/c.ts x.md";
const NOT_IGNORED: &str = ".gitignore .h/h.ts a,b/m.md a.ts s/b.ts s/d/C.TS s/d/c.ts x.md";
const BENEATH_S: &str = "s/b.ts s/d/C.TS s/d/c.ts";

fn plant(disk: MemoryDisk, top: &str) -> MemoryDisk {
    let disk = disk.text(&format!("{top}/.gitignore"), "out\n");
    ALL.split(' ').fold(disk, |disk, file| disk.file(&format!("{top}/{file}")))
}

/// The files that a call reaches, by their paths from the working folder.
fn reached(host: Host, tool: &str, input: &Value) -> String {
    let shell = Shell::on(plant(MemoryDisk::linux(), "/w"));
    let projection = projected(&shell.disk, host, tool, input);
    let mut files = Vec::new();
    for target in projection.public_parts().1.iter() {
        let paths = shell.entries(target).into_iter().flatten().map(|entry| format!("{}/{entry}", target.path));
        files.extend(paths.map(|path| path.replacen("/w/", "", 1)));
    }
    files.sort();
    files.dedup();
    files.join(" ")
}

#[track_caller]
fn reaches(host: Host, tool: &str, key: &str, rows: &[(&str, &str)]) {
    check(|value| reached(host, tool, &json!({ key: value })), rows);
}

#[test]
fn omp_reaches_what_a_pattern_matches_at_the_depths_that_the_tool_tries() {
    reaches(Omp, "grep", "path", &[(".", NOT_IGNORED), ("s/*.ts", "s/b.ts s/d/c.ts"), ("*/*.ts", ".h/h.ts s/b.ts")]);
    reaches(
        Omp,
        "glob",
        "path",
        &[("s/*.ts", "s/b.ts"), ("s/**/*.ts", "s/b.ts s/d/c.ts"), ("s/d[!x]c.ts", "s/d/c.ts")],
    );
}

#[test]
fn omp_reaches_everything_where_a_pattern_may_change_its_meaning() {
    reaches(Omp, "find", "path", &[("s/*.md", BENEATH_S)]);
    reaches(Omp, "grep", "path", &[("s/*.md", ""), (r#"["*.js", "a,b"]"#, NOT_IGNORED)]);
    reaches(Omp, "grep", "path", &[(r#"["*.js", "s"]"#, BENEATH_S), (r#"["s/{*.js,}", "x.md"]"#, BENEATH_S)]);
}

#[test]
fn omp_passes_over_hidden_and_ignored_files_only_when_told_to() {
    let glob = |input| reached(Omp, "glob", &input);
    assert_eq!([json!({}), json!({ "hidden": true })].map(glob), [NOT_IGNORED; 2]);
    assert_eq!(glob(json!({ "hidden": false })), "a,b/m.md a.ts s/b.ts s/d/C.TS s/d/c.ts x.md");
    assert_eq!(glob(json!({ "gitignore": false })), ALL);
    assert_eq!(reached(Omp, "ast_edit", &json!({ "paths": ["."] })), format!(".git/config {NOT_IGNORED}"));
}

#[test]
fn find_matches_a_path_from_where_its_host_starts_it() {
    for host in [Pi, Senpi] {
        let rows = [("c.ts", "s/d/C.TS s/d/c.ts"), ("C.TS", "s/d/C.TS"), ("/w/s/*.ts", "s/b.ts"), ("s/*.ts", "s/b.ts")];
        reaches(host, "find", "pattern", &rows);
    }
    reaches(Pi, "find", "pattern", &[("./s/*.ts", "s/b.ts"), ("d/c.*", ""), (r"a\.ts", "a.ts"), ("w/a.ts", "")]);
    reaches(Senpi, "find", "pattern", &[("d/c.*", "s/d/C.TS s/d/c.ts"), ("w/a.ts", "a.ts")]);
}

#[test]
fn find_reads_ignore_files_beyond_a_repository_only_outside_one() {
    let needs_repository =
        |disk: MemoryDisk| ignoring(&projected(&disk, Pi, "find", &json!({}))).map(|rules| rules.needs_repository);
    assert_eq!(needs_repository(plant(MemoryDisk::linux(), "/w")), Some(true));
    assert_eq!(needs_repository(MemoryDisk::linux().folder("/w")), Some(false));
}

#[test]
fn on_windows_find_follows_only_a_path_that_every_matcher_reads_alike() {
    let disk = plant(MemoryDisk::windows(), "C:/w");
    let picks = |host, pattern: &str, path| {
        let Projection::Files(files) = projected(&disk, host, "find", &json!({ "pattern": pattern })) else { panic!() };
        files.targets[0].subtree.as_ref().unwrap().picks.test(path, EntryKind::File) != Some(false)
    };
    for pattern in ["s/{1..3}", r"s\{1..3}", "!s/a", "/s/a", "s/é?"] {
        assert!(picks(Pi, pattern, "x"), "{pattern}");
    }
    assert!(picks(Senpi, "s/a", "x") && picks(Pi, "s/a?", "s/ab"));
    assert!(!picks(Pi, "s/a?", "x") && !picks(Pi, "s/é", "x"));
}

#[test]
fn grep_skips_only_what_its_glob_surely_excludes() {
    let typescript = |host, glob: &str| {
        let files = reached(host, "grep", &json!({ "glob": glob }));
        files.split(' ').filter(|file| file.starts_with("s/")).collect::<Vec<_>>().join(" ")
    };
    let rows = [
        ("!*.ts", "s/d/C.TS"),
        ("!s/d/*.ts", "s/b.ts s/d/C.TS"),
        ("!S/**", BENEATH_S),
        ("!b.ts ", BENEATH_S),
        ("!", BENEATH_S),
        ("b.ts ", BENEATH_S),
        ("#a/b", BENEATH_S),
    ];
    check(|glob| typescript(Pi, glob), &rows);
    check(|glob| typescript(Senpi, glob), &[("!*.ts", "s/d/C.TS"), ("!s/b.ts", BENEATH_S), ("#a", BENEATH_S)]);
}

#[test]
fn without_a_host_a_deny_takes_every_spelling_of_a_server_and_an_allow_only_the_exact_one() {
    assert_eq!(Host::mcp_prefixes(None, "wiki", true), ["mcp__wiki__", "mcp__wiki_", "mcp_wiki_"]);
    assert_eq!(Host::mcp_prefixes(None, "wiki", false), ["mcp__wiki__"]);
}

#[test]
fn names_are_exact_and_belong_to_one_host() {
    assert_eq!(["pi", "omp", "senpi"].map(Host::named), Host::ALL.map(Some));
    assert_eq!(Host::named("Pi"), None);
    assert_eq!(Host::ALL.map(|host| host.has_builtin("apply_patch")), [false, true, true]);
    assert_eq!(["ls", "ast_edit", "bash", "todo", "Read"].map(is_file_tool), [true, true, false, false, false]);
}
