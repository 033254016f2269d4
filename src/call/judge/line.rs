//! Holds a command line against one scope's command rules, and finds what its path rules cannot see.

use crate::rules::commands::{AllowList, CommandRule, CommandRules, Coverage, DenyList, Match, Uncovered, cite, shown};
use crate::scope::Scope;
use crate::shell::{Command, Line, Span, Word};
use crate::verdict::{Cause, CommandProblem, Grant, Level, Verdict};

/// A line, as one scope with `commands` sees it.
pub struct LineJudge<'a> {
    level: Level,
    scope: &'a Scope,
    rules: &'a CommandRules,
    text: &'a str,
    line: &'a Line,
    /// For each command, the ask rule that matches it. It is empty if there is no such list, and so is `coverage`.
    asked: Vec<Option<Match>>,
    coverage: Vec<Coverage>,
}

impl<'a> LineJudge<'a> {
    pub fn new(level: Level, scope: &'a Scope, text: &'a str, line: &'a Line) -> Option<Self> {
        let rules = scope.commands.as_ref()?;
        let matches = |ask: &DenyList| line.commands.iter().map(|it| ask.find(it, line.home.as_ref())).collect();
        let asked = rules.ask.as_ref().map(matches).unwrap_or_default();
        let coverage = rules.allow.as_ref().map(|allow| allow.judge(line)).unwrap_or_default();
        Some(Self { level, scope, rules, text, line, asked, coverage })
    }

    /// With `cites`, a permit names its rule.
    pub fn commands(&self, cites: bool) -> Verdict {
        let denied = self.rules.deny.as_ref().map_or(Verdict::PERMIT, |deny| self.denied(deny));
        let asked = || {
            let rules = self.rules.ask.as_ref().map(DenyList::rules).unwrap_or_default();
            self.once_for_each(self.line.commands.iter().zip(&self.asked).filter_map(|(command, found)| {
                let (rule, is_sure) = (cite("commands.ask", rules, found.as_ref()?.rule), found.as_ref()?.is_sure);
                Some((command.span, if is_sure { CommandProblem::Asked(rule) } else { CommandProblem::MayMatch(rule) }))
            }))
        };
        denied.and(|| self.rules.allow.as_ref().map_or(Verdict::PERMIT, |allow| self.allowed(allow, cites))).and(asked)
    }

    /// The parts whose files are not seen, unless they have an excuse.
    pub fn unseen(&self, tool: &[u16]) -> Verdict {
        if self.rules.confines || !lacks_excuse(self.scope, tool) {
            return Verdict::PERMIT;
        }
        let is_named =
            |command| self.is_asked(command) || matches!(self.coverage.get(command), Some(Coverage::Rule(_)));
        let parts = self.line.unseen.iter().filter(|part| !(part.is_excusable() && is_named(part.command)));
        self.once_for_each(parts.filter_map(|part| {
            let whole = self.line.commands.get(part.command)?.span;
            let word = (part.span != whole).then(|| part.span.of(self.text).into());
            Some((
                whole,
                CommandProblem::Unseen { word, why: part.cause.to_string(), is_excusable: part.is_excusable() },
            ))
        }))
    }

    fn denied(&self, deny: &DenyList) -> Verdict {
        let found = self.line.commands.iter().filter_map(|it| Some((it.span, deny.find(it, self.line.home.as_ref())?)));
        let mut found: Vec<_> = found.collect();
        found.sort_by_key(|(_, found)| !found.is_sure);
        self.once_for_each(found.into_iter().map(|(span, Match { rule, is_sure })| {
            let rule = cite("commands.deny", deny.rules(), rule);
            (span, if is_sure { CommandProblem::Denied(rule) } else { CommandProblem::MayMatch(rule) })
        }))
    }

    fn allowed(&self, allow: &AllowList, cites: bool) -> Verdict {
        let all = || self.line.commands.iter().zip(&self.coverage).enumerate();
        let uncovered = all().filter_map(|(index, (command, coverage))| match coverage {
            Coverage::None(why) if !self.is_asked(index) => Some((command.span, self.uncovered(allow, command, why))),
            _ => self.redirection(command).map(|problem| (command.span, problem)),
        });
        self.once_for_each(uncovered).and(|| {
            let mut rules = self.coverage.iter().filter(|_| cites);
            let rule = rules.find_map(|coverage| if let Coverage::Rule(rule) = coverage { Some(*rule) } else { None });
            let grant = |rule| Grant { rule: cite("commands.allow", allow.rules(), rule), target: None };
            Verdict::grant(self.level.number, rule.map(grant))
        })
    }

    fn uncovered(&self, allow: &AllowList, command: &Command, why: &Uncovered) -> CommandProblem {
        let near = |rule: &usize| cite("commands.allow", allow.rules(), *rule);
        match why {
            Uncovered::NoRule => {
                // A long list is cut short, so the rules of the same program come first.
                let program = command.words.first().and_then(Word::program);
                let is_near = |rule: &&CommandRule| rule.text().split(' ').next() == program;
                let (near, far) =
                    (allow.rules().iter().filter(is_near), allow.rules().iter().filter(|it| !is_near(it)));
                CommandProblem::NotAllowed(near.chain(far).map(shown).collect())
            }
            Uncovered::Variable(name) => CommandProblem::StrayVariable(name.to_string()),
            Uncovered::MissingVariable { rule } | Uncovered::MoreWords { rule } | Uncovered::Spelling { rule } => {
                CommandProblem::NotAsSpelt(near(rule))
            }
            Uncovered::UnknownWord(index) => CommandProblem::UnknownWord(
                command.words.get(*index).map_or(command.span, |word| word.span).of(self.text).into(),
            ),
        }
    }

    /// An allow of `git diff` must not let the line write any file. The write rules judge a file that is known.
    fn redirection(&self, command: &Command) -> Option<CommandProblem> {
        let has_write_rules = self.scope.paths.as_ref().is_some_and(|paths| paths.write.is_given);
        let mut files = command.writes.iter();
        let file = files.find(|file| !has_write_rules || (file.known().is_none() && !self.rules.confines))?;
        Some(CommandProblem::Redirection { file: file.span.of(self.text).into(), has_write_rules })
    }

    fn is_asked(&self, command: usize) -> bool {
        self.asked.get(command).is_some_and(|found| found.is_some_and(|found| found.is_sure))
    }

    /// A command in a loop comes many times, and is asked about once.
    fn once_for_each(&self, problems: impl Iterator<Item = (Span, CommandProblem)>) -> Verdict {
        let mut seen = foldhash::HashSet::default();
        Verdict::of_all(problems.filter(|(span, _)| seen.insert((span.start, span.end))), |(span, problem)| {
            self.level.verdict(Cause::Command { command: span.of(self.text).into(), problem })
        })
    }
}

/// Whether the scope has path rules, and does not let `tool` run with files that are not seen.
pub fn lacks_excuse(scope: &Scope, tool: &[u16]) -> bool {
    scope.paths.as_ref().is_some_and(|paths| !paths.unchecked.contains(tool))
}
