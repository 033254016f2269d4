//! Each behaviour in the table of hosts, from a call's input to its targets.

mod compound;
mod edit;
mod one_path;
mod read;
mod repairs;
mod search;
#[cfg(test)]
mod tests;
mod write;

pub use search::expand_scope;

use super::argument::{Argument, Field};
use super::doubt::Doubt;
use super::footprint::Footprint;
use super::hosts::{Behaviour, Host};
use super::lookup::Lookup;
use super::{Access, Kind, Projection, Quirk};
use crate::disk::{Disk, Location, Platform, Workspace};
use crate::text::quoted;

const READ: &[Access] = &[Access::Read];
const WRITE: &[Access] = &[Access::Write];
const READ_AND_WRITE: &[Access] = &[Access::Read, Access::Write];

/// The files that `host`'s built-in `tool` would touch. It looks at the disk, and changes nothing.
pub fn project(host: Host, tool: &str, input: &impl Argument, disk: &dyn Disk, workspace: &Workspace) -> Projection {
    project_with(host, tool, input, &Lookup { disk, workspace, spelling: host.spelling() })
}

type Projector<'a> = &'a dyn Fn(&Field, &Lookup) -> Result<Projection, Doubt>;

fn project_with(host: Host, tool: &str, input: &dyn Argument, lookup: &Lookup) -> Projection {
    let mutation = |project: Projector| project(&Field::new("input", input)?, lookup);
    let observation = |project: Projector| mutation(project).or_else(|doubt| widen(doubt, lookup));
    let projected = match host.behaviour(tool).unwrap_or(Behaviour::Undescribed) {
        Behaviour::Read => observation(&one_path::read),
        Behaviour::List => observation(&one_path::list),
        Behaviour::Search(engine) => observation(&|input, lookup| one_path::search(engine, input, lookup)),
        Behaviour::Write => mutation(&one_path::write),
        Behaviour::Edit => mutation(&one_path::edit),
        Behaviour::ApplyPatch => mutation(&edit::apply_patch_as_written),
        Behaviour::OmpRead => observation(&read::project),
        Behaviour::OmpWrite => mutation(&write::project),
        Behaviour::OmpEdit => mutation(&edit::in_any_mode),
        Behaviour::OmpGrep => observation(&search::grep),
        Behaviour::OmpGlob => observation(&search::glob),
        Behaviour::AstGrep => observation(&search::ast_grep),
        Behaviour::AstEdit => mutation(&search::ast_edit),
        Behaviour::Execute => Ok(Projection::new(Kind::Execution, Vec::new())),
        Behaviour::NoFiles => Ok(no_files()),
        Behaviour::Undescribed => {
            let (tool, host) = (quoted(tool), host.name());
            let reason =
                format!("nothing says which files the tool {tool} touches; use one of {host}'s own file tools");
            Ok(Projection { quirk: Quirk::Undescribed, ..Projection::unknown(reason) })
        }
    };
    projected.unwrap_or_else(Doubt::into_projection)
}

fn no_files() -> Projection {
    Projection::new(Kind::Observation, Vec::new())
}

/// A tool that only reads stays an observation, of everything. Windows has no one root to name.
fn widen(doubt: Doubt, lookup: &Lookup) -> Result<Projection, Doubt> {
    let (quirk, reason) = match doubt {
        _ if lookup.platform() == Platform::Windows => return Err(doubt),
        Doubt::Invalid(_) => return Err(doubt),
        Doubt::Unclear(reason) => (Quirk::Boundless, reason),
        Doubt::HostUrl(prefix, reason) => (Quirk::HostUrl(prefix), reason),
    };
    let mut footprint = Footprint::new(lookup.platform());
    footprint.subtree(&Location::default(), READ, None);
    footprint.widened = Some(reason);
    Ok(Projection { quirk, ..footprint.into_projection(Kind::Observation) })
}
