//! The tools of pi and senpi that take one `path`.

use super::{READ, READ_AND_WRITE, WRITE};
use crate::disk::Location;
use crate::projection::argument::Field;
use crate::projection::doubt::Doubt;
use crate::projection::footprint::Footprint;
use crate::projection::ignoring::Engine;
use crate::projection::lookup::{Found, Lookup};
use crate::projection::{Access, Kind, Projection};

pub fn read(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    existing_file(&input.get("path")?.text()?, Kind::Observation, READ, lookup)
}

pub fn list(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    existing_file(&input.get("path")?.optional_text()?, Kind::Observation, READ, lookup)
}

pub fn edit(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    existing_file(&input.get("path")?.text()?, Kind::Mutation, READ_AND_WRITE, lookup)
}

pub fn write(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    let mut footprint = Footprint::new(lookup.platform());
    footprint.file(&lookup.locate(&input.get("path")?.text()?)?, WRITE);
    Ok(footprint.into_projection(Kind::Mutation))
}

pub fn search(engine: Engine, input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    // To ripgrep a glob outranks every ignore file.
    let overridden = engine == Engine::Ripgrep && {
        let glob = input.get("glob")?;
        !glob.optional_text().is_ok_and(|glob| glob.is_empty() || glob.starts_with('!'))
    };
    let mut footprint = Footprint::new(lookup.platform());
    for (root, found) in readings(&input.get("path")?.optional_text()?, lookup)? {
        if found == Found::File {
            footprint.file(&root, READ);
        } else {
            footprint.subtree(&root, READ, engine.ignoring(&root, lookup).filter(|_| !overridden));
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
    fn a_glob_outranks_ignore_files() {
        let disk = MemoryDisk::linux().folder("/w");
        let ignores = |glob| projected(&disk, Pi, "grep", &json!({ "glob": glob })).targets[0].ignoring.is_some();
        assert_eq!([json!(null), json!("!a"), json!("*"), json!(1)].map(ignores), [true, true, false, false]);
    }
}
