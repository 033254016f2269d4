//! Why a call's files cannot be named. Each message ends with what the model can do instead.

use super::{Projection, Quirk};
use crate::disk::PathError;
use crate::text::quoted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The input has the wrong shape, or is past a limit.
    Invalid(String),
    /// The host would accept it, or might, and could reach any file. A tool that only reads is widened instead.
    Unclear(String),
    /// As `Unclear`, for a plain URL with this prefix.
    HostUrl(&'static str, String),
}

impl Doubt {
    pub fn unclear(name: &str, cause_and_remedy: &str) -> Self {
        Self::Unclear(format!("{} {cause_and_remedy}", quoted(name)))
    }

    pub fn unusable_path(name: &str, error: &PathError) -> Self {
        Self::unclear(name, &format!("is not a usable path, since {error}; name the file by a plain path"))
    }

    pub fn into_projection(self) -> Projection {
        match self {
            Self::Invalid(reason) | Self::Unclear(reason) => Projection::unknown(reason),
            Self::HostUrl(prefix, reason) => {
                Projection { quirk: Quirk::HostUrl(prefix), ..Projection::unknown(reason) }
            }
        }
    }
}
