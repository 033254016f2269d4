//! Where a word or a folder stops being known.

use super::{Shell, check, commands, files};
use crate::disk::memory::MemoryDisk;
use crate::shell::Word;
use crate::shell::testing::plant;

#[test]
fn a_range_is_padded_only_if_an_end_is() {
    commands(&[("a {9..10} {0..10..10} {9..010}", "a 9 10 0 10 009 010"), ("a {A..B}", "a A B")]);
}

#[test]
fn braces_that_bash_reads_its_own_way_are_not_known() {
    commands(&[("b=1; a $b{_,.}", "a …"), ("b=1; a $b{1..2}", "a …"), ("a {$,b}c", "a …"), ("a {b,c}{d", "a …")]);
}

#[test]
fn a_tilde_counts_only_where_it_starts_a_path() {
    commands(&[
        ("x=~/b y=~; a $x $y", "a /h/b /h"),
        ("x=b:~/c; a \"$x\"", "a ?"),
        ("x=\"b\":~/c; a \"$x\"", "a ?"),
        ("x=\"b\"~/c; a $x \"b\"~/c", "a b~/c b~/c"),
        ("x=~\"b\"; a \"$x\" ~\"b\"", "a ? ?b"),
        ("a x=\"b\":~/c \"b\":~/c", "a x=b? b:~/c"),
        ("a x=b:~/c x=~/b:~/c", "a x=? x=?"),
        ("sh -c 'a ~/b ~+'", "sh -c <a ~/b ~+>; a /h/b /w; a /h/b ~+"),
        (
            "sh -c 'bash -c \"a {b,c}\"'",
            "sh -c <bash -c \"a {b,c}\">; bash -c <a {b,c}>; a b c; bash -c <a {b,c}>; a b c",
        ),
    ]);
}

#[test]
fn an_edit_that_is_not_followed_leaves_the_value_unknown() {
    commands(&[
        ("x=; a ${x:-bc}", "a bc"),
        ("x=; a \"${x:-~}\" ${x:-~}", "a ? …"),
        ("x=b; a \"${x[1]:-c}\" ${#x}", "a ? ?"),
        ("x=b; a \"${x#*}\"", "a ?"),
        ("a ${x:-1}", "a …"),
        (r"x='\a*'; a $x", "a …"),
        ("read IFS; x=b; a $x", "read IFS; a …"),
        ("UID=1; RANDOM=1; a $UID $RANDOM", "a ? ?"),
    ]);
}

#[test]
fn a_glob_takes_quoted_wildcards_as_text() {
    let disk =
        ["*x", "ax", "[x", "é", "d/f"].iter().fold(MemoryDisk::linux(), |disk, it| disk.file(&format!("/w/{it}")));
    let shell = Shell::on(disk.link("/w/l", "ax"));
    check(
        |line| shell.commands(line),
        &[
            ("a '*'? [*", "a *x [x"),
            ("a */", "a d/"),
            ("a */none ax/../d*", "a */none ax/../d*"),
            ("a []a]x [!]]x [é]", "a …x …x …"),
            // In the C locale, this matches the two bytes of `é`.
            ("a ??", "a …"),
        ],
    );
    let shell = Shell::on(plant(MemoryDisk::linux()).file("/w/[d]/f").file("/w/!d/f"));
    assert_eq!(shell.commands("a '[d]'/* '!d'/* '.'e*"), "a [d]/f !d/f .env");
}

fn last_word(line: &str) -> Word {
    let line = Shell::bash().line(line);
    line.commands
        .iter()
        .rfind(|it| it.words.first().is_some_and(|it| it.is("a")))
        .unwrap()
        .words
        .last()
        .unwrap()
        .clone()
}

#[test]
fn a_glob_may_take_all_that_a_folder_holds() {
    check(
        |line| last_word(line).whole_folder().unwrap_or("none").into(),
        &[
            ("a s/*", "s/"),
            ("a *", "."),
            ("a s/*.ts", "none"),
            ("a 's/*'", "none"),
            ("a */*", "none"),
            ("a \"$X\"/*", "none"),
        ],
    );
}

