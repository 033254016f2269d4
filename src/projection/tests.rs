use serde_json::{Value, json};

use super::input::{Changed, Field, Input, copy_of};
use super::*;
use crate::disk::{EntryKind, Location, Platform};
use crate::limits::LIST_ENTRIES;

#[test]
fn a_new_line_goes_into_the_one_field_that_held_the_old() {
    let line = CommandLine { text: "old".into(), ..CommandLine::default() };
    let replaced = |input: Value| line.replaced_in(&input, "new".into()).map(Value::Object);
    assert_eq!(replaced(json!({ "title": "old", "command": "old" })), Some(json!({ "command": "new" })));
    assert_eq!(replaced(json!({ "command": "run", "script": "old", "limit": 1 })), Some(json!({ "script": "new" })));
    assert_eq!(replaced(json!({ "title": "old", "script": "old" })), None);
    assert_eq!(replaced(json!({ "command": "sh -c old" })), None);
}

#[test]
fn a_changed_input_has_the_keys_that_it_will_run_with() {
    let (input, Value::Object(changes)) = (json!({ "a": 1, "b": 1, "c": 1 }), json!({ "b": null, "c": 2, "d": 2 }))
    else {
        panic!()
    };
    assert_eq!(Changed(&input, &changes).keys().unwrap(), ["a", "c", "d"]);
}

#[test]
fn a_copy_keeps_all_that_a_projection_can_read() {
    let input = json!({ "hidden": false, "glob": null, "paths": ["a"], "edits": [{ "rename": "b" }] });
    assert_eq!(copy_of(&input), Ok(input));
    assert_eq!(copy_of(&json!({ "a": [{ "b": [1], "c": {} }] })), Ok(json!({ "a": [{ "b": 0, "c": 0 }] })));
    assert!(copy_of(&json!(vec![vec![true; LIST_ENTRIES as usize]; 20])).is_err());
}

#[test]
fn a_list_past_its_limit_is_refused() {
    let count =
        |entries: u32| Field::new("paths", &json!(vec!["a"; entries as usize])).unwrap().texts().map(|it| it.len());
    assert_eq!(count(LIST_ENTRIES), Ok(LIST_ENTRIES as usize));
    assert!(count(LIST_ENTRIES + 1).unwrap_err().to_string().contains("limit of 10000"));
}

#[test]
fn an_entry_is_dropped_only_from_the_listing_that_it_was_found_in() {
    let beneath = || Some(Subtree::default());
    let targets = vec![
        Target::listing("/a", beneath()),
        Target::listing("/b", beneath()),
        Target::new("/c", Access::Read, beneath()),
    ];
    let listing = Projection::Files(Files { targets, has_droppable_entries: true, ..Files::default() });
    let left_out = [0, 2].map(|target| LeftOut { target, relative: "x".into(), is_folder: false });
    let Some(Projection::Files(files)) = listing.without_listed(&left_out) else { panic!() };
    let skips = files.targets.iter().map(|target| target.subtree.as_ref().unwrap().skips.test("x", EntryKind::File));
    assert_eq!(skips.collect::<Vec<_>>(), [Some(true), Some(false), Some(false)]);
}

#[test]
fn a_subtree_is_whole_unless_something_bounds_it() {
    assert!(Subtree::default().is_whole());
    for bounded in [
        Subtree::down_to(1),
        Subtree { picks: Filter::Maybe, ..Subtree::default() },
        Subtree { skips: Filter::Maybe, ..Subtree::default() },
        Subtree { source: Source::GitIndex, ..Subtree::default() },
    ] {
        assert!(!bounded.is_whole(), "{bounded:?}");
    }
}

#[test]
fn a_path_and_what_lies_beneath_it_are_two_targets() {
    let (mut targets, at) = (TargetSet::new(Platform::Linux), Location::parse("/a", Platform::Linux).unwrap());
    for _ in 0..2 {
        targets.file(&at, &[Access::Read]);
        targets.subtree(&at, &[Access::Read], &Subtree::default());
    }
    assert_eq!(targets.files.targets.iter().map(|it| it.subtree.is_some()).collect::<Vec<_>>(), [false, true]);
}
