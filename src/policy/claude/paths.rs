//! Rules about paths, which Claude Code writes as `.gitignore` does, with anchors of its own.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::draft::{Draft, is_storable, listed};
use super::settings::{List, Rule, Settings};
use super::tools::Tool;
use crate::disk::Platform;
use crate::rules::paths::{Effect, RuleListBuilder};
use crate::text::quoted;

/// Where patterns start.
pub struct Anchors {
    /// What a leading `/` stands for, as seen from the folder of the policy file.
    slash: String,
    /// That folder.
    cwd: PathBuf,
    pub platform: Platform,
}

impl Anchors {
    /// The settings of any other project are taken for a model of this one's.
    pub fn new(source: &Path, cwd: &Path, home: &Path, platform: Platform) -> Self {
        let project = source.parent().filter(|folder| folder.ends_with(".claude")).and_then(Path::parent);
        let slash = match project.and_then(|project| cwd.strip_prefix(project).ok()).map(|below| below.iter().count()) {
            _ if project == Some(home) => "~/.claude".into(),
            Some(depth @ 1..) => vec![".."; depth].join("/"),
            _ => ".".into(),
        };
        Self { slash, cwd: cwd.into(), platform }
    }
}

fn is_pattern(text: &str, effect: Effect, platform: Platform) -> bool {
    is_storable(text) && RuleListBuilder::new(effect, platform).add(text.into()).is_ok()
}

pub fn carry(rule: &Rule, path: &str, settings: &Settings, anchors: &Anchors, draft: &mut Draft) -> Option<String> {
    let (tool, list) = (Tool::of(rule), settings.mode.list_for(rule.list));
    let (reads, is_applied) = (is_reader(rule), matches!(tool, Tool::Read | Tool::Edit));
    let section = if reads { "paths.read" } else { "paths.write" };
    let meant = if reads { "Read" } else { "Edit" };
    if rule.list == List::Allow {
        let Some(pattern) = allowed(path, anchors).filter(|_| is_applied) else {
            let unapplied = format!("left out, since Claude Code applies only {meant}(…) to paths");
            return Some(if is_applied {
                "left out, since no pattern of ours reads the same".into()
            } else {
                unapplied
            });
        };
        draft.add(section, list, [pattern]);
        return None;
    }
    if path.starts_with('!') {
        return except(rule, path, settings, anchors.platform, draft);
    }
    let (patterns, is_exact) = restricted(path, anchors);
    let patterns: Vec<Value> = patterns.into_iter().map(Value::from).collect();
    draft.add(section, list, patterns.clone());
    // What may not be read may not be created either.
    if reads && rule.list == List::Deny {
        draft.add("paths.write", list, patterns.clone());
    }
    let outcome = format!("became {} in {section}.{}", listed(&patterns), list.name());
    match (is_applied, is_exact) {
        (false, _) => Some(format!("{outcome}, though Claude Code applies only {meant}(…) to paths")),
        (true, is_exact) => (!is_exact).then_some(outcome),
    }
}

fn is_reader(rule: &Rule) -> bool {
    matches!(Tool::of(rule), Tool::Read | Tool::OtherReader)
}

/// Our spelling of the path, with its anchor.
fn anchored(path: &str, anchors: &Anchors) -> String {
    match (path.strip_prefix("//"), path.strip_prefix('/')) {
        (Some(rest), _) if anchors.platform == Platform::Windows => match rest.split_once('/') {
            Some((drive, rest)) if drive.len() == 1 && drive != "*" => format!("{drive}:/{rest}"),
            _ => format!("/{rest}"),
        },
        (None, Some(rest)) => format!("{}/{rest}", anchors.slash),
        _ => path.into(),
    }
}