#[test]
fn only_the_plain_form_of_a_substitution_has_a_known_output() {
    let kind = |line: &str| {
        let word = last_word(line);
        match word.known() {
            Some(text) => text,
            None if word.is_commit() => "commit",
            None if word.may_be_option() => "anything",
            None if word.prefix().is_empty() => "name",
            None => "path",
        }
        .to_owned()
    };
    check(
        kind,
        &[
            ("a \"$(echo b; pwd)\"", "anything"),
            ("pwd() { b; }; a \"`pwd`\"", "anything"),
            ("cat() { b; }; a \"$(cat <<E\nc\nE\n)\"", "anything"),
            ("PATH=.; a \"$(cat <<E\nc\nE\n)\"", "anything"),
            ("a \"$(PATH=. cat <<E\nc\nE\n)\"", "anything"),
            ("a \"$(cat 3<<E\nc\nE\n)\"", "anything"),
            ("TMPDIR=-x; a \"$(mktemp)\"", "anything"),
            ("a \"$(git rev-parse HEAD)\"", "commit"),
            ("a \"$(git rev-parse HEAD 2>&1)\"", "anything"),
            ("a \"$(git rev-parse HEAD >f)\"", "anything"),
            ("a \"$(git rev-parse b)\"", "name"),
            ("a \"$(git rev-parse --b)\"", "anything"),
            ("a \"$(git rev-parse *)\"", "anything"),
            ("a \"$(git rev-parse --short --b)\"", "anything"),
            ("a \"$(git merge-base --all b c)\"", "anything"),
            ("c=$(git rev-parse HEAD); a \"$X$c\"", "anything"),
            ("c=$(git rev-parse HEAD); a \"$c$X\"", "anything"),
            ("c=$(git rev-parse HEAD); a \"$c..b:d\"", "name"),
            ("c=$(git rev-parse HEAD); a \"${c}b\"", "name"),
            ("c=$(git rev-parse HEAD); a \"..b$c\"", "path"),
            ("c=$(git rev-parse HEAD); a \"$c\"..b*", "anything"),
            ("c=$(git rev-parse HEAD); a $c*", "anything"),
            ("c=$(git rev-parse HEAD); IFS=1; a $c", "anything"),
        ],
    );
}

#[test]
fn a_folder_is_not_known_where_cd_has_rules_of_its_own() {
    files(&[
        ("cd -L s && cat x", "r:s/x"),
        ("cd -- s && cat x", "r:s/x"),
        ("cd -L l/.. && cat x", "r:x r:s/x"),
        (&format!("cd {} && cat x", "a/".repeat(64)), "?Folder"),
        ("cd -e && cat x", "?Folder"),
        ("pushd +1 && cat x", "?Folder"),
        ("pushd -P s && cat x", "?Folder"),
        ("set -P; cd l && cat ../x", "?Folder"),
        ("pushd s; DIRSTACK[1]=/h; popd && cat x", "?Folder"),
        ("pushd s; cd d; popd; cat x", "r:x"),
        ("cd s; popd; cat x", "r:s/x"),
        ("PWD=/x; cd s; cat $PWD/y", "?Word"),
        ("OLDPWD=/x; cd s; cd - && cat y", "?Folder"),
    ]);
}

#[test]
fn cd_may_fail_if_its_folder_is_not_sure_to_be_there() {
    files(&[
        ("cd a.txt; cat x", "r:a.txt/x r:x"),
        ("make; cd s; cat x", "r:s/x r:x ?Program"),
        ("{ cd s; cat x; } | rmdir s", "r:s/x r:x d:s"),
        ("rmdir s/d; cd l; cat x", "d:s/d r:l/x r:x"),
        ("rm l; cd l; cat x", "d:l r:l/x r:x ?ChangedLink"),
    ]);
}

#[test]
fn each_folder_that_the_shell_may_be_in_is_followed() {
    files(&[
        ("cd n; cd /w/s/d || exit; cat x", "r:s/d/x"),
        ("cd n; true; cat x", "r:n/x r:x"),
        ("cd n; { :; } >x", "w:n/x w:x"),
    ]);
    let shell = Shell::bash();
    for line in [
        "cd a; cd b; cd c; cd d; cat x",
        "while :; do cd s; done; cat x",
        &format!("{}cat x", "pushd . && ".repeat(17)),
    ] {
        assert!(shell.files(line).ends_with("?Folder"), "{line}");
    }
}

#[test]
fn only_a_copy_takes_a_number_for_a_descriptor() {
    files(&[
        ("echo >1 <2 >-", "w:1 r:2 w:-"),
        ("echo 3<a.txt 1<&3 >/dev/stdout", "r:a.txt ?Device"),
        ("exec 3<a.txt 4<&3; echo >/dev/fd/4", "r:a.txt ?Device"),
    ]);
}

#[test]
fn a_shell_runs_what_its_input_holds() {
    commands(&[
        ("env sh <<< a", "env sh; sh; a"),
        ("sh </dev/stdin", "sh; …"),
        ("sh </proc/self/fd/0", "sh; …"),
        ("sh <\"$F\"", "sh; …"),
    ]);
}

#[test]
fn cd_may_fail_at_a_folder_that_cannot_be_entered() {
    let shell = Shell::on(plant(MemoryDisk::linux()).failing("/w/s", std::io::ErrorKind::PermissionDenied));
    assert_eq!(shell.files("cd s; cat y"), "r:s/y r:y");
}

#[test]
fn xargs_follows_only_the_one_listing_that_feeds_it() {
    let shell = Shell::bash();
    for line in ["find s; set | xargs cat", "cd n; find . | xargs cat"] {
        assert!(!shell.line(line).unseen.is_empty(), "{line}");
    }
}

#[test]
fn a_command_keeps_what_rules_ask_about_its_files() {
    let shell = Shell::bash();
    assert_eq!(shell.line("cd s; rm x").commands[1].folder, Some(shell.disk.at("/w/s")));
    assert!(shell.line("git diff --output=f").commands[0].writes[0].is("f"));
    assert!(shell.line("echo a.*").targets[0].is_match);
    assert_eq!(shell.line("./x s").mentions.last().unwrap().path, "/w/s");
    assert!(last_word("find s -execdir a {} +").is_many());
}
