//! Rules about the tools of MCP servers, which each host spells in its own way.

use serde_json::{Value, json};

use super::draft::{Draft, is_plain_name, is_storable, listed};
use super::settings::{List, Rule};
use crate::disk::Platform;
use crate::hosts::Host;
use crate::scope::Scope;
use crate::scope::snapshot::record_of;

/// The longest name that a host gives an MCP tool, and how much of a longer one it keeps before a hash.
const LONGEST_MCP_NAME: usize = 64;
const KEPT_OF_MCP_NAME: usize = 55;
const SIMILAR_SERVERS: &str = "On omp an allow of an MCP server, say `wiki`, also covers one named `wiki_admin`.";

/// `name` is what follows `mcp__`.
pub fn carry(rule: &Rule, name: &str, list: List, platform: Platform, draft: &mut Draft) -> Option<String> {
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
        // The files of such a tool cannot be known.
        draft.add("tools", List::Allow, entries.clone());
        draft.add_to("paths.unchecked".into(), entries);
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
