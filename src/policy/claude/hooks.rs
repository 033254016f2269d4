//! Hooks and the sandbox, which may stop a call that the rules allow. Neither runs here, so the user is asked instead.

use indexmap::IndexSet;
use jsonc_parser::ast::{Object, Value};

use super::settings::{List, Rule, value_of};

/// A hook or the sandbox, and the calls that it may stop.
#[derive(Debug)]
pub struct Check {
    /// The key of the settings that holds it.
    pub key: &'static str,
    pub name: String,
    pub asks: Vec<Rule>,
}

pub fn checks(top: &Object<'_>) -> Vec<Check> {
    let check = |key, name: String, rules: Vec<String>| Check {
        key,
        name,
        asks: rules.into_iter().map(|text| Rule { list: List::Ask, text }).collect(),
    };
    let sandbox = object_at(top, "sandbox").filter(|sandbox| is_on(sandbox, "enabled"));
    let hooks = object_at(top, "hooks").filter(|_| !is_on(top, "disableAllHooks"));
    let groups = hooks.into_iter().flat_map(|hooks| objects_at(hooks, "PreToolUse")).filter_map(|group| {
        let matcher = text_at(group, "matcher").unwrap_or("*");
        // A hook that runs in the background cannot stop its call, and `if` is a rule that picks the calls of one.
        let handlers = objects_at(group, "hooks").filter(|handler| !is_on(handler, "async"));
        let conditions: IndexSet<_> = handlers.map(|handler| text_at(handler, "if")).collect();
        let rules_of = |condition: Option<&str>| condition.map_or_else(|| tools_of(matcher), |rule| vec![rule.into()]);
        let rules: Vec<_> = conditions.into_iter().flat_map(rules_of).collect();
        (!rules.is_empty()).then(|| check("hooks", format!("PreToolUse {matcher}"), rules))
    });
    sandbox.map(|_| check("sandbox", "enabled".into(), vec!["Bash".into()])).into_iter().chain(groups).collect()
}

/// Rules that cover each tool that a matcher does. It is a list of names, or else a regular expression with no anchor.
fn tools_of(matcher: &str) -> Vec<String> {
    let is_name =
        |text: &str| !text.is_empty() && text.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    let names: Vec<_> = matcher.split(['|', ',']).map(str::trim).collect();
    if names.iter().all(|name| is_name(name)) {
        return names.into_iter().map(String::from).collect();
    }
    let bare = matcher.strip_prefix("^(").and_then(|rest| rest.strip_suffix(")$")).unwrap_or(matcher);
    let glob_of = |choice: &str| {
        let parts = choice.trim_start_matches('^').trim_end_matches('$').split(".*").filter(|part| !part.is_empty());
        let parts: Vec<_> = parts.collect();
        let start = if parts.first()?.starts_with("mcp") { "" } else { "*" };
        parts.iter().all(|part| is_name(part)).then(|| format!("{start}{}*", parts.join("*")))
    };
    bare.split('|').map(glob_of).collect::<Option<_>>().unwrap_or_else(|| vec!["*".into()])
}

fn is_on(object: &Object<'_>, key: &str) -> bool {
    value_of(object, key).and_then(Value::as_boolean_lit).is_some_and(|flag| flag.value)
}

fn text_at<'o>(object: &'o Object<'_>, key: &'o str) -> Option<&'o str> {
    Some(&value_of(object, key)?.as_string_lit()?.value)
}

fn object_at<'o, 'a>(object: &'o Object<'a>, key: &'o str) -> Option<&'o Object<'a>> {
    if let Value::Object(found) = value_of(object, key)? { Some(found) } else { None }
}

fn objects_at<'o, 'a>(object: &'o Object<'a>, key: &'o str) -> impl Iterator<Item = &'o Object<'a>> {
    let items = if let Some(Value::Array(list)) = value_of(object, key) { &list.elements[..] } else { &[] };
    items.iter().filter_map(|item| if let Value::Object(found) = item { Some(found) } else { None })
}
