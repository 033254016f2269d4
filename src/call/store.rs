//! The calls that are open. A missing entry means "closed", never "unscoped".

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Call;
use crate::scope::Scope;

/// Never reused, so an old handle never reaches a new call.
pub type CallId = u64;

/// The JavaScript thread that opened a call.
pub type Owner = usize;

struct Entry {
    call: Arc<Call>,
    owner: Owner,
    parent: Option<CallId>,
}

#[derive(Default)]
pub struct Store {
    entries: foldhash::HashMap<CallId, Entry>,
    /// Each open call that has a parent, as (parent, child).
    family: BTreeSet<(CallId, CallId)>,
    last_id: CallId,
}

impl Store {
    /// The child of a closed call is born closed.
    pub fn open(&mut self, scope: Arc<Scope>, parent: Option<CallId>, owner: Owner) -> CallId {
        self.last_id += 1;
        let id = self.last_id;
        let call = match parent {
            None => Call::new(scope, None),
            Some(parent) => {
                let Some(above) = self.entries.get(&parent) else { return id };
                self.family.insert((parent, id));
                Call::new(scope, Some(&above.call))
            }
        };
        self.entries.insert(id, Entry { call: Arc::new(call), owner, parent });
        id
    }

    pub fn get(&self, id: CallId) -> Option<&Arc<Call>> {
        self.entries.get(&id).map(|entry| &entry.call)
    }

    /// Closes a call and all its descendants.
    pub fn close(&mut self, id: CallId) {
        let (mut next, mut descendants) = (Some(id), Vec::new());
        while let Some(id) = next {
            if let Some(parent) = self.entries.remove(&id).and_then(|entry| entry.parent) {
                self.family.remove(&(parent, id));
            }
            descendants.extend(self.family.range((id, 0)..=(id, CallId::MAX)).map(|(_, child)| *child));
            next = descendants.pop();
        }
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
