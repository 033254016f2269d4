//! Windows drives as shells and WSL spell them.

use super::Rewritten;
use crate::disk::{Platform, Workspace};

pub fn starts_at_drive(name: &str) -> bool {
    matches!(name.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

/// `/c/x` as `c:\x`.
pub fn drive_path(alias: &str) -> Option<String> {
    let alias = alias.strip_prefix('/')?;
    let (letter, rest) = alias.split_once('/').unwrap_or((alias, ""));
    matches!(letter.as_bytes(), [letter] if letter.is_ascii_alphabetic()).then(|| format!(r"{letter}:\{rest}"))
}

pub fn beneath_mount<'n>(name: &'n str, mount: &str) -> Option<&'n str> {
    name.split_at_checked(mount.len()).filter(|(start, _)| start.eq_ignore_ascii_case(mount)).map(|(_, rest)| rest)
}

/// `/c/x`, `/mnt/c/x` and `/cygdrive/c/x`.
pub fn from_shell_alias(name: &str, _: &Workspace, platform: Platform) -> Rewritten {
    if platform != Platform::Windows || name.contains('\\') {
        return Ok(None);
    }
    Ok(["", "/mnt", "/cygdrive"].iter().find_map(|mount| drive_path(beneath_mount(name, mount)?)))
}

#[cfg(test)]
mod tests {
    use crate::disk::memory::MemoryDisk;
    use crate::hosts::testing::*;

    #[test]
    fn shell_aliases_name_drives_on_windows_only() {
        let disk = MemoryDisk::windows();
        for spelling in [PI, SENPI, OMP] {
            assert_located(
                &disk,
                spelling,
                &[("/d/n", r"D:\n"), ("/MNT/d/n", r"D:\n"), ("/d", r"D:\"), ("/dd/n", r"C:\dd\n")],
            );
            assert_located(&disk, spelling, &[(r"\\?\D:\n", r"D:\n"), ("D:n", "unclear"), ("/opt/d/n", r"C:\opt\d\n")]);
            assert_located(&MemoryDisk::linux(), spelling, &[("/mnt/d/n", "/mnt/d/n")]);
        }
        assert_located(&disk, SENPI, &[("/cygdrive/d/n", r"D:\n"), (r"/d/a\b", r"C:\d\a\b")]);
        assert_located(&disk, OMP, &[("/cygdrive/d/n", r"C:\cygdrive\d\n"), (r"@D:\n", r"D:\n")]);
    }

    #[test]
    fn omp_may_read_a_windows_path_on_linux_in_two_ways() {
        assert_located(
            &MemoryDisk::linux(),
            OMP_EDIT,
            &[(r"C:\n", "unclear"), (r"\\?\/n", "unclear"), ("C:n", "/w/C:n")],
        );
    }
}
