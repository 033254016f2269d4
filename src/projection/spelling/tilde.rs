//! `~`, the home folder.

use super::Rewritten;
use crate::disk::{Location, Platform, Workspace};
use crate::projection::doubt::Doubt;

fn home<'w>(name: &str, workspace: &'w Workspace) -> Result<&'w Location, Doubt> {
    workspace
        .home
        .as_ref()
        .ok_or_else(|| Doubt::unclear(name, "needs a home folder, and there is none; use an absolute path"))
}

/// `~` and `~/x`, but not `~x`.
pub fn before_separator(name: &str, workspace: &Workspace, platform: Platform) -> Rewritten {
    match name.strip_prefix('~') {
        Some(rest) if rest.chars().next().is_none_or(|next| platform.is_separator(next)) => {
            Ok(Some([&home(name, workspace)?.native(platform), rest].concat()))
        }
        _ => Ok(None),
    }
}

/// `~x` is `~/x` too, and a backslash is appended as it stands.
pub fn before_anything(name: &str, workspace: &Workspace, platform: Platform) -> Rewritten {
    let Some(rest) = name.strip_prefix('~') else { return Ok(None) };
    let home = home(name, workspace)?;
    if rest.starts_with(['/', '\\']) {
        return Ok(Some([&home.native(platform), rest].concat()));
    }
    let joined = home.join(&format!("./{rest}"), platform).map_err(|error| Doubt::unusable_path(name, &error))?;
    Ok(Some(joined.native(platform).into_owned()))
}

/// As Rust joins paths: what follows `~/` replaces the home folder if it is absolute itself.
pub fn joined(name: &str, workspace: &Workspace, platform: Platform) -> Rewritten {
    let Some(rest) = name.strip_prefix('~') else { return Ok(None) };
    let rest = rest.strip_prefix(['/', '\\']).unwrap_or(rest);
    if platform.is_rooted(rest) {
        return Err(Doubt::unclear(name, "may or may not lie in the home folder; write `~/` and then a relative path"));
    }
    Ok(Some([&home(name, workspace)?.native(platform), "/", rest].concat()))
}

#[cfg(test)]
mod tests {
    use crate::disk::memory::MemoryDisk;
    use crate::projection::spelling::*;
    use crate::projection::testing::assert_located;

    #[test]
    fn each_host_expands_its_own_tildes() {
        let disk = MemoryDisk::linux().folder("/d/e").link("/h/lnk", "/d/e");
        assert_located(
            &disk,
            PI,
            &[("~", "/h"), ("~//n", "/h/n"), ("~n", "/w/~n"), (r"~\n", r"/w/~\n"), ("./~", "/w/~")],
        );
        assert_located(
            &disk,
            OMP,
            &[("~", "/h"), ("~n", "/h/n"), (r"~\n", r"/h\n"), ("~/lnk/../n", "/d/n"), ("~lnk/../n", "/h/n")],
        );
        assert_located(&disk, OMP_EDIT, &[(r"~\n", "/h/n"), ("~lnk/../n", "/d/n"), ("~//n", "unclear")]);
        assert_located(&MemoryDisk::windows(), PI, &[(r"~\n", r"C:\h\n")]);
    }

    #[test]
    fn a_tilde_without_a_home_is_refused() {
        let disk = MemoryDisk::linux();
        let homeless = Workspace { cwd: disk.at("/w"), home: None };
        assert!([PI, OMP, OMP_EDIT].iter().all(|spelling| spelling.expand("~/n", &homeless, Platform::Linux).is_err()));
    }
}
