//! The folders that the patterns of one scope start from.

use smallvec::{SmallVec, smallvec};

use super::disk_view::DiskView;
use super::pattern::{Base, Effect};
use crate::disk::{Location, PathError};

/// Where relative patterns start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    WorkingFolder,
    /// A deny, an ask and an exception also hold from the top of the working folder's repository.
    WorkingFolderAndRepository,
    Folder(Location),
}

pub struct Bases<'a> {
    pub view: &'a DiskView<'a>,
    /// The origin as it was given.
    pub written: &'a Location,
    pub real: Location,
    repository: Option<&'a Location>,
}

impl<'a> Bases<'a> {
    pub fn new(origin: &'a Origin, view: &'a DiskView<'a>) -> Result<Self, PathError> {
        if let Origin::Folder(written) = origin {
            return Ok(Self { view, written, real: view.real_folder(written)?, repository: None });
        }
        let real = view.real_cwd()?;
        let repository = if *origin == Origin::WorkingFolder { None } else { view.repository()? };
        Ok(Self {
            view,
            written: &view.workspace.cwd,
            real: real.clone(),
            repository: repository.filter(|top| *top != real),
        })
    }

    /// The real folders that the rules of this base start from, in a list that has this effect.
    pub fn folders(&self, base: Base, effect: Effect) -> Result<SmallVec<[Location; 2]>, PathError> {
        let first = match base {
            Base::Anywhere | Base::Cwd(0) => self.real.clone(),
            Base::Root => Location::default(),
            _ => self.view.real_path(self.as_written(base)?)?,
        };
        let mut folders: SmallVec<_> = smallvec![first];
        match (base, self.repository.filter(|_| effect != Effect::Allow)) {
            (Base::Anywhere, Some(top)) => folders.push(top.clone()),
            (Base::Cwd(up), Some(top)) => folders.push(self.above(top, up)?),
            _ => {}
        }
        Ok(folders)
    }

    /// The first of those folders, with its links kept.
    pub fn as_written(&self, base: Base) -> Result<Location, PathError> {
        match base {
            Base::Anywhere => Ok(self.written.clone()),
            Base::Root => Ok(Location::default()),
            Base::Cwd(up) => self.above(self.written, up),
            Base::Home(up) => self.above(self.view.workspace.home.as_ref().ok_or(PathError::NoHome)?, up),
            Base::Drive => Ok(self.written.first(1)),
        }
    }

    /// How many names of `path` a rule that holds at any depth passes over. The folders above the origin are not depth
    /// for a file inside it.
    pub fn depth_of_anywhere(&self, path: &Location) -> usize {
        let mut origins = self.repository.into_iter().chain([&self.real, self.written]);
        origins.find_map(|origin| self.view.volumes.depth_of(origin, path, Effect::Deny)).unwrap_or(0)
    }

    fn above(&self, folder: &Location, up: usize) -> Result<Location, PathError> {
        folder.join(&"../".repeat(up), self.view.disk.platform())
    }
}
