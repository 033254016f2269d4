//! The tools that give a line to a shell.

use super::lookup::Lookup;
use crate::disk::Location;
use crate::projection::input::Field;
use crate::projection::{CommandLine, Dialect, Projection, ProjectionError};

pub type Shell = fn(&Field, &Lookup) -> Result<CommandLine, ProjectionError>;

/// Whatever its input, such a tool executes, so one that cannot be read is still an execution.
pub fn project(shell: Shell, input: Result<Field, ProjectionError>, lookup: &Lookup) -> Projection {
    match input.and_then(|input| shell(&input, lookup)) {
        Ok(command) => Projection::Command(command.into()),
        Err(error) => Projection::UnreadableCommand(error.to_string()),
    }
}

/// Mirrors pi's `tools/bash.js`, which starts a new `bash -c` in the working folder for each call.
pub fn bash(input: &Field, lookup: &Lookup) -> Result<CommandLine, ProjectionError> {
    let text = input.get("command")?.text()?.into_owned();
    Ok(CommandLine { text, cwd: Some(lookup.workspace.cwd.clone()), ..CommandLine::default() })
}

/// Mirrors `execute` in omp's `tools/bash.ts`.
pub fn omp_bash(input: &Field, lookup: &Lookup) -> Result<CommandLine, ProjectionError> {
    let env = input.get("env")?;
    let variable = |name: String| env.get(&name)?.text().map(String::from).map(|value| (name.clone(), value));
    let names = if env.is_given() { env.keys()? } else { Vec::new() };
    Ok(CommandLine {
        cwd: omp_folder(&input.get("cwd")?.optional_text()?, lookup),
        variables: names.into_iter().map(variable).collect::<Result<_, _>>()?,
        dialect: Dialect::Omp,
        ..bash(input, lookup)?
    })
}

/// Mirrors `resolveToCwd` in omp's `tools/path-utils.ts`. Only omp knows where one of its URLs leads.
fn omp_folder(name: &str, lookup: &Lookup) -> Option<Location> {
    let is_url = name.contains("local:/") || (name.contains("://") && !name.starts_with("file://"));
    if is_url { None } else { lookup.locate(name).ok() }
}

pub fn powershell(_: &Field, _: &Lookup) -> Result<CommandLine, ProjectionError> {
    Err(ProjectionError::Invalid("it is for PowerShell, and only bash's language is known".into()))
}

pub fn typing(_: &Field, _: &Lookup) -> Result<CommandLine, ProjectionError> {
    Err(ProjectionError::Invalid("it goes to a terminal that is already running, whose state is not known".into()))
}
