use std::path::Path;

use serde_json::{Value, json};

use super::{Anchors, Translation, contexts, translate};
use crate::disk::Platform;
use crate::glob::Glob;
use crate::policy::parse;
use crate::projection::Dialect;
use crate::rules::commands::{AllowList, CommandRule, Coverage, DenyList};
use crate::shell::{Invocation, analyse_commands};

fn anchors(source: &str, cwd: &str) -> Anchors {
    Anchors::new(Path::new(source), Path::new(cwd), Path::new("/home/me"), Platform::Linux)
}

fn translated_in(anchors: &Anchors, settings: &str) -> (Value, Vec<String>) {
    let Translation { text, notes, .. } = translate(settings.as_bytes(), anchors).unwrap();
    let contents = parse(text.as_bytes(), &contexts(Platform::Linux).next().unwrap()).0.unwrap();
    let mut policy = contents.scope;
    policy["agents"] = contents.agents.into();
    (policy, notes.into_iter().map(|note| note.rule).collect())
}

/// The policy, and the rules that got a note.
#[expect(clippy::needless_pass_by_value, reason = "each caller builds it in place")]
fn translated(permissions: Value) -> (Value, Vec<String>) {
    let settings = json!({ "permissions": permissions }).to_string();
    translated_in(&anchors("/home/me/p/.claude/settings.json", "/home/me/p"), &settings)
}

/// What one rule in `list` adds at `pointer`, and whether it gets a note.
fn added(list: &str, rule: &str, pointer: &str) -> (Value, bool) {
    let entries = |policy: &Value| policy.pointer(pointer).and_then(Value::as_array).cloned().unwrap_or_default();
    let (before, (after, notes)) = (entries(&translated(json!({})).0), translated(json!({ list: [rule] })));
    (entries(&after).into_iter().filter(|entry| !before.contains(entry)).collect(), notes == [rule])
}

#[test]
fn an_allow_is_carried_over_exactly_or_narrowed_with_a_note() {
    let (commands, writes) = ("/commands/allow", "/paths/write/allow");
    for (rule, pointer, entries, is_noted) in [
        ("Bash(npm run test:*)", commands, json!(["npm run test"]), false),
        ("Bash(git add*)", commands, json!(["git add*"]), false),
        ("Bash(npm run format:check)", commands, json!([{ "exact": "npm run format:check" }]), false),
        ("Bash(git push origin HEAD:main:*)", commands, json!(["git push origin HEAD:main"]), false),
        ("Bash(node -e \"f\\(\\)\")", commands, json!([{ "exact": "node -e \"f()\"" }]), false),
        ("Bash(git * main)", commands, json!([{ "exact": "git * main" }]), true),
        ("Bash(git * main)", "/commands/ask", json!([{ "exact": "git main" }]), true),
        ("Bash(* --help *)", commands, json!([]), true),
        ("Bash(python -c \":*)", commands, json!([]), true),
        ("Bash(make && make install)", commands, json!([]), true),
        ("Bash(watch *)", commands, json!([]), true),
        ("Bash(make", commands, json!([]), true),
        ("bash(make)", commands, json!([]), true),
        ("Edit(/src/**)", writes, json!(["./src/**"]), false),
        ("Edit(*.md)", writes, json!(["**/*.md"]), false),
        ("Edit(*)", writes, json!(["**"]), false),
        ("Edit(app/\\[id\\]/**)", writes, json!(["app/[id]/**"]), false),
        ("Edit(app/[id]/**)", writes, json!([]), true),
        ("Edit(*.{ts,js})", writes, json!([]), true),
        ("Write(src/**)", writes, json!([]), true),
        ("Read(//tmp/**)", "/paths/read/allow", json!(["//tmp/**"]), false),
        ("mcp__my-wiki__*", "/paths/unchecked", json!([{ "mcp": "my-wiki" }]), false),
        ("mcp__my-wiki__getPage", "/tools/allow", json!(["mcp__my_wiki__getPage", "mcp__my_wiki_getpage"]), false),
        ("mcp__*", "/tools/allow", json!([]), true),
        ("*", "/tools/allow", json!([]), true),
    ] {
        assert_eq!(added("allow", rule, pointer), (entries, is_noted), "{rule}");
    }
}

