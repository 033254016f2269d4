//! Translates the permissions of Claude Code into a policy file that permits no more than they do.
//!
//! A rule that cannot be carried over exactly gets a note. An allow is then left out, and a deny or an ask is widened.
//! Where no rule of ours can be as narrow as Claude Code, the translation says so.

mod commands;
mod defaults;
mod draft;
mod hooks;
mod mcp;
mod paths;
mod settings;
#[cfg(test)]
mod tests;
mod tools;

use indexmap::IndexSet;
use serde::Serialize;

pub use draft::Note;
pub use paths::Anchors;

use super::document::{Document, decode};
use super::{Problem, parse};
use crate::disk::Platform;
use crate::hosts::Host;
use crate::scope::{Context, Gate};
use crate::text::quoted;
use draft::Draft;
use settings::{List, Mode, Rule, Settings};
use tools::Tool;

#[derive(Debug, Serialize)]
pub struct Translation {
    /// The policy file.
    pub text: String,
    pub notes: Vec<Note>,
    /// The ways in which the policy still permits more than its source.
    pub wider: Vec<&'static str>,
}

pub fn translate(bytes: &[u8], anchors: &Anchors) -> Result<Translation, Problem> {
    let text = decode(bytes);
    let mut draft = Draft::default();
    let settings = Settings::read(&Document::parse(&text)?, &mut draft)?;
    // Whether `Write` adds anything depends on `Edit`, which may follow it.
    let (writers, others): (Vec<_>, _) = settings.rules.iter().partition(|rule| Tool::of(rule) == Tool::OtherWriter);
    for rule in [others, writers].concat() {
        let as_meant = || rule.lacks_brackets().then(|| "carried over, though Claude Code needs brackets".into());
        if let Some(outcome) = carry(rule, &settings, anchors, &mut draft).or_else(as_meant) {
            draft.note(rule.list.name(), &rule.text, outcome);
        }
    }
    for check in &settings.checks {
        check.asks.iter().for_each(|rule| _ = carry(rule, &settings, anchors, &mut draft));
        let rules: IndexSet<_> = check.asks.iter().map(|rule| quoted(&rule.text)).collect();
        let (list, rules) = (settings.mode.list_for(List::Ask).name(), Vec::from_iter(rules).join(", "));
        let outcome = format!(
            "cannot run here, so what it may stop ({rules}) is under {list}; delete that once rules do its work"
        );
        draft.note(check.key, &check.name, outcome);
    }
    defaults::add(&settings, anchors, &mut draft);
    tools::name_what_is_wider(&settings, &mut draft);

    let translation = Translation { text: draft.text(), notes: draft.notes, wider: Vec::from_iter(draft.wider) };
    let problems = contexts(anchors.platform).flat_map(|context| parse(translation.text.as_bytes(), &context).1);
    match problems.into_iter().find(Problem::is_error) {
        Some(problem) => Err(Problem::error(format!("gives no usable policy: {}", problem.message))),
        None => Ok(translation),
    }
}

/// One file serves both hosts.
fn contexts(platform: Platform) -> impl Iterator<Item = Context> {
    let context = move |host| Context::new(Gate::Everything, platform).knowing(Some(host), None, Vec::new());
    [Host::Pi, Host::Omp].into_iter().map(context)
}

/// What became of the rule, unless it is carried over exactly.
fn carry(rule: &Rule, settings: &Settings, anchors: &Anchors, draft: &mut Draft) -> Option<String> {
    let (tool, is_allow) = (Tool::of(rule), rule.list == List::Allow);
    let list = settings.mode.list_for(rule.list);
    match (tool, rule.specifier()) {
        _ if is_allow && settings.mode == Mode::Bypass => None,
        (Tool::Bash | Tool::Edit, _) if is_allow && settings.mode == Mode::Plan => {
            Some("left out, since plan mode changes nothing".into())
        }
        (Tool::OtherWriter, None) if is_allow && draft.is_open("paths.write") => None,
        (Tool::Bash, Some(command)) if is_allow => commands::allow(command, settings.mode, draft),
        (Tool::Bash, Some(command)) => commands::restrict(command, list, anchors, draft),
        (Tool::Read | Tool::Edit | Tool::OtherReader | Tool::OtherWriter, Some(path)) => {
            paths::carry(rule, path, settings, anchors, draft)
        }
        _ => tools::carry(rule, list, anchors.platform, draft),
    }
}
