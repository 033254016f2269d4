//! The corners of the grammar, where a slip would hide a command.

use super::{check, commands, files};
use crate::shell::Fault;
use crate::shell::syntax::parse;

#[test]
fn keywords_count_only_where_bash_takes_them() {
    commands(&[
        ("! ! a; ! { b; }; time ! c", "a; b; c"),
        ("a | time b", "a; time b; b"),
        ("!a; a 2&>f", "!a; a 2"),
        ("case x in a | b ) c;;& d) e;; esac", "c; e"),
        ("function f ( ) { a; }; x=( b $(c) )", "c; a"),
    ]);
}

#[test]
fn the_redirections_of_a_group_are_opened_before_it_runs() {
    files(&[("{ cd s; } >f >g", "w:f w:g"), ("f() { :; } >x; cd s; f", "w:s/x")]);
}

#[test]
fn an_expansion_ends_where_bash_ends_it() {
    commands(&[
        (r#"a "$'$(b)'""#, "b; a $'?'"),
        (r#"a "b$" '$(c)' "d""#, "a b$ $(c) d"),
        (r"a ${x:-$'\''} $(b) #'}", "b; a … …"),
        ("a ${x:-b<(c)} ${x:-b$(d)}", "c; d; a … …"),
        ("a $(( (1) + (2 * (3)) )); x[y[1]]=2; b", "a ?; b"),
        (r#"a `b \"c; d\"`"#, r#"b "c; d"; a …"#),
        (r#"a "" $'\q\?'"#, r"a <> \q?"),
    ]);
}

#[test]
fn a_here_document_ends_where_bash_ends_it() {
    commands(&[
        ("a <<E\n\tE\n'$(b)'\nE", "b; a"),
        ("a <<E\n\"'$(b)'\nE", "b; a"),
        ("a <<E $(b)\n'$(c)'\nE", "b; c; a …"),
        ("a <<E\n\\\nx\\\\\nE\nb", "a; b"),
        ("a <<-'\tE'\n\tE\nb", "a; b"),
    ]);
}

#[test]
fn only_an_indented_here_document_loses_its_leading_tabs() {
    commands(&[
        ("bash <<-E\n\ta <<F\n\tF\n\tb\nE", "bash; a; b"),
        ("bash <<E\na 'b\n\tc'\nE", "bash; a <b\n\tc>"),
        ("x=b; bash <<-E\n\t$x <<F\n\tF\n\tc\nE", "bash; b; c"),
        ("x=b; bash <<-E\n\ta$x\tc\nE", "bash; ab c"),
        ("a \"$(cat <<-E\n\tb\n\tE\n)\"", "cat; a b"),
    ]);
}

#[track_caller]
fn all_fail_as(expected: &str, lines: &[&str]) {
    let kind = |line: &str| match parse(line, 0).map_err(|error| error.fault) {
        Ok(_) => "read",
        Err(Fault::Unsupported(_)) => "unsupported",
        Err(_) => "malformed",
    };
    check(|line| kind(line).into(), &lines.iter().map(|line| (*line, expected)).collect::<Vec<_>>());
}

#[test]
fn a_malformed_line_is_not_read() {
    all_fail_as(
        "malformed",
        &[
            "(a) b",
            "(a",
            "a | | b",
            "a | ! b",
            "& a",
            "a >",
            "x=a(b)",
            "a x=(b)",
            "declare x(b)",
            "for ; do a; done",
            "for x.y in a; do b; done",
            "case x in a) b) c;; esac",
            "if a; then b; elsec; fi; fi",
            "f() a",
            "[[ a",
            "[[ ( a ]]",
            "[[ a ) ]]",
            "[[ a & b ]]",
            "a $((1",
            "a ${x:-b",
            "a $'b",
        ],
    );
}

#[test]
fn a_form_that_shells_read_differently_is_not_read() {
    all_fail_as(
        "unsupported",
        &[
            "time -p -- a",
            "select x in a; do b; done",
            "ti\\\nme a",
            "[[ a # ]]\n]]",
            "[[ a -e\\\nq b ]]",
            "a $x\\\ny",
            "a $x\\\n_",
            "a $x\\\n\\\ny",
            "a ${}",
            "a ${:-b}",
            "a ${!:-b}",
            "a $(( $'$(b)' ))",
            "a \"${x:-$'$(b)'}\"",
            r#"a "${x:-$'\x24(b)'}""#,
            "a <<E; f() {\nE\nb; }",
            "a <<E $(b\nc)\nE",
            "a <<-E\n$(b <<F\n\tF\nc\nF\n)\nE",
            "a $(b <<E\nEx)",
            "a $(b <<E\n\\\nE)",
            "a <<E\n`b \\\"c\\\"`\nE",
        ],
    );
    assert!(parse("a <<E; [[ b &&\nc ]]\nE", 0).is_err());
}
