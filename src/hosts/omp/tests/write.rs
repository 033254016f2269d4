use super::*;

#[test]
fn a_write_to_a_member_changes_its_container() {
    let database =
        "read /w/d.db, write /w/d.db, write /w/d.db-journal, write /w/d.db-wal, write /w/d.db-shm, write /w/d.db:t";
    let cases = [
        ("n:1-2", "write /w/n:1-2"),
        ("[[n]#0000]", "write /w/n"),
        ("x.zip", "write /w/x.zip"),
        ("n.tar.gz:y.zip:a", "read /w/n.tar.gz, write /w/n.tar.gz"),
        ("d.db:t", database),
        ("a:conflict://1", "unknown"),
        ("local://my plan.md", ""),
        ("local://../n", "unknown"),
        ("local://%2e%2e/n", "unknown"),
        ("cfg://edit/mode", "unknown"),
    ];
    assert_projected(&disk(), Omp, "write", "path", &cases);
}

#[test]
fn a_write_to_a_device_is_what_the_device_does() {
    let write = |path, content: &str| projected(&disk(), Omp, "write", &json!({ "path": path, "content": content }));
    let run = |tool: &'static str, content: &str| match projected(
        &disk(),
        Omp,
        "write",
        &json!({ "path": format!("xd://{tool}"), "content": content }),
    ) {
        Projection::Delegate { tool: delegate, projection } if delegate == tool => *projection,
        other => panic!("{other:?}"),
    };
    assert_eq!(write("XD://resolve", ""), Projection::Staged(Staged::Apply));
    assert_eq!(write("xd://reject", ""), Projection::Staged(Staged::Discard));
    let staged = run("ast_edit", r#"{"paths":["a"]}"#);
    assert!(matches!(staged, Projection::Staged(Staged::Hold(_))) && shown(&staged) == "read /w/a, write /w/a");
    assert!(matches!(run("bash", r#"{"command":"ls"}"#), Projection::Command(_)));
    assert!(["mystery", "Resolve"].iter().all(|device| matches!(run(device, ""), Projection::Undescribed(_))));
    assert!(matches!(
        [write("xd://write", "{}"), run("ast_edit", "{}")],
        [Projection::Unknown(_), Projection::Unknown(_)]
    ));
}

#[test]
fn the_longest_name_of_an_archive_that_exists_is_the_one_changed() {
    let cases = [("x.zip:y.zip:a", "read /w/x.zip:y.zip, write /w/x.zip:y.zip"), ("local://x.zip:a", "unknown")];
    assert_projected(&disk().file("/w/x.zip:y.zip"), Omp, "write", "path", &cases);
}

#[test]
fn a_write_to_the_scratch_folder_is_still_a_mutation() {
    let kind = |path: &str| projected(&disk(), Omp, "write", &json!({ "path": path })).kind();
    assert_eq!(["local://p.md", "xd://propose"].map(kind), [Kind::Mutation, Kind::Observation]);
}

#[test]
fn a_key_that_is_not_known_leaves_the_known_files_to_be_judged() {
    let projection = projected(&disk(), Omp, "write", &json!({ "path": "a", "also": "b" }));
    let Projection::PartlyKnown(_, files) = projection else { panic!("{projection:?}") };
    assert_eq!(shown(&Projection::Files(files)), "write /w/a");
}
