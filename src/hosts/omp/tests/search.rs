use super::*;
use crate::hosts::lookup::Found;
use crate::hosts::omp::pattern::{Root, Tool};

#[test]
fn a_search_covers_the_root_of_each_part() {
    let cases = [
        ("/", "read /w/**"),
        ("s t", "read /w/s/**, read /w/t/**"),
        (r#"["s/**/*.ts", "a"]"#, "read /w/s/**, read /w/a"),
        (r"s\a:1-2", "read /w/s/a"),
        ("[s]", "read /w/[s]/**"),
        ("s, t a", "read /w/s/**, read /w/t/**, read /w/a"),
        ("/w/lnk/..", "read /w/docs/**, read /w/**"),
        ("s/*/../../../*", EVERYTHING),
    ];
    assert_projected(&disk(), Omp, "grep", "path", &cases);
    assert_projected(&disk(), Omp, "glob", "path", &[("[s]", "list /w/**")]);
}

#[test]
fn ignored_files_are_skipped_only_where_omp_is_sure_to() {
    let rules = |disk: &MemoryDisk, tool, input| ignoring(&projected(disk, Omp, tool, &input));
    let needs_repository =
        |disk: &MemoryDisk, path| rules(disk, "grep", json!({ "path": path })).map(|rules| rules.needs_repository);
    assert_eq!(needs_repository(&disk().file("/w/.gitignore"), "."), Some(false));
    assert_eq!(needs_repository(&disk().text("/w/.gitignore", "s"), "s"), None);
    assert_eq!(needs_repository(&disk().folder("/w/.git"), "s"), Some(false));
    assert_eq!(needs_repository(&disk().file("/w/.ignore"), "s"), None);
    assert_eq!(rules(&disk(), "glob", json!({ "gitignore": false })), None);
    assert_eq!(rules(&disk().file("/w/.gitignore"), "ast_grep", json!({ "path": "s" })), None);
}

#[test]
fn an_ast_edit_needs_one_reading_in_which_every_root_exists() {
    let disk = disk().folder("/w/s;t").folder("/w/a,b").folder("/w/b s");
    let both = |root: &str| format!("read /w/{root}, write /w/{root}");
    let cases = [
        ("s;t", &*both("s;t/**")),
        ("\"s a\"", &format!("{}, {}", both("s/**"), both("a"))),
        ("s/*; s/*.ts", &both("s/**")),
    ];
    assert_projected(&disk, Omp, "ast_edit", "paths", &cases);
    let refused = ["s,absent", "s absent", "absent/*", "a,b s", " ", "[]", "local://a", "gone"];
    assert_projected(&disk, Omp, "ast_edit", "paths", &refused.map(|entry| (entry, "unknown")));
}

#[test]
fn the_parts_of_a_scope_count_as_its_entries() {
    let disk = MemoryDisk::linux().file("/w/a");
    let mut entries = vec!["a;".repeat(1000); 10];
    assert_eq!(shown(&projected(&disk, Omp, "glob", &json!({ "path": entries }))), "list /w/a");
    entries.push("a".into());
    assert!(reason(&projected(&disk, Omp, "glob", &json!({ "path": entries }))).contains("limit of 10000"));
}

#[test]
fn a_provider_chooses_its_separators() {
    let disk = disk();
    let expand =
        |entries: Value, separators: Value| shown(&expand_scope(&entries, &separators, &disk, &workspace(&disk)));
    assert_eq!(expand(json!(["s,a", "x y"]), json!(null)), "read /w/s/**, read /w/a, read /w/x y");
    assert_eq!(expand(json!(["s a"]), json!([" "])), "read /w/s/**, read /w/a");
    assert_eq!(expand(json!(["s,a"]), json!([" "])), "unknown");
    assert_eq!(expand(json!(["s"]), json!(["|"])), "unknown");
    assert_eq!(expand(json!([]), json!(null)), "read /w/**");
}

#[test]
fn a_scope_is_split_as_omp_splits_it() {
    let names = ["b s", "x,y", "[s];a", "s/a;b", "it\u{2019}s;a", "it\u{2019}s:1"];
    let disk = names.iter().fold(disk(), |disk, name| disk.file(&format!("/w/{name}")));
    let cases = [
        ("a,absent", "read /w/a, read /w/absent/**"),
        ("a;b s", "read /w/a, read /w/b s"),
        ("[s];a", "read /w/[s];a"),
        ("[s];a:1", "read /w/[s];a"),
        (r"s\a;b", "read /w/s/a;b"),
        ("it's;a", EVERYTHING),
        ("a artifact://1", "read /w/a"),
        (r"s\*.ts", "read /w/s/**"),
        ("a x,y", "read /w/a, read /w/x,y"),
        ("@/", "read /w/**"),
        ("@/*", "read /w/@/**"),
        ("it's:1", "read /w/it\u{2019}s:1, read /w/it's/**"),
        ("x.zip:in/a", "read /w/x.zip, read /w/x.zip:in/a/**"),
    ];
    assert_projected(&disk, Omp, "grep", "path", &cases);
}

#[test]
fn a_search_by_description_covers_each_reading_of_its_root() {
    let cases = [(r"s\a", r"read /w/s/a, read /w/s\a/**"), ("null", "read /w/null/**, read /w/**")];
    assert_projected(&disk(), Omp, "find", "path", &cases);
}

#[test]
fn an_ignore_file_above_the_root_counts_only_if_it_surely_spares_the_root() {
    let skips_ignored =
        |disk: MemoryDisk, path| ignoring(&projected(&disk, Omp, "grep", &json!({ "path": path }))).is_some();
    let with = |text| disk().text("/w/.gitignore", text);
    assert!(skips_ignored(with("out"), "s"));
    for text in ["s/", "s\n!s", "{s"] {
        assert!(!skips_ignored(with(text), "s"), "{text:?}");
    }
    assert!(!skips_ignored(with("out"), "lnk"));
    assert!(!skips_ignored(disk().link("/w/.gitignore", "absent"), "s"));
}

#[test]
fn an_ast_edit_of_a_url_is_unknown_even_where_a_folder_has_that_name() {
    assert_projected(&disk().folder("/w/local:/a"), Omp, "ast_edit", "paths", &[("local://a", "unknown")]);
}

#[test]
fn a_providers_list_has_none_of_omps_habits() {
    let disk = ["a", "a,b", "a;b", "b s", "s/a", r"s\a"]
        .iter()
        .fold(MemoryDisk::linux(), |disk, name| disk.file(&format!("/w/{name}")));
    let expand =
        |entry: &str, separators: Value| shown(&expand_scope(&json!([entry]), &separators, &disk, &workspace(&disk)));
    assert_eq!(expand("a,b s", json!(null)), "unknown");
    assert_eq!(expand("a;b s", json!([" "])), "read /w/a;b, read /w/s/**");
    assert_eq!(expand(r"s\a", json!(null)), r"read /w/s\a");
}

#[test]
fn a_blank_that_omp_may_trim_leaves_a_pattern_unknown() {
    let root = |at: &str, pattern: &str| Root {
        written: at.into(),
        at: disk().at(at),
        found: Found::Folder,
        pattern: pattern.into(),
    };
    assert_eq!(
        ["*.ts", "*.ts "].map(|pattern| root("/w", pattern).widest_glob(Tool::Glob)),
        [Some("*.ts".into()), None]
    );
    let survives = |at| root(at, "").survives_merging(&[root("/w", "*.ts")]);
    assert_eq!(["/w/s", "/w/s "].map(survives), [true, false]);
}
