//! `cd`, `pushd` and `popd`.

use super::Walker;
use super::commands::Call;
use super::state::{Outcome, Place, State, Value};
use crate::disk::{EntryKind, Location, resolve, resolve_text};
use crate::shell::Word;
use crate::shell::programs::LONGEST_FOLDER;

/// With more folders on the stack of `pushd`, the working folder counts as not known.
const DEEPEST_STACK: usize = 16;
/// So does one of more names than this, since each later `cd` and path would look all of them up.
const DEEPEST_FOLDER: usize = 64;

impl Walker<'_> {
    pub(super) fn change_folder(&mut self, name: &str, call: Call, state: &State) -> Outcome {
        self.note_set("PWD");
        let here = state.places.first().cloned().unwrap_or_default();
        let arguments = call.words.get(1..).unwrap_or_default();
        let options = arguments.iter().take_while(|word| name == "cd" && (word.is("-L") || word.is("-P"))).count();
        let (options, operands) = arguments.split_at(options);
        let operands = operands.split_first().filter(|(first, _)| first.is("--")).map_or(operands, |(_, rest)| rest);
        let mut stack = here.stack.clone();
        let variable = |name| self.value(name, state).text().map(str::to_owned);
        let path = match (name, operands) {
            ("popd", []) if stack.is_empty() && here.folder.is_some() => return Outcome::same(state.clone()),
            ("popd", []) => stack.pop().flatten().map(|folder| self.context.spelling(&folder).into_owned()),
            ("cd", []) => variable("HOME"),
            ("cd", [dash]) if dash.is("-") => variable("OLDPWD"),
            ("cd" | "pushd", [path]) if !path.prefix().starts_with(['-', '+']) => path.known().map(str::to_owned),
            _ => None,
        };
        if name == "pushd" {
            stack.push(here.folder.clone());
        }
        let searches = |path: &str| state.get("CDPATH").is_some() && !path.starts_with('/');
        let is_followed = !state.has_odd_options && stack.len() <= DEEPEST_STACK && state.get("DIRSTACK").is_none();
        let absolute = path
            .filter(|path| is_followed && !searches(path))
            .and_then(|path| self.context.absolute(here.folder.as_ref(), &path).ok());
        let folders = absolute.and_then(|absolute| self.destinations(&absolute, options.iter().any(|it| it.is("-P"))));
        let mut moved = state.clone();
        for name in ["PWD", "OLDPWD"].into_iter().filter(|name| state.get(name).is_some()) {
            moved.set(name, Value::Unknown, false);
        }
        let Some(folders) = folders else { return Outcome::new(moved.at(Place::default()), state.clone()) };
        let is_sure = matches!(folders.as_slice(), [only] if self.can_surely_enter(only));
        let place = |folder| Place { folder: Some(folder), previous: here.folder.clone(), stack: stack.clone() };
        moved.places = folders.into_iter().map(place).collect();
        let mut outcome = Outcome::new(moved, state.clone());
        outcome.failure.is_reached = !is_sure;
        outcome
    }

    /// The shell takes `..` as text, but falls back on following links first, and may have started in either spelling.
    fn destinations(&self, absolute: &str, is_physical: bool) -> Option<Vec<Location>> {
        let logical = Location::parse(absolute, self.context.platform)
            .ok()
            .filter(|it| it.as_str().len() < LONGEST_FOLDER && it.names().count() <= DEEPEST_FOLDER)?;
        if !is_physical && !absolute.contains("..") {
            return Some(vec![logical]);
        }
        let disk = self.context.disk?;
        let real = resolve_text(disk, absolute).ok()?.real;
        Some(if is_physical {
            vec![real]
        } else if resolve(disk, &logical).ok()?.real == real {
            vec![logical]
        } else {
            vec![logical, real]
        })
    }

    fn can_surely_enter(&self, folder: &Location) -> bool {
        let Some(disk) = self.context.disk.filter(|_| !self.is_concurrent && !self.changes.has_unknown_program())
        else {
            return false;
        };
        resolve(disk, folder).is_ok_and(|found| {
            // A look inside fails if the folder may not be entered.
            found.entry.is_some_and(|entry| entry.kind == EntryKind::Folder)
                && disk.entry(&found.real.child("x")).is_ok()
                && !self.context.may_be_gone(folder)
                && !self.context.may_be_gone(&found.real)
        })
    }

    /// Where a wrapper that is told to run in `folder` gets to.
    pub(super) fn real_folder(&self, folder: &Word, state: &State) -> Option<Location> {
        let absolute = self.context.absolute(state.folder(), folder.known()?).ok()?;
        self.destinations(&absolute, false)?.pop()
    }
}