/// To Claude Code braces are plain characters and brackets are a class. To an allow of ours it is the other way round.
fn allowed(path: &str, anchors: &Anchors) -> Option<String> {
    let escapes = [("\\(", "("), ("\\)", ")"), ("\\[", "["), ("\\]", "]"), ("\\ ", " ")];
    let has_class = path.replace("\\[", "").contains('[');
    let plain = escapes.iter().fold(path.to_owned(), |path, (escape, plain)| path.replace(escape, plain));
    let pattern = match plain.trim_end_matches('/') {
        "*" | "**" => "**".into(),
        "" | "." | ".." | "~" => return None,
        name if !name.contains('/') => format!("**/{plain}"),
        _ => anchored(&plain, anchors),
    };
    let is_same = !has_class && !plain.contains(['{', '\\']) && !plain.starts_with(['!', '#']);
    Some(pattern).filter(|pattern| is_same && is_pattern(pattern, Effect::Allow, anchors.platform))
}

/// The patterns for a deny or an ask, and whether they say no more than `path` does.
pub fn restricted(path: &str, anchors: &Anchors) -> (Vec<String>, bool) {
    let is_usable = |pattern: &String| is_pattern(pattern, Effect::Deny, anchors.platform);
    let meant = as_meant(path);
    let patterns = readings(&meant, anchors);
    if patterns.iter().all(is_usable) {
        let is_exact = meant == path && !path.contains('{') && patterns.len() == 1;
        return (patterns, is_exact);
    }
    let parts = meant.split([',', '|', ';', '\n']).map(str::trim).filter(|part| !part.is_empty());
    let parts: Vec<_> = parts.flat_map(|part| readings(part, anchors)).collect();
    let several =
        Some(parts).filter(|parts| parts.len() > 1 && !meant.contains(['(', '{']) && parts.iter().all(is_usable));
    // Claude Code too takes such a text for the name of one file.
    let literal = meant.replace(|one: char| !(one.is_alphanumeric() || "/.*_-".contains(one)), "?");
    let last_name =
        format!("{}*", literal.rsplit('/').next().unwrap_or_default().chars().take(255).collect::<String>());
    let literal = [anchored(&literal, anchors), last_name].into_iter().find(is_usable);
    (several.unwrap_or_else(|| literal.into_iter().collect()), false)
}

/// Mends what people write although Claude Code does not read it.
fn as_meant(path: &str) -> String {
    const HOMES: [&str; 3] = ["$HOME", "${HOME}", "%USERPROFILE%"];
    const PROJECTS: [&str; 4] = ["$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}", "$PWD", "${workspaceFolder}"];
    let path = path.trim_matches(['"', '\'']);
    let path = ["file_path:", "path:"].iter().find_map(|key| path.strip_prefix(key)).unwrap_or(path).trim_start();
    let from =
        |names: &[&str], start| Some(format!("{start}{}", names.iter().find_map(|name| path.strip_prefix(name))?));
    let path = from(&HOMES, "~").or_else(|| from(&PROJECTS, ".")).unwrap_or_else(|| path.into());
    let path =
        path.strip_suffix(":*").map_or_else(|| path.clone(), |start| format!("{}*", start.trim_end_matches('*')));
    let escapes = [
        ("\\\\", "/"),
        ("\\(", "("),
        ("\\)", ")"),
        ("\\[", "["),
        ("\\]", "]"),
        ("\\ ", " "),
        ("\\!", "?"),
        ("\\#", "?"),
    ];
    escapes.iter().fold(path, |path, (escape, plain)| path.replace(escape, plain)).replace('\\', "/")
}

/// People write one slash for the root too. That reading is added unless it could cover the project itself.
fn readings(path: &str, anchors: &Anchors) -> Vec<String> {
    if let Some(anywhere) = path.strip_prefix("//").filter(|rest| rest.starts_with("**/")) {
        return vec![anywhere.into()];
    }
    let rest = path.strip_prefix('/').filter(|rest| !rest.starts_with('/'));
    let first = rest.and_then(|rest| rest.split('/').next());
    let mut names = path.trim_end_matches('/').split('/').skip(1).take_while(|name| *name != "**");
    let mut above = anchors.cwd.iter().skip(1);
    let holds_project = (!path.contains("**/") || path.ends_with("**"))
        && names.all(|name| above.next().is_some_and(|folder| name == "*" || folder == name));
    let is_system = first.is_some_and(|name| SYSTEM_FOLDERS.contains(&name)) && !holds_project;
    let absolute = is_system.then(|| anchored(&format!("/{path}"), anchors));
    [anchored(path, anchors)].into_iter().chain(absolute).collect()
}

