mod allow;
mod deny;

use super::{AllowList, CommandRule, CommandRules, Coverage, DenyList, RuleError, Uncovered};
use crate::shell::testing::{Shell, check};

/// A rule that starts with `=` is exact, and `readOnly` is itself.
fn rules(texts: &[&str]) -> Vec<CommandRule> {
    let rule = |text: &&str| match text.strip_prefix('=') {
        _ if *text == "readOnly" => CommandRule::read_only(),
        Some(exact) => CommandRule::exact(exact).unwrap(),
        None => CommandRule::parse(text).unwrap(),
    };
    texts.iter().map(rule).collect()
}

#[test]
fn a_rule_that_would_protect_nothing_is_malformed() {
    for (text, error) in [
        (" ", RuleError::Empty),
        ("A=1", RuleError::Empty),
        ("a && b", RuleError::Operator("&&")),
        ("curl * | sh", RuleError::Operator("|")),
        ("a;", RuleError::Operator(";")),
        ("a\nb", RuleError::Operator("\n")),
        ("a > b", RuleError::Redirection),
        ("rm $HOME", RuleError::Substitution),
        ("a `b`", RuleError::Substitution),
        ("Bash(git push:*)", RuleError::ToolName("git push".into())),
        ("git push,git commit", RuleError::List),
        ("curl, wget", RuleError::List),
        ("git {push,commit}", RuleError::List),
        ("git push --force,-f", RuleError::List),
        ("'git push'", RuleError::Quoted("git push".into())),
        ("git push # never", RuleError::Comment),
        ("!git push", RuleError::Notation("!")),
        ("git\\s+push", RuleError::Notation("\\s")),
        ("git push ...", RuleError::Notation("...")),
        ("a -{b,c}", RuleError::List),
        ("a --force,", RuleError::List),
        ("a --force,a", RuleError::List),
        ("'' a", RuleError::Empty),
        ("(a)", RuleError::NotSimple),
        (&"a ".repeat(101), RuleError::TooLong),
    ] {
        assert_eq!(CommandRule::parse(text), Err(error), "{text}");
    }
    for text in ["gh pr view --json a,b", "cut -f1,2", "a 'b,c'", "go test ./...", " git  push "] {
        assert!(CommandRule::parse(text).is_ok(), "{text}");
    }
}

#[test]
fn each_list_is_a_rule_by_itself_and_so_is_confinement() {
    let none = CommandRules::default;
    assert!(!none().has_rules());
    for rules in [
        CommandRules { allow: Some(AllowList::default()), ..none() },
        CommandRules { ask: Some(DenyList::default()), ..none() },
        CommandRules { deny: Some(DenyList::default()), ..none() },
        CommandRules { confines: true, ..none() },
    ] {
        assert!(rules.has_rules(), "{rules:?}");
    }
}
