//! The stamp of a real folder, where it can be trusted.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;

use super::{FileId, Stamp};

/// Whether each volume that was met is local.
static VOLUMES: Mutex<Vec<(u64, bool)>> = Mutex::new(Vec::new());

pub fn of(folder: &Path) -> Option<Stamp> {
    let found = std::fs::metadata(folder).ok()?;
    let changed = Duration::new(found.ctime().try_into().ok()?, found.ctime_nsec().try_into().ok()?);
    // A second change within one tick of the volume's clock would leave the stamp as it is.
    let tick = if changed.subsec_nanos() == 0 { Duration::from_secs(2) } else { Duration::from_millis(20) };
    let changed = SystemTime::UNIX_EPOCH.checked_add(changed)?;
    let is_settled = SystemTime::now() > changed.checked_add(tick)?;
    let id = FileId { volume: found.dev(), index: found.ino() };
    (is_settled && is_local(id.volume, folder)).then_some(Stamp { id, changed })
}

/// On a network or a FUSE volume a folder can change without its time, or any event, showing it.
fn is_local(volume: u64, folder: &Path) -> bool {
    let mut volumes = VOLUMES.lock();
    let known = volumes.iter().find(|(known, _)| *known == volume).map(|(_, is_local)| *is_local);
    known.unwrap_or_else(|| {
        let is_local = rustix::fs::statfs(folder).is_ok_and(|volume| has_local_type(&volume));
        volumes.push((volume, is_local));
        is_local
    })
}

/// ext2 to ext4, XFS, Btrfs, tmpfs, overlayfs, F2FS and ZFS, by their numbers in `statfs(2)`.
#[cfg(target_os = "linux")]
fn has_local_type(volume: &rustix::fs::StatFs) -> bool {
    matches!(volume.f_type, 0xEF53 | 0x5846_5342 | 0x9123_683E | 0x0102_1994 | 0x794C_7630 | 0xF2F5_2010 | 0x2FC1_2FC1)
}

#[cfg(target_os = "macos")]
fn has_local_type(volume: &rustix::fs::StatFs) -> bool {
    volume.f_fstypename.map(i8::cast_unsigned).starts_with(b"apfs\0")
}
