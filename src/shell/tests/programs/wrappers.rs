use super::{Shell, at_least, check, commands, each, files, may_run_anything};

#[test]
fn the_command_is_found_after_the_wrappers_own_words() {
    let shell = Shell::bash();
    each(
        &[
            "cross-env A=1 a b",
            "npx --odd v a b",
            "npm -w test exec a b",
            "flock f -c 'a b'",
            "script -c 'a b' f",
            "mise exec -c 'a b'",
            "python -ma b",
            "env - a b",
            "bash -c -- 'a b'",
            "bash -c - '-x; a b'",
            "bash --norc -c 'a b'",
            "bash --rcfile f -c 'a b'",
            "source -- a b",
        ],
        |line| shell.commands(line).split("; ").any(|command| command == "a b"),
    );
    commands(&[("watch -x a '#' b", "watch -x a # b; a # b"), ("python -c c -m a", "python -c c -m a")]);
}

#[test]
fn a_wrapper_whose_words_cannot_be_sorted_may_run_anything() {
    may_run_anything(&[
        "npx -- \"$X\"",
        "parallel --odd v a ::: b",
        "timeout -- $X a",
        "env A=$X a",
        "env -S 'a\\_b'",
        "env -S '-i a'",
        "watch --odd v a",
        "bash -k -c a",
        "bash -o keyword -c a",
        "bash $X",
        "bash \"$X\" a",
        ". -- /dev/stdin",
        "fd -x a \\; -x b",
        "fd -xa b",
        "find -odd -exec sh \\; <<< a",
    ]);
}

#[test]
fn a_script_for_the_systems_shell_need_not_be_read_as_bash_would() {
    may_run_anything(&[
        "su -c 'a &>f b'",
        "watch 'a &>f b'",
        "git submodule foreach 'a &>f b'",
        "sudo -s <<< 'a &>f b'",
    ]);
}

#[test]
fn a_runner_or_a_shell_that_works_differently_is_outside_the_table() {
    let shell = Shell::bash();
    each(
        &[
            "python x.py",
            "script f",
            "op run -- true",
            "parallel true",
            "zsh -c :",
            "bash -ic :",
            "bash --posix -c :",
            "bash --rcfile f -c :",
            "bash -O dotglob -c :",
            "bash -o noglob -c :",
        ],
        |line| shell.files(line) == "?Program",
    );
    files(&[("bash --norc -euo pipefail -c 'cat a'", "r:a")]);
}

#[test]
fn a_wrapper_may_take_away_variables_or_change_the_folder() {
    at_least(&[
        ("export X=a; env -i bash -c 'cat ./$X'", "?Word"),
        ("export X=a; env - bash -c 'cat ./$X'", "?Word"),
        ("export X=a; env -u \"$N\" bash -c 'cat ./$X'", "?Word"),
        ("sudo -i cat a", "?Folder"),
        ("sudo -D s cat a", "r:s/a"),
    ]);
}

#[test]
fn xargs_puts_its_input_where_its_options_say() {
    let shell = Shell::bash();
    check(
        |line| shell.commands(line).rsplit("; ").next().unwrap().to_owned(),
        &[
            ("xargs -i a {} b", "a ? b"),
            ("xargs -I% -n1 a b", "a b …"),
            ("xargs -I% a \"b%$X\"", "a b?"),
            ("xargs -I% a b%$X", "a b? …"),
        ],
    );
    assert!(shell.commands("xargs -J % a % b").contains("; a … b"));
}

#[test]
fn a_command_that_git_runs_knows_the_word_at_which_it_starts() {
    let shell = Shell::bash();
    check(
        |line| shell.line(line).commands[1].wrapper.unwrap().word.to_string(),
        &[
            ("git rebase -x a", "3"),
            ("git -C s rebase -x a", "5"),
            ("git submodule foreach a", "3"),
            ("git bisect run a", "3"),
        ],
    );
}
