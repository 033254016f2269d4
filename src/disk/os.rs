//! The real disk.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use ignore::overrides::OverrideBuilder;
use ignore::{WalkBuilder, WalkState};
use parking_lot::Mutex;

use super::{Disk, Entry, EntryKind, FileId, IgnoreRules, Location, Platform, Step, Visitor};

pub struct OsDisk;

impl Disk for OsDisk {
    fn platform(&self) -> Platform {
        Platform::CURRENT
    }

    fn entry(&self, at: &Location) -> io::Result<Option<Entry>> {
        match read_entry(&at.native(Platform::CURRENT)) {
            Err(error) if is_absent(&error) => Ok(None),
            found => found.map(Some),
        }
    }

    #[cfg(target_os = "linux")]
    fn entry_without_links(&self, at: &Location) -> Option<super::Resolved> {
        use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
        let path = at.native(Platform::CURRENT);
        let opened = openat2(CWD, &*path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS);
        let entry = match opened {
            Ok(file) => Some(unix_entry(&fs::File::from(file).metadata().ok()?)),
            Err(rustix::io::Errno::NOENT) => None,
            Err(_) => return None,
        };
        Some(super::Resolved { real: at.clone(), entry, hops: Vec::new(), final_link: None })
    }

    fn read_link(&self, at: &Location) -> io::Result<String> {
        into_text(fs::read_link(&*at.native(Platform::CURRENT))?)
    }

    fn read_text(&self, at: &Location) -> io::Result<String> {
        let path = at.native(Platform::CURRENT);
        // Opening a pipe would block.
        if !fs::metadata(&*path).is_ok_and(|file| file.is_file() && file.len() <= 1 << 20) {
            return Err(ErrorKind::InvalidInput.into());
        }
        fs::read_to_string(&*path)
    }

    fn true_name(&self, at: &Location) -> io::Result<String> {
        into_text(fs::canonicalize(&*at.native(Platform::CURRENT))?)
    }

    fn list(&self, folder: &Location, each: &mut dyn FnMut(&str, EntryKind) -> Step) -> io::Result<()> {
        let listing = fs::read_dir(&*folder.native(Platform::CURRENT)).and_then(|entries| {
            for entry in entries {
                let entry = entry?;
                if each(&entry.file_name().to_string_lossy(), kind_of(entry.file_type()?)) == Step::Stop {
                    break;
                }
            }
            Ok(())
        });
        listing.or_else(|error| if is_absent(&error) { Ok(()) } else { Err(error) })
    }

    fn walk<'a>(
        &self,
        root: &Location,
        ignoring: Option<&IgnoreRules>,
        visitor: &(dyn Fn() -> Visitor<'a> + Sync),
    ) -> io::Result<()> {
        let native_root = root.native(Platform::CURRENT);
        let mut walk = WalkBuilder::new(&*native_root);
        walk.standard_filters(false);
        if let Some(rules) = ignoring {
            walk.parents(true).git_ignore(true).git_exclude(rules.git_exclude).require_git(rules.needs_repository);
            for file in rules.extra_files {
                walk.add_custom_ignore_filename(file);
            }
            if let Some(glob) = &rules.glob {
                let overrides = OverrideBuilder::new(&*native_root).add(glob).and_then(|builder| builder.build());
                walk.overrides(overrides.map_err(|_| ErrorKind::InvalidInput)?);
            }
        }
        let failure = Mutex::new(None);
        walk.build_parallel().run(|| {
            let (mut visit, failure, root_length) = (visitor(), &failure, native_root.len());
            let mut at = Location::default();
            Box::new(move |found| match found {
                Ok(entry) if entry.depth() == 0 => WalkState::Continue,
                Ok(entry) => {
                    let path = entry.path().to_string_lossy();
                    at.clone_from(root);
                    let names = path.get(root_length..).unwrap_or_default().split(std::path::MAIN_SEPARATOR);
                    names.filter(|name| !name.is_empty()).for_each(|name| at.push(name));
                    match visit(&at, entry.file_type().map_or(EntryKind::File, kind_of)) {
                        Step::Enter => WalkState::Continue,
                        Step::Skip => WalkState::Skip,
                        Step::Stop => WalkState::Quit,
                    }
                }
                Err(error) => match error.into_io_error() {
                    Some(error) if !is_absent(&error) && error.kind() != ErrorKind::PermissionDenied => {
                        *failure.lock() = Some(error);
                        WalkState::Quit
                    }
                    _ => WalkState::Continue,
                },
            })
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}

/// A name that the system cannot hold is as absent as one that it does not have.
fn is_absent(error: &io::Error) -> bool {
    let unspellable = cfg!(windows) && error.kind() == ErrorKind::InvalidFilename;
    unspellable || matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

fn into_text(path: PathBuf) -> io::Result<String> {
    path.into_os_string().into_string().map_err(|_| ErrorKind::InvalidFilename.into())
}

fn kind_of(file_type: fs::FileType) -> EntryKind {
    if file_type.is_symlink() {
        EntryKind::Symlink
    } else if file_type.is_dir() {
        EntryKind::Folder
    } else {
        EntryKind::File
    }
}

#[cfg(unix)]
fn read_entry(path: &str) -> io::Result<Entry> {
    fs::symlink_metadata(path).map(|metadata| unix_entry(&metadata))
}

#[cfg(unix)]
fn unix_entry(metadata: &fs::Metadata) -> Entry {
    use std::os::unix::fs::MetadataExt;
    let id = FileId { volume: metadata.dev(), index: metadata.ino() };
    Entry { kind: kind_of(metadata.file_type()), id, hard_links: metadata.nlink() }
}

#[cfg(windows)]
fn read_entry(path: &str) -> io::Result<Entry> {
    use std::os::windows::fs::OpenOptionsExt;
    const OPEN_FOLDERS_TOO: u32 = 0x0200_0000;
    const OPEN_THE_LINK_ITSELF: u32 = 0x0020_0000;
    let file = fs::File::options().access_mode(0).custom_flags(OPEN_FOLDERS_TOO | OPEN_THE_LINK_ITSELF).open(path)?;
    let information = winapi_util::file::information(&file)?;
    let id = FileId { volume: information.volume_serial_number(), index: information.file_index() };
    Ok(Entry { kind: kind_of(file.metadata()?.file_type()), id, hard_links: information.number_of_links() })
}
