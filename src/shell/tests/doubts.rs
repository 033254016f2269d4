//! What only one way through a line changes, or what the disk cannot show, leaves the rest in doubt.

use super::Shell;
use crate::disk::Workspace;
use crate::disk::memory::MemoryDisk;
use crate::shell::Dialect;
use crate::shell::testing::plant;

/// Whether some part of the last `cat` is not seen.
fn doubts_cat(shell: &Shell, text: &str) -> bool {
    let line = shell.line(text);
    line.unseen.iter().any(|part| line.commands[part.command].words.first().is_some_and(|word| word.is("cat")))
}

#[test]
fn a_change_on_either_branch_counts() {
    let shell = Shell::bash();
    for (change, after) in [("unset HOME", "cat ~/a"), ("set -f", "cat ./*.txt"), ("readonly x", "x=a.txt; cat ./$x")] {
        assert!(!doubts_cat(&shell, after), "{after}");
        for line in [format!("if a; then {change}; fi; {after}"), format!("if a; then :; else {change}; fi; {after}")] {
            assert!(doubts_cat(&shell, &line), "{line}");
        }
    }
}

#[test]
fn an_assignment_through_a_reference_may_change_any_variable() {
    assert!(doubts_cat(&Shell::bash(), "x=a.txt; declare -n y=x; y=.env; cat ./$x"));
}

#[test]
fn a_loop_meets_what_its_earlier_rounds_have_changed() {
    let shell = Shell::bash();
    for line in ["while a; do cd s; done; cat a.ts", "while a; do cat n; ln -sf .env n; done"] {
        assert!(doubts_cat(&shell, line), "{line}");
    }
}

#[test]
fn the_previous_folder_is_each_that_the_line_may_have_left() {
    let files = Shell::bash().files("a && cd s; cd /h; cat $OLDPWD/x");
    assert!(files.contains("?Word") || (files.contains("r:x") && files.contains("r:s/x")), "{files}");
}

#[test]
fn a_moved_folder_that_cannot_be_listed_may_hold_a_link() {
    let shell = |disk: MemoryDisk| Shell::on(plant(disk.file("/w/d/x")));
    assert!(!doubts_cat(&shell(MemoryDisk::linux()), "mv d e; cat e/x"));
    assert!(doubts_cat(&shell(MemoryDisk::linux().unlistable("/w/d")), "mv d e; cat e/x"));
}

#[test]
fn a_path_that_cannot_be_resolved_may_pass_a_link_that_the_line_makes() {
    let shell = Shell::on(plant(MemoryDisk::linux().link("/w/ring", "m").link("/w/m", "ring")));
    assert!(doubts_cat(&shell, "ln -sf .env m; cat ring"));
    assert!(doubts_cat(&shell, "mv ring n; cat n"));
}

#[test]
fn a_sed_script_that_versions_read_differently_is_not_seen() {
    for script in ["séaébé", r"s\a\b\", "s[a[b[", "s/a\n/b/", "s/[a\n]/b/"] {
        assert!(Shell::bash().files(&format!("sed '{script}' a.txt")).contains("?Script"), "{script:?}");
    }
}

#[test]
fn a_glob_that_is_not_expanded_stays_several_words_behind_a_wrapper() {
    let last = |line| Shell::bash().without_disk(line).commands.pop().unwrap().words;
    assert!(last("env A=* ls")[0].is_many());
    assert!(last("xargs -I@ ls a@*")[1].is_many());
}

#[test]
fn names_are_not_followed_into_xargs_from_a_start_that_cannot_be_resolved() {
    let shell = Shell::on(plant(MemoryDisk::linux().link("/w/ring", "ring")));
    assert!(doubts_cat(&shell, "find ring | xargs cat") && !doubts_cat(&shell, "find s | xargs cat"));
}

#[test]
fn on_windows_only_a_letter_is_a_drive() {
    let disk = MemoryDisk::windows().folder("C:/w");
    let workspace = Workspace { cwd: disk.at("C:/w"), home: None };
    let shell = Shell { disk, workspace, dialect: Dialect::Bash, variables: Vec::new() };
    assert!(doubts_cat(&shell, "cat /1/a") && !doubts_cat(&shell, "cat /c/a"));
}

#[test]
fn an_exclusion_of_fd_that_starts_with_a_negation_earns_no_credit() {
    let shell = Shell::on(MemoryDisk::linux().file("/w/!a").file("/w/b"));
    assert_eq!(["fd -E '!a'", "fd -E b"].map(|line| shell.files(line)), ["n:.{!a,b}", "n:.{!a}"]);
}
