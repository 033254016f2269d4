//! Rules about a whole tool.

use serde_json::{Value, json};

use super::draft::{Draft, is_plain_name, listed};
use super::mcp;
use super::settings::{List, Mode, Rule, Settings};
use crate::disk::Platform;
use crate::glob::Glob;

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
        return mcp::carry(rule, name, list, platform, draft);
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
        (Some(name), specifier, _) => restrict(name, specifier.is_some(), list, draft),
        (None, ..) if rule.tool() == "*" => {
            draft.add("tools", list, [json!({ "glob": "*" })]);
            None
        }
        (None, ..) => {
            let glob = Glob::plain(rule.tool());
            let matches = |name: &&str| glob.as_ref().is_some_and(|glob| glob.matches(name));
            let names: Vec<_> = COUNTERPARTS.iter().map(|(name, _)| *name).filter(matches).collect();
            names.iter().for_each(|name| _ = restrict(name, false, list, draft));
            if rule.tool().starts_with("mcp") && rule.tool().ends_with('*') {
                draft.add("tools", list, [json!({ "glob": "mcp_*" })]);
                return Some("holds for every MCP tool".into());
            }
            Some(if names.is_empty() { NO_SUCH_TOOL.into() } else { format!("holds for {}", names.join(", ")) })
        }
    }
}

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

fn restrict(name: &str, has_specifier: bool, list: List, draft: &mut Draft) -> Option<String> {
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
