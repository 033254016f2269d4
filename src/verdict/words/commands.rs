//! The words for what command rules find, and for a confinement that failed.

use super::Words;
use crate::limits::{CONFINED_LINE_BYTES, MOUNTS};
use crate::text::quoted;
use crate::verdict::cause::{CheckError, CommandProblem, ConfinementFailure};

pub fn rule(problem: &CommandProblem) -> String {
    match problem {
        CommandProblem::Denied(rule) | CommandProblem::Asked(rule) | CommandProblem::MayMatch(rule) => rule.to_string(),
        CommandProblem::NotAllowed(_)
        | CommandProblem::NotAsSpelt(_)
        | CommandProblem::StrayVariable(_)
        | CommandProblem::UnknownWord(_)
        | CommandProblem::Redirection { .. } => "commands.allow".into(),
        CommandProblem::Unreadable(_) => "commands".into(),
        CommandProblem::Unseen { .. } => "paths".into(),
        CommandProblem::TooManyEntries => "paths.write".into(),
    }
}

pub fn words(command: &str, problem: &CommandProblem) -> Words {
    const OR_REPORT: &str = "or report that you need it.";
    let subject = format!("The command {}", quoted(command));
    let (fact, remedy) = match problem {
        CommandProblem::Denied(rule) => (format!("is denied by {rule}"), format!("Do without it, {OR_REPORT}")),
        CommandProblem::Asked(rule) => (format!("needs a yes under {rule}"), String::new()),
        CommandProblem::MayMatch(rule) => (
            format!("has a part that cannot be known, which could make it match {rule}"),
            "Spell its variables and substitutions out, or put them after `--`, and give no script to a shell through a pipe.".into(),
        ),
        CommandProblem::NotAllowed(rules) => {
            let instead = rules.listed().map_or("It is empty: do without".into(), |all| format!("Use one of {all}"));
            ("is not in commands.allow".into(), format!("{instead}, {OR_REPORT}"))
        }
        CommandProblem::NotAsSpelt(rule) => {
            (format!("differs from {rule}"), format!("Write it just as that rule does, {OR_REPORT}"))
        }
        CommandProblem::StrayVariable(name) => (
            format!("runs with {} set, which commands.allow does not spell", quoted(name)),
            "Leave that variable out, or give one of your own a lower-case name.".into(),
        ),
        CommandProblem::UnknownWord(word) => (
            format!("cannot be matched with commands.allow, since the value of {} is not known", quoted(word)),
            "Spell that word out, or put it after `--` if it is a file.".into(),
        ),
        CommandProblem::Redirection { file, has_write_rules: false } => (
            format!("writes to {}, and under commands.allow that needs paths.write", quoted(file)),
            format!("Leave the redirection out, {OR_REPORT}"),
        ),
        CommandProblem::Redirection { file, has_write_rules: true } => {
            (format!("writes to {}, whose value is not known", quoted(file)), "Spell the file's name out.".into())
        }
        CommandProblem::Unreadable(why) => {
            (format!("cannot be read, since {why}"), "Correct it, or send shorter and simpler lines.".into())
        }
        CommandProblem::TooManyEntries => ("copies or moves more entries than can be held against paths.write".into(), "Take the folder in smaller parts, in separate calls.".into()),
CommandProblem::Unseen { word, why, is_excusable } => {
            let part = word.as_ref().map_or("it".into(), |word| quoted(word));
            let remedy = if *is_excusable {
                "Use a file tool or an everyday program such as cat, grep or sed, or report that the program needs commands.allow or commands.confine."
            } else {
                "Write it with plain paths and everyday options, with `find -exec` in place of `xargs`, and in separate calls if one part prepares the next."
            };
            (format!("cannot be held to the path rules: {part} {why}"), remedy.into())
        }
    };
    Words::new(format!("{subject} {fact}."), remedy)
}

pub fn confinement(failure: &ConfinementFailure) -> Words {
    const FEWER: &str = "Report that the rules must name whole folders in place of many single files.";
    let (why, remedy): (String, _) = match failure {
        ConfinementFailure::NotAdmitted => (
            "its caller would run it unchanged".into(),
            "Report that the caller must use admit, and run what that gives.",
        ),
        ConfinementFailure::OtherSystem => (
            "that works on Linux alone".into(),
            "Report that the program needs an entry in commands.allow, in place of commands.confine.",
        ),
        ConfinementFailure::Missing => (
            "there is no bwrap in /usr/bin or /usr/local/bin that root alone can change".into(),
            "Ask the user to install the package bubblewrap, and to start the agent again.",
        ),
        ConfinementFailure::Changed => (
            "bwrap has changed since the agent started".into(),
            "Ask the user to check the package bubblewrap, and to start the agent again.",
        ),
        ConfinementFailure::CannotStart(error) => (
            format!("bubblewrap cannot start: {}", quoted(error)),
            "Ask the user to permit user namespaces for it (sysctl user.max_user_namespaces, AppArmor, or the container's settings), and to start the agent again.",
        ),
        ConfinementFailure::UnknownFolder => {
            ("the folder in which it starts is not known".into(), "Name the folder by a plain path.")
        }
        ConfinementFailure::Unspellable => ("it holds a NUL".into(), "Leave that character out."),
        ConfinementFailure::NoField => (
            "no one field of its input holds a line for bash".into(),
            "Give the line to the bash tool itself, or report that this tool must take it in `command`, and its variables in `env`.",
        ),
        ConfinementFailure::TooManyMounts => (format!("the rules need more than {MOUNTS} mounts"), FEWER),
        ConfinementFailure::TooLong => (
            format!("with its mounts the line is longer than {CONFINED_LINE_BYTES} bytes"),
            "Put a long script in a file. If the line is short, report that the rules must name whole folders in place of many single files.",
        ),
        ConfinementFailure::Search(CheckError::Path(error)) => {
            (format!("the search for the denied files failed: {error}"), "Report this to whoever set the scope.")
        }
        ConfinementFailure::Search(_) => ("there are too many files to search or to mount".into(), FEWER),
    };
    Words::new(format!("The files of this line are not all seen, and it cannot be confined, since {why}."), remedy)
}
