//! Projections as JSON: ours on the way out, and other code's on the way in.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Access, CommandLine, Files, Projection, Staged, Subtree, Target};
use crate::disk::{Location, Platform};
use crate::ignoring::IgnoreRules;

/// How the public form sorts projections.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Observation,
    Mutation,
    Execution,
    /// A provider leaves the call to the host's own tool.
    Native,
    Unknown,
}

#[derive(Serialize)]
struct PublicProjection<'a> {
    kind: Kind,
    paths: Vec<&'a str>,
    broad: bool,
    targets: Vec<PublicTarget<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    delegate: Option<&'a str>,
    #[serde(flatten)]
    line: Option<PublicLine<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commands: Option<&'a [Vec<Option<String>>]>,
}

/// What `from_json` needs in order to read the line again.
#[derive(Serialize)]
struct PublicLine<'a> {
    command: &'a str,
    cwd: Cow<'a, str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    env: BTreeMap<&'a str, &'a str>,
}

#[derive(Serialize)]
struct PublicTarget<'a> {
    path: &'a str,
    access: Access,
    subtree: bool,
    #[serde(rename = "namesOnly", skip_serializing_if = "std::ops::Not::not")]
    names_only: bool,
}

impl Serialize for Projection {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (kind, targets, reason) = self.public_parts();
        let mut seen = foldhash::HashSet::default();
        // A reader of version 1 could take an execution's paths for all that it touches.
        let listed = targets.iter().filter(|_| kind != Kind::Execution);
        let paths = listed.map(|target| target.path.as_str()).filter(|path| seen.insert(*path)).collect();
        let targets: Vec<_> = targets
            .iter()
            .map(|target| PublicTarget {
                path: &target.path,
                access: target.access,
                subtree: target.subtree.is_some(),
                names_only: target.names_only,
            })
            .collect();
        let broad = matches!(kind, Kind::Unknown | Kind::Execution) || targets.iter().any(|target| target.subtree);
        let delegate = if let Self::Delegate { tool, .. } = self { Some(tool.as_str()) } else { None };
        let command = if let Self::Command(command) = self { Some(command) } else { None };
        let commands = command.and_then(|command| Some(command.shown.as_ref()?.commands.as_slice()));
        let line = command.and_then(|command| {
            let env = command.variables.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
            Some(PublicLine { command: &command.text, cwd: command.cwd.as_ref()?.native(Platform::CURRENT), env })
        });
        PublicProjection { kind, paths, broad, targets, reason, delegate, line, commands }.serialize(serializer)
    }
}

impl Projection {
    pub const APPLIES_STAGED: &str =
        "it applies a staged edit, and does not name its files; make the change with `edit`";

    /// The kind, the targets and the reason that the public form shows.
    pub fn public_parts(&self) -> (Kind, Cow<'_, [Target]>, Option<&str>) {
        let without_targets = |kind, reason| (kind, Cow::default(), reason);
        match self {
            Self::Files(files) | Self::Staged(Staged::Hold(files)) => {
                let kind = if files.is_mutation { Kind::Mutation } else { Kind::Observation };
                (kind, files.targets.as_slice().into(), files.widened.as_deref())
            }
            Self::Delegate { projection, .. } | Self::HostUrl { projection, .. } => projection.public_parts(),
            Self::AnyFile(reason) => (Kind::Observation, vec![Target::whole_disk()].into(), Some(reason)),
            Self::StartsAgent(files) => (Kind::Execution, files.targets.as_slice().into(), files.widened.as_deref()),
            Self::Execution | Self::UnreadableCommand(_) => without_targets(Kind::Execution, None),
            Self::Command(command) => {
                (Kind::Execution, command.shown.as_ref().map_or(&[][..], |shown| &shown.targets).into(), None)
            }
            Self::Staged(Staged::Discard) => without_targets(Kind::Observation, None),
            Self::Staged(Staged::Apply) => without_targets(Kind::Unknown, Some(Self::APPLIES_STAGED)),
            Self::Undescribed(reason)
            | Self::MayRunCommands(reason)
            | Self::Unknown(reason)
            | Self::PartlyKnown(reason, _) => without_targets(Kind::Unknown, Some(reason)),
        }
    }

