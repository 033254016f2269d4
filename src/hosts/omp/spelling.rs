//! How omp reads a name.
//!
//! Mirrors `src/tools/path-utils.ts` and, for `edit`, `crates/pi-edit/src/path_policy.rs`.

#![expect(clippy::unnecessary_wraps, reason = "every rule has one signature")]

use super::grammar::{brackets, url};
use crate::disk::{Platform, Workspace};
use crate::hosts::spelling::drives::{beneath_mount, drive_path, starts_at_drive};
use crate::hosts::spelling::file_url::{self, after_scheme, unescape, unusual};
use crate::hosts::spelling::tilde::home;
use crate::hosts::spelling::{DotDot, Rewritten, Rule, Spelling, spaces};
use crate::projection::ProjectionError;

const START: &[Rule] = &[refuse_invisible, colon, at_before_root, spaces::to_plain];
const MIDDLE: &[Rule] = &[file_url::decode_any_case, tilde_before_anything];
const END: &[Rule] = &[drive_alias, slashes_as_cwd];
const TARGET: &[Rule] = &[refuse_invisible, |name, _, _| Ok(brackets::inside(name).map(str::to_owned)), refuse_url];

/// For the tools that read and search.
pub const READ: Spelling = Spelling { rules: &[START, MIDDLE, END], dot_dot: DotDot::SystemIfAbsolute };
pub const WRITE: Spelling = Spelling { rules: &[TARGET, START, MIDDLE, END], ..READ };
/// `edit` resolves names in omp's native engine, which reads `file:` and `~` in its own way.
pub const EDIT: Spelling =
    Spelling { rules: &[TARGET, START, &[strip_file_scheme, refuse_verbatim, tilde_joined], END], ..READ };

/// `@/x` and `@~/x` lose the `@`; `@scope/x` keeps it.
fn at_before_root(name: &str, _: &Workspace, _: Platform) -> Rewritten {
    let Some(rest) = name.strip_prefix('@') else { return Ok(None) };
    if url::parse(rest).is_some() {
        return Err(url::hides_its_file(name));
    }
    let rooted = rest.starts_with(['/', '\\']) || rest == "~" || rest.starts_with("~/") || starts_at_drive(rest);
    Ok(rooted.then(|| rest.to_owned()))
}

/// `:./x`, `:/x` and `:~x` lose the `:`; `:x` keeps it.
fn colon(name: &str, _: &Workspace, _: Platform) -> Rewritten {
    let starts_a_path = |rest: &&str| match rest.as_bytes() {
        [b'/' | b'\\' | b'~', ..] | [b'.', b'/' | b'\\', ..] | [b'.', b'.', b'/' | b'\\', ..] => true,
        [letter, b':', ..] => letter.is_ascii_alphabetic(),
        _ => false,
    };
    Ok(name.strip_prefix(':').filter(starts_a_path).map(str::to_owned))
}

fn slashes_as_cwd(name: &str, _: &Workspace, _: Platform) -> Rewritten {
    Ok(name.bytes().all(|byte| byte == b'/').then(|| ".".into()))
}

/// Only JavaScript trims U+FEFF, and only Rust U+0085.
fn refuse_invisible(name: &str, _: &Workspace, _: Platform) -> Rewritten {
    if !name.is_ascii() && name.contains(['\u{85}', '\u{FEFF}']) {
        return Err(ProjectionError::unclear(
            name,
            "holds an invisible character that the host may or may not drop; remove it",
        ));
    }
    Ok(None)
}

/// `~x` is `~/x` too, and a backslash is appended as it stands.
fn tilde_before_anything(name: &str, workspace: &Workspace, platform: Platform) -> Rewritten {
    let Some(rest) = name.strip_prefix('~') else { return Ok(None) };
    let home = home(name, workspace)?;
    if rest.starts_with(['/', '\\']) {
        return Ok(Some([&home.native(platform), rest].concat()));
    }
    let joined =
        home.join(&format!("./{rest}"), platform).map_err(|error| ProjectionError::unusable_path(name, &error))?;
    Ok(Some(joined.native(platform).into_owned()))
}

/// As Rust joins paths: what follows `~/` replaces the home folder if it is absolute itself.
fn tilde_joined(name: &str, workspace: &Workspace, platform: Platform) -> Rewritten {
    let Some(rest) = name.strip_prefix('~') else { return Ok(None) };
    let rest = rest.strip_prefix(['/', '\\']).unwrap_or(rest);
    if platform.is_rooted(rest) {
        return Err(ProjectionError::unclear(
            name,
            "may or may not lie in the home folder; write `~/` and then a relative path",
        ));
    }
    Ok(Some([&home(name, workspace)?.native(platform), "/", rest].concat()))
}

/// `/c/x` and `/mnt/c/x`. Under WSL omp maps the other way, which nothing on the disk reveals.
fn drive_alias(name: &str, _: &Workspace, platform: Platform) -> Rewritten {
    match platform {
        Platform::Windows => Ok(["", "/mnt"].iter().find_map(|mount| drive_path(beneath_mount(name, mount)?))),
        Platform::Linux if starts_at_drive(name.trim_start()) => Err(ProjectionError::unclear(
            name,
            "is a Windows path, which means another file under WSL; use a Linux path",
        )),
        Platform::Linux | Platform::MacOs => Ok(None),
    }
}

/// omp's edit engine drops `\\?\` on every platform, and reads what is left anew.
fn refuse_verbatim(name: &str, _: &Workspace, platform: Platform) -> Rewritten {
    if platform != Platform::Windows && name.starts_with(r"\\") {
        return Err(ProjectionError::unclear(name, "has a Windows prefix; name the file by a plain path"));
    }
    Ok(None)
}

/// omp's edit engine parses no URL: `?`, `#` and `..` stay, and a server would become a folder under the cwd.
fn strip_file_scheme(name: &str, _: &Workspace, platform: Platform) -> Rewritten {
    let path_of = |rest: &str| match unescape(rest).filter(|path| path.starts_with('/'))? {
        path if platform == Platform::Windows => path.get(1..).filter(|path| starts_at_drive(path)).map(Into::into),
        path => Some(path),
    };
    after_scheme(name).map(|rest| path_of(rest).ok_or_else(|| unusual(name))).transpose()
}

fn refuse_url(name: &str, _: &Workspace, _: Platform) -> Rewritten {
    url::parse(name).map_or(Ok(None), |_| Err(url::hides_its_file(name)))
}

#[cfg(test)]
mod tests {
    use crate::disk::memory::MemoryDisk;
    use crate::hosts::testing::*;

    #[test]
    fn each_host_drops_its_own_prefixes() {
        let disk = MemoryDisk::linux();
        assert_located(&disk, PI, &[("@/n", "/w/@/n"), (":./n", "/w/:./n"), ("/", "/")]);
        assert_located(&disk, SENPI, &[("@n", "/w/n"), ("@@n", "/w/@n"), ("@~/n", "/h/n"), ("@file:///n", "/n")]);
        assert_located(
            &disk,
            OMP,
            &[("@n", "/w/@n"), ("@./n", "/w/@./n"), ("@/n", "/n"), ("@~/n", "/h/n"), ("@~n", "/w/@~n")],
        );
        assert_located(
            &disk,
            OMP,
            &[(":n", "/w/:n"), (":../n", "/n"), (":~n", "/h/n"), (":@/n", "/w/:@/n"), ("//", "/w")],
        );
        assert_located(&disk, OMP, &[("@~", "/h"), (":1:n", "/w/:1:n")]);
        assert_located(&MemoryDisk::windows(), OMP, &[(r":D:\n", r"D:\n")]);
    }
}
