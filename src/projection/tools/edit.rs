//! omp's `edit` in each of its modes, and senpi's `apply_patch`.

use super::{READ_AND_WRITE, WRITE, repairs};
use crate::disk::Location;
use crate::projection::argument::{Field, Shape, within_name_limit};
use crate::projection::doubt::Doubt;
use crate::projection::footprint::Footprint;
use crate::projection::grammar::patch::{Grammar, grammar_of, may_be_patch};
use crate::projection::grammar::{Action, Change, apply_patch, hashline, sloppy};
use crate::projection::lookup::{Found, Lookup};
use crate::projection::spelling::{self, spaces};
use crate::projection::{Access, Kind, Projection};

/// Covers every mode that could accept the input, since the call does not say which is active.
pub fn in_any_mode(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    let mut edit = Edit::new(Lookup { spelling: spelling::OMP_EDIT, ..*lookup });
    let first_text = repairs::check(input, Some("input"))?;
    let patch = input.get("input")?;
    if patch.is_given() {
        edit.add_patch(&patch.text()?)?;
    } else {
        // omp takes the first string under any key for the patch.
        first_text.filter(|text| may_be_patch(text)).map_or(Ok(()), |text| edit.add_patch(&text))?;
    }
    // The engine's own second name for it.
    let alias = input.get("_input")?;
    if alias.is_given() {
        edit.add_patch(&alias.text()?)?;
    }
    // `path` alone means nothing: omp's hooks add one to a patch, and its engine ignores it.
    let (replaces, entries) = (input.get("old_string")?.is_given(), input.get("edits")?);
    if replaces || entries.is_given() {
        let target = input.get("path")?;
        let name = target.text()?;
        if replaces {
            edit.add_all(&[(&name, Action::Update)])?;
        }
        if entries.is_given() {
            edit.add_entries(&name, &entries)?;
        }
    }
    if edit.footprint.is_empty() {
        let reason =
            "the call holds no edit; give `input`, or `path` with `old_string` or `edits`, as the tool describes";
        return Err(Doubt::Invalid(reason.into()));
    }
    Ok(edit.footprint.into_projection(Kind::Mutation))
}

pub fn apply_patch_as_written(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    let field = if matches!(input.shape, Shape::Text(_)) { None } else { Some(input.get("input")?) };
    let patch = field.as_ref().unwrap_or(input).text()?;
    let mut edit = Edit::new(Lookup { spelling: spelling::AS_WRITTEN, ..*lookup });
    for (name, action) in apply_patch::parse(&patch)? {
        edit.add(&edit.lookup.locate(name)?, action)?;
        // omp keeps white space around a name here. Whether senpi does is not known, so both readings count.
        let trimmed =
            if let Action::MoveTo(destination) = action { Action::MoveTo(spaces::trim(destination)) } else { action };
        edit.add(&edit.lookup.locate(spaces::trim(name))?, trimmed)?;
    }
    Ok(edit.footprint.into_projection(Kind::Mutation))
}

struct Edit<'a> {
    lookup: Lookup<'a>,
    footprint: Footprint,
}

impl<'a> Edit<'a> {
    fn new(lookup: Lookup<'a>) -> Self {
        Self { lookup, footprint: Footprint::new(lookup.platform()) }
    }

    fn add_patch(&mut self, patch: &str) -> Result<(), Doubt> {
        repairs::check_text(patch)?;
        match grammar_of(patch)? {
            Grammar::ApplyPatch => self.add_all(&apply_patch::parse(patch)?),
            Grammar::Sloppy => self.add_all(&sloppy::parse(patch)?),
            Grammar::Hashline => {
                let changes = hashline::parse(patch)?;
                let shortened: Vec<Option<String>> =
                    changes.iter().map(|(name, _)| self.relative_to_cwd(name)).collect();
                let reread =
                    changes.iter().zip(&shortened).filter_map(|(&(_, action), name)| Some((name.as_deref()?, action)));
                self.add_all(&changes.iter().copied().chain(reread).collect::<Vec<_>>())
            }
        }
    }

    /// omp shortens an absolute header under the cwd as text, and reads the result anew: `<cwd>/~x` becomes `~x`.
    fn relative_to_cwd(&self, name: &str) -> Option<String> {
        let at = Location::parse(name, self.lookup.platform()).ok()?;
        Some(at.names_from(&self.lookup.workspace.cwd)?.collect::<Vec<_>>().join("/"))
    }

    /// The `edits` of patch mode, which replace mode reads as a batch if they have an `old_string`.
    fn add_entries(&mut self, name: &str, entries: &Field) -> Result<(), Doubt> {
        let mut steps = Vec::new();
        for entry in entries.elements()? {
            let entry = entry?;
            repairs::check(&entry, Some("diff"))?;
            let op = entry.get("op")?;
            let action = match &*op.optional_text()? {
                "create" => Action::Create,
                "delete" => Action::Delete,
                "update" | "" => Action::Update,
                _ => return Err(op.must_be("\"create\", \"update\" or \"delete\"")),
            };
            if entry.get("old_string")?.is_given() {
                self.add_all(&[(name, Action::Update)])?;
            }
            let rename = entry.get("rename")?;
            steps.push((action, within_name_limit(&rename.optional_text()?)?.to_owned()));
        }
        let changes = steps.iter().flat_map(|(action, destination)| {
            let moves = !destination.is_empty();
            [
                (!moves || repairs::may_be_dropped(destination) || *action != Action::Update).then_some(*action),
                moves.then_some(Action::MoveTo(destination)),
            ]
        });
        self.add_all(&changes.flatten().map(|action| (name, action)).collect::<Vec<_>>())
    }

    /// Refuses a missing file: omp would take another whose path ends the same, or one that the session read earlier.
    fn add_all(&mut self, changes: &[Change]) -> Result<(), Doubt> {
        // The first mention of a spelling settles its file for the rest of the call.
        let mut settled = foldhash::HashMap::<&str, Location>::default();
        let mut done = foldhash::HashSet::default();
        for &(name, action) in changes.iter().filter(|&change| done.insert(change)) {
            let at = match settled.get(name) {
                Some(at) => at.clone(),
                None if action == Action::Create => self.lookup.locate(name)?,
                None => match self.lookup.find(name)? {
                    (at, Found::File) => at,
                    _ => return Err(Doubt::unclear(name, MISSING)),
                },
            };
            self.add(&at, action)?;
            settled.insert(name, at);
        }
        Ok(())
    }

    fn add(&mut self, at: &Location, action: Action) -> Result<(), Doubt> {
        let accesses = match action {
            Action::Create => WRITE,
            Action::Update => READ_AND_WRITE,
            Action::Delete | Action::MoveTo(_) => &[Access::Read, Access::Delete],
        };
        self.footprint.file(at, accesses);
        if let Action::MoveTo(destination) = action {
            self.footprint.file(&self.lookup.locate(destination)?, WRITE);
        }
        Ok(())
    }
}

const MISSING: &str = "is not an existing file, and the edit could land on another of that name; give the exact path, or create it with `write`";
