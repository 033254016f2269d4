//! What one verdict has learnt of the disk. It is dropped with the verdict, so it cannot go stale.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::folding::Volumes;
use crate::disk::{Disk, EntryKind, Location, PathError, Resolved, Workspace, resolve};

pub struct DiskView<'a> {
    pub disk: &'a dyn Disk,
    pub workspace: &'a Workspace,
    pub volumes: Volumes<'a>,
    /// No other view has it.
    pub(super) number: u64,
    real_cwd: OnceLock<Result<Location, PathError>>,
    repository: OnceLock<Result<Option<Location>, PathError>>,
    real_home: OnceLock<Result<Location, PathError>>,
}

impl<'a> DiskView<'a> {
    pub fn new(disk: &'a dyn Disk, workspace: &'a Workspace) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self {
            disk,
            workspace,
            volumes: Volumes::new(disk),
            real_cwd: OnceLock::new(),
            repository: OnceLock::new(),
            real_home: OnceLock::new(),
            number: COUNT.fetch_add(1, Relaxed),
        }
    }

    pub fn resolve(&self, path: &Location) -> Result<Resolved, PathError> {
        let resolved = resolve(self.disk, path)?;
        // Whatever lies above a real file is a real folder, which saves looking up the working folder.
        if resolved.entry.is_some()
            && resolved.real != self.workspace.cwd
            && resolved.real.is_within(&self.workspace.cwd)
        {
            self.real_cwd.get_or_init(|| Ok(self.workspace.cwd.clone()));
        }
        Ok(resolved)
    }

    pub fn real_cwd(&self) -> Result<&Location, PathError> {
        self.real_cwd.get_or_init(|| self.real_folder(&self.workspace.cwd)).as_ref().map_err(Clone::clone)
    }

    pub fn real_folder(&self, folder: &Location) -> Result<Location, PathError> {
        let Resolved { real, entry, .. } = resolve(self.disk, folder)?;
        entry.filter(|entry| entry.kind == EntryKind::Folder).map(|_| real).ok_or(PathError::NotAFolder)
    }

    /// Where `folder` leads, which need not exist.
    pub(super) fn real_path(&self, folder: Location) -> Result<Location, PathError> {
        let is_home = self.workspace.home.as_ref() == Some(&folder);
        let look_up = || match resolve(self.disk, &folder) {
            // A folder that this user may not enter holds nothing that a tool could reach.
            Err(PathError::Forbidden) => Ok(folder),
            resolved => Ok(resolved?.real),
        };
        if is_home { self.real_home.get_or_init(look_up).clone() } else { look_up() }
    }

    /// The top of the repository that holds the working folder.
    pub fn repository(&self) -> Result<Option<&Location>, PathError> {
        let top = self.repository.get_or_init(|| Ok(self.disk.top_of_repository(self.real_cwd()?)?));
        top.as_ref().map(Option::as_ref).map_err(Clone::clone)
    }
}
