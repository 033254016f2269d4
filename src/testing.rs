//! Shorthand for unit tests.

use serde_json::Value;

use crate::disk::Platform;
use crate::projection::{Access, Kind, Projection, Target};
use crate::scope::snapshot::record_of;
use crate::scope::{Gate, Scope};

pub fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

pub fn scope(json: &Value) -> Scope {
    Scope::parse(&record_of(json), Gate::Everything, Platform::Linux)
}

/// A projection of these paths. One that ends in `/...` is a subtree.
pub fn touching(access: Access, paths: &[&str]) -> Projection {
    let target = |path: &&str| {
        let root = path.strip_suffix("/...");
        Target { path: root.unwrap_or(path).into(), access, subtree: root.is_some(), ignoring: None }
    };
    Projection::new(
        if access == Access::Read { Kind::Observation } else { Kind::Mutation },
        paths.iter().map(target).collect(),
    )
}
