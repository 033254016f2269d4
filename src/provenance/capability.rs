//! A claim of capabilities grants nothing. It only bounds which projections are believed.

use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};

use crate::hosts::Host;
use crate::projection::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Capability {
    Observation,
    Mutation,
    Execution,
    /// The tool may hand a call to the host's own tool of its name.
    NativeUrl,
}

impl Capability {
    pub fn named(name: &str) -> Option<Self> {
        Self::deserialize(StrDeserializer::<Error>::new(name)).ok()
    }

    pub fn needed_for(kind: Kind) -> Option<Self> {
        match kind {
            Kind::Observation => Some(Self::Observation),
            Kind::Mutation => Some(Self::Mutation),
            Kind::Execution => Some(Self::Execution),
            Kind::Native => Some(Self::NativeUrl),
            Kind::Unknown => None,
        }
    }

    /// A mutation may read its files, so a call that only reads is within that claim.
    fn covers(self, needed: Self) -> bool {
        self == needed || (self, needed) == (Self::Mutation, Self::Observation)
    }
}

pub fn believed_kinds(tool: &str, claimed: &[Capability], host: Host) -> Vec<Kind> {
    let all = [Kind::Observation, Kind::Mutation, Kind::Execution, Kind::Native, Kind::Unknown];
    all.into_iter().filter(|kind| doubt_of(*kind, tool, claimed, host).is_none()).collect()
}

/// Why a provider's projection of this kind is not believed, if it is not. Whoever reads the rest checks its form.
pub fn doubt(kind: &str, tool: &str, claimed: &[Capability], host: Host) -> Option<String> {
    match Kind::deserialize(StrDeserializer::<Error>::new(kind)) {
        Ok(kind) => doubt_of(kind, tool, claimed, host),
        Err(_) => Some(format!("its provider's projection is malformed: its kind is {kind}")),
    }
}

fn doubt_of(kind: Kind, tool: &str, claimed: &[Capability], host: Host) -> Option<String> {
    match Capability::needed_for(kind)? {
        needed if !claimed.iter().any(|capability| capability.covers(needed)) => Some(format!(
            "its provider's projection needs the capability {}, which the tool does not claim",
            serde_json::json!(needed)
        )),
        Capability::NativeUrl if !host.has_builtin(tool) => {
            Some(format!("its provider leaves it to the host, which has no tool named {tool:?}"))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Capability::{Execution, Mutation, NativeUrl, Observation};
    use super::*;

    fn is_believed(tool: &str, kind: &str, claimed: Capability) -> bool {
        doubt(kind, tool, &[claimed], Host::Omp).is_none()
    }

    #[test]
    fn each_kind_is_believed_only_under_its_own_claim() {
        for (kind, enough) in [
            ("observation", &[Observation, Mutation][..]),
            ("mutation", &[Mutation]),
            ("execution", &[Execution]),
            ("native", &[NativeUrl]),
            ("harmless", &[]),
        ] {
            for claimed in [Observation, Mutation, Execution, NativeUrl] {
                assert_eq!(is_believed("write", kind, claimed), enough.contains(&claimed), "{kind} under {claimed:?}");
            }
        }
    }

    #[test]
    fn native_needs_a_builtin_of_the_same_name() {
        assert!(is_believed("write", "native", NativeUrl));
        assert!(!is_believed("undo", "native", NativeUrl));
    }
}
