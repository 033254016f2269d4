use super::{Shell, at_least, behind_links, check, commands, files};

#[test]
fn each_test_and_action_takes_its_own_words() {
    files(&[
        ("find out -fprint f -delete", "w:f n:out{o.js} d:out{o.js}"),
        ("find out -fprintf f -false -delete", "w:f n:out{o.js} d:out{o.js}"),
        ("find out -printf -false -delete", "n:out{o.js} d:out{o.js}"),
        ("find out -false -o -delete", "d:out{o.js}"),
        ("find out -xdev ! -empty -a -delete", "d:out{o.js}"),
        ("find s -ipath S/A.TS -delete", "d:s{a.ts}"),
        ("find ! -name '*.*' -delete", "d:.{l}"),
        ("find -type l -delete", "d:.{l}"),
    ]);
}

#[test]
fn an_expression_that_is_malformed_or_too_large_is_not_seen() {
    files(&[
        ("find s -print \\) -delete", "?Option"),
        ("find s \\( -print", "?Option"),
        (&format!("find s {}-print{}", "\\( ".repeat(17), " \\)".repeat(17)), "?Option"),
        (&format!("find s{}", " -print".repeat(17)), "?Option"),
        (&format!("find {}{}", "s ".repeat(1000), "-true ".repeat(1000)), "?Option"),
    ]);
}

#[test]
fn a_program_that_enters_folders_gets_all_beneath_those_that_are_found() {
    at_least(&[
        ("find s -type d -name d -exec rm -r {} +", "d:s{d/k.pem}"),
        ("find s -iname D -exec rm -r {} +", "d:s{d/k.pem}"),
        ("find s \\( -name x -o -name d \\) -exec rm -r {} +", "d:s{d/k.pem}"),
        ("find s/ -path '*/' -exec rm -r {} +", "d:s/{a.ts}"),
        ("find . -name . -exec grep -r x {} +", "r:.{.env}"),
        ("cd s && find .. -name .. -exec grep -r x {} +", "r:s/..{.env}"),
        ("git ls-files | xargs -r grep -r x", "?Word"),
    ]);
}

#[test]
fn a_program_opens_what_a_link_that_is_found_leads_to() {
    let shell = Shell::bash();
    check(
        |line| behind_links(&shell, line),
        &[
            ("find s -follow", "list:/w/s"),
            ("find s -exec cat {} +", "read:/w/s"),
            ("find s -type l -exec cat {} +", "read:/w/s"),
            ("find s -type f -name a -exec cat {} +", ""),
            ("find s -exec rm {} +", ""),
            ("find s -exec stat {} +", ""),
            ("find -L s -exec rm {} +", "list:/w/s delete:/w/s"),
            ("find s -type d -exec grep -R x {} +", "read:/w/s"),
        ],
    );
}

#[test]
fn a_link_that_find_follows_is_not_skipped_for_its_command() {
    let line = Shell::bash().line("find -L . -name k.pem -exec cat {} +");
    let skips = |index: usize| &line.targets[index].target.subtree.as_ref().unwrap().skips;
    assert_eq!(skips(1), skips(0));
}

#[test]
fn execdir_gives_paths_from_the_entrys_own_folder() {
    commands(&[("find s -execdir a {} \\;", "find s -execdir a {} ;; a ./?")]);
}

#[test]
fn nothing_can_be_pruned_above_the_least_depth() {
    assert!(!Shell::bash().line("find s -mindepth 2").targets[0].is_narrowable());
}

#[test]
fn a_path_beneath_several_slashes_may_be_spelt_in_any_way() {
    at_least(&[("find s// -path s///a.ts -delete", "d:s//{a.ts}")]);
}
