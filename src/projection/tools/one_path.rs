//! The tools of pi and senpi that take one `path`.

use super::{READ, READ_AND_WRITE, WRITE};
use crate::disk::Location;
use crate::projection::argument::Field;
use crate::projection::doubt::Doubt;
use crate::projection::footprint::Footprint;
use crate::projection::ignoring::{Engine, with_glob};
use crate::projection::lookup::{Found, Lookup};
use crate::projection::{Access, Kind, Projection};

pub fn read(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    existing_file(&input.get("path")?.text()?, Kind::Observation, READ, lookup)
}

pub fn list(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    existing_file(&input.get("path")?.optional_text()?, Kind::Observation, READ, lookup)
}

pub fn edit(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    // omp adds a `path` to a patch, so a policy that names the wrong host would otherwise seem to work.
    if input.get("input")?.is_given() {
        let reason = "`input` belongs to omp's edit, and the policy names another host; leave it out, or report this";
        return Err(Doubt::Invalid(reason.into()));
    }
    existing_file(&input.get("path")?.text()?, Kind::Mutation, READ_AND_WRITE, lookup)
}

pub fn write(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    let mut footprint = Footprint::new(lookup.platform());
    footprint.file(&lookup.locate(&input.get("path")?.text()?)?, WRITE);
    Ok(footprint.into_projection(Kind::Mutation))
}

pub fn search(engine: Engine, input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    let glob = if engine == Engine::Ripgrep {
        input.get("glob")?.optional_text().ok().map(String::from)
    } else {
        Some(String::new())
    };
    let mut footprint = Footprint::new(lookup.platform());
    for (root, found) in readings(&input.get("path")?.optional_text()?, lookup)? {
        if found == Found::File {
            footprint.file(&root, READ);
        } else {
            let ignoring = engine.ignoring(&root, lookup).and_then(|rules| with_glob(&rules, glob.as_ref()?));
            footprint.subtree(&root, READ, ignoring.as_ref());
        }
    }
    Ok(footprint.into_projection(Kind::Observation))
}

fn existing_file(name: &str, kind: Kind, accesses: &[Access], lookup: &Lookup) -> Result<Projection, Doubt> {
    let mut footprint = Footprint::new(lookup.platform());
    for (at, _) in readings(name, lookup)? {
        footprint.file(&at, accesses);
    }
    Ok(footprint.into_projection(kind))
}

/// The name as written and, where that is missing, each variant of it that is not.
fn readings(name: &str, lookup: &Lookup) -> Result<Vec<(Location, Found)>, Doubt> {
    let written = lookup.find(name)?;
    let variants = if written.1.exists() { Vec::new() } else { lookup.variants(name)? };
    Ok([written].into_iter().chain(variants).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::disk::memory::MemoryDisk;
    use crate::projection::Host::{Pi, Senpi};
    use crate::projection::testing::{assert_projected, projected};

    #[test]
    fn a_patch_of_omps_is_not_judged_by_its_path() {
        let input = json!({ "path": "a", "input": "[a#0000]\nMV b" });
        assert!(
            projected(&MemoryDisk::linux().file("/w/a"), Pi, "edit", &input).reason.unwrap().contains("another host")
        );
    }

    #[test]
    fn a_variant_counts_only_when_the_name_is_missing_and_never_for_a_write() {
        let disk = MemoryDisk::linux().file("/w/a\u{2019}").file("/w/b\u{2019}").file("/w/b'");
        let cases = [("a'", "read /w/a', read /w/a\u{2019}"), ("b'", "read /w/b'"), ("b':1", "read /w/b':1")];
        assert_projected(&disk, Pi, "read", "path", &cases);
        assert_projected(&disk, Pi, "read", "path", &[("file:///w/a%27", "read /w/a', read /w/a\u{2019}")]);
        assert_projected(
            &disk,
            Pi,
            "edit",
            "path",
            &[("a'", "read /w/a', write /w/a', read /w/a\u{2019}, write /w/a\u{2019}")],
        );
        assert_projected(&disk, Senpi, "write", "path", &[("@a'", "write /w/a'")]);
    }

    #[test]
    fn a_search_covers_a_subtree_and_a_listing_does_not() {
        let disk = MemoryDisk::linux().file("/w/d/a");
        assert_projected(
            &disk,
            Pi,
            "grep",
            "path",
            &[("", "read /w/**"), ("d", "read /w/d/**"), ("d/a", "read /w/d/a")],
        );
        assert_projected(&disk, Pi, "ls", "path", &[("", "read /w"), ("d", "read /w/d")]);
    }

    #[test]
    fn a_plain_glob_picks_files_and_any_other_outranks_ignore_files() {
        let disk = MemoryDisk::linux().folder("/w");
        let kept =
            |glob| projected(&disk, Pi, "grep", &json!({ "glob": glob })).targets.remove(0).ignoring.map(|it| it.glob);
        for (glob, name) in [("*.ts", "*.ts"), ("./{a,b}/**/*.{c,h}", "*.{c,h}"), ("!.env", "!.env"), ("!**/a", "!a")] {
            assert_eq!(kept(json!(glob)), Some(Some(name.into())), "{glob}");
        }
        for glob in [json!(null), json!(""), json!("!"), json!("!s/a"), json!("!/a"), json!("![a]")] {
            assert_eq!(kept(glob.clone()), Some(None), "{glob}");
        }
        for glob in
            [json!(1), json!("a/"), json!("#a/b"), json!("{a/b,c}"), json!("[a]"), json!("a "), json!("{a,{b}}")]
        {
            assert_eq!(kept(glob.clone()), None, "{glob}");
        }
    }
}
