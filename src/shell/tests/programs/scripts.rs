use super::{MemoryDisk, Shell, at_least, at_least_on, each, files, may_run_anything, plant};

#[test]
fn no_literal_or_comment_hides_what_an_awk_script_does() {
    let shell = Shell::bash();
    each(
        &[
            "{print a, \nb > c}",
            "{print a &&\nb > c}",
            "{print (a\n) > c}",
            "{print a \\\n> c}",
            "{print a \\\r\n> c}",
            "{sys\\\ntem(a)}",
            "{print a, # ;\nb > c}",
            "# a\n{system(b)}",
            r#"{x=(a)/2; print ";" > b}"#,
            r#"{a="\""; system(b)} # ""#,
            r#"/[]/"]/ {system(a)} # ""#,
            r#"/[^]/"]/ {system(a)} # ""#,
            r#"/[[:alpha:]/"]/ {system(a)} # ""#,
            r#"{a="4"/2; system(b); c=d/2}"#,
            "{a=b_/2; system(c); d=e/2}",
            "{a=b[1]/2; system(c); d=e/2}",
        ],
        |script| shell.files(&format!("awk '{script}' f")).starts_with("r:f ?Script"),
    );
}

#[test]
fn an_awk_script_with_a_pipe_may_run_anything() {
    may_run_anything(&[r#"awk '{print | "a"}'"#, r#"awk '{"a" | getline}'"#, "awk '{x=(a)/2; system(b)}'"]);
}

#[test]
fn so_may_one_whose_slashes_can_be_read_in_two_ways() {
    may_run_anything(&[r#"awk '{print (a)/2 | "b"}'"#, r#"awk '{x=(a)/2; "b" | getline}'"#]);
    assert_eq!(Shell::bash().line("awk '/a|b/ {print (c)/2}'").commands.len(), 1);
}

#[test]
fn a_script_is_told_from_the_files() {
    files(&[
        ("awk -f p a", "r:a r:p ?Option"),
        ("awk 1 =a", "r:=a"),
        ("awk *.txt", "r:b.txt n:a.txt ?Word"),
        ("sed -n *.txt", "r:b.txt n:a.txt ?Word"),
        ("jq -f p a", "r:p r:a ?Option"),
    ]);
}

#[test]
fn no_earlier_command_hides_the_file_that_a_sed_script_writes() {
    let shell = Shell::bash();
    each(
        &[
            "/[/a]/w x",
            "\\,[,a],w x",
            "s/[]/]/a/;w x",
            "s/[^]/]/a/w x",
            "s/a/[/;w x",
            "y/[/]/;w x",
            "2q;w x",
            "l 5;w x",
            "# a\nw x",
            ":a;2b a;w x",
            ":a_a;w x",
            "1a bc\nw x",
        ],
        |script| shell.files(&format!("sed '{script}' f")) == "w:x r:f ?Script",
    );
    files(&[("sed 'r i\\\nw x' f", "r:i\\ w:x r:f ?Script"), ("sed ':a#;w x' f", "r:f ?Script")]);
}

#[test]
fn the_word_after_seds_i_is_a_suffix_only_where_it_can_be_no_file() {
    files(&[
        ("sed -e p -i .env", "r:.env w:.env"),
        ("sed -i.bak '' f", "r:f w:f w:f.bak"),
        ("sed '' -i f", "r:f w:f"),
        ("sed -i '' a.txt f", "w:a.txt r:f w:f"),
    ]);
    at_least_on(
        &Shell::on(plant(MemoryDisk::mac())),
        &[("sed -e p -i .bak f", "w:f w:f.bak"), ("sed -i -n p f", "w:f-n")],
    );
}

#[test]
fn that_holds_for_a_script_in_a_file_too() {
    at_least(&[("sed -f p -i .env", "r:.env w:.env")]);
    at_least_on(&Shell::on(plant(MemoryDisk::mac())), &[("sed -f p -i .bak f", "w:f w:f.bak")]);
}
