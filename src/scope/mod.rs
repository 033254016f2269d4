//! A scope, compiled, and its verdict on a tool's name.

mod cache;
mod names;
mod parse;
mod posted;
pub mod snapshot;
#[cfg(test)]
mod tests;
mod validate;

use std::fmt;

pub use cache::ScopeCache;
pub use names::{NameRule, Names};
pub use posted::Posted;
pub use validate::{Problem, validate};

use crate::paths::PathRules;
use crate::verdict::{Decision, Reason, Refusal};

/// What the entry point that reads a scope can enforce. Any other field makes the scope malformed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    /// Names alone.
    Names,
    /// Names, as a host posted them to its worker.
    Worker,
    /// Names and a budget, with no way to project.
    Budget,
    Everything,
}

/// One way in which a scope is malformed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The field: `tools.deny[0]`.
    pub at: String,
    pub cause: String,
}

impl Fault {
    fn is_in_allow_list(&self) -> bool {
        self.at.strip_prefix("tools.allow").is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.at, self.cause)
    }
}

#[derive(Debug, Default)]
pub struct Scope {
    pub allow: Option<Names>,
    pub deny: Option<Names>,
    pub paths: Option<PathRules>,
    pub max_calls: Option<u64>,
    /// Those outside the allow list come first, so the first one settles the reason.
    faults: Vec<Fault>,
}

impl Scope {
    pub fn malformed(at: &str, cause: String) -> Self {
        Self { faults: vec![Fault { at: at.into(), cause }], ..Self::default() }
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.faults.first()
    }

    pub fn has_rules(&self) -> bool {
        self.allow.is_some()
            || self.deny.as_ref().is_some_and(|deny| !deny.is_empty())
            || self.paths.is_some()
            || self.max_calls.is_some()
            || self.fault().is_some()
    }

    /// The name gate.
    pub fn refuses(&self, tool: &[u16]) -> Option<Reason> {
        if self.denial_of(tool).is_some() {
            return Some(Reason::Deny);
        }
        match (self.fault(), &self.allow) {
            (Some(fault), _) => Some(if fault.is_in_allow_list() { Reason::Allow } else { Reason::Deny }),
            (None, Some(allow)) if !allow.contains(tool) => Some(Reason::Allow),
            (None, _) => None,
        }
    }

    /// The words for a `reason` that `refuses` gave.
    pub fn explain_refusal(&self, tool: &[u16], reason: Reason) -> Refusal {
        if let Some(fault) = self.fault() {
            let advice =
                format!("The scope is malformed, so it refuses every tool: {fault}. Report this to whoever set it.");
            return Decision::refusal(reason, Some(fault.at.clone()), advice);
        }
        let (rule, advice) = match self.denial_of(tool) {
            Some((position, entry)) => {
                let rule = format!("tools.deny[{position}]: {}", entry.shown());
                let advice = format!("It is denied by {rule}. Use another tool, or report that you need this one.");
                (rule, advice)
            }
            None => ("tools.allow".into(), self.advise_allowed_tools()),
        };
        let mut refusal = Decision::refusal(reason, Some(rule), advice);
        refusal.terse = !self.allow.iter().chain(&self.deny).any(Names::has_globs);
        refusal
    }

    /// The allow rule that names `tool`.
    pub fn grant_of(&self, tool: &[u16]) -> Option<String> {
        let (position, entry) = self.allow.as_ref()?.find(tool)?;
        Some(format!("tools.allow[{position}]: {}", entry.shown()))
    }

    /// Denies each alias that leads, in any number of steps, to a denied tool.
    pub fn deny_aliases(&mut self, aliases: &[(&[u16], &[u16])]) {
        let Some(deny) = &mut self.deny else { return };
        while let Some((alias, position)) = aliases
            .iter()
            .find_map(|(alias, tool)| deny.find(tool).filter(|_| !deny.contains(alias)).map(|found| (alias, found.0)))
        {
            deny.push(position, NameRule::Name(alias));
        }
    }

    fn denial_of(&self, tool: &[u16]) -> Option<(usize, NameRule<'_>)> {
        self.deny.as_ref()?.find(tool)
    }

    fn advise_allowed_tools(&self) -> String {
        let usable = self.allow.iter().flat_map(Names::iter).map(|(_, entry)| entry).filter(|entry| match entry {
            NameRule::Name(name) => self.denial_of(name).is_none(),
            NameRule::Glob(_) => true,
        });
        match crate::text::listed(usable.map(NameRule::shown)) {
            Some(tools) => format!("It is not in tools.allow. Use one of {tools}, or report that you need this one."),
            None => "tools.allow leaves no tool. Finish without tools, or report that you need this one.".into(),
        }
    }
}
