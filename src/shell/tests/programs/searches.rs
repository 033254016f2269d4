use std::io::ErrorKind;

use super::{MemoryDisk, Shell, at_least, at_least_on, files, may_run_anything, plant};

#[test]
fn a_filter_of_grep_that_is_not_followed_may_pick_any_file() {
    at_least(&[
        (&format!("grep -r --include=a.ts {}x s", "--exclude=y --include=z ".repeat(9)), "r:s{a.ts}"),
        ("grep -r --include='*.{ts,js}' x s", "r:s{a.ts}"),
        ("grep -r --include='s/*.ts' x s", "r:s{a.ts}"),
    ]);
}

#[test]
fn ripgrep_searches_files_unless_it_surely_searches_its_input() {
    files(&[("rg -e x a.txt; echo | rg x b.txt", "r:a.txt r:b.txt")]);
    at_least(&[("echo | rg --files", "n:.{a.txt}"), ("echo | rg -f -", "r:.{a.txt}")]);
    at_least_on(&Shell::omp(), &[("rg x <<< a", "r:.{a.txt}")]);
}

#[test]
fn its_options_may_add_files() {
    at_least(&[
        ("rg --iglob .ENV x", "r:.{.env}"),
        ("rg --glob-case-insensitive -g '*.TS' x", "r:.{s/a.ts}"),
        ("rg -L x", "r:.{l}"),
        ("rg --type-add 'ts:*.pem' -t ts x", "r:.{s/d/k.pem}"),
        ("rg -g '' x", "r:.{a.txt}"),
    ]);
    assert!(!Shell::bash().line("rg --iglob '*.pem' x").targets[0].is_narrowable());
}

#[test]
fn a_glob_with_a_slash_does_not_start_at_the_folder_that_is_searched() {
    at_least(&[("rg -g '!d/k.pem' x /w/s", "r:s{d/k.pem}")]);
    at_least_on(&Shell::omp(), &[("rg -g '!d/**' x s", "r:s{d/k.pem}"), ("rg -g '!**/s/d/**' x", "r:.{s/d/k.pem}")]);
}

#[test]
fn fd_lists_all_that_its_pattern_may_match() {
    at_least(&[("fd -I", "n:.{out/o.js}"), ("fd '^a' s", "n:s{a.ts}"), ("fd -p s s", "n:s{d/k.pem}")]);
}

#[test]
fn filters_that_are_too_large_for_so_many_folders_are_not_read() {
    let (glob, roots) = ("{a,b}".repeat(16), "s ".repeat(9));
    let (rg, fd) = (format!("rg -g '{glob}' x {roots}"), format!("fd -E '{glob}' x {roots}"));
    at_least(&[(&rg, "?Disk"), (&fd, "?Disk")]);
    may_run_anything(&[&fd]);
}

#[test]
fn xargs_may_get_other_words_than_the_names_of_a_listing() {
    at_least(&[
        ("find out | xargs -a f cat", "?Word"),
        ("find out | sort - a.txt | xargs cat", "?Word"),
        ("find out -print0 | xargs -0 -d '\\n' cat", "?Word"),
        ("find out -print0 | sort | xargs -0 cat", "?Word"),
        ("find -L . -name x -o -name l | xargs cat", "?Word"),
    ]);
    let on = |disk: MemoryDisk, line: &str| at_least_on(&Shell::on(disk), &[(line, "?Word")]);
    on(plant(MemoryDisk::linux()).file("/w/out/a\t.env"), "find out | xargs cat");
    on(MemoryDisk::linux().file("/w/-f.env").repository("/w", &["-f.env"]), "git ls-files -z | xargs -0 grep x");
    let failing = Shell::on(plant(MemoryDisk::linux()).failing("/w/s/d", ErrorKind::Other));
    for line in ["find s | xargs cat", "find s/d/e | xargs cat"] {
        assert!(failing.line(line).unseen.iter().any(|it| it.cause == crate::shell::Cause::Word), "{line}");
    }
}

#[test]
fn a_command_that_fd_runs_does_not_read_its_pipe() {
    at_least(&[("echo | fd -x rg -e", "r:.{a.txt}")]);
}