    pub fn kind(&self) -> Kind {
        self.public_parts().0
    }

    /// Reads what a provider or a projector returned. `None` leaves the call to the host's own tool.
    ///
    /// Other keys are let through, since a later version of the format may add optional ones.
    pub fn from_json(json: &str, cwd: &Location, platform: Platform) -> Result<Option<Self>, String> {
        let given = serde_json::from_str::<Value>(json).ok().filter(Value::is_object).ok_or("it is not an object")?;
        let kind = given.get("kind").unwrap_or(&Value::Null);
        let kind = kind
            .as_str()
            .and_then(|_| Kind::deserialize(kind).ok())
            .ok_or_else(|| format!("its kind is {}", kind.to_string().trim_matches('"')))?;
        let reason = optional::<String>(&given, "reason", "a string")?;
        let projection = match kind {
            Kind::Native => return Ok(None),
            Kind::Execution => {
                line_of(&given, cwd, platform)?.map_or(Self::Execution, |line| Self::Command(line.into()))
            }
            Kind::Unknown => Self::Unknown(reason.unwrap_or("its provider cannot tell which files it touches".into())),
            Kind::Observation | Kind::Mutation => {
                let is_mutation = kind == Kind::Mutation;
                Self::Files(Files {
                    is_mutation,
                    targets: targets_of(&given, is_mutation, platform)?,
                    widened: reason,
                    ..Files::default()
                })
            }
        };
        Ok(Some(match optional(&given, "delegate", "a string")? {
            Some(tool) => Self::Delegate { tool, projection: projection.into() },
            None => projection,
        }))
    }
}

fn optional<T: for<'de> Deserialize<'de>>(object: &Value, key: &str, wanted: &str) -> Result<Option<T>, String> {
    Option::deserialize(object.get(key).unwrap_or(&Value::Null)).map_err(|_| format!("{key} must be {wanted}"))
}

/// A line starts in the working folder `cwd`, unless it names another.
fn line_of(given: &Value, cwd: &Location, platform: Platform) -> Result<Option<CommandLine>, String> {
    let Some(text) = optional(given, "command", "a string")? else { return Ok(None) };
    let folder = optional::<String>(given, "cwd", "a string")?.unwrap_or_default();
    let cwd = cwd.join(&folder, platform).map_err(|error| format!("cwd cannot be used, since {error}"))?;
    let variables = optional::<BTreeMap<_, _>>(given, "env", "an object of strings")?.into_iter().flatten().collect();
    Ok(Some(CommandLine { text, cwd: Some(cwd), variables, ..CommandLine::default() }))
}

/// `targets`, and the widest reading of each v1 path that they leave out.
fn targets_of(given: &Value, is_mutation: bool, platform: Platform) -> Result<Vec<Target>, String> {
    let listed = optional::<Vec<Value>>(given, "targets", "an array")?;
    let paths = optional::<Vec<String>>(given, "paths", "an array of strings")?;
    let broad = optional::<bool>(given, "broad", "a boolean")?;
    if listed.is_none() && (paths.is_none() || broad.is_none()) {
        return Err("it has neither `targets`, nor `paths` and `broad`".into());
    }
    let accesses: &[Access] =
        if is_mutation { &[Access::Read, Access::Write, Access::Delete] } else { &[Access::Read] };
    let read =
        |(index, target)| target_of(target, accesses, platform).map_err(|cause| format!("targets[{index}].{cause}"));
    let mut targets = listed.iter().flatten().enumerate().map(read).collect::<Result<Vec<_>, _>>()?;

    let subtree = (broad == Some(true)).then(Subtree::default);
    if targets.iter().all(|target| target.subtree.is_none()) {
        targets.iter_mut().for_each(|target| target.subtree = subtree.clone().map(Box::new));
    }
    let mut named: foldhash::HashSet<String> = targets.iter().map(|target| target.path.clone()).collect();
    for path in paths.into_iter().flatten().filter(|path| named.insert(path.clone())) {
        Location::parse(&path, platform).map_err(|error| format!("path {path:?}: {error}"))?;
        targets.extend(accesses.iter().map(|&access| Target::new(&path, access, subtree.clone())));
    }
    if subtree.is_some() && targets.is_empty() {
        return Err("it is broad, yet names no path".into());
    }
    Ok(targets)
}

