//! The targets of one call, each once, in the order found.

use super::{Access, Kind, Projection, Target};
use crate::disk::{IgnoreRules, Location, Platform};

pub struct Footprint {
    platform: Platform,
    targets: Vec<Target>,
    seen: foldhash::HashSet<(Location, Access, bool)>,
    /// Why the targets are wider than the input reads.
    pub widened: Option<String>,
}

impl Footprint {
    pub fn new(platform: Platform) -> Self {
        Self { platform, targets: Vec::new(), seen: foldhash::HashSet::default(), widened: None }
    }

    pub fn file(&mut self, at: &Location, accesses: &[Access]) {
        self.add(at, accesses, false, None);
    }

    pub fn subtree(&mut self, at: &Location, accesses: &[Access], ignoring: Option<&IgnoreRules>) {
        self.add(at, accesses, true, ignoring);
    }

    fn add(&mut self, at: &Location, accesses: &[Access], subtree: bool, ignoring: Option<&IgnoreRules>) {
        for &access in accesses {
            if self.seen.insert((at.clone(), access, subtree)) {
                self.targets.push(Target {
                    path: at.native(self.platform).into_owned(),
                    access,
                    subtree,
                    ignoring: ignoring.cloned(),
                });
            }
        }
    }

    pub fn reads_subtree(&self, at: &Location) -> bool {
        self.seen.contains(&(at.clone(), Access::Read, true))
    }

    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    pub fn into_projection(self, kind: Kind) -> Projection {
        Projection { reason: self.widened, ..Projection::new(kind, self.targets) }
    }
}
