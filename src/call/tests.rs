use serde_json::{Value, json};

use super::*;
use crate::disk::memory::MemoryDisk;
use crate::projection::{Access, Kind};
use crate::testing::{scope, touching, units};
use crate::verdict::Reason::{Allow, Budget, Deny, Unknown};

fn open(store: &mut Store, json: &Value, parent: Option<CallId>) -> CallId {
    store.open(Arc::new(scope(json)), parent, 1)
}

/// Calls within calls, the outermost first.
fn nest<const N: usize>(scopes: [Value; N]) -> [Arc<Call>; N] {
    let (mut store, mut parent) = (Store::default(), None);
    scopes.map(|json| {
        parent = Some(open(&mut store, &json, parent));
        store.get(parent.unwrap()).unwrap().clone()
    })
}

fn judge_on(disk: &MemoryDisk, call: &Call, tool: &str, purpose: Purpose, projection: Projection) -> Decision {
    let files = || Ok(Files { projection, disk, workspace: Workspace { cwd: disk.at("/w"), home: None } });
    call.judge(&units(tool), purpose, files).unwrap_or_else(|refusal| refusal)
}

fn authorize(call: &Call, tool: &str, projection: Projection) -> Option<Reason> {
    judge_on(&MemoryDisk::linux(), call, tool, Purpose::Authorize, projection).reason
}

fn writing(path: &str) -> Projection {
    touching(Access::Write, &[path])
}

#[test]
fn a_closed_call_is_gone_and_its_id_is_never_reused() {
    let mut store = Store::default();
    let first = open(&mut store, &json!({}), None);
    store.close(first);
    store.close(first);
    let second = open(&mut store, &json!({}), None);
    assert_eq!((store.get(first).is_some(), store.get(second).is_some(), store.live_calls()), (false, true, 1));
    let orphan = open(&mut store, &json!({}), Some(first));
    assert_eq!((store.get(orphan).is_some(), store.live_calls()), (false, 1));
}

#[test]
fn descendants_close_with_their_parent_and_nobody_else_does() {
    let mut store = Store::default();
    let root = open(&mut store, &json!({}), None);
    let [child, sibling] = [0; 2].map(|_| open(&mut store, &json!({}), Some(root)));
    let [grandchild, nephew] = [child, sibling].map(|parent| open(&mut store, &json!({}), Some(parent)));
    store.close(child);
    assert_eq!(
        [root, child, sibling, grandchild, nephew].map(|id| store.get(id).is_some()),
        [true, false, true, false, true]
    );
    store.close(root);
    assert_eq!(store.live_calls(), 0);
}

#[test]
fn a_thread_takes_only_its_own_calls_with_it() {
    let mut store = Store::default();
    let ids = [1, 2, 1].map(|owner| store.open(Arc::default(), None, owner));
    store.close_all_of(1);
    assert_eq!(ids.map(|id| store.get(id).is_some()), [false, true, false]);
}

#[test]
fn past_the_nesting_limit_every_tool_is_refused() {
    let calls = nest(std::array::from_fn::<_, { NESTING + 2 }, _>(|_| json!({})));
    let verdicts: Vec<_> = calls.iter().map(|call| call.check(&units("read"))).collect();
    assert_eq!(verdicts, [vec![None; NESTING], vec![Some(Deny); 2]].concat());
}

#[test]
fn the_gravest_reason_of_the_outermost_scope_is_reported() {
    let [_, _, inner] = nest([
        json!({ "tools": { "allow": ["read", "ls"] } }),
        json!({ "tools": { "deny": ["write"] } }),
        json!({ "tools": { "allow": ["ls", "read", "write"], "deny": ["write"] } }),
    ]);
    let explain = |tool| judge_on(&MemoryDisk::linux(), &inner, tool, Purpose::Explain, writing("/w/a"));
    let seen = ["write", "grep", "read"]
        .map(explain)
        .map(|decision| (decision.reason, decision.level, decision.rule.unwrap()));
    let expected = [
        (Some(Deny), 1, "tools.deny[0]: \"write\""),
        (Some(Allow), 0, "tools.allow"),
        (None, 2, "tools.allow[1]: \"read\""),
    ];
    assert_eq!(seen, expected.map(|(reason, level, rule)| (reason, Some(level), rule.to_owned())));
}

