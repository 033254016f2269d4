//! A fixed disk in memory, so that a run is fast and never looks at the machine's own files.

use std::io;

use invoke_scope::disk::{Disk, Entry, EntryKind, FileId, IgnoreRules, Location, Platform, Step, Visitor, Workspace};

const ENTRIES: [(&str, EntryKind); 11] = [
    ("", EntryKind::Folder),
    ("/h", EntryKind::Folder),
    ("/w", EntryKind::Folder),
    ("/w/a", EntryKind::File),
    ("/w/a b", EntryKind::File),
    ("/w/x.zip", EntryKind::File),
    ("/w/d", EntryKind::Folder),
    ("/w/d/e", EntryKind::Folder),
    ("/w/d/e/f", EntryKind::File),
    ("/w/l", EntryKind::Symlink),
    ("/w/o", EntryKind::Symlink),
];

/// The cwd is `/w` and the home `/h`, on drive `C:` for Windows. `l` links to `d/e`, and `o` to itself.
pub struct TinyDisk(pub Platform);

impl TinyDisk {
    pub const ALL: [Self; 2] = [Self(Platform::Linux), Self(Platform::Windows)];

    pub fn workspace(&self) -> Workspace {
        Workspace { cwd: self.at("/w"), home: Some(self.at("/h")) }
    }

    pub fn at(&self, path: &str) -> Location {
        let drive = if self.0 == Platform::Windows { "C:" } else { "" };
        Location::parse(&format!("{drive}/{path}"), self.0).unwrap()
    }

    fn entries(&self) -> impl Iterator<Item = (Location, EntryKind)> {
        ENTRIES.into_iter().map(|(path, kind)| (self.at(path), kind))
    }
}

impl Disk for TinyDisk {
    fn platform(&self) -> Platform {
        self.0
    }

    fn entry(&self, at: &Location) -> io::Result<Option<Entry>> {
        let path = if self.0 == Platform::Windows { at.as_str().strip_prefix("/C:") } else { Some(at.as_str()) };
        let found = ENTRIES.into_iter().zip(0..).find(|((known, _), _)| Some(*known) == path);
        Ok(found.map(|((_, kind), index)| Entry { kind, id: FileId { volume: 1, index }, hard_links: 1 }))
    }

    fn read_link(&self, at: &Location) -> io::Result<String> {
        Ok(if at.name() == "l" { "d/e" } else { "o" }.into())
    }

    fn true_name(&self, at: &Location) -> io::Result<String> {
        Ok(at.native(self.0).into_owned())
    }

    fn list(&self, folder: &Location, each: &mut dyn FnMut(&str, EntryKind) -> Step) -> io::Result<()> {
        self.entries().filter(|(at, _)| at.is_child_of(folder)).find(|(at, kind)| each(at.name(), *kind) == Step::Stop);
        Ok(())
    }

    fn walk<'a>(
        &self,
        root: &Location,
        _: Option<&IgnoreRules>,
        visitor: &(dyn Fn() -> Visitor<'a> + Sync),
    ) -> io::Result<()> {
        let (mut visit, mut entered) = (visitor(), vec![root.clone()]);
        for (at, kind) in self.entries() {
            if entered.iter().any(|folder| at.is_child_of(folder)) {
                match visit(&at, kind) {
                    Step::Enter => entered.push(at),
                    Step::Skip => {}
                    Step::Stop => break,
                }
            }
        }
        Ok(())
    }
}
