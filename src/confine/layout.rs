//! The disk as a confined program is to see it: the right to each place at which that may change.

use std::collections::{BTreeMap, BTreeSet};

use super::{git, system};
use crate::disk::{Disk, EntryKind, Location, PathError, Step, resolve};
use crate::limits::LIST_ENTRIES;
use crate::rules::paths::{DiskView, Right, Rights, Surveyed, survey};
use crate::shell::Line;
use crate::verdict::CheckError;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    File(Right),
    /// The right holds for all beneath it that is no place of its own.
    Folder(Right),
    /// A folder that cannot be read, but through which a program must pass.
    Passage,
    /// An empty folder of the program's own, in place of a temporary one that it may not write.
    Temporary,
    /// A symlink, with its text.
    Link(String),
}

pub struct Layout {
    /// Every folder above a place is a place too, and comes before it.
    pub places: BTreeMap<Location, Place>,
    /// The folder in which the program starts.
    pub start: Location,
    /// Whether the program gets only the harmless devices.
    pub has_own_devices: bool,
}

struct Builder<'a> {
    rights: &'a Rights<'a>,
    view: &'a DiskView<'a>,
    places: BTreeMap<Location, Place>,
    /// The most that is left of a place and all beneath it, for a reason that the rules do not give under its own name.
    ceilings: BTreeMap<Location, Right>,
    system: Vec<Location>,
    temporary: Vec<Location>,
    /// The denied folders whose entries can be looked up: an exception may lift one, or a program must find it.
    passable: Vec<Location>,
    /// The repository, or else the working folder.
    project: &'a Location,
}

impl Layout {
    /// The paths that `line` names stay as the rules have them, even in a temporary folder.
    pub fn new(
        rights: &mut Rights<'_>,
        view: &DiskView<'_>,
        start: &Location,
        line: Option<&Line>,
    ) -> Result<Self, CheckError> {
        let project = view.repository()?.unwrap_or(view.real_cwd()?);
        let Surveyed { mut found, forbidden } = survey(rights, view)?;
        let mut builder = Builder {
            rights,
            view,
            places: BTreeMap::new(),
            ceilings: BTreeMap::new(),
            system: Vec::new(),
            temporary: Vec::new(),
            passable: Vec::new(),
            project,
        };
        let real_start = resolve(view.disk, start)?.real;
        for folder in forbidden {
            found.extend(builder.close(folder)?);
        }
        found.push(Location::default());
        if rights.has_allow_list() {
            let real = |at: Location| resolve(view.disk, &at).ok().map(|resolved| resolved.real);
            builder.system.extend(system::readable().filter_map(real).chain(system::readable()));
            builder.temporary = system::temporary_folders().filter_map(real).collect();
            found.extend(builder.system.clone());
            let seen = line.iter().flat_map(|line| &line.targets).map(|seen| &seen.target.path);
            let named = seen.chain(line.iter().flat_map(|line| &line.mentions).map(|mention| &mention.path));
            found.extend(named.filter_map(|path| real(system::parse(path)?)).chain(builder.temporary.clone()));
            found.extend([project, &real_start].into_iter().cloned().chain(view.workspace.home.clone().and_then(real)));
            let links = view.workspace.home.iter().chain([start]).flat_map(|folder| links_to(view.disk, folder));
            for link in links {
                builder.passable.extend(link.parent());
                found.push(link);
            }
        }
        builder.add_all(found)?;
        builder.add_folders_above(&real_start);
        if line.is_some_and(git::commits_by_path) {
            builder.show_tracked_files(&real_start)?;
        }
        builder.list_passages(&real_start)?;

        let Builder { mut places, temporary, .. } = builder;
        let is_worked_in = |folder: &Location| [&real_start, project, &Location::default()].contains(&folder);
        for folder in temporary.iter().filter(|folder| !is_worked_in(folder)) {
            if let Some(place) = places.get_mut(folder).filter(|place| **place != Place::Folder(Right::ReadAndWrite)) {
                *place = Place::Temporary;
            }
        }
        // No device can be opened through a mount that is not writable.
        let devices = system::parse("/dev").into_iter().flat_map(itself_and_above).find_map(|at| places.get(&at));
        let has_own_devices = rights.has_allow_list() || devices != Some(&Place::Folder(Right::ReadAndWrite));
        Ok(Self { places, start: start.clone(), has_own_devices })
    }
}

