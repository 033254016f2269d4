//! The tree of open calls. A missing entry means "closed", never "unscoped".

use std::collections::BTreeSet;
use std::iter::successors;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Call, Chain};
use crate::limits::NESTING;
use crate::scope::Scope;

/// Never reused, so an old handle never reaches a new call.
pub type CallId = u64;

/// The JavaScript thread that opened a call.
pub type Owner = usize;

struct Entry {
    call: Arc<Call>,
    owner: Owner,
    level: usize,
    parent: Option<CallId>,
    children: BTreeSet<CallId>,
}

#[derive(Default)]
pub struct Store {
    entries: foldhash::HashMap<CallId, Entry>,
    last_id: CallId,
}

impl Store {
    /// The child of a closed call starts closed.
    pub fn open(&mut self, mut scope: Arc<Scope>, parent: Option<CallId>, owner: Owner) -> CallId {
        self.last_id += 1;
        let (id, mut level) = (self.last_id, 0);
        if let Some(parent) = parent {
            let Some(above) = self.entries.get_mut(&parent) else { return id };
            above.children.insert(id);
            level = above.level + 1;
        }
        if level >= NESTING {
            scope = Scope::malformed("scope", format!("is past the limit of {NESTING} scopes within scopes")).into();
        }
        let children = BTreeSet::new();
        self.entries.insert(id, Entry { call: Call::new(scope).into(), owner, level, parent, children });
        id
    }

    pub fn get(&self, id: CallId) -> Option<&Arc<Call>> {
        self.entries.get(&id).map(|entry| &entry.call)
    }

    /// A call with all those above it, or `None` if it is closed.
    pub fn chain(&self, id: CallId) -> Option<Chain> {
        // Past the limit a call refuses everything by itself, so the calls above it need not be read.
        let above = |entry: &&Entry| self.entries.get(&entry.parent.filter(|_| entry.level < NESTING)?);
        let entries = successors(Some(self.entries.get(&id)?), above);
        Some(Chain::new(entries.map(|entry| (entry.level, entry.call.clone()))))
    }

    /// Closes a call and all its descendants, and gives the ids of the descendants.
    pub fn close(&mut self, id: CallId) -> Vec<CallId> {
        if let Some(parent) = self.entries.get(&id).and_then(|entry| entry.parent) {
            self.entries.entry(parent).and_modify(|parent| _ = parent.children.remove(&id));
        }
        let (mut next, mut descendants, mut closed) = (Some(id), Vec::new(), 0);
        while let Some(entry) = next.and_then(|id| self.entries.remove(&id)) {
            entry.call.has_ended.store(true, Relaxed);
            descendants.extend(entry.children);
            next = descendants.get(closed).copied();
            closed += 1;
        }
        descendants
    }

    pub fn close_all_of(&mut self, owner: Owner) {
        let ids: Vec<_> = self.entries.iter().filter(|(_, entry)| entry.owner == owner).map(|(id, _)| *id).collect();
        for id in ids {
            self.close(id);
        }
    }

    pub fn live_calls(&self) -> usize {
        self.entries.len()
    }
}