const SYSTEM_FOLDERS: [&str; 20] = [
    "etc", "usr", "var", "opt", "home", "root", "tmp", "dev", "proc", "sys", "boot", "bin", "sbin", "mnt", "run",
    "srv", "Users", "System", "Library", "private",
];

/// A pattern for one of `additionalDirectories`, which are plain paths.
pub fn folder(path: &str, platform: Platform) -> Option<String> {
    let path = if platform == Platform::Windows { path.replace('\\', "/") } else { path.into() };
    (!path.contains(['*', '?', '{']) && is_pattern(&path, Effect::Allow, platform)).then_some(path)
}

/// `!name` lifts only the relative rules before it, and ours lifts a whole list. So no other rule may match that name.
fn except(rule: &Rule, path: &str, settings: &Settings, platform: Platform, draft: &mut Draft) -> Option<String> {
    let pattern = path.trim_start_matches('!');
    let name = pattern.strip_prefix("**/").or_else(|| pattern.strip_prefix("./")).unwrap_or(pattern);
    let is_name = !name.contains(['/', '(', '{', '[', '\\']) && is_pattern(pattern, Effect::Except, platform);
    // Whether some deny of the readers, or of the writers, matches the name, and whether all that do are lifted.
    let standing = |reads| {
        let is_path_deny =
            |rule: &&Rule| rule.list == List::Deny && Tool::of(rule) != Tool::Other && Tool::of(rule) != Tool::Bash;
        let denies = settings.rules.iter().filter(is_path_deny).filter(|rule| is_reader(rule) == reads);
        denies.fold((false, true, false), |(is_matched, is_lifted, is_fixed), other| match other.specifier() {
            Some(other) if other == path => (is_matched, true, is_fixed),
            Some(other) if other.starts_with('!') || !may_overlap(other, name) => (is_matched, is_lifted, is_fixed),
            other => (true, false, is_fixed || other.is_none_or(|other| other.starts_with(['/', '~']))),
        })
    };
    let is_lifted = |reads| matches!(standing(reads), (_, true, false));
    let is_few = settings.rules.len() <= 2_000;
    if !(rule.list == List::Deny && is_name && is_few && standing(is_reader(rule)).0 && is_lifted(is_reader(rule))) {
        return Some("left out, since an exception of ours could lift more than it does".into());
    }
    if is_reader(rule) {
        draft.add_to("paths.read.except".into(), [pattern]);
    }
    if is_lifted(!is_reader(rule)) {
        draft.add_to("paths.write.except".into(), [pattern]);
        return None;
    }
    Some(format!("another rule still denies writing {}", quoted(pattern)))
}

/// Whether the last name of `pattern` could match what `name` does. No bare exception reaches into a denied folder.
fn may_overlap(pattern: &str, name: &str) -> bool {
    const WILD: [char; 6] = ['*', '?', '[', ']', '{', '}'];
    let last = pattern.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let ends = |text: &str| {
        let text = text.to_lowercase();
        (
            text.split(WILD).next().unwrap_or_default().to_owned(),
            text.rsplit(WILD).next().unwrap_or_default().to_owned(),
        )
    };
    let ((start, end), (other_start, other_end)) = (ends(last), ends(name));
    let is_folder = last == "**" && !pattern.trim_matches(['.', '/', '*', '~']).is_empty();
    let fits = |has_wildcard: bool, start: &str, end: &str, other: (&str, &str)| {
        (other.0.starts_with(start) || (has_wildcard && start.starts_with(other.0)))
            && (other.1.ends_with(end) || (has_wildcard && end.ends_with(other.1)))
    };
    !is_folder && fits(name.contains(WILD), &start, &end, (&other_start, &other_end))
}
