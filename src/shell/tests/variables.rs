//! What the line may do to a variable or an argument before it is used.

use super::{Shell, check, commands, files};
use crate::shell::Effect;

/// After each of `lines`, the file that `then` opens is not known.
#[track_caller]
fn all_unknown(lines: &[&str], then: &str) {
    let shell = Shell::bash();
    let is_unknown = |line: &str| {
        let commands = shell.line(&format!("{line}; {then}")).commands;
        commands.iter().rfind(|it| it.words.len() > 1).is_some_and(|it| it.words.iter().any(|it| it.known().is_none()))
    };
    check(|line| is_unknown(line).to_string(), &lines.iter().map(|line| (*line, "true")).collect::<Vec<_>>());
}

#[test]
fn a_builtin_may_replace_a_value() {
    all_unknown(
        &[
            "x=a; mapfile x",
            "x=a; getopts b x",
            "x=a; read -a x",
            "x=a; read -ax y",
            "x=a; read -pb x",
            "x=a; printf -vx b",
            "x=a; wait -n -p x",
            "x=a; wait -np x",
            "x=a; printf -v y -v x b",
            "x=a; unset x",
            "x=a; export x+=b",
            "x=1; ((x++))",
            "x=1; ((x--))",
            "x=; : ${x:=b}",
            "x=; : <<< ${x:=b}",
            "x=a; x[1]=b",
            "x+=b",
            "declare -u x=a",
            "declare -l x; x=A",
            "declare -r x=a; export x=b",
            "a && readonly x; x=b",
            "if a; then :; else readonly x; fi; x=b",
            "a || readonly x; x=b",
            "x=a; readonly y; x=b",
        ],
        "cat $x",
    );
}

#[test]
fn a_leading_variable_may_outlast_a_special_builtin_or_a_function() {
    all_unknown(&["x=a; x=b :", "x=a; x=b export x", "f() { export x; }; x=a; x=b f"], "cat $x");
    files(&[("x=a; x=b true; cat $x", "r:a"), ("HOME=/x; HOME=/y true; cat ~/a", "r:/x/a")]);
}

#[test]
fn an_assignment_in_an_operand_may_not_happen() {
    files(&[("x=a; y=b; : ${y:-$((x=1))}; cat $x", "?Command ?Word")]);
}

#[test]
fn a_jump_leaves_with_the_values_of_that_moment() {
    all_unknown(
        &[
            "for i in 1; do x=a; b && break; for j in 1; do :; done; x=c; done",
            "for i in 1; do x=a; b && break; while d; do :; done; x=c; done",
            "for i in 1; do for j in 1; do x=a; break 2; done; x=c; done",
            "f() { for j in 1; do x=a; return; done; x=c; }; f",
            "f() { :; }; for i in 1; do x=a; b && break; f; x=c; done",
            "x=a; if b; then x=c; exit 1 2; fi",
            "x=a; if b; then x=c; exit --help; fi",
            "f() { :; }; f; x=a; local x=b",
            "x=a; shopt -s lastpipe; : | x=b",
        ],
        "cat $x",
    );
}

#[test]
fn the_arguments_are_followed() {
    files(&[
        ("set -- a b; shift; cat $1", "r:b"),
        ("set -- a; set - b; cat $1", "r:b"),
        ("set a b; cat $1", "r:a"),
        ("set -- a; set -; set +; cat ./$1", "r:./a"),
        ("set -- a; set --; cat b$1", "r:b"),
        ("set -- a; set -Z b; cat $1", "?Word"),
        ("set -- a; set -e b; cat $1", "r:b"),
        ("set -o pipefail a; cat $1", "r:a"),
        ("set -- a; f() { :; }; f b; cat $1", "r:a"),
        ("set -- a; for x; do cat $x; done", "r:a"),
        ("set -- a; f() { cat $1; }", "?Word"),
        ("set -- $X a; cat \"$2\"", "?Word"),
        ("set -- $X a; shift; cat \"$1\"", "?Word"),
        ("bash -c 'cat $0' a", "r:a"),
    ]);
    commands(&[
        ("set -- 'b c'; a $@", "set -- <b c>; a b c"),
        ("set -- b; a x\"$@\"", "set -- b; a xb"),
        ("y='b c'; a ${y[@]}", "a b c"),
        ("set -- $X; a \"$@\"", "set -- …; a …"),
        ("a \"$@\"; b \"${@:2}\"; c \"${x[@]:-1}\"; d \"${x:-$@}\"; e \"${!x@}\"", "a …; b …; c …; d …; …; e …"),
    ]);
}