fn target_of(given: &Value, accesses: &[Access], platform: Platform) -> Result<Target, String> {
    let path = given.get("path").and_then(Value::as_str).ok_or("path must be a string")?;
    Location::parse(path, platform).map_err(|error| format!("path must be absolute and usable, but {error}"))?;
    let subtree = given.get("subtree").and_then(Value::as_bool).ok_or("subtree must be a boolean")?;
    let access = accesses.iter().find(|access| given.get("access").is_some_and(|given| given == access.name()));
    let names = || accesses.iter().map(|access| access.name()).collect::<Vec<_>>().join(", ");
    let access = access.ok_or_else(|| {
        let is_change = given.get("access").is_some_and(|given| given == "write" || given == "delete");
        let why = if is_change { " (it is an observation, yet changes the file)" } else { "" };
        format!("access{why} must be one of: {}", names())
    })?;
    let names_only = optional(given, "namesOnly", "a boolean")? == Some(true);
    if names_only && *access != Access::Read {
        return Err("namesOnly is for a read alone".into());
    }
    let ignoring = (optional(given, "skipsIgnored", "a boolean")? == Some(true)).then_some(IgnoreRules::GIT);
    Ok(Target { names_only, ..Target::new(path, *access, subtree.then(|| Subtree::ignoring(ignoring))) })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn read(given: &Value) -> Result<Value, String> {
        Projection::from_json(&given.to_string(), &Location::default(), Platform::Linux)
            .map(|projection| json!(projection))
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
        let targets = json!([target("/a", true), target("/b", false)]);
        assert_eq!(
            read(&json!({ "kind": "observation", "broad": false, "targets": targets })).unwrap()["targets"],
            targets
        );
    }

    #[test]
    fn a_target_gets_credit_only_for_what_it_says() {
        let credit = |extra: Value| {
            let mut target = json!({ "path": "/a", "access": "read", "subtree": true });
            target.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
            let target = target_of(&target, &[Access::Read], Platform::Linux).unwrap();
            (target.names_only, target.subtree.unwrap().ignoring.is_some())
        };
        assert_eq!(credit(json!({})), (false, false));
        assert_eq!(credit(json!({ "namesOnly": false, "skipsIgnored": false })), (false, false));
        assert_eq!(credit(json!({ "namesOnly": true })), (true, false));
        assert_eq!(credit(json!({ "skipsIgnored": true })), (false, true));
    }

    #[test]
    fn the_seen_files_of_an_execution_are_not_its_paths() {
        let files = Files { targets: vec![Target::new("/a", Access::Read, None)], ..Files::default() };
        let shown = json!(Projection::StartsAgent(files));
        assert_eq!(
            (&shown["paths"], &shown["broad"], &shown["targets"][0]["path"]),
            (&json!([]), &json!(true), &json!("/a"))
        );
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
            (
                json!({ "kind": "mutation", "targets": [{ "path": "a", "access": "write", "subtree": false }] }),
                "absolute",
            ),
            (
                json!({ "kind": "mutation", "targets": [{ "path": "/a", "access": "write", "subtree": false, "namesOnly": true }] }),
                "namesOnly",
            ),
            (json!({ "kind": "mutation", "broad": false }), "neither"),
        ] {
            assert!(read(&given).unwrap_err().contains(cause), "{given}");
        }
    }
}
