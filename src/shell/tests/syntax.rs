use super::{check, commands};
use crate::shell::syntax::parse;

#[test]
fn every_construct_gives_up_its_commands() {
    commands(&[
        ("a; b && c || d | e |& f & g\nh", "a; b; c; d; e; f; g; h"),
        ("! a | b; time -p c; time (d)", "a; b; c; d"),
        ("{ a; } >/dev/null; (b) && ((1)) && [[ $(c) =~ ^(x|y)$ && -n z ]]", "a; b; c; [[ ? =~ ^ x y $ -n z"),
        ("if a; then b; elif c; then d; else e; fi", "a; b; c; d; e"),
        ("while a; do b; done; until c\ndo d\ndone", "a; b; c; d"),
        ("for x in $(a); do b; done; for ((i=$(c);;)) do d; done", "a; b; b; c; …; d; c; …; d"),
        ("case $(a) in (x|$(b)) c;; y) d;& *) e\nesac", "a; b; c; d; e"),
        ("f() { a; }; function g { b; }; function h() (c)", "a; b; c"),
        ("x=$(a) y=(1 `b`) c <(d) >(e) > $(f)", "d; e; f; a; b; c /dev/fd/63 /dev/fd/63"),
        (": \"${x:-$(a)}\" ${y/$(b)/`c`} \"`d \\\"e f\\\"`\"", "a; b; c; d <e f>; : ? … ?"),
        ("x[$(a) + 1]=$(b) c", "b; a; …; c"),
        ("a `b \\`c\\``", "c; b …; a …"),
        ("a $(case x in y) b;; esac) $(# )\nc)", "b; c; a … …"),
        ("a >/dev/null b 2>&1 c", "a b c"),
        ("a &&\n\n# c\nb |\nc", "a; b; c"),
    ]);
}

#[test]
fn text_that_looks_like_a_command_is_none() {
    commands(&[
        ("a '$(b)' \"\\$(c)\" \\`d\\` # $(e)", "a $(b) $(c) `d`"),
        ("a b#c; d \\; e", "a b#c; d ; e"),
        ("a if then } done", "a if then } done"),
        ("", ""),
    ]);
}

#[test]
fn quotes_and_escapes_are_removed() {
    commands(&[
        ("g'i't \"pu\"s\\h '' \"a\\b\\\\\"", "git push <> a\\b\\"),
        ("$'\\x67i\\164' $'a\\'b\\0c' $\"d\" $'\\xff' $'\\u0041'", "git a'b d ? ?"),
        ("gi\\\nt \\\n  push \"a\\\nb\" $ a$", "git push ab $ a$"),
    ]);
}

#[test]
fn a_here_document_runs_commands_only_if_it_is_unquoted() {
    commands(&[
        ("a <<E\n$(b) `c` \\$(d) '$(e)'\nE\nf", "b; c; e; a; f"),
        ("a <<'E' <<\\F <<-G\n$(b)\nE\n$(c)\nF\n\t$(d)\n\tG\ne", "d; a; e"),
        ("a <<E | b &&\nc\nE\nd", "a; b; d"),
        ("a <<E\nx\\\nE\nb\nE\nc", "a; c"),
        ("a <<'E'\nx\\\nE\nb", "a; b"),
        ("a <<E\n E\nb", "a"),
        ("a \"$(cat <<'E'\nit's `x` )\nE\n)\"", "cat; a <it's `x` )>"),
        ("a \"$(cat <<'E'\nx\nE)\"", "cat; a x"),
    ]);
}

#[test]
fn what_could_be_misread_is_refused() {
    let unsupported = |what| format!("it uses {what}, which is not supported");
    let fault = |line: &str| parse(line, 0).map_or_else(|error| error.to_string(), |_| "read".into());
    check(
        fault,
        &[
            ("a \"b", "it has a quote that is never closed"),
            ("a $(b", "it has a parenthesis that is never closed"),
            ("a `b", "it has a backtick that is never closed"),
            ("a ${b", &unsupported("this form of ${…}")),
            ("a &&", "it ends in the middle of a command"),
            ("if a; then b", "it ends in the middle of a command"),
            ("a; ; b", "it has an unexpected \";\""),
            ("{ }", "it has an unexpected \"}\""),
            ("a @(b)", &unsupported("an extended glob")),
            ("[[ a =~ (b)]] ]]", "it has an unexpected \"]]\""),
            ("a\0", &unsupported("a NUL character")),
            ("!(a)", &unsupported("an extended glob")),
            ("coproc a", &unsupported("coproc")),
            ("a ${ b; }", &unsupported("this form of ${…}")),
            ("a $[1]", &unsupported("$[…]")),
            ("((a) )", &unsupported("(( for two subshells, without a space between")),
            ("a $(('$(b)'))", &unsupported("a single quote or a backslash in arithmetic")),
            ("a \"${x:-'$(b)'}\"", &unsupported("single quotes around special characters in a quoted ${…}")),
            ("a \"${x:-<(b '$(c)')}\"", &unsupported("a process substitution in a quoted ${…}")),
            ("x[1 + 2] a", &unsupported("brackets in the name of a program")),
            ("x[a;b]=1", &unsupported("an operator of the shell in an index")),
            ("x=([1]=a)", &unsupported("an index inside the parentheses of an array")),
            ("a {fd}>f b", &unsupported("a descriptor that a variable names")),
            ("a >&-b", &unsupported("text joined to the dash that closes a descriptor")),
            ("a 99999999999>f", &unsupported("a descriptor of more than four digits")),
            ("a 2\\\n>f b", &unsupported("a line break inside a word")),
            ("X\\\n=1 a", &unsupported("a line break inside a word")),
            ("a &\\\n>f b", &unsupported("a line break inside an operator")),
            ("a \"$\\\n(b)\"", &unsupported("a line break inside an expansion")),
            ("a <<EF\nE\\\nF\nb", &unsupported("a here-document whose end shells read differently")),
            ("a $(b <<E\nE); c\nE\n)", &unsupported("a here-document whose end shells read differently")),
            ("a <<E\n$(b'\\\n'c)\nE", &unsupported("a continued line in a substitution in a here-document")),
            ("a $(b <<E)\nE", &unsupported("a here-document that crosses the edge of a substitution")),
            ("f() { a <<E; }\n$(b)\nE", &unsupported("a here-document that crosses the edge of a function")),
            ("a <<$x\n", &unsupported("an expansion in the delimiter of a here-document")),
        ],
    );
}
