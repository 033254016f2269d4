//! Lines that may run a command which they do not spell out.

use super::{Shell, check, files};
use crate::shell::Effect;

#[track_caller]
fn all_hide_a_command(shell: &Shell, lines: &[&str]) {
    let hides = |line: &str| {
        let commands = shell.line(line).commands;
        commands
            .iter()
            .any(|it| it.effect == Effect::Changes && it.words.first().is_some_and(|it| it.program().is_none()))
    };
    check(|line| hides(line).to_string(), &lines.iter().map(|line| (*line, "true")).collect::<Vec<_>>());
}

#[test]
fn a_plain_sh_may_read_the_syntax_of_bash_as_other_commands() {
    all_hide_a_command(
        &Shell::bash(),
        &[
            "sh -c 'x[1]=a'",
            "sh -c '((a))'",
            "sh -c 'function f { a; }'",
            "sh -c 'a $\"b\"'",
            r#"sh -c "a \$'b'""#,
            "sh -c 'a 10>f'",
        ],
    );
}

#[test]
fn a_builtin_may_run_its_argument_or_redefine_a_name() {
    all_hide_a_command(
        &Shell::bash(),
        &[
            "shopt -so histexpand",
            "set -o keyword",
            "set -o histexpand",
            "mapfile -C a x",
            "jobs -x a",
            "compgen -C a",
            "compgen -W '$(a)'",
            "compgen -F a",
            "fc",
            "enable -f a b",
            "BASH_CMDS=a",
            "BASH_ALIASES=a",
            "\"$D\"*/a",
        ],
    );
}

#[test]
fn a_name_with_an_index_may_run_a_command() {
    all_hide_a_command(
        &Shell::bash(),
        &[
            "[[ -v 'a[$(b)]' ]]",
            "read -p $X",
            "read -a \"$X\"",
            "wait -n -p 'a[$(b)]'",
            "printf '-va[$(b)]' x",
            "getopts a \"$X\"",
            "declare -n x=y",
            "declare 'a[$(b)]=1'",
            "declare \"$X\"",
            "declare x\"$X\"",
            "command export x=s*\"$X\"",
            "x=(a); declare x='($(b))'",
            "x=$(a); : ${!x}",
            "a; : ${!_}",
        ],
    );
}

#[test]
fn arithmetic_on_text_may_run_a_command() {
    all_hide_a_command(
        &Shell::bash(),
        &[
            "read x; [[ 1 -eq $x ]]",
            "read x; : $((1*(x)))",
            "read x; : $((${x:-1}))",
            "y='a[$(b)]'; : $((${x:-y}))",
            "x=1; a && x='b[$(c)]'; ((x))",
            "x='b[$(c)]'; a && x=1; ((x))",
            "x='a[$(b)]'; f() { local x=1; unset x; ((x)); }; f",
            "for x in $(a); do ((x)); done",
            "for x in {1..1000} {1..30} 'a[$(b)]'; do ((x)); done",
            "[[ $(a) =~ .* ]]; ((BASH_REMATCH))",
        ],
    );
}

#[test]
fn a_hidden_command_may_make_files() {
    files(&[("eval \"$X\"; cat *.md", "r:*.md ?Command ?ChangedGlob")]);
}

#[test]
fn a_url_of_omp_may_spell_a_command() {
    all_hide_a_command(&Shell::omp(), &["echo local://a%3Bb", "echo local://a 'skill://b;c'", "echo 'local:/a;b'"]);
}

#[test]
fn omp_may_put_another_path_in_place_of_a_word() {
    let shell = Shell::omp();
    check(
        |line| shell.files(line),
        &[
            ("cat skill://a", "?Word"),
            ("cat local:/a", "?Word"),
            ("cat 'local://a b'", "?Word"),
            ("cat 'x/local://a'", "r:x/… ?Word"),
            ("cat x\\ local://a", "?Word"),
            ("x=local://a; cat $x", "?Word"),
            ("x=local://a; cat ${x#l}", "?Word"),
            ("cd\t/ && cat .env", "r:/.env r:.env"),
            ("cd file:s && cat x", "r:file:s/x ?Folder"),
            ("cd {s} && cat x", "r:{s}/x ?Folder"),
            ("cd 's\u{a0}' && cat x", "r:s\u{a0}/x ?Folder"),
        ],
    );
}

#[test]
fn a_format_that_is_not_known_may_name_a_variable() {
    all_hide_a_command(&Shell::bash(), &["printf \"$(a)\" b", "printf $(a)", "printf \"$(a)]\" b"]);
    files(&[(r#"printf "$X"; printf "$X%s" a; printf "a$X" b; printf -- "$X" a; printf %s "$X" -v; wait $X"#, "")]);
}
