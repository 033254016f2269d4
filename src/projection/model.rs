//! What a projection is.

use serde::{Deserialize, Serialize};

use crate::disk::IgnoreRules;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    Read,
    Write,
    Delete,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// Absolute, in the platform's spelling, with its symlinks kept.
    pub path: String,
    pub access: Access,
    pub subtree: bool,
    /// What the tool passes over in a subtree. Known only for built-ins.
    #[serde(skip)]
    pub ignoring: Option<IgnoreRules>,
}

/// What the path rules need to know beyond the kind and the targets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quirk {
    #[default]
    None,
    /// Nothing describes this tool, whatever its input. So `unchecked` may excuse it by name.
    Undescribed,
    /// A read that could show any file, and so names the root of the disk.
    Boundless,
    /// As `Boundless` or unknown, but confined to what the host keeps behind this URL prefix, which `unchecked` may name.
    HostUrl(&'static str),
    /// The targets change only when a later call applies them.
    Stages,
    /// Applies what an earlier call staged. The kind is unknown, since this call names no file.
    AppliesStaged,
    /// Drops what an earlier call staged.
    DiscardsStaged,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Projection {
    pub kind: Kind,
    pub targets: Vec<Target>,
    /// Why it is unknown, or why it is wider than the input reads.
    pub reason: Option<String>,
    pub quirk: Quirk,
    /// The tool that really runs, where the one called only passes the call on.
    pub delegate: Option<String>,
}

impl Projection {
    pub fn new(kind: Kind, targets: Vec<Target>) -> Self {
        Self { kind, targets, reason: None, quirk: Quirk::None, delegate: None }
    }

    pub fn unknown(reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..Self::new(Kind::Unknown, Vec::new()) }
    }
}
