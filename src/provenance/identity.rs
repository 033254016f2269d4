//! Whose tool a call reaches.

use serde::Serialize;

use super::capability::{Capability, believed_kinds};
use super::handshake::Binding;
use super::trust::Trust;
use crate::disk::{Disk, Platform};
use crate::hosts::Host;
use crate::projection::Kind;
use crate::verdict::{Cause, Verdict};

/// A tool's `sourceInfo`. A field is empty where the host gives none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LiveSource {
    pub source: String,
    pub path: String,
}

impl LiveSource {
    /// pi sets `source` to the name of an extension's package, so that alone proves nothing.
    pub fn is_builtin(&self, platform: Platform) -> bool {
        self.source == "builtin" && !platform.is_rooted(&self.path)
    }

    fn describe(&self) -> &str {
        if self.path.is_empty() { "a source that the host does not report" } else { &self.path }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "provenance", rename_all = "lowercase")]
pub enum Identity {
    Builtin,
    Bound {
        capabilities: Vec<Capability>,
        /// The kinds of projection that those capabilities cover.
        kinds: Vec<Kind>,
        /// The index of the reply whose `project` describes the tool.
        reply: usize,
    },
    Unbound {
        reason: String,
        /// Whether it bears a built-in's name, which no scope excuses.
        impostor: bool,
        /// Whether a provider that counts has claimed it, now or earlier. Then `unchecked` does not excuse it.
        claimed: bool,
    },
    /// It bears the name of a tool that is bound to another source.
    Mismatch {
        reason: String,
    },
}

impl Identity {
    /// A tool that bears another's name is refused, whatever any scope says.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Mismatch { reason } | Self::Unbound { reason, impostor: true, .. } => {
                Verdict::refuse(None, Cause::WrongSource(reason.clone()))
            }
            Self::Builtin | Self::Bound { .. } | Self::Unbound { .. } => Verdict::PERMIT,
        }
    }

    /// `Mismatch`, unless `tool` is live at exactly the source that is expected of it.
    pub fn mismatch(tool: &str, expected: &str, live: &LiveSource) -> Option<Self> {
        let reason = || format!("{tool:?} belongs to {expected}, but now comes from {}", live.describe());
        (live.path != expected).then(|| Self::Mismatch { reason: reason() })
    }
}

/// What one consumer knows of its host's tools.
#[derive(Clone, Debug)]
pub struct ToolSources {
    pub host: Host,
    trust: Trust,
    /// The last trusted claim for each name. A provider stops listing a tool that another extension has taken,
    /// so only this tells a takeover from a tool that never had a provider.
    claimed: foldhash::HashMap<String, String>,
}

impl ToolSources {
    pub fn new(host: Host, trust: Trust) -> Self {
        Self { host, trust, claimed: foldhash::HashMap::default() }
    }

    pub fn learn(&mut self, binding: &Binding, disk: &dyn Disk) {
        for (claim, _) in &binding.claims {
            let is_news = self.claimed.get(&claim.name) != Some(&claim.source_path);
            if is_news && self.trust.accepts(&claim.source_path, disk) {
                self.claimed.insert(claim.name.clone(), claim.source_path.clone());
            }
        }
    }

    pub fn identify(&mut self, tool: &str, live: &LiveSource, binding: &Binding, disk: &dyn Disk) -> Identity {
        self.learn(binding, disk);
        if live.is_builtin(disk.platform()) {
            return Identity::Builtin;
        }
        let bound = self.claimed.get(tool);
        if let Some(mismatch) = bound.and_then(|bound| Identity::mismatch(tool, bound, live)) {
            return mismatch;
        }
        let is_contested = binding.contested.iter().any(|name| name == tool);
        let cause = match binding.claims.iter().find(|(claim, _)| claim.name == tool) {
            Some((claim, reply)) if bound == Some(&claim.source_path) => {
                let kinds = believed_kinds(tool, &claim.capabilities, self.host);
                return Identity::Bound { capabilities: claim.capabilities.clone(), kinds, reply: *reply };
            }
            Some((claim, _)) => format!("its provider, {}, is not trusted", claim.source_path),
            None if is_contested => "more than one provider claims it".into(),
            None if binding.faults.is_empty() => "no provider describes it".into(),
            None => format!("no provider describes it ({})", binding.faults.join("; ")),
        };
        let impostor = self.host.has_builtin(tool);
        let instead = if impostor { ", not from the host" } else { "" };
        Identity::Unbound {
            reason: format!("{tool:?} comes from {}{instead}, and {cause}", live.describe()),
            impostor,
            claimed: is_contested || bound.is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::memory::MemoryDisk;
    use crate::provenance::Claim;

    /// What `sources` makes of `tool` when it is live at `path`, and a provider claims it for `claimed`.
    fn identify(sources: &mut ToolSources, tool: &str, path: &str, claimed: Option<&str>) -> &'static str {
        let claim = |source: &str| Claim { name: tool.into(), source_path: source.into(), capabilities: Vec::new() };
        let binding =
            Binding { claims: claimed.map(|source| (claim(source), 0)).into_iter().collect(), ..Binding::default() };
        // The label that only a built-in should have.
        let live = LiveSource { source: "builtin".into(), path: path.into() };
        match sources.identify(tool, &live, &binding, &MemoryDisk::linux()) {
            Identity::Builtin => "builtin",
            Identity::Bound { .. } => "bound",
            Identity::Unbound { impostor: false, .. } => "unbound",
            Identity::Unbound { impostor: true, .. } => "impostor",
            Identity::Mismatch { .. } => "mismatch",
        }
    }

    #[test]
    fn a_name_earns_nothing_and_a_source_must_match_exactly() {
        for (tool, path, claimed, expected) in [
            ("write", "<builtin:write>", Some("/a.ts"), "builtin"),
            ("write", "builtin:write", None, "builtin"),
            ("write", "/a.ts", None, "impostor"),
            ("undo", "/a.ts", None, "unbound"),
            ("write", "/a.ts", Some("/a.ts"), "bound"),
            ("write", "/a.tsx", Some("/a.ts"), "mismatch"),
            ("write", "/A.ts", Some("/a.ts"), "mismatch"),
            ("write", "/./a.ts", Some("/a.ts"), "mismatch"),
        ] {
            assert_eq!(identify(&mut ToolSources::new(Host::Omp, Trust::Any), tool, path, claimed), expected, "{path}");
        }
    }

    #[test]
    fn a_takeover_is_told_from_a_provider_that_fell_silent() {
        let sources = &mut ToolSources::new(Host::Omp, Trust::Any);
        assert_eq!(identify(sources, "undo", "/a.ts", Some("/a.ts")), "bound");
        assert_eq!(identify(sources, "undo", "/a.ts", None), "unbound");
        assert_eq!(identify(sources, "undo", "/b.ts", None), "mismatch");
        assert_eq!(identify(sources, "undo", "/b.ts", Some("/b.ts")), "bound");
    }

    #[test]
    fn an_untrusted_claim_binds_nothing_and_erases_nothing() {
        let sources = &mut ToolSources::new(Host::Omp, Trust::Only(vec!["/a.ts".into()]));
        assert_eq!(identify(sources, "undo", "/b.ts", Some("/b.ts")), "unbound");
        assert_eq!(identify(sources, "undo", "/a.ts", Some("/a.ts")), "bound");
        assert_eq!(identify(sources, "undo", "/b.ts", Some("/b.ts")), "mismatch");
        assert_eq!(identify(sources, "undo", "/a.ts", Some("/b.ts")), "unbound");
    }
}