#[test]
fn a_deny_is_carried_over_exactly_or_widened_with_a_note() {
    let (commands, reads, writes, tools) = ("/commands/deny", "/paths/read/deny", "/paths/write/deny", "/tools/deny");
    for (rule, pointer, entries, is_noted) in [
        ("Bash(curl:*)", commands, json!(["curl"]), false),
        ("Bash(git push)", commands, json!([{ "exact": "git push" }]), false),
        ("Bash(git push*--force*)", commands, json!(["git push* *--force*"]), true),
        ("Bash(rm -rf $HOME*)", commands, json!(["rm -rf ~*"]), true),
        ("Bash(curl * | sh)", commands, json!([{ "exact": "sh" }, { "exact": "sh -" }, "sh -s"]), true),
        ("Bash(echo * > /etc/*)", writes, json!(["//etc/*"]), true),
        ("Bash(*)", tools, json!(["bash", "eval"]), false),
        ("PowerShell(Remove-Item *)", tools, json!(["powershell"]), true),
        ("Read(./.env)", reads, json!(["./.env"]), false),
        ("Read(./.env)", writes, json!(["./.env"]), false),
        ("Read(/keys/**)", reads, json!(["./keys/**"]), false),
        ("Read(/etc/shadow)", reads, json!(["./etc/shadow", "//etc/shadow"]), true),
        ("Read(/home/**)", reads, json!(["./home/**"]), false),
        ("Read(/home/you/keys)", reads, json!(["./home/you/keys", "//home/you/keys"]), true),
        ("Read(//**/.env)", reads, json!(["**/.env"]), false),
        ("Read($HOME/.ssh/**)", reads, json!(["~/.ssh/**"]), true),
        ("Read(*.pem, *.key)", reads, json!(["*.pem", "*.key"]), true),
        ("Read(.env.!(example))", reads, json!([".env.??example?"]), true),
        ("Read ~/.ssh/**", reads, json!(["~/.ssh/**"]), true),
        ("Write(dist/**)", writes, json!(["dist/**"]), true),
        ("mcp__*", tools, json!([{ "glob": "mcp__*" }]), false),
        ("mcp__*__delete*", tools, json!([{ "glob": "mcp__*delete*" }]), true),
        ("mcp__a__a_b", tools, json!(["mcp__a__a_b", "mcp__a_a_b", "mcp__a__b", "mcp__a_b"]), false),
        ("Web*", tools, json!(["web_search", { "glob": "web*fetch*" }, { "glob": "fetch*" }]), true),
        ("Skill(deploy)", tools, json!([]), true),
    ] {
        assert_eq!(added("deny", rule, pointer), (entries, is_noted), "{rule}");
    }
    assert_eq!(
        translated(json!({ "deny": ["Agent(Plan)"] })).0["agents"],
        json!({ "Plan": { "tools": { "allow": [] } } })
    );
}

#[test]
fn a_negation_is_an_exception_only_where_that_lifts_no_more() {
    let exceptions = |deny: &[&str]| {
        let paths = translated(json!({ "deny": deny })).0["paths"].take();
        ["read", "write"].map(|access| paths[access]["except"] == json!([".env.example"]))
    };
    let negation = "Read(!.env.example)";
    assert_eq!(exceptions(&["Read(.env*)", negation, "Read(*.pem)", "Read(~/.ssh/**)"]), [true, true]);
    assert_eq!(exceptions(&["Read(.env*)", negation, "Edit(.env.*)"]), [true, false]);
    assert_eq!(exceptions(&[negation, "Read(.env*)"]), [false, false]);
    assert_eq!(exceptions(&["Read(.env*)", negation, "Read(*.example)"]), [false, false]);
    assert_eq!(exceptions(&["Read(/.env*)", negation]), [false, false]);
}

#[test]
fn a_slash_starts_where_the_settings_belong() {
    let settings = r#"{ "permissions": { "deny": ["Read(/a)"] } }"#;
    for (source, cwd, pattern) in [
        ("/home/me/.claude/settings.json", "/home/me/p", "~/.claude/a"),
        ("/p/.claude/settings.local.json", "/p/b/c", "../../a"),
        ("/other/.claude/settings.json", "/p", "./a"),
    ] {
        assert_eq!(translated_in(&anchors(source, cwd), settings).0["paths"]["read"]["deny"], json!([pattern]));
    }
}

