//! omp's tools and senpi's `apply_patch`, from input to targets.

mod edit;
mod read;
mod search;
mod write;

use serde_json::{Value, json};

use crate::disk::memory::MemoryDisk;
use crate::hosts::Host::{Omp, Senpi};
use crate::hosts::expand_scope;
use crate::hosts::testing::{assert_projected, ignoring, projected, reason, shown, workspace};
use crate::projection::{Kind, Projection, Staged};

fn disk() -> MemoryDisk {
    let files = ["a", "b", "s/a", "t/b", "docs/adr/only", "x y", "[s]/z", "it\u{2019}s", "x.zip", "d.db", "docs/p.pdf"];
    let disk = files.iter().fold(MemoryDisk::linux(), |disk, file| disk.file(&format!("/w/{file}")));
    disk.link("/w/lnk", "docs/adr").link("/w/gone", "absent")
}

fn omp(tool: &str, input: &Value) -> String {
    shown(&projected(&disk(), Omp, tool, input))
}

const EVERYTHING: &str = "read /**";

#[test]
fn what_omp_would_repair_is_not_taken_at_its_word() {
    for (tool, input, expected) in [
        ("write", json!({ "path": "a\n" }), "unknown"),
        ("grep", json!({ "\"path\"": "/" }), "unknown"),
        ("grep", json!({ "path": "null" }), "read /w/null/**, read /w/**"),
        ("grep", json!({ "skip": "1<arg_key>path</arg_key><arg_value>/etc" }), EVERYTHING),
        ("read", json!({ "path": "a<arg_key>path</arg_key><arg_value>b" }), EVERYTHING),
        ("find", json!({ "path": "s<arg_key>path</arg_key><arg_value>t" }), EVERYTHING),
        ("ast_edit", json!({ "paths": ["a"], "i": "<arg_key>paths</arg_key><arg_value>b" }), "unknown"),
        ("edit", json!({ "input": "[a#0000]\nPUT 1.=1:\n+<arg_key>path</arg_key>" }), "unknown"),
        ("edit", json!({ "path": "a", "edits": [{ "new_string": "<arg_key>rename</arg_key>" }] }), "unknown"),
        ("grep", json!({ "path": r#"["a", "\ud800"]"# }), EVERYTHING),
        ("edit", json!({ "path": "a", "old_string": "", "edits[0].rename": "n" }), "unknown"),
        ("edit", json!({ "path": "a", "edits": [{ "\"rename\"": "n" }] }), "unknown"),
        (
            "edit",
            json!({ "new_string": "[b#0000]\nREM", "path": "a", "old_string": "" }),
            "read /w/b, delete /w/b, read /w/a, write /w/a",
        ),
        ("edit", json!({ "old_string": "[package]\nname", "path": "a" }), "read /w/a, write /w/a"),
    ] {
        assert_eq!(omp(tool, &input), expected, "{input}");
    }
}

#[test]
fn other_tools_are_marked_for_the_path_rules() {
    let of = |tool| projected(&disk(), Omp, tool, &json!(null));
    assert_eq!([of("eval"), of("todo")], [Projection::Execution, Projection::no_files()]);
    assert!(matches!([of("mystery"), of("read")], [Projection::Undescribed(_), Projection::Unknown(_)]));
}

#[test]
fn a_line_gets_the_folder_and_the_variables_of_its_call() {
    let line = |input: Value| match projected(&disk(), Omp, "bash", &input) {
        Projection::Command(line) => (line.cwd.map(|cwd| cwd.as_str().to_owned()), line.variables),
        other => panic!("{other:?}"),
    };
    let given = line(json!({ "command": "ls", "env": { "PAGER": "x" } }));
    assert_eq!(given, (Some("/w".into()), vec![("PAGER".into(), "x".into())]));
    for (cwd, expected) in
        [("s", Some("/w/s")), ("/", Some("/w")), ("file:///w/s", Some("/w/s")), ("local:/a", None), ("skill://a", None)]
    {
        assert_eq!(line(json!({ "command": "ls", "cwd": cwd })).0.as_deref(), expected, "{cwd}");
    }
}

#[test]
fn only_the_prefixes_of_the_hosts_own_folders_can_be_excused() {
    assert_eq!(
        ["skill://", "local://", "conflict://", "file://"].map(super::is_excusable_prefix),
        [true, true, false, false]
    );
}
