//! Rules about a whole tool.

use serde_json::{Value, json};

use super::draft::{Draft, is_storable, listed};
use super::settings::{List, Mode, Rule, Settings};
use crate::disk::Platform;
use crate::glob::Glob;
use crate::hosts::Host;
use crate::scope::Scope;
use crate::scope::snapshot::record_of;

/// The kinds of tool whose rules have a specifier that we can apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Bash,
    Read,
    Edit,
    /// Claude Code accepts a path for these two kinds, and never applies it.
    OtherReader,
    OtherWriter,
    Other,
}

impl Tool {
    pub fn of(rule: &Rule) -> Self {
        // An allow that lacks its closing bracket approves nothing.
        let is_broken = rule.list == List::Allow && rule.text.contains('(') && !rule.text.trim().ends_with(')');
        match name_of(rule).filter(|_| !is_broken).unwrap_or_default() {
            "Bash" => Self::Bash,
            "Read" => Self::Read,
            "Edit" => Self::Edit,
            "Grep" | "Glob" | "LS" | "NotebookRead" => Self::OtherReader,
            "Write" | "MultiEdit" | "NotebookEdit" => Self::OtherWriter,
            _ => Self::Other,
        }
    }
}

const EDITORS: &[&str] = &["edit", "write", "apply_patch", "ast_edit"];
/// Each tool of Claude Code's, and the tools of pi and omp that do its work.
const COUNTERPARTS: [(&str, &[&str]); 19] = [
    ("Bash", &["bash", "eval"]),
    ("PowerShell", &["powershell"]),
    ("Read", &["read", "grep", "ast_grep"]),
    ("Grep", &["grep", "ast_grep"]),
    ("Glob", &["find", "glob"]),
    ("LS", &["ls"]),
    ("Edit", EDITORS),
    ("Write", &["write", "apply_patch"]),
    ("MultiEdit", &["edit"]),
    ("NotebookRead", &[]),
    ("NotebookEdit", &[]),
    ("Agent", &["task"]),
    ("Task", &["task"]),
    ("WebSearch", &["web_search"]),
    ("WebFetch", &[]),
    ("TodoWrite", &["todo"]),
    ("AskUserQuestion", &["ask"]),
    ("ToolSearch", &["tool_search"]),
    ("LSP", &["lsp"]),
];
/// Path and command rules judge the first row, and the second changes nothing outside the session.
const NEED_NO_RULE: [&[&str]; 3] = [
    &["read", "grep", "find", "ls", "glob", "ast_grep", "edit", "write", "apply_patch", "ast_edit", "bash"],
    &["todo", "ask", "think", "goal", "wait", "checkpoint", "rewind", "context_notes", "new_context", "tool_search"],
    DELEGATES,
];
/// A script or a subagent reaches nothing but other tools, each of which is judged.
const DELEGATES: &[&str] = &["codemode", "task"];
/// The longest name that a host gives an MCP tool, and how much of a longer one it keeps before a hash.
const LONGEST_MCP_NAME: usize = 64;
const KEPT_OF_MCP_NAME: usize = 55;

/// A deny counts in any case, as its author meant it.
fn name_of(rule: &Rule) -> Option<&'static str> {
    let is_it = |name: &&str| {
        if rule.list == List::Allow { *name == rule.tool() } else { name.eq_ignore_ascii_case(rule.tool()) }
    };
    COUNTERPARTS.iter().map(|(name, _)| *name).find(is_it)
}

pub fn add_defaults(settings: &Settings, draft: &mut Draft) {
    let mut unchecked = DELEGATES.iter().copied().map(Value::from).collect();
    if settings.mode == Mode::Bypass {
        unchecked = vec![json!({ "glob": "*" })];
    } else {
        draft.add_first("tools", List::Allow, &NEED_NO_RULE.concat());
    }
    if settings.mode == Mode::Plan {
        draft.add("tools", List::Deny, EDITORS.iter().copied());
    }
    unchecked.extend(["skill://", "rule://", "attachment://", "local://"].map(Value::from));
    draft.add_to("paths.unchecked".into(), unchecked);
}

