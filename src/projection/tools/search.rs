//! The tools of omp that take a scope: files, folders and globs, perhaps several to an entry.

use super::compound::Splitter;
use super::{READ, READ_AND_WRITE, repairs};
use crate::disk::{Disk, Location, Workspace};
use crate::limits::LIST_ENTRIES;
use crate::projection::argument::{Argument, Field, Shape, within_name_limit};
use crate::projection::doubt::Doubt;
use crate::projection::footprint::Footprint;
use crate::projection::grammar::url::{self, Reach};
use crate::projection::grammar::{delimiters, glob, member, selector};
use crate::projection::ignoring::Engine;
use crate::projection::lookup::{Found, Lookup};
use crate::projection::spelling::{self, DotDot, Spelling};
use crate::projection::{Access, Kind, Projection, Quirk};

struct Search<'a> {
    splitter: Splitter<'a>,
    accesses: &'static [Access],
    engine: Option<Engine>,
    /// Whether `app/[id]` means the folder of that name, where there is one.
    literal_beats_glob: bool,
    footprint: Footprint,
    part_count: u32,
}

pub fn grep(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    let mut search = Search { engine: walker(input)?, ..Search::new(Splitter::omp(lookup), READ) };
    for entry in observed_entries(input)? {
        for part in search.parts(&entry)? {
            search.add_grep_part(part)?;
        }
    }
    Ok(search.footprint.into_projection(Kind::Observation))
}

pub fn glob(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    Search { engine: walker(input)?, literal_beats_glob: false, ..Search::new(Splitter::omp(lookup), READ) }
        .observe(input)
}

pub fn ast_grep(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    Search { engine: Some(Engine::OmpAst), ..Search::new(Splitter::omp(lookup), READ) }.observe(input)
}

pub fn ast_edit(input: &Field, lookup: &Lookup) -> Result<Projection, Doubt> {
    repairs::check(input, None)?;
    let paths = input.get("paths")?;
    let entries = paths.texts()?;
    if entries.is_empty() {
        return Err(paths.must_be("a list of at least one file, folder or glob"));
    }
    let search = Search { engine: Some(Engine::OmpAst), ..Search::new(Splitter::omp(lookup), READ_AND_WRITE) };
    let footprint = search.validated(&entries)?;
    Ok(Projection { quirk: Quirk::Stages, ..footprint.into_projection(Kind::Mutation) })
}