#[test]
fn a_declaration_splits_only_what_is_no_assignment() {
    commands(&[
        ("y='b c'; export x=$y; a \"$x\"", "export <x=b c>; a <b c>"),
        ("export x={b,c}; a $x", "export x=b x=c; a c"),
        ("y='=b z=c'; export x$y; a $z", "export x=b z=c; a c"),
        ("y='b c'; a x=$y", "a x=b c"),
        ("declare -a x=($(a))", "a; declare -a x=?"),
    ]);
    files(&[("x=(s/*)", "n:s/a.ts n:s/d"), ("declare -a x=(s/*)", "n:s/a.ts n:s/d")]);
}

#[test]
fn a_new_shell_has_only_what_is_exported() {
    files(&[
        ("cat() { :; }; bash -c 'cat a'", "r:a"),
        ("export x=a; env -i bash -c 'cat ./$x'", "?Word"),
        ("export x=a; export -n x; bash -c 'cat ./$x'", "?Word"),
        ("env x=a bash -c 'cat $x'", "r:a"),
        ("cd s; bash -c 'cd - && cat x'", "?Folder"),
        ("cat() { :; }; unset -f cat; cat a", "r:a ?Command"),
    ]);
}

#[test]
fn an_exported_variable_stays_exported() {
    let shell = Shell::bash();
    let names = |line: &str| {
        let last = shell.without_disk(line).commands.pop().unwrap();
        last.variables.iter().map(|it| &*it.name).collect::<Vec<_>>().join(" ")
    };
    check(
        names,
        &[
            ("declare -x x=1; a", "x"),
            ("export x=1; x=2; a", "x"),
            ("x=1; export x; a", "x"),
            ("x=1; a && export x; b", "x"),
            ("x=1; a || export x; b", "x"),
            ("x=1; if a; then :; else export x; fi; b", "x"),
            ("env x=1 a", "x"),
            ("export x=1", "x"),
        ],
    );
}

#[test]
fn a_builtin_that_prints_or_exports_every_variable_is_not_inert() {
    let shell = Shell::bash();
    let effect = |line: &str| shell.without_disk(line).commands[0].effect;
    assert_eq!(["set", "export", "declare -p x"].map(effect), [Effect::Reads; 3]);
    assert_eq!(["set -o allexport", "echo > /dev/udp/h/1"].map(effect), [Effect::Changes; 2]);
}

#[test]
fn an_option_may_change_how_words_expand() {
    all_unknown(&["set -f", "set -o noglob", "set $X", "a && set -f", "if a; then :; else set -f; fi"], "cat *.txt");
    all_unknown(&["set +B"], "cat {a,b}");
}

#[test]
fn the_script_of_eval_or_trap_may_follow_two_dashes() {
    commands(&[("eval -- a", "eval -- a; a"), ("trap -- a EXIT", "trap -- a EXIT; a")]);
    let line = Shell::bash().line("eval a; b");
    let wrappers: Vec<_> = line.commands.iter().map(|it| it.wrapper.map(|it| (it.command, it.is_runner))).collect();
    assert_eq!(wrappers, [None, Some((0, false)), None]);
    files(&[("command eval cat a", "r:a")]);
}

#[test]
fn a_value_that_is_not_known_may_be_several_words() {
    commands(&[
        ("((x=y)); a $y", "a …"),
        ("y=\"$X\"; a $y", "a …"),
        ("x=(a b); declare x=c; a \"${x[@]}\"", "declare x=c; a …"),
        ("PWD=/x; cd s; a \"${PWD[@]}\"", "cd s; a …"),
    ]);
    files(&[("x=a; f() { local x; cat $x; }; f", "?Word"), ("x=(a b) eval 'cat \"${x[@]}\"'", "?Word")]);
}