/// omp's `read` also fetches web pages, and no rule can tell that from reading a file.
pub fn name_what_is_wider(settings: &Settings, draft: &mut Draft) {
    let fetches = |rule: &Rule| rule.list == List::Allow && rule.tool() == "WebFetch" && rule.specifier().is_none();
    if settings.mode != Mode::Bypass && !settings.rules.iter().any(fetches) {
        draft.wider.insert(READ_FETCHES);
    }
}

const READ_FETCHES: &str = "On omp the tool `read` fetches any web page without asking.";

pub fn carry(rule: &Rule, list: List, platform: Platform, draft: &mut Draft) -> Option<String> {
    if let Some(name) = rule.tool().strip_prefix("mcp__") {
        return mcp(rule, name, list, platform, draft);
    }
    match (name_of(rule), rule.specifier(), list) {
        (name, specifier, List::Allow) => allow(
            name.filter(|_| specifier.is_none() || matches!(name, Some("WebFetch" | "PowerShell" | "Agent" | "Task"))),
            draft,
        ),
        (Some("Agent" | "Task"), Some(agent), List::Deny) if is_plain_name(agent) && draft.idle_agents.len() < 64 => {
            draft.idle_agents.insert(agent.into());
            Some("a subagent of that name starts, but can only answer".into())
        }
        (Some(name), specifier, _) => bar(name, specifier.is_some(), list, draft),
        (None, ..) if rule.tool() == "*" => {
            draft.add("tools", list, [json!({ "glob": "*" })]);
            None
        }
        (None, ..) => {
            let glob = Glob::plain(rule.tool());
            let matches = |name: &&str| glob.as_ref().is_some_and(|glob| glob.matches(name));
            let names: Vec<_> = COUNTERPARTS.iter().map(|(name, _)| *name).filter(matches).collect();
            names.iter().for_each(|name| _ = bar(name, false, list, draft));
            if rule.tool().starts_with("mcp") && rule.tool().ends_with('*') {
                draft.add("tools", list, [json!({ "glob": "mcp_*" })]);
                return Some("holds for every MCP tool".into());
            }
            Some(if names.is_empty() { NO_SUCH_TOOL.into() } else { format!("holds for {}", names.join(", ")) })
        }
    }
}

const SIMILAR_SERVERS: &str = "On omp an allow of an MCP server, say `wiki`, also covers one named `wiki_admin`.";
const NO_SUCH_TOOL: &str = "left out, since neither pi nor omp has a tool that it fits";

fn allow(name: Option<&str>, draft: &mut Draft) -> Option<String> {
    match name {
        Some("Bash") => {
            draft.open("commands");
            draft.add_to("paths.unchecked".into(), ["bash"]);
            return Some("any command runs, but the files that it is seen to touch are held to the path rules".into());
        }
        Some("Read") => draft.open("paths.read"),
        Some("Edit") => draft.open("paths.write"),
        Some("WebSearch") => draft.add("tools", List::Allow, ["web_search"]),
        Some("Agent" | "Task" | "Grep" | "Glob" | "LS" | "TodoWrite" | "AskUserQuestion" | "ToolSearch") => {}
        Some("Write" | "MultiEdit") => {
            return Some("left out, since paths.write holds for every tool; \"Edit\" opens it".into());
        }
        Some("PowerShell" | "LSP") => return Some("left out, since what this tool does cannot be judged".into()),
        Some("WebFetch") => return Some("left out; pi has no such tool, and omp's read fetches without asking".into()),
        _ => return Some(NO_SUCH_TOOL.into()),
    }
    None
}

fn bar(name: &str, has_specifier: bool, list: List, draft: &mut Draft) -> Option<String> {
    if name == "WebFetch" {
        let tools = [json!({ "glob": "web*fetch*" }), json!({ "glob": "fetch*" })];
        draft.add("tools", list, tools.clone());
        draft.wider.insert(READ_FETCHES);
        return Some(format!("became {}, for every domain", listed(&tools)));
    }
    let tools = COUNTERPARTS.iter().find(|(known, _)| *known == name).map_or(&[][..], |(_, tools)| tools);
    draft.add("tools", list, tools.iter().copied());
    // Claude Code takes a redirection for an edit.
    if name == "Edit" {
        draft.add("paths.write", list, ["**"]);
    }
    match tools {
        [] => Some(NO_SUCH_TOOL.into()),
        _ => has_specifier.then(|| format!("holds for every use of {}", tools.join(" and "))),
    }
}

