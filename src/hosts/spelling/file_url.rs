//! `file://` URLs.

use percent_encoding::percent_decode_str;

use super::{Rewritten, drives};
use crate::disk::{Location, Platform, Workspace};
use crate::projection::ProjectionError;

const SCHEME: &str = "file://";

pub fn after_scheme(name: &str) -> Option<&str> {
    name.split_at_checked(SCHEME.len()).filter(|(scheme, _)| scheme.eq_ignore_ascii_case(SCHEME)).map(|(_, rest)| rest)
}

pub fn unusual(url: &str) -> ProjectionError {
    ProjectionError::unclear(url, "is a file URL that programs read differently; name the file by a plain path")
}

pub fn unescape(text: &str) -> Option<String> {
    let is_escape =
        |after: &str| after.get(..2).is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
    text.split('%').skip(1).all(is_escape).then(|| percent_decode_str(text).decode_utf8().ok())?.map(Into::into)
}

/// As Node's `fileURLToPath`, for the URLs that need none of a URL parser's repairs.
fn to_path(rest: &str, platform: Platform) -> Option<String> {
    if rest.contains(|character: char| character.is_ascii_control() || character == '\\') || rest.ends_with(' ') {
        return None;
    }
    let rest = rest.split(['?', '#']).next()?;
    let (server, escaped) = rest.split_at_checked(rest.find('/')?)?;
    let path = unescape(escaped)?;
    let separators = |text: &str| text.matches(|character| platform.is_separator(character)).count();
    let first_name = path.split('/').nth(1)?;
    let is_drive = matches!(first_name.as_bytes(), [_, b':' | b'|']);
    // A URL's `..` removes an empty name as it would any other, and never removes a drive.
    let climbs_oddly = path.contains("/..") && (path.contains("//") || (is_drive && platform != Platform::Windows));
    if separators(&path) != separators(escaped) || climbs_oddly || (is_drive && first_name.ends_with('|')) {
        return None;
    }
    let is_local = server.is_empty() || server.eq_ignore_ascii_case("localhost");
    let is_plain_server = server.starts_with(|first: char| first.is_ascii_alphabetic())
        && server.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte));
    let path = match platform {
        Platform::Windows if is_local => path.get(1..).filter(|path| drives::starts_at_drive(path))?.to_owned(),
        Platform::Windows if is_plain_server && !path.contains("/..") => format!("//{server}{path}"),
        _ if is_local => path,
        _ => return None,
    };
    Some(Location::parse(&path, platform).ok()?.native(platform).into_owned())
}

pub fn decode(name: &str, workspace: &Workspace, platform: Platform) -> Rewritten {
    if name.starts_with(SCHEME) { decode_any_case(name, workspace, platform) } else { Ok(None) }
}

pub fn decode_any_case(name: &str, _: &Workspace, platform: Platform) -> Rewritten {
    after_scheme(name).map(|rest| to_path(rest, platform).ok_or_else(|| unusual(name))).transpose()
}

#[cfg(test)]
mod tests {
    use crate::disk::memory::MemoryDisk;
    use crate::hosts::testing::*;

    #[test]
    fn a_file_url_is_decoded_as_node_does() {
        let disk = MemoryDisk::linux().folder("/d/e").link("/lnk", "/d/e");
        for spelling in [PI, SENPI, OMP] {
            assert_located(&disk, spelling, &[("file:///a%20%C3%A9", "/a é"), ("file://localhost/a?q#h", "/a")]);
            assert_located(&disk, spelling, &[("file:///lnk/%2e%2E/a", "/a"), ("file:/a", "/w/file:/a")]);
            let odd = [
                "file://x/a",
                "file:///a%2Fb",
                "file:///%zz",
                "file:///%ff",
                "file:///a\tb",
                r"file:///a\b",
                "file:///a ",
            ];
            assert_located(&disk, spelling, &odd.map(|url| (url, "unclear")));
            assert_located(
                &disk,
                spelling,
                &[("file:///a//../b", "unclear"), ("file:///C|/a", "unclear"), ("file://", "unclear")],
            );
            assert_located(&disk, spelling, &[("file:///C:/../a", "unclear")]);
        }
        assert_located(&disk, PI, &[("FILE:///a", "/w/FILE:/a")]);
        assert_located(&disk, OMP, &[("FILE:///a", "/a")]);
    }

    #[test]
    fn omp_edit_only_strips_the_scheme() {
        let disk = MemoryDisk::linux().folder("/d/e").link("/lnk", "/d/e");
        let cases =
            [("file:///a%20b?q#h", "/a b?q#h"), ("file:///lnk/../a", "/d/a"), ("file://localhost/a", "unclear")];
        assert_located(&disk, OMP_EDIT, &cases);
    }

    #[test]
    fn on_windows_a_file_url_names_a_drive_or_a_share() {
        let disk = MemoryDisk::windows();
        assert_located(&disk, PI, &[("file:///d:/a", r"D:\a"), ("file://srv/share/a", r"\\srv\share\a")]);
        assert_located(&disk, PI, &[("file:///a", "unclear"), ("file:///d:/a%5Cb", "unclear")]);
        let odd = ["file://///srv/share/a", "file://0x7f/share/a", "file://me@srv/share/a", "file://srv/share/b/../a"];
        assert_located(&disk, PI, &odd.map(|url| (url, "unclear")));
        assert_located(&disk, OMP_EDIT, &[("file:///d:/a", r"D:\a"), ("file:///a", "unclear")]);
    }
}
