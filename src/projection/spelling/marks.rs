//! Marks that a host drops from the start of a name, or reads as the cwd.

use super::{Rewritten, drives};
use crate::disk::{Platform, Workspace};
use crate::projection::grammar::url;

pub fn any_at(name: &str, _: &Workspace, _: Platform) -> Rewritten {
    Ok(name.strip_prefix('@').map(str::to_owned))
}

/// `@/x` and `@~/x` lose the `@`; `@scope/x` keeps it.
pub fn at_before_root(name: &str, _: &Workspace, _: Platform) -> Rewritten {
    let Some(rest) = name.strip_prefix('@') else { return Ok(None) };
    if url::parse(rest).is_some() {
        return Err(url::hides_its_file(name));
    }
    let rooted =
        rest.starts_with(['/', '\\']) || rest == "~" || rest.starts_with("~/") || drives::starts_at_drive(rest);
    Ok(rooted.then(|| rest.to_owned()))
}

/// `:./x`, `:/x` and `:~x` lose the `:`; `:x` keeps it.
pub fn colon(name: &str, _: &Workspace, _: Platform) -> Rewritten {
    let starts_a_path = |rest: &&str| match rest.as_bytes() {
        [b'/' | b'\\' | b'~', ..] | [b'.', b'/' | b'\\', ..] | [b'.', b'.', b'/' | b'\\', ..] => true,
        [letter, b':', ..] => letter.is_ascii_alphabetic(),
        _ => false,
    };
    Ok(name.strip_prefix(':').filter(starts_a_path).map(str::to_owned))
}

pub fn slashes_as_cwd(name: &str, _: &Workspace, _: Platform) -> Rewritten {
    Ok(name.bytes().all(|byte| byte == b'/').then(|| ".".into()))
}

#[cfg(test)]
mod tests {
    use crate::disk::memory::MemoryDisk;
    use crate::projection::spelling::*;
    use crate::projection::testing::assert_located;

    #[test]
    fn each_host_drops_its_own_marks() {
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
    }
}
