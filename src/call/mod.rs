//! One call: its scope, the scopes above it, and what it has spent.

mod store;
#[cfg(test)]
mod tests;

use std::iter::successors;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
pub use store::{CallId, Owner, Store};

use crate::disk::{Disk, Workspace};
use crate::limits::{LIST_ENTRIES, NESTING};
use crate::paths::Ground;
use crate::projection::{Projection, Quirk};
use crate::scope::Scope;
use crate::text::quoted;
use crate::verdict::{Decision, Reason, Refusal};

/// What the path rules judge.
pub struct Files<'a> {
    pub projection: Projection,
    pub disk: &'a dyn Disk,
    pub workspace: Workspace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The tool is about to run: a permit is counted.
    Authorize,
    /// Nothing changes, and a permit names its rule.
    Explain,
}

#[derive(Debug)]
pub struct Call {
    scope: Arc<Scope>,
    parent: Option<Arc<Call>>,
    /// The number of scopes above this one.
    level: usize,
    spent: AtomicU64,
    /// The permitted edits that the host holds until a later tool call applies them, the newest last.
    staged: Mutex<Vec<Projection>>,
}

impl Call {
    fn new(scope: Arc<Scope>, parent: Option<&Arc<Call>>) -> Self {
        let level = parent.map_or(0, |parent| parent.level + 1);
        let (scope, parent) = if level < NESTING {
            (scope, parent.cloned())
        } else {
            (Arc::new(Scope::malformed("scope", format!("is past the limit of {NESTING} scopes within scopes"))), None)
        };
        Self { scope, parent, level, spent: AtomicU64::new(0), staged: Mutex::default() }
    }

    /// The name gate.
    pub fn check(&self, tool: &[u16]) -> Option<Reason> {
        self.refuser_of(tool).map(|(reason, _)| reason)
    }

    /// Whether `judge` would ask for the files.
    pub fn needs_files(&self, tool: &[u16]) -> bool {
        self.chain().any(|call| call.scope.paths.is_some()) && self.check(tool).is_none()
    }

    pub fn scopes(&self) -> Vec<&Scope> {
        self.chain().map(|call| &*call.scope).collect()
    }

    /// Every rule of every scope: names, then paths, then budgets.
    pub fn judge<'a>(
        &self,
        tool: &[u16],
        purpose: Purpose,
        files: impl FnOnce() -> Result<Files<'a>, String>,
    ) -> Result<Decision, Refusal> {
        self.judge_name(tool)?;
        let files = match self.chain().find(|call| call.scope.paths.is_some()) {
            Some(call) => Some(files().map_err(|cause| call.own(crate::paths::unknown_files(&cause)))?),
            None => None,
        };
        let granted_path = files.as_ref().map(|files| self.judge_paths(tool, files, purpose)).transpose()?.flatten();
        self.chain().try_for_each(Self::judge_budget)?;

        if purpose == Purpose::Explain {
            return Ok(granted_path.or_else(|| self.granted_name(tool)).unwrap_or_default());
        }
        for call in self.chain() {
            call.spent.fetch_add(1, Relaxed);
        }
        if let Some(files) = files {
            self.track_staging(files.projection);
        }
        Ok(Decision::default())
    }

    fn chain(&self) -> impl Iterator<Item = &Self> {
        successors(Some(self), |call| call.parent.as_deref())
    }

    /// Among equal reasons, the outermost scope's.
    fn refuser_of(&self, tool: &[u16]) -> Option<(Reason, &Self)> {
        self.chain().filter_map(|call| Some((call.scope.refuses(tool)?, call))).max_by_key(|(reason, _)| *reason)
    }

    fn judge_name(&self, tool: &[u16]) -> Result<(), Refusal> {
        self.refuser_of(tool).map_or(Ok(()), |(reason, call)| Err(call.own(call.scope.explain_refusal(tool, reason))))
    }

    /// A tool that is reached through another must pass under its own name too.
    fn judge_delegate(&self, name: &str) -> Result<Vec<u16>, Refusal> {
        let tool: Vec<u16> = name.encode_utf16().collect();
        self.judge_name(&tool).map(|()| tool).map_err(|refusal| {
            let advice = format!("This call runs the tool {}. {}", quoted(name), refusal.advice);
            Refusal { advice, terse: false, ..refusal }
        })
    }

    fn granted_name(&self, tool: &[u16]) -> Option<Decision> {
        let (rule, call) = self.chain().find_map(|call| Some((call.scope.grant_of(tool)?, call)))?;
        Some(Decision { rule: Some(rule), level: Some(call.level), ..Decision::default() })
    }

    fn judge_paths(&self, tool: &[u16], files: &Files<'_>, purpose: Purpose) -> Result<Option<Decision>, Refusal> {
        let delegate = files.projection.delegate.as_deref().map(|name| self.judge_delegate(name)).transpose()?;
        let tool = delegate.as_deref().unwrap_or(tool);
        let staged = self.staged.lock();
        // An edit that matched nothing stages nothing, so any of them may be the one that is applied.
        let applies_staged = files.projection.quirk == Quirk::AppliesStaged && !staged.is_empty();
        let projections = if applies_staged { &staged[..] } else { std::slice::from_ref(&files.projection) };
        let ground = Ground::new(files.disk, &files.workspace);
        let mut granted = None;
        for (call, rules) in self.chain().filter_map(|call| Some((call, call.scope.paths.as_ref()?))) {
            for projection in projections {
                let grant = rules.judge(tool, projection, &ground).map_err(|refusal| call.own(refusal))?;
                if purpose == Purpose::Explain && granted.is_none() {
                    granted = grant.map(|grant| Decision { level: Some(call.level), ..grant.explain() });
                }
            }
        }
        Ok(granted)
    }

    fn judge_budget(&self) -> Result<(), Refusal> {
        match self.scope.max_calls {
            Some(budget) if self.spent.load(Relaxed) >= budget => {
                let advice =
                    format!("All {budget} tool calls of maxCalls are spent. Stop, and answer with what you have.");
                Err(self.own(Decision::refusal(Reason::Budget, Some(format!("maxCalls: {budget}")), advice)))
            }
            _ => Ok(()),
        }
    }

    fn track_staging(&self, projection: Projection) {
        let mut staged = self.staged.lock();
        match projection.quirk {
            // Past the bound nothing more is recorded, which can only refuse a later apply.
            Quirk::Stages if staged.len() < LIST_ENTRIES as usize => staged.push(projection),
            Quirk::AppliesStaged | Quirk::DiscardsStaged => drop(staged.pop()),
            _ => {}
        }
    }

    /// Marks a refusal as this scope's.
    fn own(&self, mut refusal: Refusal) -> Refusal {
        refusal.level = Some(self.level);
        refusal
    }
}
