//! A projection that other code made, as the path rules take it.

use super::{Kind, Projection, Quirk, is_file_tool};
use crate::disk::Platform;

/// `described` says whether anything describes `tool`. A projector cannot say, so there it is so for a file tool's name.
pub fn provided(tool: &str, json: &str, described: Option<bool>, platform: Platform) -> Projection {
    match Projection::from_json(json, platform) {
        Err(cause) => Projection::unknown(format!("its projection is malformed: {cause}")),
        Ok(projection) if projection.kind == Kind::Unknown && !described.unwrap_or_else(|| is_file_tool(tool)) => {
            Projection { quirk: Quirk::Undescribed, ..projection }
        }
        Ok(projection) => projection,
    }
}