impl Builder<'_> {
    fn add_all(&mut self, mut pending: Vec<Location>) -> Result<(), CheckError> {
        let disk = self.view.disk;
        while let Some(at) = pending.pop() {
            let entry = match disk.entry(&at).map_err(PathError::from) {
                _ if system::needs_no_mount(&at) => continue,
                Ok(Some(entry)) if !self.places.contains_key(&at) => entry,
                Ok(_) => continue,
                Err(PathError::Forbidden) => {
                    pending.extend(self.close(at.parent().unwrap_or_default())?);
                    continue;
                }
                Err(error) => return Err(error.into()),
            };
            let is_systems = self.is_systems(&at);
            let is_shared = (at.parent().is_none() || self.temporary.contains(&at)) && !at.is_within(self.project);
            let (barred, is_mixed) = self.rights.left_by_bars(&at, entry, is_systems || is_shared);
            let place = if entry.kind == EntryKind::Symlink {
                // Nothing can be mounted on a link, so its target takes the deny.
                let target = resolve(disk, &at).ok().filter(|target| !self.project.is_within(&target.real));
                if let Some(target) = target.filter(|_| barred < Right::ReadAndWrite) {
                    let ceiling = self.ceilings.entry(target.real.clone()).or_insert(barred);
                    *ceiling = barred.min(*ceiling);
                    pending.push(target.real);
                }
                Place::Link(disk.read_link(&at).map_err(PathError::from)?)
            } else {
                let floor = if is_systems { Right::Read } else { Right::Nothing };
                let right = barred.min(self.rights.left_by_allows(&at, entry.kind)?.max(floor));
                if entry.kind == EntryKind::Folder { Place::Folder(right) } else { Place::File(right) }
            };
            if is_mixed {
                pending.extend(self.entries_of(&at)?);
                self.passable.push(at.clone());
            }
            self.places.insert(at, place);
            if self.places.len() > LIST_ENTRIES as usize {
                return Err(CheckError::TooManyEntries);
            }
        }
        Ok(())
    }

    /// A program could give itself the right to look into a folder of the user's own, and find a denied file there.
    /// So all of it is denied, and the folder is returned.
    fn close(&mut self, folder: Location) -> Result<Option<Location>, CheckError> {
        if self.view.real_cwd()?.is_within(&folder) {
            return if folder.is_within(self.project) { Err(PathError::Forbidden.into()) } else { Ok(None) };
        }
        let home = self.view.workspace.home.as_ref().and_then(|home| self.view.real_folder(home).ok());
        if !folder.is_within(self.project) && !home.is_some_and(|home| folder.is_within(&home)) {
            return Ok(None);
        }
        self.ceilings.insert(folder.clone(), Right::Nothing);
        Ok(Some(folder))
    }

    /// Lets git find each tracked file of a denied folder, so that it fails on one instead of recording its deletion.
    fn show_tracked_files(&mut self, start: &Location) -> Result<(), CheckError> {
        let is_closed = |place: &Place| *place == Place::Folder(Right::Nothing);
        let closed = self.places.iter().filter(|(at, place)| is_closed(place) && at.is_within(self.project));
        let mut folders = git::tracked_folders(self.view.disk, closed.map(|(at, _)| at))?;
        folders.retain(|at| itself_and_above(at.clone()).find_map(|at| self.places.get(&at)).is_some_and(is_closed));
        self.passable.extend(folders.iter().cloned());
        self.add_all(folders.into_iter().collect())?;
        self.add_folders_above(start);
        Ok(())
    }

    /// A project or a home folder may lie in a folder of the system's, as `/usr/src/app` does.
    fn is_systems(&self, at: &Location) -> bool {
        let own = [Some(self.project), self.view.workspace.home.as_ref()];
        self.system.iter().any(|folder| {
            at.is_within(folder) && !own.into_iter().flatten().any(|own| own.is_within(folder) && at.is_within(own))
        })
    }

    /// Finds the passages. In the project each entry of one is a place, since git takes a missing file for a deleted one.
    fn list_passages(&mut self, start: &Location) -> Result<(), CheckError> {
        let in_project = self.passages(start).into_iter().filter(|folder| folder.is_within(self.project));
        let entries = in_project.map(|folder| self.entries_of(&folder)).collect::<Result<Vec<_>, _>>()?;
        self.add_all(entries.concat())?;
        self.add_folders_above(start);
        for passage in self.passages(start) {
            self.places.insert(passage, Place::Passage);
        }
        Ok(())
    }

    /// Adds the folders that lie between places, each with the right of the one above it, and applies the ceilings.
    fn add_folders_above(&mut self, start: &Location) {
        let above = self.places.keys().filter_map(Location::parent).chain([start.clone()]);
        for folder in with_all_above(above) {
            let inherited = folder.parent().and_then(|parent| self.places.get(&parent).cloned());
            self.places.entry(folder).or_insert(inherited.unwrap_or(Place::Folder(Right::Nothing)));
        }
        for (at, place) in &mut self.places {
            let inherited = at.parent().and_then(|parent| self.ceilings.get(&parent));
            let Some(&ceiling) = inherited.into_iter().chain(self.ceilings.get(at)).min() else { continue };
            self.ceilings.insert(at.clone(), ceiling);
            if let Place::File(right) | Place::Folder(right) = place {
                *right = ceiling.min(*right);
            }
        }
    }

    fn passages(&self, start: &Location) -> BTreeSet<Location> {
        let is_needed = |at: &Location, place: &Place| match place {
            Place::File(right) | Place::Folder(right) => *right > Right::Nothing,
            Place::Link(_) => system::readable().any(|own| own == *at),
            Place::Passage | Place::Temporary => true,
        };
        let needed = self.places.iter().filter(|(at, place)| is_needed(at, place)).map(|(at, _)| at).chain([start]);
        let folders = with_all_above(needed.chain(&self.passable).cloned()).into_iter();
        folders.filter(|folder| self.places.get(folder) == Some(&Place::Folder(Right::Nothing))).collect()
    }

    fn entries_of(&self, folder: &Location) -> Result<Vec<Location>, CheckError> {
        let mut entries = Vec::new();
        let listed = self.view.disk.list(folder, &mut |name, _| {
            entries.push(folder.child(name));
            if entries.len() > LIST_ENTRIES as usize { Step::Stop } else { Step::Continue }
        });
        match listed.map_err(PathError::from) {
            _ if entries.len() > LIST_ENTRIES as usize => Err(CheckError::TooManyEntries),
            Ok(()) | Err(PathError::Forbidden) => Ok(entries),
            Err(error) => Err(error.into()),
        }
    }
}

/// The symlinks on the way to `folder`, each under its real name.
fn links_to(disk: &dyn Disk, folder: &Location) -> impl Iterator<Item = Location> {
    let is_link = |at: &Location| disk.entry(at).ok().flatten().is_some_and(|entry| entry.kind == EntryKind::Symlink);
    let hops = resolve(disk, folder).into_iter().flat_map(|resolved| resolved.hops);
    hops.filter_map(move |hop| itself_and_above(hop).filter(is_link).last())
}

fn with_all_above(places: impl Iterator<Item = Location>) -> BTreeSet<Location> {
    let mut all = BTreeSet::new();
    for place in places {
        itself_and_above(place).all(|at| all.insert(at));
    }
    all
}

pub fn itself_and_above(at: Location) -> impl Iterator<Item = Location> {
    std::iter::successors(Some(at), Location::parent)
}
