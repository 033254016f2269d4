use super::*;

#[test]
fn a_read_takes_the_literal_name_first_and_then_a_selector() {
    let cases = [("a", "read /w/a"), ("a:1-2", "read /w/a"), ("s", "list /w/s/**"), ("x y:raw", "read /w/x y")];
    assert_projected(&disk(), Omp, "read", "path", &cases);
    assert_projected(&disk(), Omp, "read", "path", &[("file:///w/x%20y:1", "read /w/x y"), ("a?q=s, t", "read /w/a")]);
    assert_projected(&disk().file("/w/a:1"), Omp, "read", "path", &[("a:1", "read /w/a:1")]);
}

#[test]
fn a_read_of_a_missing_name_covers_just_what_omp_can_recover() {
    let cases = [
        ("only", "read /w/docs/adr/only"),
        (r"adr\only:2", "read /w/docs/adr/only"),
        ("only ", "read /w/docs/adr/only"),
        ("/only", "read /only"),
        ("nly", "read /w/nly"),
        ("it's", "read /w/it\u{2019}s"),
        ("a; only", "read /w/a, read /w/docs/adr/only"),
        ("a,b", "read /w/a, read /w/b"),
        ("a absent", "read /w/a absent"),
        ("x.zip:in/a", "read /w/x.zip"),
        ("d.db?q=select 1", "read /w/d.db"),
        ("p.pdf:p1.png", "read /w/docs/p.pdf"),
    ];
    assert_projected(&disk(), Omp, "read", "path", &cases);
    assert!(reason(&projected(&disk(), Omp, "read", &json!({ "path": "only" }))).contains("exact path"));
}

#[test]
fn a_url_shows_no_file_or_may_show_any() {
    for tool in ["read", "grep"] {
        let harmless = ["https://example.test/a/b?c=1", "artifact://1:2-3", "local://plan"];
        assert_projected(&disk(), Omp, tool, "path", &harmless.map(|url| (url, "")));
        let opaque = ["skill://a", "conflict://1", "new://a", "issue://1; skill://a", "a;skill://a"];
        assert_projected(&disk(), Omp, tool, "path", &opaque.map(|url| (url, EVERYTHING)));
    }
    assert_projected(&disk(), Omp, "glob", "path", &[("https://../s", "list /w/s/**")]);
    assert_projected(&MemoryDisk::windows(), Omp, "read", "path", &[("skill://a", "unknown")]);
}

#[test]
fn a_folder_is_listed_by_whatever_name_leads_to_it() {
    let cases = [("lnk", "list /w/lnk/**"), ("/w/t/../s", "list /w/s/**"), ("/w/a/../s", "read /w/s")];
    assert_projected(&disk(), Omp, "read", "path", &cases);
}

#[test]
fn a_missing_name_is_recovered_however_it_is_spelt() {
    let found = "read /w/docs/adr/only";
    assert_projected(
        &disk(),
        Omp,
        "read",
        "path",
        &[("./only", found), ("adr//only", found), ("ONLY", "read /w/ONLY")],
    );
    assert_projected(&MemoryDisk::mac().file("/w/docs/adr/only"), Omp, "read", "path", &[("ONLY", found)]);
    assert_projected(&disk(), Omp, "read", "path", &[("adr/a", "read /w/adr/a"), ("s/../only", "read /w/only")]);
}

#[test]
fn a_name_with_two_readings_covers_both() {
    let names = ["a?x=1", "a?q=", "a?q=&x", "d.db?q=1", "x.zip:a", "b:c", "www.test", "a?q=x:/y"];
    let disk = names.iter().fold(disk(), |disk, name| disk.file(&format!("/w/{name}")));
    let cases = [
        ("a?x=1", "read /w/a, read /w/a?x=1"),
        ("a?q=", "read /w/a, read /w/a?q="),
        ("a?q=&x", "read /w/a, read /w/a?q=&x"),
        ("d.db?q=1", "read /w/d.db, read /w/d.db?q=1"),
        ("x.zip:a", "read /w/x.zip:a, read /w/x.zip"),
        ("absent.zip:a; b", "read /w/b"),
        ("a?q=x://y", "read /w/a, read /w/a?q=x:/y"),
        ("a;b:1", "read /w/a, read /w/b"),
        ("b:c:raw", "read /w/b:c"),
        ("a:raw:x", "read /w/a:raw:x"),
        ("file:///w/a%3A1", "read /w/a"),
        ("www.test", "read /w/www.test"),
        ("www.example.test", ""),
        ("git+ssh://a", EVERYTHING),
    ];
    assert_projected(&disk, Omp, "read", "path", &cases);
}

#[test]
fn entries_can_be_dropped_only_from_the_plain_listing_of_one_folder() {
    let is_droppable = |path: &str| {
        let projection = projected(&disk(), Omp, "read", &json!({ "path": path }));
        matches!(projection, Projection::Files(files) if files.has_droppable_entries)
    };
    assert_eq!(["s", "lnk", "s:1-2", "s;t", "adr", "a"].map(is_droppable), [true, true, false, false, false, false]);
}

#[test]
fn windows_removes_a_dot_dot_before_it_follows_a_link() {
    let disk = MemoryDisk::windows().file("C:/top/a").folder("C:/d/e").link("C:/top/lnk", "C:/d/e");
    assert_projected(&disk, Omp, "read", "path", &[("/top/lnk/../a", r"read C:\top\a")]);
}
