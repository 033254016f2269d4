//! omp's `write`: a file, a member of an archive, a row of a database, or a device.

use serde_json::Value;

use super::{READ_AND_WRITE, WRITE, no_files, project_with, repairs};
use crate::projection::argument::{Field, within_name_limit};
use crate::projection::doubt::Doubt;
use crate::projection::footprint::Footprint;
use crate::projection::grammar::member::{ARCHIVE, DATABASE};
use crate::projection::grammar::url;
use crate::projection::hosts::Behaviour;
use crate::projection::lookup::{Found, Lookup};
use crate::projection::spelling::{self, brackets};
use crate::projection::{Host, Kind, Projection, Quirk};

pub fn project(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    repairs::check(input, Some("content"))?;
    let path = input.get("path")?;
    let written = path.text()?;
    // The spelling unwraps a second pair of brackets, as omp does.
    let name = brackets::inside(within_name_limit(&written)?).unwrap_or(&written);
    url::check_host_url(name, &url::WRITABLE_PREFIXES)?;
    match url::device(name) {
        Some(device) => run_device(device, input, lookup),
        None => Ok(files(name, &Lookup { spelling: spelling::OMP_WRITE, ..*lookup })?.into_projection(Kind::Mutation)),
    }
}

fn files(name: &str, lookup: &Lookup) -> Result<Footprint, Doubt> {
    let mut footprint = Footprint::new(lookup.platform());
    let whole = lookup.locate(name)?;
    let archives = ARCHIVE.candidates(name)?;
    for (index, archive) in archives.iter().enumerate() {
        let (at, found) = lookup.find(archive)?;
        if found == Found::File || index + 1 == archives.len() {
            footprint.file(&at, READ_AND_WRITE);
            return Ok(footprint);
        }
    }
    for database in DATABASE.candidates(name)? {
        let (at, found) = lookup.find(database)?;
        footprint.file(&at, READ_AND_WRITE);
        // SQLite keeps these beside the real file.
        let real = crate::disk::resolve(lookup.disk, &at).map_err(|error| Doubt::unusable_path(name, &error))?.real;
        for ending in ["-journal", "-wal", "-shm"].into_iter().filter(|_| found == Found::File) {
            footprint.file(&real.parent().unwrap_or_default().child(&[real.name(), ending].concat()), WRITE);
        }
    }
    // Where no candidate turns out to be a database, omp writes the whole name as a file.
    footprint.file(&whole, WRITE);
    Ok(footprint)
}

/// `xd://<tool>` runs that tool, with `content` as its JSON arguments.
fn run_device(device: &str, input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    let delegated = |arguments: &Value| {
        Ok(Projection { delegate: Some(device.into()), ..project_with(Host::Omp, device, arguments, lookup) })
    };
    match (device, Host::Omp.behaviour(device)) {
        ("resolve", _) => {
            let reason = "it applies a staged edit, and does not name its files; make the change with `edit`";
            Ok(Projection { quirk: Quirk::AppliesStaged, ..Projection::unknown(reason) })
        }
        ("reject", _) => Ok(Projection { quirk: Quirk::DiscardsStaged, ..no_files() }),
        ("propose" | "report_issue", _) => Ok(no_files()),
        (_, Some(Behaviour::OmpWrite | Behaviour::OmpEdit)) => {
            Err(Doubt::unclear(device, "is not a device; call that tool directly"))
        }
        (_, None | Some(Behaviour::Execute | Behaviour::Undescribed | Behaviour::NoFiles)) => delegated(&Value::Null),
        (_, Some(_)) => {
            let content = input.get("content")?;
            delegated(
                &serde_json::from_str(&content.text()?).map_err(|_| content.must_be("the tool's arguments as JSON"))?,
            )
        }
    }
}
