//! The answers that the evaluator gives.

use serde::Serialize;

use crate::projection::Access;

/// In rising severity: where several scopes refuse a name, the greatest is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Budget,
    Unknown,
    Allow,
    Deny,
    Stale,
}

/// A verdict and what lies behind it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Decision {
    /// Why the tool is refused; `None` permits it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// Where the rule stands in its scope, and its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// Which of the nested scopes holds the rule; the outermost is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access: Option<Access>,
    /// What happened and what to do instead, for the model.
    pub advice: String,
    /// The protocol fixes the error message for a scope of plain names, so there the advice is left out of it.
    pub terse: bool,
}

/// A decision that has a reason.
pub type Refusal = Decision;

impl Decision {
    pub fn refusal(reason: Reason, rule: Option<String>, advice: String) -> Refusal {
        Self { reason: Some(reason), rule, advice, ..Self::default() }
    }

    pub fn stale() -> Refusal {
        Self::refusal(Reason::Stale, None, "The call has ended, and its rights with it.".into())
    }
}
