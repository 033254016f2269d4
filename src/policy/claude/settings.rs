//! The parts of a settings file that bear on permissions.

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;

use super::draft::Draft;
use super::hooks::{self, Check};
use crate::limits::LIST_ENTRIES;
use crate::policy::Problem;
use crate::policy::document::Document;

/// Keys beside `permissions` that may stop a tool call, or whose author thought so.
const NOT_TRANSLATED: [&str; 7] =
    ["deniedMcpServers", "ignorePatterns", "disallowedTools", "allowedTools", "allow", "ask", "deny"];
const BY_HAND: &str = "not translated; write by hand what it was meant to stop";
const WITHOUT_EFFECT: [&str; 2] = ["disableBypassPermissionsMode", "disableAutoMode"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum List {
    Allow,
    Ask,
    Deny,
}

impl List {
    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Manual,
    AcceptEdits,
    Plan,
    DontAsk,
    Bypass,
}

impl Mode {
    /// Our list for the rules of Claude Code's `list`.
    pub fn list_for(self, list: List) -> List {
        if self == Self::DontAsk && list == List::Ask { List::Deny } else { list }
    }
}

#[derive(Debug)]
pub struct Rule {
    pub list: List,
    /// `Tool` or `Tool(specifier)`.
    pub text: String,
}

impl Rule {
    pub fn tool(&self) -> &str {
        self.parts().0
    }

    /// Whether its author wrote `Tool specifier`, which Claude Code takes for the name of a tool.
    pub fn lacks_brackets(&self) -> bool {
        self.parts().1.is_some_and(|rest| !rest.starts_with('('))
    }

    fn parts(&self) -> (&str, Option<&str>) {
        let text = self.text.trim();
        let ends_name = |one| one == '(' || (self.list != List::Allow && matches!(one, ' ' | ':'));
        let parts = text.find(ends_name).and_then(|at| text.split_at_checked(at));
        parts.map_or((text, None), |(tool, rest)| (tool, Some(rest.trim_start_matches([' ', ':']))))
    }

    /// `None` if the rule is about every use of its tool. A deny may lack its closing bracket.
    pub fn specifier(&self) -> Option<&str> {
        let rest = self.parts().1?;
        let inner = rest.strip_prefix('(').map_or(rest, |inner| inner.strip_suffix(')').unwrap_or(inner)).trim();
        // In a path, a star stands for the working folder alone.
        let is_path = ["Read", "Edit"].contains(&self.tool());
        let is_all = (inner == "*" && !is_path) || (inner.is_empty() && self.list != List::Allow);
        (!is_all).then_some(inner)
    }
}

#[derive(Debug, Default)]
pub struct Settings {
    pub rules: Vec<Rule>,
    pub mode: Mode,
    /// `additionalDirectories`.
    pub folders: Vec<String>,
    pub checks: Vec<Check>,
}

impl Settings {
    /// Of a key that is given twice Claude Code reads the last. Its author meant every deny, so those all count.
    pub fn read(document: &Document<'_>, draft: &mut Draft) -> Result<Self, Problem> {
        let (mut settings, top) = (Self { checks: hooks::checks(&document.top), ..Self::default() }, &document.top);
        for field in top.properties.iter().filter(|field| NOT_TRANSLATED.contains(&field.name.as_str())) {
            draft.note("key", field.name.as_str(), BY_HAND.into());
        }
        // Another file of settings may turn it on.
        if value_of(top, "sandbox").and_then(Value::as_object).is_some_and(|sandbox| sandbox.get("enabled").is_none()) {
            draft.note("key", "sandbox", BY_HAND.into());
        }
        if value_of(top, "hooks").and_then(Value::as_object).is_some_and(|all| all.get("PermissionRequest").is_some()) {
            draft.note("hooks", "PermissionRequest", "cannot run here, so you answer each question yourself".into());
        }
        for given in values_of(top, "permissions") {
            let Value::Object(permissions) = given else {
                return Err(Problem::error("permissions must be an object").at(document.text, given.start()));
            };
            settings.rules.retain(|rule| rule.list != List::Allow);
            settings.read_permissions(permissions, document.text, draft);
        }
        if settings.rules.len() + settings.checks.iter().map(|check| check.asks.len()).sum::<usize>()
            > LIST_ENTRIES as usize
        {
            return Err(Problem::error(format!("is past the limit of {LIST_ENTRIES} rules")));
        }
        if top.get("permissions").is_none() {
            draft.note("key", "permissions", "absent, so the policy only does what Claude Code does by default".into());
        }
        Ok(settings)
    }

    fn read_permissions(&mut self, permissions: &Object<'_>, text: &str, draft: &mut Draft) {
        (self.mode, self.folders) = Default::default();
        for field in &permissions.properties {
            let key = field.name.as_str();
            let mut texts = |key| texts_of(&field.value, key, text, draft);
            match [List::Allow, List::Ask, List::Deny].into_iter().find(|list| list.name() == key) {
                Some(list) => {
                    self.rules.retain(|rule| list != List::Allow || rule.list != List::Allow);
                    self.rules.extend(texts(list.name()).into_iter().map(|text| Rule { list, text }));
                }
                None if key == "additionalDirectories" => self.folders = texts("additionalDirectories"),
                None if key == "defaultMode" => self.mode = mode_of(&field.value, permissions, text, draft),
                None if WITHOUT_EFFECT.contains(&key) => {}
                None => draft.note("key", key, BY_HAND.into()),
            }
        }
    }
}

fn values_of<'o, 'a>(object: &'o Object<'a>, key: &'o str) -> impl Iterator<Item = &'o Value<'a>> {
    object.properties.iter().filter(move |field| field.name.as_str() == key).map(|field| &field.value)
}

pub fn value_of<'o, 'a>(object: &'o Object<'a>, key: &'o str) -> Option<&'o Value<'a>> {
    values_of(object, key).last()
}

fn written<'t>(value: &Value<'_>, text: &'t str) -> &'t str {
    text.get(value.start()..value.end()).unwrap_or_default()
}

fn texts_of(value: &Value<'_>, key: &'static str, text: &str, draft: &mut Draft) -> Vec<String> {
    let items = match value {
        Value::Array(list) => &list.elements[..],
        Value::StringLit(_) if key == "allow" => {
            draft.note(key, written(value, text), "left out, since it is not in a list".into());
            &[]
        }
        single => std::slice::from_ref(single),
    };
    let text_of = |item: &Value<'_>| {
        let found = item.as_string_lit().map(|found| found.value.to_string());
        if found.is_none() {
            draft.note(key, written(item, text), "left out, since it is not a text".into());
        }
        found
    };
    items.iter().filter_map(text_of).collect()
}

fn mode_of(value: &Value<'_>, permissions: &Object<'_>, text: &str, draft: &mut Draft) -> Mode {
    let name = value.as_string_lit().map_or(written(value, text), |name| &name.value);
    let (mode, outcome) = match name {
        "default" | "manual" => return Mode::Manual,
        "acceptEdits" => return Mode::AcceptEdits,
        "dontAsk" => return Mode::DontAsk,
        "plan" => (Mode::Plan, "no file may be edited, and no plan ends that"),
        "bypassPermissions" if permissions.get("disableBypassPermissionsMode").is_none() => {
            (Mode::Bypass, "all runs that no rule denies or asks about")
        }
        _ => (Mode::Manual, "all that no rule allows is asked about"),
    };
    draft.note("defaultMode", name, outcome.into());
    mode
}