#[test]
fn only_permits_are_counted_and_each_against_every_budget() {
    let [outer, inner] =
        nest([json!({ "maxCalls": 3, "paths": { "write": { "deny": ["x"] } } }), json!({ "maxCalls": 2 })]);
    assert_eq!(judge_on(&MemoryDisk::linux(), &inner, "write", Purpose::Explain, writing("/w/a")).reason, None);
    let steps =
        [(&inner, "/w/x"), (&inner, "/w/a"), (&inner, "/w/a"), (&inner, "/w/a"), (&outer, "/w/a"), (&outer, "/w/a")];
    let seen = steps.map(|(call, path)| authorize(call, "write", writing(path)));
    assert_eq!(seen, [Some(Deny), None, None, Some(Budget), None, Some(Budget)]);

    let [_, inner] = nest([json!({ "maxCalls": 0 }), json!({ "maxCalls": 9 })]);
    assert_eq!(authorize(&inner, "read", writing("/w/a")), Some(Budget));
}

#[test]
fn the_path_rules_of_every_scope_apply() {
    let [_, inner] = nest([
        json!({ "paths": { "write": { "allow": ["src"] } } }),
        json!({ "paths": { "write": { "allow": ["docs", "**/*.ts"] }, "unchecked": ["bash"] } }),
    ]);
    let explain = |path| judge_on(&MemoryDisk::linux(), &inner, "write", Purpose::Explain, writing(path));
    let seen = ["/w/src/a.ts", "/w/src/a.md", "/w/docs/a.ts"].map(explain);
    assert_eq!(seen[0].rule.as_deref(), Some("paths.write.allow[1]: \"**/*.ts\""));
    assert_eq!(
        seen.map(|one| (one.reason, one.level)),
        [(None, Some(1)), (Some(Allow), Some(1)), (Some(Allow), Some(0))]
    );
    assert_eq!(authorize(&inner, "bash", Projection::new(Kind::Execution, Vec::new())), Some(Unknown));
}

#[test]
fn files_are_asked_for_only_under_path_rules_and_after_the_name() {
    let [outer, inner] = nest([json!({ "tools": { "deny": ["bash"] } }), json!({ "paths": {} })]);
    let needs =
        [(&outer, "read"), (&inner, "read"), (&inner, "bash")].map(|(call, tool)| call.needs_files(&units(tool)));
    assert_eq!(needs, [false, true, false]);
    let without_files = |call: &Call| call.judge(&units("read"), Purpose::Authorize, || Err("no cwd".into()));
    assert_eq!((without_files(&outer).is_ok(), without_files(&inner).unwrap_err().reason), (true, Some(Unknown)));
}

#[test]
fn a_staged_edit_is_applied_once_and_only_by_the_call_that_was_permitted_it() {
    let [call, child] = nest([json!({ "paths": { "write": { "deny": ["*.lock"] } } }), json!({})]);
    let stage = |path| Projection { quirk: Quirk::Stages, ..writing(path) };
    let apply = || Projection { quirk: Quirk::AppliesStaged, ..Projection::unknown("names no file") };
    let discard = || Projection { quirk: Quirk::DiscardsStaged, ..touching(Access::Read, &[]) };
    let steps = [
        (&call, writing("/w/a"), None),
        (&call, stage("/w/a.lock"), Some(Deny)),
        (&call, apply(), Some(Unknown)),
        (&call, stage("/w/s/..."), None),
        (&call, writing("/w/b.lock"), Some(Deny)),
        (&child, apply(), Some(Unknown)),
        (&call, apply(), None),
        (&call, apply(), Some(Unknown)),
        (&call, stage("/w/s/..."), None),
        (&call, discard(), None),
        (&call, apply(), Some(Unknown)),
        (&call, stage("/w/s/..."), None),
    ];
    for (step, (call, projection, expected)) in steps.into_iter().enumerate() {
        assert_eq!(authorize(call, "tool", projection), expected, "step {step}");
    }
    let changed_since = MemoryDisk::linux().file("/w/s/a.lock");
    assert_eq!(judge_on(&changed_since, &call, "write", Purpose::Authorize, apply()).reason, Some(Deny));
}

#[test]
fn a_tool_reached_through_another_is_judged_and_excused_under_its_own_name() {
    let [call] =
        nest([json!({ "tools": { "deny": ["banned"] }, "paths": { "unchecked": ["write", "banned", "excused"] } })]);
    let through_write = |tool: &str| {
        let projection = Projection { delegate: Some(tool.into()), ..Projection::new(Kind::Execution, Vec::new()) };
        authorize(&call, "write", projection)
    };
    assert_eq!(["banned", "excused", "other"].map(through_write), [Some(Deny), None, Some(Unknown)]);
}

#[test]
fn a_call_posts_every_scope_above_it() {
    let [_, inner] = nest([json!({ "maxCalls": 1 }), json!({ "maxCalls": 2 })]);
    assert_eq!(inner.scopes().iter().map(|scope| scope.max_calls).collect::<Vec<_>>(), [Some(2), Some(1)]);
}
