use super::*;

#[test]
fn every_edit_mode_names_what_it_does_to_each_file() {
    let (update, moved) = ("read /w/a, write /w/a", "read /w/a, delete /w/a, write /w/n");
    for (input, expected) in [
        (json!({ "path": "a", "old_string": "" }), update),
        (json!({ "path": "n", "edits": [{ "op": "create" }, {}] }), "write /w/n, read /w/n"),
        (json!({ "path": "a", "edits": [{ "rename": "n" }] }), moved),
        (json!({ "input": "[a#0000]\nMV n", "path": "b" }), moved),
        (json!({ "_input": "[/w/a#0000]\nREM" }), "read /w/a, delete /w/a"),
        (json!({ "input": "<SM:EDIT path=a>" }), update),
        (json!({ "input": "*** Begin Patch\n*** Update File: a\n*** Move to: n\n*** End Patch" }), moved),
        (
            json!({ "input": "[a#0000]\nMV n", "path": "b", "old_string": "" }),
            &format!("{moved}, read /w/b, write /w/b"),
        ),
    ] {
        assert_eq!(omp("edit", &input), expected, "{input}");
    }
}

#[test]
fn a_scratch_file_is_none_of_the_users_but_the_other_end_of_a_move_is() {
    let cases = [
        ("[local://p.md#0000]\nPUT 1.=1:\n+a", ""),
        ("[local://p.md#0000]\nMV n", "write /w/n"),
        ("[a#0000]\nMV local://p.md", "read /w/a, delete /w/a"),
        ("[local://../a#0000]\nREM", "unknown"),
    ];
    assert_projected(&disk(), Omp, "edit", "input", &cases);
    for path in ["/tmp/omp-local/1/p.md", "/h/.omp/agent/sessions/w/1/local/p.md"] {
        let by_path = projected(&disk().file(path), Omp, "edit", &json!({ "path": path, "old_string": "" }));
        assert_eq!(shown(&by_path), format!("read {path}, write {path}"));
        assert!(reason(&by_path).contains("`local://name`"));
    }
}

#[test]
fn a_sloppy_patch_may_have_headers_in_place_of_tags() {
    let cases = [
        ("*** Edit File: a\n*** Find\n[b#0000]\n*** Replace\nx", "read /w/a, write /w/a"),
        ("*** Begin Patch\n*** Edit File: \"x y\" all\n*** Find\nx", "read /w/x y, write /w/x y"),
        ("*** Edit File: only\n*** Find\nx", "unknown"),
        ("*** Edit File: a\n<SM:EDIT path=b>", "unknown"),
        ("*** Begin Patch\n*** Delete File: b\n*** Edit File: a\n*** End Patch", "unknown"),
    ];
    assert_projected(&disk(), Omp, "edit", "input", &cases);
}

#[test]
fn an_edit_of_a_missing_name_is_unknown() {
    for name in ["only", "gone", "s", "/w/a/", "/w/a/.", "/w/absent/../a"] {
        assert_eq!(omp("edit", &json!({ "path": name, "old_string": "" })), "unknown", "{name}");
    }
    for input in [
        json!({ "path": "only", "edits": [{ "op": "delete" }, { "op": "create" }] }),
        json!({ "path": "only", "edits": [{ "op": "create", "old_string": "" }] }),
        json!({ "input": "*** Begin Patch\n*** Add File: only\n*** Delete File: ./only\n*** End Patch" }),
        json!({ "path": "a", "edits": [] }),
        json!({ "path": "a" }),
    ] {
        assert_eq!(omp("edit", &input), "unknown", "{input}");
    }
}

#[test]
fn an_absolute_hashline_header_is_also_read_as_a_relative_one() {
    let disk = disk().file("/w/~x").file("/h/x");
    let both = "read /w/~x, delete /w/~x, read /h/x, delete /h/x";
    assert_projected(&disk, Omp, "edit", "input", &[("[/w/~x#0000]\nREM", both)]);
}

#[test]
fn senpi_takes_patch_names_as_written() {
    let patch = "*** Begin Patch\r\n*** Delete File: ~/only\r\n*** Add File: @n\r\n*** End Patch";
    for input in [json!(patch), json!({ "input": patch })] {
        let expected = "read /w/~/only, delete /w/~/only, write /w/@n";
        assert_eq!(shown(&projected(&disk(), Senpi, "apply_patch", &input)), expected);
    }
}

