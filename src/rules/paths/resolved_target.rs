//! A target, looked up on the disk.

use std::sync::LazyLock;

use super::disk_view::DiskView;
use crate::disk::{EntryKind, FileId, Location, PathError, Resolved, resolve_text};
use crate::projection::{Access, Filter, Subtree, Target};

pub struct ResolvedTarget<'a> {
    pub target: &'a Target,
    pub written: Location,
    pub resolved: Resolved,
    /// The symlink that a delete would remove in place of what it leads to.
    removed_link: Option<Location>,
}

impl<'a> ResolvedTarget<'a> {
    /// There are two where a `..` follows a symlink: tools differ over which goes first.
    pub fn readings(
        target: &'a Target,
        view: &DiskView<'_>,
    ) -> Result<impl Iterator<Item = Self> + use<'a>, PathError> {
        let written = Location::parse(&target.path, view.disk.platform())?;
        let as_text = view.resolve(&written)?;
        let by_the_system = target.path.contains("..").then(|| resolve_text(view.disk, &target.path)).transpose()?;
        let other = by_the_system.filter(|other| other.real != as_text.real);
        Ok(other
            .map(|other| Self::new(target, written.clone(), other))
            .into_iter()
            .chain([Self::new(target, written, as_text)]))
    }

    fn new(target: &'a Target, written: Location, resolved: Resolved) -> Self {
        let removed_link = resolved.final_link.clone().filter(|_| target.access == Access::Delete);
        Self { target, written, resolved, removed_link }
    }

    /// The path as written, as it reads at each link on the way, and last as it really is.
    pub fn spellings(&self) -> impl Iterator<Item = &Location> {
        let Resolved { real, hops, .. } = &self.resolved;
        std::iter::once(&self.written).chain(hops).filter(move |path| *path != real).chain([real])
    }

    pub fn exists(&self) -> bool {
        self.resolved.entry.is_some() || self.removed_link.is_some()
    }

    pub fn is_folder(&self) -> bool {
        self.resolved.entry.map_or(self.target.subtree.is_some(), |entry| entry.kind == EntryKind::Folder)
    }

    /// Nothing lies beneath a file, and a folder cannot be deleted or moved without all that is in it.
    pub fn is_subtree(&self) -> bool {
        let is_deleted = self.target.access == Access::Delete && self.removed_link.is_none();
        self.is_folder() && (self.target.subtree.is_some() || is_deleted)
    }

    /// What it touches, if `is_subtree`.
    pub fn subtree(&self) -> &'a Subtree {
        static WHOLE: LazyLock<Subtree> = LazyLock::new(Subtree::default);
        self.target.subtree.as_deref().unwrap_or(&WHOLE)
    }

    pub fn has_picks(&self) -> bool {
        self.subtree().picks != Filter::Always
    }

    /// The file and its real path, if it has other names and its contents matter.
    pub fn hard_linked_file(&self) -> Option<(FileId, &Location)> {
        let file = self.resolved.entry.filter(|entry| entry.kind == EntryKind::File && entry.hard_links > 1)?;
        (!self.target.names_only).then_some((file.id, &self.resolved.real))
    }

    /// Whether a tool that came through `roots` goes on through this link. None goes back into a folder that it is in.
    pub fn is_followed(&self, relative: &str, roots: &[Location]) -> bool {
        let real = &self.resolved.real;
        let leads_back = self.written.is_within(real) && roots.last().is_some_and(|root| real.is_within(root));
        match self.resolved.entry.map(|entry| entry.kind) {
            Some(EntryKind::Folder) => !leads_back && !roots.contains(real),
            Some(kind) => self.subtree().picks.test(relative, kind) != Some(false),
            None => false,
        }
    }

    /// What an allow must hold for, and whether for all beneath it. A listing of one folder reads only that folder.
    pub fn really_touched(&self) -> impl Iterator<Item = (&Location, bool)> {
        let is_shallow = self.target.names_only && self.subtree().max_depth.is_some_and(|depth| depth <= 1);
        let reaches_target = self.removed_link.is_none() || self.is_subtree();
        let target = reaches_target.then_some((&self.resolved.real, self.is_subtree() && !is_shallow));
        self.removed_link.iter().map(|link| (link, false)).chain(target)
    }
}
