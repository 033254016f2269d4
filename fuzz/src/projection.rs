//! What must hold of every projection, whatever the input.

use invoke_scope::disk::Location;
use invoke_scope::projection::{Access, Host, Kind, Projection, project};
use serde_json::Value;

use crate::TinyDisk;

pub fn checked(disk: &TinyDisk, host: Host, tool: &str, input: &Value) -> Projection {
    let projection = project(host, tool, input, disk, &disk.workspace());
    check(disk, &projection);
    projection
}

pub fn check(disk: &TinyDisk, projection: &Projection) {
    if projection.kind == Kind::Unknown {
        assert!(projection.targets.is_empty() && projection.reason.is_some(), "{projection:?}");
    }
    let changes = projection.targets.iter().any(|target| target.access != Access::Read);
    assert_eq!(changes, projection.kind == Kind::Mutation, "{projection:?}");
    for target in &projection.targets {
        let at = Location::parse(&target.path, disk.0).expect("a target is an absolute path");
        assert_eq!(at.native(disk.0), target.path, "a target has one spelling, without `..`");
    }
}

/// Asserts that the projection is unknown, or names `access` to `path`.
pub fn assert_names(disk: &TinyDisk, projection: &Projection, access: Access, path: &str) {
    let at = disk.at(path);
    let is_named = projection.targets.iter().any(|target| target.access == access && target.path == at.native(disk.0));
    assert!(is_named || projection.kind == Kind::Unknown, "{path} is missing from {projection:?}");
}