#[test]
fn senpi_ends_a_line_at_any_carriage_return_and_keeps_blanks_in_a_name() {
    let cases = [
        (
            "*** Begin Patch\n*** Add File: n\n+x\r*** Delete File: a\n*** End Patch",
            "write /w/n, read /w/a, delete /w/a",
        ),
        ("*** Begin Patch\n*** Add File: n \n*** End Patch", "unknown"),
    ];
    assert_projected(&disk(), Senpi, "apply_patch", "input", &cases);
}

#[test]
fn each_field_that_omp_could_act_on_counts() {
    let (delete, moved) = ("read /w/a, delete /w/a", "read /w/a, write /w/a, delete /w/a, write /w/null");
    for (input, expected) in [
        (json!({ "input": "[a#0000]\nREM", "_input": "[b#0000]\nREM" }), &*format!("{delete}, read /w/b, delete /w/b")),
        (json!({ "path": "a", "edits": [{ "op": "delete" }] }), delete),
        (json!({ "path": "a", "edits": [{ "rename": "null" }] }), moved),
        (
            json!({ "path": "a", "edits": [{ "op": "create", "rename": "n" }] }),
            "write /w/a, read /w/a, delete /w/a, write /w/n",
        ),
        (json!({ "input": "[local://p.md#0000]\nMV local://q.md" }), ""),
    ] {
        assert_eq!(omp("edit", &input), expected, "{input}");
    }
}

#[test]
fn a_first_string_that_could_be_a_patch_is_read_as_one() {
    let edit = |text: &str| omp("edit", &json!({ "new_string": text, "path": "a", "old_string": "" }));
    for text in [
        " \n[b#0000]\nREM",
        "\u{FEFF}[b#0000]\nREM",
        "<SM:EDIT path=b>\n<SM:FIND>",
        "*** Edit File: b\n*** Find",
        "*** Begin Patch\n*** Delete File: b\n*** End Patch",
        "<<EOF\n*** Begin Patch\n*** Delete File: b\n*** End Patch\nEOF",
    ] {
        assert!(edit(text).starts_with("read /w/b, "), "{text:?}");
    }
    assert_eq!(edit("```\n<SM:EDIT path=b>"), "unknown");
    for text in ["```\ncode", "x\n*** Begin Patch", "x\n*** Edit File: b", "x[b#0000]\nREM"] {
        assert_eq!(edit(text), "read /w/a, write /w/a", "{text:?}");
    }
}

#[test]
fn a_byte_order_mark_hides_no_header() {
    let both = "read /w/a, write /w/a, read /w/b, write /w/b";
    let cases = [
        ("<SM:EDIT path=a>\n<SM:FIND>\n\u{FEFF}<SM:EDIT path=b>", both),
        ("*** Edit File: a\n*** Find\n\u{FEFF}*** Edit File: b", both),
    ];
    assert_projected(&disk(), Omp, "edit", "input", &cases);
}

#[test]
fn a_line_that_omp_might_read_in_another_way_is_unknown() {
    let names = ["a>", "a\"", "a'", "'a'"];
    let disk = names.iter().fold(disk(), |disk, name| disk.file(&format!("/w/{name}")));
    let patches = [
        "[a#zzzz]\nREM",
        "[a#0000]\nPUT 1 @x b",
        "[a#0000]\nMV \"n\\\"",
        "[a#0000]\nREM\u{85}",
        "[Update \u{17F}: a#0000]\nREM",
        "<SM:EDIT path=a>>",
        "<SM:EDIT path=a\">",
        "<SM:EDIT path=a'>",
        "<SM:EDIT path=a>\n<SM:FIND>\n<SM:EDIT path=b>\nstray",
        "<SM:EDIT path=a>\n<SM:FIND>\n</SM:FIND>\nstray",
        "<SM:EDIT path=a>\n<SM:FIND>x</SM:FIND>\nstray",
        "*** Edit File: 'a'",
        "*** Delete File: a\n*** Add File: n\n*** End Patch",
        "*** Begin Patch\n*** Add File: n\n*** End of File\n*** End Patch",
        "<<E F\n*** Begin Patch\n*** Add File: n\n*** End Patch",
        "<<\n*** Begin Patch\n*** Add File: n\n*** End Patch",
    ];
    assert_projected(&disk, Omp, "edit", "input", &patches.map(|patch| (patch, "unknown")));
}
