use super::{Shell, at_least, check, each, files};
use crate::shell::Effect;
use crate::shell::programs::is_harmless_variable;

#[track_caller]
fn have(effect: Effect, lines: &[&str]) {
    let shell = Shell::bash();
    each(lines, |line| shell.without_disk(line).commands[0].effect == effect);
}

#[test]
fn a_program_that_may_read_is_not_inert() {
    have(Effect::Reads, &["jq 'include \"a\"; .'", "grep -- $X", "arch", "env -i a", "bash --version"]);
}

#[test]
fn an_unknown_word_may_be_an_option_that_changes_something() {
    have(Effect::Depends, &["uniq \"$X\"", "git rev-list \"$X\"", "sha256sum \"$X\"", "base64 \"$X\""]);
}

#[test]
fn a_program_that_changes_files_is_not_read_only_for_want_of_operands() {
    have(Effect::Changes, &["rm", "cp", "chmod 600", "sed -i p", "pwsh"]);
}

#[test]
fn a_word_that_may_end_finds_command_may_be_followed_by_any_action() {
    have(
        Effect::Changes,
        &["find -exec echo \"$X\" , -delete -name \\;", "find -exec echo \"$X\" ! -delete -name \\;"],
    );
}

#[test]
fn the_output_file_of_git_counts_as_a_redirection() {
    let shell = Shell::bash();
    let writes = |line: &str| shell.line(line).commands[0].writes.iter().map(|it| it.prefix().to_owned()).collect();
    check(writes, &[("git diff --output=f", "f"), ("git grep -f f", ""), ("sort -o f", "")]);
}

#[test]
fn some_variables_are_harmless_with_some_values_only() {
    let is_harmless = |text: &str| match text.split_once('=') {
        Some((name, value)) => is_harmless_variable(name, Some(value)),
        None => is_harmless_variable(text, None),
    };
    each(&["GIT_EDITOR=true", "EDITOR=:", "GOCACHE=/tmp/a", "RUFF_CACHE_DIR=/var/tmp/a"], is_harmless);
    each(&["GIT_EDITOR=a", "EDITOR", "GOCACHE=/h/a", "GOCACHE=/tmp/../h", "GOCACHE"], |text| !is_harmless(text));
}

#[test]
fn a_variable_steers_the_programs_that_read_it() {
    at_least(&[
        ("HOME=s git log", "?Variable(HOME)"),
        ("XDG_CONFIG_HOME=s rg x", "?Variable(XDG_CONFIG_HOME)"),
        ("GREP_OPTIONS=-r grep x", "?Variable(GREP_OPTIONS)"),
        ("TMPDIR=s mktemp", "?Variable(TMPDIR)"),
        ("LESSOPEN=x less a", "?Variable(LESSOPEN)"),
        ("HOME=s less a", "?Variable(HOME)"),
        ("MAGIC=.env file a", "?Variable(MAGIC)"),
        ("PATH=. cat -- \"$X\"", "?Variable(PATH)"),
    ]);
    files(&[("A=1; git log; rg x a; grep x a; sort a; less a; file a", "r:a")]);
}
