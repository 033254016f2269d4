//! The real disk.

use std::borrow::Cow;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{Disk, Entry, EntryKind, FileId, Location, Platform, Step, git_index};

pub struct OsDisk;

impl Disk for OsDisk {
    fn platform(&self) -> Platform {
        Platform::CURRENT
    }

    fn entry(&self, at: &Location) -> io::Result<Option<Entry>> {
        match read_entry(&path_of(at)) {
            Err(error) if is_absent(at, &error) => Ok(None),
            found => found.map(Some),
        }
    }

    #[cfg(target_os = "linux")]
    fn entry_without_links(&self, at: &Location) -> Option<super::Resolved> {
        use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
        let path = path_of(at);
        let opened = openat2(CWD, &*path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS);
        let entry = match opened {
            Ok(file) => Some(unix_entry(&fs::File::from(file).metadata().ok()?)),
            Err(rustix::io::Errno::NOENT) => None,
            Err(_) => return None,
        };
        Some(super::Resolved { real: at.clone(), entry, hops: Vec::new(), final_link: None })
    }

    fn read_link(&self, at: &Location) -> io::Result<String> {
        into_text(fs::read_link(path_of(at))?)
    }

    fn read_text(&self, at: &Location) -> io::Result<String> {
        let path = path_of(at);
        // Opening a pipe would block.
        if !fs::metadata(&*path).is_ok_and(|file| file.is_file() && file.len() <= 1 << 20) {
            return Err(ErrorKind::InvalidInput.into());
        }
        Ok(String::from_utf8_lossy(&fs::read(path)?).into())
    }

    fn true_name(&self, at: &Location) -> io::Result<String> {
        into_text(fs::canonicalize(path_of(at))?)
    }

    fn list(&self, folder: &Location, each: &mut dyn FnMut(&str, EntryKind) -> Step) -> io::Result<()> {
        list(&path_of(folder), each).or_else(|error| if is_absent(folder, &error) { Ok(()) } else { Err(error) })
    }

    #[cfg(any(target_os = "linux", target_os = "macos"))]
    fn stamp(&self, folder: &Location) -> Option<super::Stamp> {
        super::stamp::of(&path_of(folder))
    }

    fn tracked_files(&self, top: &Location) -> io::Result<Vec<(String, EntryKind)>> {
        Ok(git_index::read(&path_of(top))?.into_iter().map(|(path, kind)| (text_of(&path).into(), kind)).collect())
    }
}

/// It reads the system's own buffer, which saves an allocation for each entry.
#[cfg(target_os = "linux")]
fn list(folder: &Path, each: &mut dyn FnMut(&str, EntryKind) -> Step) -> io::Result<()> {
    use rustix::fs::{AtFlags, FileType, Mode, OFlags, RawDir, open, statat};
    let folder = open(folder, OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
    let mut buffer = [std::mem::MaybeUninit::uninit(); 16 << 10];
    let mut entries = RawDir::new(&folder, &mut buffer);
    while let Some(entry) = entries.next().transpose()? {
        let name = entry.file_name();
        let file_type = match entry.file_type() {
            FileType::Unknown => statat(&folder, name, AtFlags::SYMLINK_NOFOLLOW)
                .map_or(FileType::Unknown, |found| FileType::from_raw_mode(found.st_mode)),
            known => known,
        };
        let kind = match file_type {
            FileType::Symlink => EntryKind::Symlink,
            FileType::Directory => EntryKind::Folder,
            _ => EntryKind::File,
        };
        if !matches!(name.to_bytes(), b"." | b"..") && each(&text_of(name.to_bytes()), kind) == Step::Stop {
            break;
        }
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn list(folder: &Path, each: &mut dyn FnMut(&str, EntryKind) -> Step) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if each(&text_of(entry.file_name().as_encoded_bytes()), kind_of(entry.file_type()?)) == Step::Stop {
            break;
        }
    }
    Ok(())
}

/// No real name holds a NUL, so it can mark a byte that is not UTF-8. `path_of` undoes that.
fn text_of(name: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(name) {
        return text.into();
    }
    let marked = |byte| format!("\0{byte:02x}");
    name.utf8_chunks()
        .flat_map(|chunk| [chunk.valid().into(), chunk.invalid().iter().map(marked).collect::<String>()])
        .collect()
}

/// Off Unix a path with a marked byte is left as it is, which the system then refuses.
fn path_of(at: &Location) -> Cow<'_, Path> {
    match at.native(Platform::CURRENT) {
        #[cfg(unix)]
        text if text.contains('\0') => {
            let escaped = text.replace('%', "%25").replace('\0', "%");
            let bytes = percent_encoding::percent_decode_str(&escaped).collect();
            PathBuf::from(<std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes)).into()
        }
        Cow::Borrowed(text) => Path::new(text).into(),
        Cow::Owned(text) => PathBuf::from(text).into(),
    }
}

/// A name that the system cannot hold is as absent as one that it does not have. So are the entries of a process that
/// has ended, for which Linux gives several errors.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables, reason = "only Linux has such entries"))]
fn is_absent(at: &Location, error: &io::Error) -> bool {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => true,
        ErrorKind::InvalidFilename => cfg!(windows),
        #[cfg(target_os = "linux")]
        _ if at.names().next() == Some("proc") => {
            use rustix::io::Errno;
            matches!(Errno::from_io_error(error), Some(Errno::INVAL | Errno::SRCH))
        }
        _ => false,
    }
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
fn read_entry(path: &Path) -> io::Result<Entry> {
    fs::symlink_metadata(path).map(|metadata| unix_entry(&metadata))
}

#[cfg(unix)]
fn unix_entry(metadata: &fs::Metadata) -> Entry {
    use std::os::unix::fs::MetadataExt;
    let id = FileId { volume: metadata.dev(), index: metadata.ino() };
    Entry { kind: kind_of(metadata.file_type()), id, hard_links: metadata.nlink() }
}

#[cfg(windows)]
fn read_entry(path: &Path) -> io::Result<Entry> {
    use std::os::windows::fs::OpenOptionsExt;
    const OPEN_FOLDERS_TOO: u32 = 0x0200_0000;
    const OPEN_THE_LINK_ITSELF: u32 = 0x0020_0000;
    let file = fs::File::options().access_mode(0).custom_flags(OPEN_FOLDERS_TOO | OPEN_THE_LINK_ITSELF).open(path)?;
    let information = winapi_util::file::information(&file)?;
    let id = FileId { volume: information.volume_serial_number(), index: information.file_index() };
    Ok(Entry { kind: kind_of(file.metadata()?.file_type()), id, hard_links: information.number_of_links() })
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

    use super::*;

    #[test]
    fn a_process_that_has_ended_has_nothing_to_list() {
        let mut child = std::process::Command::new("true").spawn().unwrap();
        waitid(WaitId::Pid(Pid::from_child(&child)), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).unwrap();
        let folder = Location::parse(&format!("/proc/{}/net", child.id()), Platform::Linux).unwrap();
        let listed = OsDisk.list(&folder, &mut |_, _| Step::Continue);
        child.wait().unwrap();
        listed.unwrap();
    }
}