/// Allows tools whose files cannot be known.
fn excuse(draft: &mut Draft, tools: &[Value]) {
    draft.add("tools", List::Allow, tools.iter().cloned());
    draft.add_to("paths.unchecked".into(), tools.iter().cloned());
}

fn is_plain_name(name: &str) -> bool {
    (1..=256).contains(&name.len()) && name.chars().all(|one| one.is_ascii_alphanumeric() || "_-.".contains(one))
}

/// `name` is what follows `mcp__`.
fn mcp(rule: &Rule, name: &str, list: List, platform: Platform, draft: &mut Draft) -> Option<String> {
    let (server, tool) = name.split_once("__").unwrap_or((name, "*"));
    let is_usable = |entries: &[Value]| {
        let record = record_of(&json!({ "tools": { "deny": entries } }));
        is_storable(name) && super::contexts(platform).all(|context| Scope::parse(&record, &context).fault().is_none())
    };
    let whole_server = is_plain_name(server).then(|| vec![json!({ "mcp": server })]);
    let is_tool = whole_server.is_some() && is_plain_name(&tool.replace('*', "x"));
    let exact = if tool == "*" { whole_server.clone() } else { is_tool.then(|| names_of(server, tool, list)) };
    let exact = exact.filter(|entries| is_usable(entries));
    if list == List::Allow {
        let Some(entries) = exact.filter(|_| !rule.text.contains('(')) else {
            return Some("left out, since Claude Code passes over such a rule too".into());
        };
        excuse(draft, &entries);
        if tool.ends_with('*') {
            draft.wider.insert(SIMILAR_SERVERS);
        }
        return None;
    }
    let is_exact = (exact.is_some() || name == "*") && rule.specifier().is_none();
    // A wildcard in the server's name leaves the hosts' separators to one more.
    let loose = name.to_lowercase().replace(|one: char| !one.is_ascii_alphanumeric(), "*");
    let words: Vec<_> = loose.split('*').filter(|word| !word.is_empty()).collect();
    let any_server = vec![json!({ "glob": format!("mcp__*{}*", words.join("*")).replace("**", "*") })];
    let wider = whole_server.into_iter().chain([any_server]).find(|entries| is_usable(entries));
    let entries = exact.or(wider).unwrap_or_else(|| vec![json!({ "glob": "mcp__*" })]);
    draft.add("tools", list, entries.clone());
    (!is_exact).then(|| format!("became {}", listed(&entries)))
}

/// The tool's name on each host. omp drops a server's name from the start of a tool's.
fn names_of(server: &str, tool: &str, list: List) -> Vec<Value> {
    let prefix_on = |host| Host::mcp_prefixes(Some(host), server, false).into_iter().next().unwrap_or_default();
    let for_pi = |tool: &str| tool.replace(['-', '.'], "_");
    let for_omp =
        |tool: &str| for_pi(tool).to_lowercase().split('_').filter(|it| !it.is_empty()).collect::<Vec<_>>().join("_");
    let in_omp = for_omp(tool);
    let short = in_omp.strip_prefix(&format!("{}_", for_omp(server)));
    let names = [tool].into_iter().chain(short);
    let entry = |mut name: String| {
        if name.len() > LONGEST_MCP_NAME && list != List::Allow {
            name.truncate(KEPT_OF_MCP_NAME);
            name.push('*');
        }
        if name.contains('*') { json!({ "glob": name }) } else { name.into() }
    };
    names
        .flat_map(|tool| [prefix_on(Host::Pi) + &for_pi(tool), prefix_on(Host::Omp) + &for_omp(tool)])
        .map(entry)
        .collect()
}
