//! The policy as it grows, and its text.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::Value;

use super::settings::List;
use crate::text::quoted;

const HEADER: &str = "\
// The policy of invoke-scope, translated from the settings of Claude Code.
// A deny wins over an ask, and an ask over an allow. `invoke-scope explain` shows the verdict on a call.
";
const WIDTH: usize = 110;
const MOST_NOTES_IN_THE_FILE: usize = 500;

/// What became of something that could not be carried over exactly.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Note {
    /// Where it stood: `allow`, `defaultMode`.
    pub list: &'static str,
    pub rule: String,
    pub outcome: String,
}

#[derive(Default)]
pub struct Draft {
    /// The JSON of each entry, by the path of its list.
    lists: IndexMap<String, IndexSet<String>>,
    /// The sections that get no allow list, since everything in them is allowed.
    open: IndexSet<&'static str>,
    /// The subagents that may do nothing.
    pub idle_agents: IndexSet<String>,
    pub asks_otherwise: bool,
    pub notes: Vec<Note>,
    /// The ways in which the policy permits more than its source, each as a sentence.
    pub wider: IndexSet<&'static str>,
}

impl Draft {
    pub fn note(&mut self, list: &'static str, rule: &str, outcome: String) {
        self.notes.push(Note { list, rule: rule.into(), outcome });
    }

    pub fn add(&mut self, section: &str, list: List, entries: impl IntoIterator<Item = impl Into<Value>>) {
        self.add_to(format!("{section}.{}", list.name()), entries);
    }

    pub fn add_to(&mut self, path: String, entries: impl IntoIterator<Item = impl Into<Value>>) {
        self.lists.entry(path).or_default().extend(entries.into_iter().map(|entry| json_of(&entry.into())));
    }

    pub fn add_first<T: Clone + Into<Value>>(&mut self, section: &str, list: List, entries: &[T]) {
        let list = self.lists.entry(format!("{section}.{}", list.name())).or_default();
        *list = entries.iter().map(|entry| json_of(&entry.clone().into())).chain(std::mem::take(list)).collect();
    }

    pub fn open(&mut self, section: &'static str) {
        self.open.insert(section);
    }

    pub fn is_open(&self, section: &str) -> bool {
        self.open.contains(section)
    }

    pub fn has(&self, section: &str, list: List) -> bool {
        self.lists.get(&format!("{section}.{}", list.name())).is_some_and(|entries| !entries.is_empty())
    }

    pub fn permits_any(&self, section: &str) -> bool {
        self.is_open(section) || self.has(section, List::Allow)
    }

    pub fn text(&self) -> String {
        let section = |path: &str, depth| {
            let keys =
                ["allow", "ask", "deny", "except"].into_iter().filter(|key| *key != "allow" || !self.is_open(path));
            object(keys.filter_map(|key| Some((key.into(), self.list(&format!("{path}.{key}"), depth + 1)?))), depth)
        };
        let accesses = ["read", "write"].map(|access| (access.to_owned(), section(&format!("paths.{access}"), 2)));
        let unchecked = self.list("paths.unchecked", 2).map(|list| ("unchecked".into(), list));
        let idle = self.idle_agents.iter().map(|name| (name.clone(), r#"{ "tools": { "allow": [] } }"#.into()));
        let fields = [
            ("tools", section("tools", 1)),
            ("paths", object(accesses.into_iter().chain(unchecked), 1)),
            ("commands", section("commands", 1)),
            ("otherwise", quoted(if self.asks_otherwise { "ask" } else { "refuse" })),
            ("agents", object(idle, 1)),
        ];
        let fields = fields.into_iter().filter(|(key, value)| *key != "agents" || value != "{}");
        format!("{HEADER}{}\n{}", object(fields.map(|(key, value)| (key.into(), value)), 0), self.comments())
    }

    /// Only an allow list means something when it is empty.
    fn list(&self, path: &str, depth: usize) -> Option<String> {
        let entries = self.lists.get(path).filter(|entries| !entries.is_empty() || path.ends_with("allow"))?;
        let mut lines: Vec<String> = Vec::new();
        for entry in entries {
            match lines.last_mut().filter(|line| line.len() + entry.len() < WIDTH - 2 * depth) {
                Some(line) => line.extend([", ", entry]),
                None => lines.push(entry.clone()),
            }
        }
        Some(if lines.len() > 1 { block(&lines, ['[', ']'], depth) } else { format!("[{}]", lines.concat()) })
    }

    fn comments(&self) -> String {
        let shown = self.notes.iter().take(MOST_NOTES_IN_THE_FILE);
        let lines = shown.map(|note| format!("// {} {}: {}\n", note.list, quoted(&note.rule), note.outcome));
        let heading = (!self.notes.is_empty()).then(|| "\n// These could not be carried over exactly.\n".to_owned());
        let more = self.notes.len().checked_sub(MOST_NOTES_IN_THE_FILE).filter(|more| *more > 0);
        let more = more.map(|more| format!("// There are {more} more.\n"));
        let wider = self.wider.iter().map(|way| format!("// {way}\n"));
        let warning = (!self.wider.is_empty()).then(|| "\n// In these ways it permits more than Claude Code.\n".into());
        heading.into_iter().chain(lines).chain(more).chain(warning).chain(wider).collect()
    }
}

fn json_of(entry: &Value) -> String {
    match entry.as_object().and_then(|fields| fields.iter().next()) {
        Some((key, value)) => format!("{{ \"{key}\": {value} }}"),
        None => entry.to_string(),
    }
}

fn object(fields: impl Iterator<Item = (String, String)>, depth: usize) -> String {
    let lines: Vec<_> = fields.map(|(key, value)| format!("{}: {value}", Value::from(key))).collect();
    if lines.is_empty() { "{}".into() } else { block(&lines, ['{', '}'], depth) }
}

fn block(lines: &[String], [open, close]: [char; 2], depth: usize) -> String {
    let indent = "  ".repeat(depth);
    format!("{open}\n{indent}  {}\n{indent}{close}", lines.join(&format!(",\n{indent}  ")))
}

/// The entries, for a note.
pub fn listed<'a>(entries: impl IntoIterator<Item = &'a Value>) -> String {
    let shown = |entry: &Value| entry.as_str().map_or_else(|| json_of(entry), quoted);
    entries.into_iter().map(shown).collect::<Vec<_>>().join(", ")
}

/// Whether a policy file can hold this text.
pub fn is_storable(text: &str) -> bool {
    text.encode_utf16().count() <= crate::limits::TEXT_UNITS as usize
        && !text.contains(['\0', char::REPLACEMENT_CHARACTER])
}

/// Whether it can stand in a rule as the name of a subagent, a server or a tool.
pub fn is_plain_name(name: &str) -> bool {
    (1..=256).contains(&name.len()) && name.chars().all(|one| one.is_ascii_alphanumeric() || "_-.".contains(one))
}
