mod lifting;
mod links;
mod patterns;
mod subtrees;
mod volumes;

use serde_json::{Value, json};

use super::*;
use crate::call::{Chain, Store, Wanted};
use crate::disk::memory::MemoryDisk;
use crate::disk::{Disk, Platform, Workspace};
use crate::projection::{Access, Files, Projection, Staged};
use crate::scope::snapshot::record_of;
use crate::scope::{Context, Gate, Scope};
use crate::testing::{files, touching, units};
use crate::verdict::{Decision, Reason};

/// Path rules on a disk, with `/w` (or `C:\w`) as the working folder and `/home/me` as the home.
struct Rules {
    chain: Chain,
    disk: MemoryDisk,
    workspace: Workspace,
    access: Access,
}

fn rules(disk: MemoryDisk, paths: &Value) -> Rules {
    let scope = Scope::parse(&record_of(&json!({ "paths": paths })), &Context::new(Gate::Everything, disk.platform()));
    assert_eq!(scope.fault(), None);
    let drive = if disk.platform() == Platform::Windows { "C:" } else { "" };
    let workspace = Workspace { cwd: disk.at(&format!("{drive}/w")), home: Some(disk.at(&format!("{drive}/home/me"))) };
    let mut store = Store::default();
    let call = store.open(scope.into(), None, 0);
    Rules { chain: store.chain(call).unwrap(), disk, workspace, access: Access::Read }
}

fn denying(disk: MemoryDisk, patterns: &[&str]) -> Rules {
    rules(disk, &json!({ "read": { "deny": patterns }, "write": { "deny": patterns } }))
}

fn allowing(disk: MemoryDisk, patterns: &[&str]) -> Rules {
    rules(disk, &json!({ "read": { "allow": patterns }, "write": { "allow": patterns } }))
}

impl Rules {
    fn to(self, access: Access) -> Self {
        Self { access, ..self }
    }

    fn in_folder(mut self, cwd: &str) -> Self {
        self.workspace.cwd = self.disk.at(cwd);
        self
    }

    fn judge(&self, tool: &str, projection: &Projection) -> Option<Decision> {
        self.judge_on(&self.disk, tool, projection)
    }

    fn judge_on(&self, disk: &dyn Disk, tool: &str, projection: &Projection) -> Option<Decision> {
        let view = DiskView::new(disk, &self.workspace);
        let verdict = self.chain.evaluate(&units(tool), Some((projection, &view)), Wanted::default()).verdict;
        Some(Decision::from(&verdict)).filter(|decision| !decision.permitted)
    }

    fn refusal(&self, path: &str) -> Option<Decision> {
        let platform = self.disk.platform();
        let cwd = self.workspace.cwd.native(platform);
        let absolute = if platform.is_rooted(path) { path.to_owned() } else { format!("{cwd}/{path}") };
        self.judge("tool", &touching(self.access, &[&absolute]))
    }

    #[track_caller]
    fn permits(self, paths: &[&str]) -> Self {
        for path in paths {
            assert_eq!(self.refusal(path), None, "{path}");
        }
        self
    }

    #[track_caller]
    fn refuses(self, paths: &[&str]) -> Self {
        for path in paths {
            assert!(self.refusal(path).is_some(), "{path} is permitted");
        }
        self
    }
}

fn linux() -> MemoryDisk {
    MemoryDisk::linux().folder("/w")
}

#[test]
fn each_access_meets_its_own_rules_and_a_delete_is_a_write() {
    let rules = rules(linux(), &json!({ "read": { "deny": ["r"] }, "write": { "deny": ["w"] } }));
    let rules = rules.refuses(&["r"]).permits(&["w"]).to(Access::Write).refuses(&["w"]).permits(&["r"]);
    rules.to(Access::Delete).refuses(&["w"]).permits(&["r"]);
}

#[test]
fn every_target_counts_and_a_deny_is_reported_before_an_allow() {
    let rules = rules(linux(), &json!({ "write": { "allow": ["src"], "deny": ["a", "src/gen/"] } }));
    let judge = |paths| {
        rules
            .judge("edit", &touching(Access::Write, paths))
            .map(|one| (one.reason.unwrap(), one.about.path.unwrap(), one.about.rule.unwrap()))
    };
    assert_eq!(judge(&["/w/src/x", "/w/src/y"]), None);
    assert_eq!(judge(&["/w/src/x", "/w/y"]), Some((Reason::NotAllowed, "/w/y".into(), "paths.write.allow".into())));
    let denied = (Reason::Denied, "/w/src/gen/y".into(), "paths.write.deny[1]: \"src/gen/\"".into());
    assert_eq!(judge(&["/w/x", "/w/src/gen/y"]), Some(denied));
}

#[test]
fn unchecked_excuses_only_a_named_tool_that_executes_or_has_no_projection() {
    let rules = rules(linux(), &json!({ "read": { "deny": ["x"] }, "unchecked": ["named"] }));
    let projections = [
        Projection::Execution,
        Projection::Undescribed(String::new()),
        Projection::Unknown(String::new()),
        Projection::Staged(Staged::Apply),
        touching(Access::Read, &["/w/x"]),
    ];
    let reasons =
        |tool| projections.each_ref().map(|projection| rules.judge(tool, projection).and_then(|one| one.reason));
    let (unknown, deny) = (Some(Reason::Unknown), Some(Reason::Denied));
    assert_eq!(reasons("named"), [None, None, unknown, unknown, deny]);
    assert_eq!(reasons("other"), [unknown, unknown, unknown, unknown, deny]);
}

#[test]
fn a_refusal_of_a_widened_projection_says_why_it_is_wide() {
    let widened = Projection::Files(Files { widened: Some("it is missing".into()), ..files(Access::Read, &["/w/x"]) });
    assert!(denying(linux(), &["x"]).judge("read", &widened).unwrap().advice.ends_with("Note: it is missing."));
}

#[test]
fn a_refusal_says_what_was_tried_and_what_to_do_instead() {
    let disk = || linux().folder("/w/s").link("/w/l", "/etc");
    let advice = |rules: Rules, path| rules.refusal(path).unwrap().advice;
    assert_eq!(
        advice(allowing(disk(), &["a", "b/**"]).to(Access::Delete), "l/x"),
        r#"Deleting "/w/l/x" (really "/etc/x") is outside paths.write.allow. An allow counts where a link leads, not where it lies. Stay within "a", "b/**", or report that you need it."#
    );
    assert_eq!(
        advice(denying(disk(), &["s/gen"]).to(Access::Write), "s/..."),
        r#"Writing all of "/w/s" could reach what is denied by paths.write.deny[0]: "s/gen". Name narrower folders or files that leave it out."#
    );
}