#[test]
fn the_mode_says_what_happens_without_a_rule() {
    let of =
        |mode| translated(json!({ "defaultMode": mode, "additionalDirectories": ["../b"], "ask": ["Bash(x *)"] })).0;
    let (manual, edits, silent, bypass) = (of("auto"), of("acceptEdits"), of("dontAsk"), of("bypassPermissions"));
    assert_eq!(
        [&manual["paths"]["read"], &manual["paths"]["write"]],
        [&json!({ "allow": [".", "../b"] }), &json!({ "allow": [] })]
    );
    assert_eq!(edits["paths"]["write"]["allow"], json!([".", "../b"]));
    assert!(edits["paths"]["write"]["ask"][0].as_str().unwrap().contains(".git,"));
    assert_eq!([&silent["otherwise"], &silent["commands"]["deny"][0]], ["refuse", "x"]);
    assert_eq!([&bypass["commands"], &bypass["tools"]], [&json!({ "ask": ["x"] }), &json!({})]);
    assert_eq!(of("plan")["tools"]["deny"][0], "edit");
}

#[test]
fn odd_settings_lose_no_deny_and_hide_nothing() {
    let settings = r#"{ "hooks": {}, "hooks": { "PermissionRequest": [] }, "deny": [], "sandbox": {},
        "permissions": { "allow": ["Bash(a)"], "deny": "Bash(b *)" },
        "permissions": { "deny": ["Bash(c *)", 7], "denied": [] } }"#;
    let (policy, notes) = translated_in(&anchors("/p/s.json", "/p"), settings);
    assert_eq!(policy["commands"]["allow"], translated(json!({})).0["commands"]["allow"]);
    assert_eq!(policy["commands"]["deny"], json!(["b", "c"]));
    assert_eq!(notes, ["deny", "sandbox", "PermissionRequest", "7", "denied"]);
}

#[test]
fn what_a_hook_or_the_sandbox_may_stop_is_asked_about() {
    let hook = |matcher: Value, handler: Value| json!({ "PreToolUse": [{ "matcher": matcher, "hooks": [handler] }] });
    let on = |matcher: &str| json!({ "hooks": hook(matcher.into(), json!({})) });
    let (shell, all) = (json!(["bash", "eval"]), json!([{ "glob": "*" }]));
    for (mut settings, asked) in [
        (json!({ "sandbox": { "enabled": true } }), shell.clone()),
        (json!({ "sandbox": { "enabled": false } }), Value::Null),
        (on("Bash"), shell.clone()),
        (on("^(Bash)$"), shell),
        (on("Write, Glob|LS"), json!(["write", "apply_patch", "find", "glob", "ls"])),
        (on("mcp__wiki__.*"), json!([{ "mcp": "wiki" }])),
        (on("Search$"), json!(["web_search", "tool_search"])),
        (on("Ba[s]h"), all.clone()),
        (on(".*"), all.clone()),
        (on(""), all.clone()),
        (json!({ "hooks": hook(Value::Null, json!({})) }), all),
        (json!({ "hooks": hook("*".into(), json!({ "if": "WebSearch" })) }), json!(["web_search"])),
        (json!({ "hooks": hook("Bash".into(), json!({ "async": true })) }), Value::Null),
        (json!({ "hooks": hook("Bash".into(), json!({})), "disableAllHooks": true }), Value::Null),
    ] {
        settings["permissions"] = json!({});
        let (policy, notes) = translated_in(&anchors("/p/s.json", "/p"), &settings.to_string());
        assert_eq!((&policy["tools"]["ask"], notes.is_empty()), (&asked, asked.is_null()), "{settings}");
    }
}

#[test]
fn a_spelling_is_asked_about_unless_a_rule_allows_all_of_it() {
    let asks = |rule: &str, words: &str| {
        let (policy, notes) = translated(json!({ "allow": [rule] }));
        (policy["commands"]["ask"].as_array().unwrap().contains(&words.into()), notes == [rule])
    };
    assert_eq!(asks("Bash(git commit *)", "git -C"), (true, false));
    assert_eq!(asks("Bash(git -C /a status)", "git -C"), (true, true));
    assert_eq!(asks("Bash(git -C:*)", "git -C"), (false, false));
    assert_eq!(asks("Bash(cd *)", "cd /*"), (false, false));
    assert_eq!(asks("Bash(find *)", "find -exec"), (true, false));
}

