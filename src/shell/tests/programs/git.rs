use std::io::ErrorKind;

use super::{MemoryDisk, Shell, at_least, at_least_on, each, files, plant};

#[test]
fn a_listing_takes_in_what_its_options_add() {
    at_least(&[
        ("git status -u", "n:.{b.txt}"),
        ("git status -uall", "n:.{b.txt}"),
        ("git status --ignored", "n:.{.env}"),
        ("git status -v s", "r:.{a.txt}"),
        ("git ls-files -o", "n:.{.env}"),
        ("git ls-files -oi --exclude-standard", "n:.{.env}"),
        ("git ls-tree -r HEAD s", "n:s{d/k.pem}"),
        ("git stash show", "n:.{a.txt}"),
    ]);
}

#[test]
fn some_subcommands_reach_above_the_working_folder() {
    at_least(&[
        ("cd s; git status", "n:.{a.txt}"),
        ("cd s; git log -p", "r:.{a.txt}"),
        ("cd s; git show -s 1a2b", "r:.{a.txt}"),
        ("cd s; git show HEAD:../.env", "r:.env"),
        ("cd s; git ls-tree --full-tree HEAD", "n:.{a.txt}"),
    ]);
    files(&[("cd s; git ls-tree HEAD", "n:s{a.ts}"), ("git -C '' diff a.txt", "r:a.txt")]);
}

#[test]
fn a_commit_may_hold_a_file_that_is_not_tracked_now() {
    let shell = Shell::bash();
    each(
        &[
            "git diff main",
            "git grep x main",
            "git show :/fix",
            "git show HEAD:a.txt HEAD",
            "rm a.txt; git show a.txt",
            "git cat-file blob 1a2b",
            "git stash list -p",
            "git reflog -p",
            "git stash show -w",
        ],
        |line| shell.files(line).contains("r:.{.env,"),
    );
}

#[test]
fn a_pathspec_leaves_out_no_more_than_it_says() {
    files(&[("git diff -- s ':(exclude,literal)*.ts'", "r:s{a.ts,d/k.pem}"), ("git diff -- \"$X\"", "?Word")]);
    at_least(&[
        ("git diff -- ':!s/*.ts'", "r:.{s/d/k.pem}"),
        ("git diff -- '*/../a.txt'", "r:.{a.txt}"),
        ("git diff a:x b:x -- s", "r:s{a.ts}"),
    ]);
}

#[test]
fn git_grep_searches_each_operand_but_its_pattern() {
    at_least(&[
        ("git grep -e x s/d a.txt", "r:s/d{k.pem} r:a.txt"),
        ("git grep --untracked x", "r:.{b.txt}"),
        ("git grep x HEAD:s", "r:s{a.ts}"),
        ("git grep -- x main -- a.txt", "?Option"),
    ]);
}

#[test]
fn a_setting_that_may_run_a_program_is_not_seen() {
    at_least(&[("git -c core.pager=catx log", "?Option"), ("git -c a.b=c diff -- \"$X\"", "?Option")]);
}

#[test]
fn a_repository_that_cannot_be_looked_up_is_not_seen() {
    at_least_on(&Shell::on(plant(MemoryDisk::linux()).failing("/w", ErrorKind::Other)), &[("git diff", "?Disk")]);
}

#[test]
fn an_option_or_a_verb_may_turn_a_listing_into_a_change() {
    let shell = Shell::bash();
    each(
        &[
            "git branch --unset-upstream",
            "git branch --edit-description",
            "git symbolic-ref -d a",
            "git symbolic-ref -- $X",
            "git config --unset a.b",
            "git config --remove-section a.b",
            "git config edit",
        ],
        |line| shell.files(line) == "?Program",
    );
    files(&[("git restore -SW a.txt", "w:a.txt ?Program")]);
}

#[test]
fn an_option_that_the_table_lacks_may_read_the_next_word() {
    let mentions = Shell::bash().line("git reset --pathspec-from-file .env").mentions;
    assert!(mentions.iter().any(|it| it.path == "/w/.env"));
}

#[test]
fn what_takes_no_notice_of_an_exclusion_cannot_be_narrowed() {
    let shell = Shell::bash();
    each(&["git status -v", "git stash list -p", "git reflog -p", "c='1a2b 3c4d'; git show $c --"], |line| {
        !shell.line(line).targets[0].is_narrowable()
    });
}

#[test]
fn too_many_exclusions_for_so_many_pathspecs_leave_nothing_out() {
    at_least(&[(&format!("git diff -- {}", "s ':!s/d' ".repeat(257)), "r:s{d/k.pem}")]);
}

#[test]
fn a_folder_whose_path_is_too_long_is_not_known() {
    let name = "n".repeat(200);
    let shell = Shell::on(plant(MemoryDisk::linux()).folder(&format!("/w{}", format!("/{name}").repeat(21))));
    at_least_on(&shell, &[(&format!("git {}blame a", format!("-C {name} ").repeat(21)), "?Folder")]);
}
