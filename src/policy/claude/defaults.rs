//! What Claude Code does without a rule.

use serde_json::json;

use super::draft::Draft;
use super::paths::{self, Anchors};
use super::settings::{List, Mode, Settings};
use super::{commands, tools};

/// Claude Code asks before it writes to these, whatever its rules allow.
const PROTECTED: [&str; 8] = [
    "{.git,.vscode,.idea,.husky,.cargo,.devcontainer,.yarn,.mvn,.claude}",
    "**/.config/git",
    "{.gitconfig,.gitmodules,.mcp.json,.claude.json,.devcontainer.json,.ripgreprc,pyrightconfig.json}",
    "{.bashrc,.bash_*,.zshrc,.zprofile,.zshenv,.zlogin,.zlogout,.profile,.envrc}",
    "{.npmrc,.yarnrc,.yarnrc.yml,.pnp.cjs,.pnp.loader.mjs,.pnpmfile.cjs,bunfig.toml,.bunfig.toml}",
    "{.bazelrc,.bazelversion,.bazeliskrc,gradle-wrapper.properties,maven-wrapper.properties}",
    "{.pre-commit-config.yaml,lefthook.yml,lefthook.yaml,.lefthook.yml,.lefthook.yaml}",
    // These are to pi and omp what `.claude` is to Claude Code.
    "./{.pi,.omp}",
];

/// The commands that Claude Code's documentation calls read-only. `{ "readOnly": true }` would cover more.
const READ_ONLY: [&str; 13] =
    ["ls", "cat", "pwd", "head", "tail", "grep", "find", "wc", "which", "diff", "stat", "du", "sort"];
const READ_ONLY_GIT: [&str; 13] = [
    "status",
    "diff",
    "log",
    "show",
    "blame",
    "grep",
    "ls-files",
    "rev-parse",
    "rev-list",
    "merge-base",
    "describe",
    "stash list",
    "worktree list",
];
/// With more words, these change something.
const READ_ONLY_EXACTLY: [&str; 6] =
    ["git branch", "git branch -a", "git branch --show-current", "git remote", "git remote -v", "git tag"];
/// The mode `acceptEdits` allows these.
pub const EDIT_COMMANDS: [&str; 7] = ["mkdir", "touch", "rm", "rmdir", "mv", "cp", "sed"];

pub fn add(settings: &Settings, anchors: &Anchors, draft: &mut Draft) {
    let (mode, asked) = (settings.mode, settings.mode.list_for(List::Ask));
    draft.asks_otherwise = mode != Mode::DontAsk;
    tools::add_defaults(settings, draft);
    if mode == Mode::Bypass {
        return;
    }
    let mut folders = vec![".".to_owned()];
    for given in &settings.folders {
        match paths::folder(given, anchors.platform) {
            Some(folder) => folders.push(folder),
            None => draft.note("additionalDirectories", given, "left out, since no pattern spells this folder".into()),
        }
    }
    draft.add_first("paths.read", List::Allow, &folders);
    draft.add_first("paths.write", List::Allow, if mode == Mode::AcceptEdits { &folders } else { &[] });
    if draft.permits_any("paths.write") {
        draft.add("paths.write", asked, PROTECTED);
    }
    if !draft.is_open("commands") {
        draft.add("commands", List::Allow, READ_ONLY.into_iter().chain(["sed -n"]));
        draft.add("commands", List::Allow, READ_ONLY_GIT.map(|words| format!("git {words}")));
        draft.add("commands", List::Allow, READ_ONLY_EXACTLY.map(|words| json!({ "exact": words })));
        draft.add("commands", List::Allow, EDIT_COMMANDS.into_iter().filter(|_| mode == Mode::AcceptEdits));
        commands::ask_about_other_spellings(settings, draft);
    }
}
