//! The files of the log, which any number of sessions write at once.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use fs4::{FileExt, TryLockError};

use super::read;

const CURRENT: &str = "log.jsonl";
const PREVIOUS: &str = "log.1.jsonl";
const LOCK: &str = "log.lock";
/// A file of this size makes way for a new one. It leaves room below what can be read back.
const FULL_BYTES: u64 = read::MOST_BYTES / 2;
/// A session that was suspended in its turn must not stop the others, which then write without one.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// Adds one line. Sessions take turns, since not every file system appends atomically, and since two that both found the
/// file full would move the new file over the old one.
pub fn append(folder: &Path, line: &str) -> io::Result<()> {
    create_private_folder(folder)?;
    let (lock, current) = (open_private(&folder.join(LOCK))?, folder.join(CURRENT));
    if take_turn(&lock) && fs::metadata(&current).is_ok_and(|file| file.is_file() && file.len() >= FULL_BYTES) {
        fs::rename(&current, folder.join(PREVIOUS))?;
    }
    open_private(&current)?.write_all(format!("{line}\n").as_bytes())
}

/// All that is kept, the oldest line first.
pub fn text(folder: &Path) -> Result<String, String> {
    let mut text = String::new();
    for path in [PREVIOUS, CURRENT].map(|name| folder.join(name)) {
        let bytes = read::bytes(&path).map_err(|cause| format!("{} {cause}", path.display()))?;
        text += &String::from_utf8_lossy(&bytes.unwrap_or_default());
        text.push('\n');
    }
    Ok(text)
}

/// Locks `lock` until it is closed, where the file system has locks. `false` if another session keeps it too long.
fn take_turn(lock: &File) -> bool {
    let deadline = Instant::now() + LONGEST_WAIT;
    while matches!(FileExt::try_lock(lock), Err(TryLockError::WouldBlock)) {
        if Instant::now() >= deadline {
            return false;
        }
        thread::sleep(Duration::from_millis(1));
    }
    true
}

fn open_private(path: &Path) -> io::Result<File> {
    // Opening a pipe would wait for a reader.
    if fs::metadata(path).is_ok_and(|file| !file.is_file()) {
        return Err(io::Error::new(ErrorKind::InvalidInput, format!("{} is not a plain file", path.display())));
    }
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // Windows locks only a file that is open for reading too.
    options.read(true).append(true).create(true).open(path)
}

fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A folder for a log, and its lock as another session holds it.
    fn locked(name: &str) -> (std::path::PathBuf, File) {
        let folder = std::env::temp_dir().join(format!("invoke-scope-{name}-{}", std::process::id()));
        create_private_folder(&folder).unwrap();
        let lock = open_private(&folder.join(LOCK)).unwrap();
        FileExt::lock(&lock).unwrap();
        (folder, lock)
    }

    #[test]
    fn a_line_waits_for_the_session_that_is_writing() {
        let (folder, lock) = locked("turns");
        thread::scope(|threads| {
            threads.spawn(|| append(&folder, "second").unwrap());
            thread::sleep(Duration::from_millis(50));
            open_private(&folder.join(CURRENT)).unwrap().write_all(b"first\n").unwrap();
            drop(lock);
        });
        assert_eq!(text(&folder).unwrap().trim(), "first\nsecond");
        fs::remove_dir_all(folder).unwrap();
    }

    #[test]
    fn a_session_that_keeps_its_turn_costs_the_others_no_line() {
        let (folder, lock) = locked("kept");
        append(&folder, "line").unwrap();
        assert_eq!(text(&folder).unwrap().trim(), "line");
        drop(lock);
        fs::remove_dir_all(folder).unwrap();
    }
}
