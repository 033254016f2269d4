use super::*;

fn first_uncovered(texts: &[&str], line: &str) -> Option<Uncovered> {
    let coverage = AllowList::new(rules(texts)).judge(&Shell::bash().without_disk(line));
    coverage.into_iter().find_map(|it| if let Coverage::None(why) = it { Some(why) } else { None })
}

#[test]
fn an_allow_covers_a_command_as_it_is_spelt() {
    let list = [
        "git diff",
        "make * all",
        "npm run test*",
        "=npm ci",
        "A=1 deploy",
        "sudo apt install",
        "find",
        "npx a",
        "sh -c 'b; c'",
        "~/bin/x",
        "git tag:*",
    ];
    for line in [
        "git diff $X",
        "git -C \"$D\" --no-pager diff",
        "make all",
        "make a b all c",
        "npm run test:a",
        "npm ci",
        "A=1 deploy",
        "export A=1; deploy",
        "CI=1 LC_ALL=C timeout 5 nice git diff",
        "cd s && git diff | head -3 || echo a",
        "bash -c 'git diff'",
        "sudo apt install x",
        "npx a b",
        "find -exec git diff {} +",
        "sh -c 'b; c'",
        "~/bin/x",
        "f() { git diff; }; f",
        "x=1; for y in a; do git diff; done",
    ] {
        assert_eq!(first_uncovered(&list, line), None, "{line}");
    }
    for (line, why) in [
        ("git difftool", Uncovered::NoRule),
        ("git -c a=b diff", Uncovered::NoRule),
        ("git tag", Uncovered::NoRule),
        ("git -C $D diff", Uncovered::NoRule),
        ("sudo git diff", Uncovered::NoRule),
        ("find -exec rm {} +", Uncovered::NoRule),
        ("git diff | head a", Uncovered::NoRule),
        ("echo \"$(<a)\"", Uncovered::NoRule),
        ("git $X", Uncovered::UnknownWord(1)),
        ("make $X all", Uncovered::UnknownWord(1)),
        ("git diff | sh", Uncovered::UnknownWord(0)),
        ("./git diff", Uncovered::Spelling { rule: 0 }),
        ("npm ci -f", Uncovered::MoreWords { rule: 3 }),
        ("deploy", Uncovered::MissingVariable { rule: 4 }),
        ("CI=1 deploy", Uncovered::MissingVariable { rule: 4 }),
        ("B=1 deploy", Uncovered::Variable("B".into())),
        ("npm -C a ci", Uncovered::NoRule),
        ("npm run run test", Uncovered::NoRule),
        ("A=2 deploy", Uncovered::Variable("A".into())),
        ("export A=1; git diff", Uncovered::Variable("A".into())),
        ("PATH=.; echo", Uncovered::Variable("PATH".into())),
        ("PAGER=x git diff", Uncovered::Variable("PAGER".into())),
    ] {
        assert_eq!(first_uncovered(&list, line), Some(why), "{line}");
    }
}

#[test]
fn a_rule_for_a_shell_does_not_cover_what_it_reads() {
    assert_eq!(first_uncovered(&["bash -s a"], "bash -s a <<< 'rm b'"), Some(Uncovered::NoRule));
}

#[test]
fn an_allow_reaches_no_further_than_it_reads() {
    assert_eq!(first_uncovered(&["bash s/*.sh"], "bash s/a/b.sh"), None);
    assert_eq!(first_uncovered(&["bash s/*.sh"], "bash s/../b.sh"), Some(Uncovered::NoRule));
    assert_eq!(first_uncovered(&["git"], "git rebase -x 'rm a'"), Some(Uncovered::NoRule));
}

#[test]
fn read_only_covers_what_changes_nothing() {
    assert_eq!(first_uncovered(&["readOnly"], "git diff -p $X"), Some(Uncovered::UnknownWord(3)));
    let coverage = AllowList::new(rules(&["a", "readOnly"])).judge(&Shell::bash().without_disk("ls | wc; rm b"));
    assert_eq!(coverage, [Coverage::Rule(1), Coverage::Free, Coverage::None(Uncovered::NoRule)]);
    assert_eq!(
        first_uncovered(&["readOnly"], "GIT_EXTERNAL_DIFF=a git diff"),
        Some(Uncovered::Variable("GIT_EXTERNAL_DIFF".into()))
    );
}

#[test]
fn a_rule_for_a_wrapper_covers_only_the_commands_that_it_spells() {
    assert_eq!(first_uncovered(&["sudo env"], "sudo env rm a"), Some(Uncovered::NoRule));
    assert_eq!(first_uncovered(&["sudo *"], "sudo rm a"), Some(Uncovered::NoRule));
    assert_eq!(first_uncovered(&["sudo env rm"], "sudo env rm a"), None);
    assert_eq!(first_uncovered(&["sh -c 'sudo rm a'"], "sh -c 'sudo rm a'"), None);
}
