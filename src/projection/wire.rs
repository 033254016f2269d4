//! Projections as JSON: ours on the way out, and other code's on the way in.

use serde::{Deserialize, Serialize};

use super::{Access, Kind, Projection, Target};
use crate::disk::{Location, Platform};

#[derive(Serialize)]
struct Outgoing<'a> {
    kind: Kind,
    paths: Vec<&'a str>,
    broad: bool,
    targets: &'a [Target],
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

/// Other keys are let through: a later version of the format may add optional fields.
#[derive(Deserialize)]
struct Incoming {
    kind: Kind,
    paths: Option<Vec<String>>,
    broad: Option<bool>,
    targets: Option<Vec<Target>>,
    reason: Option<String>,
}

impl Serialize for Projection {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut seen = foldhash::HashSet::default();
        let paths = self.targets.iter().map(|target| target.path.as_str()).filter(|path| seen.insert(*path)).collect();
        let broad = matches!(self.kind, Kind::Unknown | Kind::Execution) || self.targets.iter().any(|one| one.subtree);
        Outgoing { kind: self.kind, paths, broad, targets: &self.targets, reason: self.reason.as_deref() }
            .serialize(serializer)
    }
}

impl Projection {
    /// Reads what a provider or a projector returned. The error says how it is malformed.
    pub fn from_json(json: &str, platform: Platform) -> Result<Self, String> {
        // Serde would also read a struct from an array.
        if !json.starts_with('{') {
            return Err("it is not an object".into());
        }
        let given: Incoming = serde_json::from_str(json).map_err(|error| error.to_string())?;
        let targets = match given.kind {
            Kind::Observation | Kind::Mutation => targets_of(given.kind, given.targets, given.paths, given.broad)?,
            Kind::Execution | Kind::Native | Kind::Unknown => Vec::new(),
        };
        for target in &targets {
            Location::parse(&target.path, platform).map_err(|error| format!("path {:?}: {error}", target.path))?;
            if given.kind == Kind::Observation && target.access != Access::Read {
                return Err(format!("it is an observation, yet changes {:?}", target.path));
            }
        }
        let unexplained =
            || (given.kind == Kind::Unknown).then(|| "its provider cannot tell which files it touches".into());
        Ok(Self { reason: given.reason.or_else(unexplained), ..Self::new(given.kind, targets) })
    }
}

/// `targets`, and the widest reading of each v1 path that they leave out.
fn targets_of(
    kind: Kind,
    targets: Option<Vec<Target>>,
    paths: Option<Vec<String>>,
    broad: Option<bool>,
) -> Result<Vec<Target>, String> {
    if targets.is_none() && (paths.is_none() || broad.is_none()) {
        return Err("it has neither `targets`, nor `paths` and `broad`".into());
    }
    let mut targets = targets.unwrap_or_default();
    let accesses: &[Access] =
        if kind == Kind::Mutation { &[Access::Read, Access::Write, Access::Delete] } else { &[Access::Read] };
    let subtree = broad == Some(true);
    if subtree && !targets.iter().any(|target| target.subtree) {
        for target in &mut targets {
            target.subtree = true;
        }
    }
    let mut named: foldhash::HashSet<String> = targets.iter().map(|target| target.path.clone()).collect();
    for path in paths.unwrap_or_default().into_iter().filter(|path| named.insert(path.clone())) {
        targets.extend(accesses.iter().map(|&access| Target { path: path.clone(), access, subtree, ignoring: None }));
    }
    if subtree && targets.is_empty() {
        return Err("it is broad, yet names no path".into());
    }
    Ok(targets)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn read(given: &Value) -> Result<Value, String> {
        Projection::from_json(&given.to_string(), Platform::Linux).map(|projection| json!(projection))
    }

    #[test]
    fn a_v1_mutation_reads_writes_and_deletes_each_path() {
        let targets =
            ["read", "write", "delete"].map(|access| json!({ "path": "/a", "access": access, "subtree": true }));
        assert_eq!(
            read(&json!({ "kind": "mutation", "paths": ["/a", "/a"], "broad": true, "later": 1 })),
            Ok(json!({ "kind": "mutation", "paths": ["/a"], "broad": true, "targets": targets }))
        );
    }

    #[test]
    fn v1_fields_that_say_more_than_the_targets_widen_them() {
        let target = |path, subtree| json!({ "path": path, "access": "read", "subtree": subtree });
        let given =
            json!({ "kind": "observation", "paths": ["/a", "/b"], "broad": true, "targets": [target("/a", false)] });
        assert_eq!(read(&given).unwrap()["targets"], json!([target("/a", true), target("/b", true)]));
    }

    #[test]
    fn a_malformed_projection_says_why() {
        let write = json!([{ "path": "/a", "access": "write", "subtree": false }]);
        for (given, cause) in [
            (json!(["mutation", [], false, [], null]), "not an object"),
            (json!({ "kind": "harmless" }), "harmless"),
            (json!({ "kind": "mutation" }), "neither"),
            (json!({ "kind": "mutation", "paths": ["/a"] }), "neither"),
            (json!({ "kind": "mutation", "paths": [], "broad": true }), "names no path"),
            (json!({ "kind": "mutation", "paths": ["a"], "broad": false }), "not an absolute path"),
            (json!({ "kind": "mutation", "targets": [{ "path": "/a", "access": "write" }] }), "subtree"),
            (json!({ "kind": "observation", "targets": write }), "yet changes"),
        ] {
            assert!(read(&given).unwrap_err().contains(cause), "{given}");
        }
    }
}
