//! Any text as a scope, alone and after an entry that it must not hide.
#![no_main]

use invoke_scope::projection::{Access, Host, Kind, expand_scope};
use invoke_scope_fuzz::TinyDisk;
use invoke_scope_fuzz::projection::{assert_names, check, checked};
use libfuzzer_sys::fuzz_target;
use serde_json::{Value, json};

fuzz_target!(|scope: &str| {
    for disk in &TinyDisk::ALL {
        for tool in ["grep", "glob", "ast_grep"] {
            assert_ne!(checked(disk, Host::Omp, tool, &json!({ "path": scope })).kind, Kind::Mutation);
        }
        let rewrite = checked(disk, Host::Omp, "ast_edit", &json!({ "paths": ["a b", scope] }));
        assert_names(disk, &rewrite, Access::Write, "/w/a b");
        let expanded = expand_scope(&json!([scope]), &Value::Null, disk, &disk.workspace());
        check(disk, &expanded);
        assert_eq!(expanded.targets.is_empty(), expanded.kind == Kind::Unknown);
    }
});