/// The roots of a provider's scope, as an observation. `separators` lists any of `;`, `,` and a space; absent, all.
pub fn expand_scope(
    entries: &impl Argument,
    separators: &impl Argument,
    disk: &dyn Disk,
    workspace: &Workspace,
) -> Projection {
    let expand = || {
        let separators = Field::new("separators", separators)?;
        let delimiters = if separators.is_given() { separators.texts()?.concat() } else { delimiters::ALL.into() };
        if delimiters.len() > delimiters::ALL.len() || !delimiters.chars().all(|one| delimiters::ALL.contains(one)) {
            return Err(separators.must_be(r#"a list of some of ";", "," and " ""#));
        }
        let lookup = Lookup { disk, workspace, spelling: spelling::PI };
        let search = Search::new(Splitter { lookup, delimiters: &delimiters, is_omp: false }, READ);
        search.validated(&self::entries(&Field::new("entries", entries)?)?)
    };
    expand().map_or_else(Doubt::into_projection, |roots| roots.into_projection(Kind::Observation))
}

/// No entry means the cwd.
fn entries(field: &Field) -> Result<Vec<String>, Doubt> {
    Ok(Some(field.texts()?).filter(|entries| !entries.is_empty()).unwrap_or_else(|| vec![".".into()]))
}

fn observed_entries(input: &Field) -> Result<Vec<String>, Doubt> {
    repairs::check(input, None)?;
    let mut entries = entries(&input.get("path")?)?;
    if entries.iter().any(|entry| repairs::may_be_dropped(entry)) {
        entries.push(".".into());
    }
    Ok(entries)
}

fn walker(input: &Field) -> Result<Option<Engine>, Doubt> {
    Ok(matches!(input.get("gitignore")?.shape, Shape::Absent | Shape::Flag(true)).then_some(Engine::OmpWalker))
}

impl<'a> Search<'a> {
    fn new(splitter: Splitter<'a>, accesses: &'static [Access]) -> Self {
        let footprint = Footprint::new(splitter.lookup.platform());
        Self { splitter, accesses, engine: None, literal_beats_glob: true, footprint, part_count: 0 }
    }

    fn observe(mut self, input: &Field) -> Result<Projection, Doubt> {
        for entry in observed_entries(input)? {
            for part in self.parts(&entry)? {
                self.add_observed(part)?;
            }
        }
        Ok(self.footprint.into_projection(Kind::Observation))
    }

    /// The roots of a scope that has one reading, in which every root exists.
    fn validated(mut self, entries: &[String]) -> Result<Footprint, Doubt> {
        for written in entries {
            let entry = delimiters::unwrapped(within_name_limit(written)?)?;
            if entry.is_empty() {
                return Err(Doubt::unclear(written, "is an empty scope; name a file, a folder or a glob"));
            }
            for part in self.splitter.split_unambiguously(entry)?.unwrap_or_else(|| vec![entry]) {
                self.count_part()?;
                if self.splitter.is_omp && url::parse(part).is_some() {
                    return Err(url::hides_its_file(part));
                }
                self.splitter.check_one_root(part)?;
                if !self.add(part)?.exists() {
                    return Err(Doubt::unclear(
                        part,
                        "does not exist; name only files and folders that do, one to an entry",
                    ));
                }
            }
        }
        Ok(self.footprint)
    }

    fn parts<'e>(&self, entry: &'e str) -> Result<Vec<&'e str>, Doubt> {
        let entry = delimiters::unwrapped(within_name_limit(entry)?)?;
        Ok(self.splitter.split(entry)?.unwrap_or_else(|| vec![entry]))
    }

    /// `grep` also takes a selector or an archive member, and then splits what is left once more.
    fn add_grep_part(&mut self, part: &str) -> Result<(), Doubt> {
        let lookup = self.splitter.lookup;
        let mut path = part;
        if let Some(stripped) = selector::strip(part) {
            match lookup.find(part)? {
                (_, Found::Nothing) => path = stripped,
                // omp resolves such a name, and then parses the absolute path as a pattern.
                (at, _) => self.add(&at.native(lookup.platform())).map(drop)?,
            }
            for (variant, _) in lookup.variants(part)? {
                self.add(&variant.native(lookup.platform()))?;
            }
        }
        for archive in member::ARCHIVE.candidates(path)? {
            for (at, found) in [lookup.find(archive)?].into_iter().chain(lookup.variants(archive)?) {
                if found == Found::File {
                    self.footprint.file(&at, READ);
                }
            }
        }
        self.parts(path)?.into_iter().try_for_each(|part| self.add_observed(part))
    }

    fn add_observed(&mut self, part: &str) -> Result<(), Doubt> {
        self.count_part()?;
        // `glob` makes slashes of backslashes before it looks for a scheme.
        match url::parse(part).or_else(|| url::parse(&self.splitter.with_slashes(part))) {
            Some(Reach::AnyFile) => Err(url::hides_its_file(part)),
            // A tool that does not know the scheme takes it for a folder, which `..` can leave.
            Some(_) if !self.splitter.root_exists(part).unwrap_or(false) => Ok(()),
            _ => self.add(part).map(drop),
        }
    }

    /// Delimiters would otherwise carry a list past its limit.
    fn count_part(&mut self) -> Result<(), Doubt> {
        self.part_count += 1;
        if self.part_count > LIST_ENTRIES {
            return Err(Doubt::Invalid(format!("the scope is over the limit of {LIST_ENTRIES} entries; send fewer")));
        }
        Ok(())
    }

    /// Names the root of one file, folder or glob, and says what is there.
    fn add(&mut self, part: &str) -> Result<Found, Doubt> {
        let lookup = self.splitter.lookup;
        let is_literal =
            self.literal_beats_glob && glob::is_glob(part) && lookup.find(part).is_ok_and(|(_, found)| found.exists());
        let (root, pattern) =
            if is_literal { (self.splitter.with_slashes(part), "") } else { self.splitter.split_root(part) };
        if pattern.split(['/', '\\', '{', ',', '}']).any(|name| name == "..") {
            return Err(Doubt::unclear(
                part,
                "has `..` after a wildcard, so it may leave its folder; put the folder first",
            ));
        }
        let (at, found) = lookup.find(&root)?;
        self.name(&at, found);
        // Among several roots omp removes `..` as text, even from an absolute path.
        if root.contains("..") {
            let as_text = Lookup { spelling: Spelling { dot_dot: DotDot::Text, ..lookup.spelling }, ..lookup };
            let (at, found) = as_text.find(&root)?;
            self.name(&at, found);
        }
        Ok(found)
    }

    fn name(&mut self, root: &Location, found: Found) {
        if found == Found::File {
            self.footprint.file(root, self.accesses);
        } else if !self.footprint.reads_subtree(root) {
            let engine = self.engine.filter(|_| found == Found::Folder);
            let ignoring = engine.and_then(|engine| engine.ignoring(root, &self.splitter.lookup));
            self.footprint.subtree(root, self.accesses, ignoring.as_ref());
        }
    }
}
