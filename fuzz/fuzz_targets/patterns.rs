//! Any pattern and any path, on two lines: whatever the pattern allows, it also denies.
#![no_main]

use invoke_scope::paths::Ground;
use invoke_scope::projection::{Access, Kind, Projection, Target};
use invoke_scope::scope::snapshot::record_of;
use invoke_scope::scope::{Gate, Scope};
use invoke_scope_fuzz::TinyDisk;
use libfuzzer_sys::fuzz_target;
use serde_json::json;

fuzz_target!(|text: &str| {
    let (pattern, path) = text.split_once('\n').unwrap_or((text, "d"));
    for disk in &TinyDisk::ALL {
        let parse = |list: &str| {
            Scope::parse(&record_of(&json!({ "paths": { "write": { list: [pattern] } } })), Gate::Everything, disk.0)
        };
        let scopes = [parse("allow"), parse("deny")];
        if scopes.iter().any(|scope| scope.fault().is_some()) {
            continue;
        }
        let workspace = disk.workspace();
        for (access, subtree) in [(Access::Write, false), (Access::Delete, false), (Access::Write, true)] {
            let path = format!("{}/{path}", workspace.cwd.native(disk.0));
            let projection = Projection::new(Kind::Mutation, vec![Target { path, access, subtree, ignoring: None }]);
            let permits = |scope: &Scope| {
                scope.paths.as_ref().unwrap().judge(&[], &projection, &Ground::new(disk, &workspace)).is_ok()
            };
            let [allowed, not_denied] = scopes.each_ref().map(permits);
            // `d/**/*` allows all that lies beneath an empty folder, and a deny finds nothing there.
            assert!(subtree || !(allowed && not_denied), "{projection:?}");
        }
    }
});