#[test]
fn what_stays_wider_is_named() {
    let wider = |permissions: Value| {
        let settings = json!({ "permissions": permissions }).to_string();
        let Translation { text, wider, .. } = translate(settings.as_bytes(), &anchors("/p/s.json", "/p")).unwrap();
        assert!(wider.iter().all(|way| text.contains(way)));
        ["form alone", "`cwd`", "web page", "wiki_admin"].map(|words| wider.concat().contains(words))
    };
    assert_eq!(wider(json!({ "allow": ["mcp__a"] })), [true; 4]);
    assert_eq!(wider(json!({ "allow": ["Bash", "WebFetch", "mcp__a__b"] })), [false; 4]);
    assert_eq!(wider(json!({ "defaultMode": "bypassPermissions", "deny": ["WebFetch"] })), [false, false, true, false]);
}

/// Every text of up to `length` of these pieces.
fn texts(pieces: &[&str], length: usize) -> Vec<String> {
    let longer = |texts: &Vec<String>| {
        Some(texts.iter().flat_map(|text| pieces.iter().map(move |piece| format!("{text}{piece}"))).collect())
    };
    std::iter::successors(Some(vec![String::new()]), longer).take(length + 1).flatten().collect()
}

/// As its documentation describes it.
fn claude_code_matches(rule: &str, command: &str) -> bool {
    rule.strip_suffix(" *").is_some_and(|start| start == command && !start.contains('*'))
        || Glob::plain(rule).unwrap().matches(command)
}

#[test]
fn no_command_passes_that_claude_code_would_stop() {
    let commands: Vec<_> = texts(&["a", " b", " -c", " a"], 3).into_iter().map(|rest| format!("p{rest}")).collect();
    let line_of =
        |line| analyse_commands(&Invocation { line, cwd: None, variables: &[], dialect: Dialect::Bash }, None);
    let lines: Vec<_> = commands.iter().map(|command| (command, line_of(command).unwrap())).collect();
    let rules_of = |list: &Value| {
        let rule =
            |entry: &Value| entry["exact"].as_str().map(CommandRule::exact).or(entry.as_str().map(CommandRule::parse));
        list.as_array().into_iter().flatten().filter_map(rule).map(Result::unwrap).collect::<Vec<_>>()
    };
    let (mut allowed, mut denied, mut wrong) = (0, 0, Vec::new());
    let tails = texts(&["a", "*", " *", " b", " -c"], 3);
    for rule in ["p", "*"].into_iter().flat_map(|start| tails.iter().map(move |rest| format!("{start}{rest}"))).skip(1)
    {
        let of = |list: &str| translated(json!({ list: [format!("Bash({rule})")] })).0["commands"].take();
        let (allowing, denying) = (of("allow"), of("deny"));
        let (allow, ask) = (AllowList::new(rules_of(&allowing["allow"])), DenyList::new(rules_of(&allowing["ask"])));
        let deny = DenyList::new(rules_of(&denying["deny"]));
        for (command, line) in lines.iter().filter(|_| rule != "*") {
            let is_allowed = matches!(allow.judge(line)[0], Coverage::Rule(_)) && ask.find_in(line).is_none();
            let is_denied = deny.find_in(line).is_some_and(|(_, found)| found.is_sure);
            let matches = claude_code_matches(&rule, command);
            if (is_allowed && !matches) || (matches && !is_denied) {
                wrong.push(format!("{rule:?} on {command:?}: {}", if matches { &denying["deny"] } else { &allowing }));
                break;
            }
            (allowed, denied) = (allowed + usize::from(is_allowed), denied + usize::from(is_denied));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(allowed > 1_000 && denied > allowed);
}

#[test]
fn any_rule_gives_a_valid_policy() {
    let specifiers =
        texts(&["a", "*", " ", "/", "!", "'", "$B", "|", ">", "{", ",", "\\", "(", "\n", "\0", "..", "__"], 2);
    let specifiers: Vec<_> = specifiers.into_iter().chain(["a ".repeat(200), "é".repeat(9_000)]).collect();
    for (start, end) in
        [("Bash(", ")"), ("Bash(p ", ":*)"), ("Read(", ")"), ("Agent(", ")"), ("mcp__", ""), ("mcp__s__", "")]
    {
        let rules: Vec<_> = specifiers.iter().map(|specifier| format!("{start}{specifier}{end}")).collect();
        let (policy, notes) = translated(json!({ "allow": rules, "ask": rules, "deny": rules }));
        assert!(policy["otherwise"] == "ask" && !notes.is_empty());
    }
}
