//! omp's `read`: a file or a folder, a part of one, several of them, or a URL.

use super::compound::Splitter;
use super::{READ, repairs};
use crate::projection::argument::{Field, within_name_limit};
use crate::projection::doubt::Doubt;
use crate::projection::footprint::Footprint;
use crate::projection::grammar::member::{ARCHIVE, DATABASE, MEDIA};
use crate::projection::grammar::url::{self, Reach};
use crate::projection::grammar::{delimiters, selector};
use crate::projection::lookup::{Found, Lookup};
use crate::projection::suffix::Suffixes;
use crate::projection::{Kind, Projection};

pub fn project(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    repairs::check(input, None)?;
    let path = input.get("path")?;
    let name = path.text()?;
    url::check_host_url(&name, &url::READABLE_PREFIXES)?;
    let mut read = Read { lookup, footprint: Footprint::new(lookup.platform()), missing: Suffixes::default() };
    read.add(&name)?;
    let Read { mut footprint, missing, .. } = read;
    missing.recover(lookup, &mut footprint);
    // It may exist by the time that the call runs.
    if footprint.is_empty() && url::parse(&name).is_none() && !is_bare_web_address(&name) {
        footprint.file(&lookup.locate(selector::strip(&name).unwrap_or(&name))?, READ);
    }
    Ok(footprint.into_projection(Kind::Observation))
}

fn is_bare_web_address(name: &str) -> bool {
    name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("www."))
}

struct Read<'a> {
    lookup: &'a Lookup<'a>,
    footprint: Footprint,
    missing: Suffixes,
}

impl Read<'_> {
    fn add(&mut self, name: &str) -> Result<(), Doubt> {
        match url::parse(name) {
            Some(Reach::Web) => return Ok(()),
            Some(_) => return Self::check_urls(within_name_limit(name)?),
            None if is_bare_web_address(name) => return self.name_if_there(name).map(drop),
            None => within_name_limit(name)?,
        };
        let name = if name.starts_with("file://") { self.lookup.expand(name)? } else { name.into() };
        if let Some((path, is_certain)) = selector::strip_question(&name) {
            let may_be_database = DATABASE.is_named_by(&name) || !DATABASE.candidates(&name)?.is_empty();
            self.add_path(path)?;
            if is_certain && !may_be_database {
                return Ok(());
            }
        }
        self.add_path(&name)
    }

    fn check_urls(list: &str) -> Result<(), Doubt> {
        let mut urls = list.split(';').map(|part| part.trim_start_matches(|first: char| !first.is_ascii_alphabetic()));
        urls.find(|part| url::parse(part) == Some(Reach::AnyFile)).map_or(Ok(()), |part| Err(url::hides_its_file(part)))
    }

    fn add_path(&mut self, name: &str) -> Result<(), Doubt> {
        let stripped = selector::strip(name);
        let exists = self.name_if_there(name)?.exists();
        if exists && stripped.is_some() {
            return Ok(());
        }
        // An archive wins even over a file with the whole name.
        for archive in ARCHIVE.candidates(name)? {
            if self.seek(archive)? == Found::File {
                return Ok(());
            }
        }
        // Whether these win depends on their contents, so the other readings stay.
        for container in [DATABASE.candidates(name)?, MEDIA.candidates(name)?].concat() {
            self.seek(container)?;
        }
        if exists || stripped.map(|path| self.seek(path)).transpose()?.is_some_and(Found::exists) {
            return Ok(());
        }
        self.missing.add(name);
        let parts = Splitter::omp(self.lookup).split(delimiters::unwrapped(name)?)?;
        parts.into_iter().flatten().try_for_each(|part| self.add(part))
    }

    fn seek(&mut self, name: &str) -> Result<Found, Doubt> {
        let found = self.name_if_there(name)?;
        if !found.exists() {
            self.missing.add(name);
        }
        Ok(found)
    }

    /// Names what lies at `name`, or else at any variant of it.
    fn name_if_there(&mut self, name: &str) -> Result<Found, Doubt> {
        let (at, found) = self.lookup.find(name)?;
        if found != Found::Nothing {
            self.footprint.file(&at, READ);
        }
        if !found.exists() {
            for (variant, _) in self.lookup.variants(name)? {
                self.footprint.file(&variant, READ);
            }
        }
        Ok(found)
    }
}
