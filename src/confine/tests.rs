use std::io::ErrorKind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde_json::json;

use super::layout::{Layout, Place};
use super::quote::quoted_path;
use crate::disk::memory::MemoryDisk;
use crate::disk::{Disk, Interruptible, Location, Platform, Workspace};
use crate::rules::paths::{Bases, DiskView, Right, Rights};
use crate::scope::snapshot::record_of;
use crate::scope::{Context, Gate, Scope};
use crate::verdict::CheckError;

/// What a program in `/w` finds at `path` while `pattern` may not be read.
fn place(disk: &dyn Disk, pattern: &str, path: &str) -> Result<Option<Place>, CheckError> {
    let record = record_of(&json!({ "paths": { "read": { "deny": [pattern] } } }));
    let rules = Scope::parse(&record, &Context::new(Gate::Everything, Platform::Linux)).paths.unwrap();
    let at = |path| Location::parse(path, Platform::Linux).unwrap();
    let workspace = Workspace { cwd: at("/w"), home: None };
    let view = DiskView::new(disk, &workspace);
    let bases = Bases::new(&rules.origin, &view)?;
    let mut rights = Rights::new([(&rules, &bases)].into_iter())?;
    Ok(Layout::new(&mut rights, &view, &workspace.cwd, None)?.places.remove(&at(path)))
}

#[test]
fn a_folder_of_the_project_that_cannot_be_searched_is_denied_whole() {
    let disk = || MemoryDisk::linux().file("/w/t/ca.pem").file("/other/ca.pem");
    let closed = Ok(Some(Place::Folder(Right::Nothing)));
    assert_eq!(place(&disk().unlistable("/w/t"), "*.pem", "/w/t"), closed);
    assert_eq!(place(&disk().failing("/w/t", ErrorKind::PermissionDenied), "t/ca.pem", "/w/t"), closed);
    assert_eq!(place(&disk().unlistable("/w/t"), "./a", "/w/t"), Ok(None));
    assert_eq!(place(&disk().unlistable("/other"), "//other/*.pem", "/other"), Ok(None));
    assert!(place(&disk().unlistable("/w"), "*.pem", "/w").is_err());
}

#[test]
fn a_long_rule_through_a_link_to_its_own_folder_is_followed_once_and_without_recursion() {
    let disk = MemoryDisk::linux().file("/w/key").link("/w/0", ".");
    let (looks, pattern) = (AtomicUsize::new(0), format!("{}key", "0/".repeat(2_000)));
    let counted = Interruptible { disk: &disk, may_spend: &|_| looks.fetch_add(1, Relaxed) < 50_000 };
    assert_eq!(place(&counted, &pattern, "/w/key"), Ok(Some(Place::File(Right::Nothing))));
}

#[test]
fn a_name_stays_one_word() {
    assert_eq!(quoted_path("/a b/$(x)").as_deref(), Some("'/a b/$(x)'"));
    assert_eq!(quoted_path("/caf\0e9.pem").as_deref(), Some(r"/caf$'\xe9'.pem"));
    assert_eq!(quoted_path("it's local://a").as_deref(), Some(r"'it'\''s local:''//a'"));
    assert_eq!(quoted_path("a\0';x"), None);
}
