//! The scopes compiled most recently, so that JavaScript can name one by number.
//!
//! Eviction stands in for finalizers, which run late on Node and are fragile on Bun. A call holds its own reference.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Scope;

const MOST_SCOPES: usize = 256;
const MOST_UNITS: usize = 1 << 20;

#[derive(Default)]
pub struct ScopeCache {
    /// Each scope with the size of its record, oldest first.
    scopes: VecDeque<(Arc<Scope>, usize)>,
    units: usize,
    /// The id of the oldest scope. Ids are never reused.
    first_id: u64,
}

impl ScopeCache {
    /// The newest scope is always kept, whatever its size.
    pub fn insert(&mut self, scope: Scope, units: usize) -> u64 {
        self.units += units;
        while self.scopes.len() >= MOST_SCOPES || self.units > MOST_UNITS {
            let Some((_, freed)) = self.scopes.pop_front() else { break };
            self.units -= freed;
            self.first_id += 1;
        }
        self.scopes.push_back((Arc::new(scope), units));
        self.first_id + self.scopes.len() as u64 - 1
    }

    pub fn get(&self, id: u64) -> Option<&Arc<Scope>> {
        let index = usize::try_from(id.checked_sub(self.first_id)?).ok()?;
        self.scopes.get(index).map(|(scope, _)| scope)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_names_its_own_scope_or_none() {
        let mut cache = ScopeCache::default();
        let mut insert = |calls, units| cache.insert(Scope { max_calls: Some(calls), ..Scope::default() }, units);
        let ids: Vec<u64> = (0..1_000).map(|calls| insert(calls, 1)).collect();
        let kept = |cache: &ScopeCache| -> Vec<_> { ids.iter().map(|id| cache.get(*id)?.max_calls).collect() };
        let newest: Vec<_> = (0..1_000).map(|calls| (calls >= 1_000 - MOST_SCOPES as u64).then_some(calls)).collect();
        assert_eq!(kept(&cache), newest);

        let huge = cache.insert(Scope::default(), MOST_UNITS + 1);
        assert!(cache.get(huge).is_some() && cache.get(huge + 1).is_none());
        assert_eq!(kept(&cache), [None; 1_000]);
        let small = [1, MOST_UNITS - 1].map(|units| cache.insert(Scope::default(), units));
        assert!(cache.get(huge).is_none() && small.iter().all(|id| cache.get(*id).is_some()));
    }
}
