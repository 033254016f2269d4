//! The expression of `find`: which entries reach each of its actions.

use crate::disk::EntryKind;
use crate::projection::Filter;
use crate::shell::{Word, pattern};

/// Each action copies the tests before it, so their number is bounded. So is the depth of parentheses.
const MOST_ACTIONS: usize = 16;
const DEEPEST: usize = 16;

/// Tests that look at more than a name and a kind, without a value and with one.
const PLAIN_TESTS: &str = "-empty -executable -readable -writable -nouser -nogroup";
const VALUED_TESTS: &str = "-amin -atime -cmin -ctime -mmin -mtime -Bmin -Btime -used -size -perm -user -group -uid -gid -links \
    -inum -regex -iregex -lname -ilname -xtype -fstype -flags -newer -anewer -cnewer -samefile -newermt -newerct -newerat";
const PLAIN_OPTIONS: &str =
    "-true -xdev -mount -noleaf -daystart -warn -nowarn -ignore_readdir_race -quit --version --help";

pub enum Action<'w> {
    /// With the character after each path, if it prints nothing else.
    Print(Option<char>),
    PrintTo(&'w Word),
    Delete,
    Run {
        words: &'w [Word],
        index: usize,
        is_in_folder: bool,
        takes_many: bool,
    },
}

/// Its paths are whole, as `find` prints them.
pub struct Expression<'w> {
    pub actions: Vec<(Action<'w>, Filter)>,
    pub skips: Filter,
    pub max_depth: Option<usize>,
    pub follows_links: bool,
    /// Whether a folder's entries come before the folder, so that `-prune` does nothing.
    pub is_depth_first: bool,
    pub prints_by_default: bool,
}

struct Reader<'w> {
    words: &'w [Word],
    at: usize,
    /// What holds for an entry that gets this far.
    conditions: Vec<Filter>,
    pruned: Vec<Filter>,
    expression: Expression<'w>,
}

fn is_among(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == name)
}

impl<'w> Expression<'w> {
    /// The error is the index of the word that cannot be read.
    pub fn parse(words: &'w [Word], at: usize) -> Result<Self, usize> {
        let expression = Self {
            actions: Vec::new(),
            skips: Filter::Never,
            max_depth: None,
            follows_links: false,
            is_depth_first: false,
            prints_by_default: false,
        };
        let mut reader = Reader { words, at, conditions: Vec::new(), pruned: Vec::new(), expression };
        let whole = if at < words.len() { reader.alternatives(0) } else { Some(Filter::Always) };
        let whole = whole.filter(|_| reader.at >= words.len()).ok_or(reader.at.saturating_sub(1))?;
        let Reader { mut expression, pruned, .. } = reader;
        expression.prints_by_default = expression.actions.is_empty();
        if expression.prints_by_default {
            expression.actions.push((Action::Print(Some('\n')), whole));
        }
        if !expression.is_depth_first && !pruned.is_empty() {
            // An entry that is pruned may still reach an action itself.
            let acted_on = Filter::Any(expression.actions.iter().map(|(_, picks)| picks.clone()).collect());
            expression.skips = Filter::All(vec![Filter::Any(pruned), Filter::Not(acted_on.into())]);
        }
        // The tests, and so the pruning, are not applied above `-mindepth`.
        if words
            .windows(2)
            .any(|pair| matches!(pair, [name, depth] if name.is("-mindepth") && !depth.is("0") && !depth.is("1")))
        {
            expression.skips = Filter::Never;
            expression.is_depth_first = true;
        }
        Ok(expression)
    }
}

impl<'w> Reader<'w> {
    fn eat(&mut self, spellings: &[&str]) -> bool {
        let is_there = self.sees(spellings);
        self.at += usize::from(is_there);
        is_there
    }

    fn sees(&self, spellings: &[&str]) -> bool {
        self.words.get(self.at).and_then(Word::known).is_some_and(|word| spellings.contains(&word))
    }

    fn value(&mut self) -> Option<&'w Word> {
        self.at += 1;
        self.words.get(self.at - 1).filter(|word| !word.is_many())
    }

    fn alternatives(&mut self, depth: usize) -> Option<Filter> {
        let first = self.conditions.len();
        loop {
            let alternative = self.sequence(depth)?;
            self.conditions.push(Filter::Not(alternative.into()));
            if !self.eat(&["-o", "-or"]) {
                break;
            }
        }
        let (mut exact, mut parts) = (std::collections::BTreeSet::new(), Vec::new());
        for condition in self.conditions.drain(first..) {
            match condition {
                Filter::Not(part) => {
                    if let Filter::Exact(paths) = *part {
                        exact.extend(paths);
                    } else {
                        parts.push(*part);
                    }
                }
                other => parts.push(other),
            }
        }
        parts.extend((!exact.is_empty()).then_some(Filter::Exact(exact)));
        if parts.len() == 1 { parts.pop() } else { Some(Filter::Any(parts)) }
    }

    fn sequence(&mut self, depth: usize) -> Option<Filter> {
        let first = self.conditions.len();
        loop {
            let mut is_negated = false;
            while self.eat(&["!", "-not"]) {
                is_negated = !is_negated;
            }
            let test = if self.eat(&["("]) {
                (depth < DEEPEST).then(|| self.alternatives(depth + 1))?.filter(|_| self.eat(&[")"]))?
            } else {
                self.primary()?
            };
            self.conditions.push(if is_negated { Filter::Not(test.into()) } else { test });
            if !self.eat(&["-a", "-and"]) && (self.at >= self.words.len() || self.sees(&["-o", "-or", ")"])) {
                let mut parts = self.conditions.split_off(first);
                return if parts.len() == 1 { parts.pop() } else { Some(Filter::All(parts)) };
            }
        }
    }

    fn reached(&self) -> Option<Filter> {
        (self.expression.actions.len() + self.pruned.len() < MOST_ACTIONS).then(|| Filter::All(self.conditions.clone()))
    }

    fn act(&mut self, action: Action<'w>) -> Option<()> {
        let reached = self.reached()?;
        self.expression.actions.push((action, reached));
        Some(())
    }

    fn primary(&mut self) -> Option<Filter> {
        let name = self.value()?.known()?;
        match name {
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" | "-iwholename" => {
                return Some(matching(name, self.value()?));
            }
            "-type" => return Some(of_type(self.value()?)),
            "-false" => return Some(Filter::Never),
            "-prune" => self.pruned.push(self.reached()?),
            "-print" => self.act(Action::Print(Some('\n')))?,
            "-print0" => self.act(Action::Print(Some('\0')))?,
            "-ls" => self.act(Action::Print(None))?,
            "-printf" => self.value().and_then(|_| self.act(Action::Print(None)))?,
            "-fprint" | "-fprint0" | "-fls" | "-fprintf" => {
                let file = self.value()?;
                self.at += usize::from(name == "-fprintf");
                self.act(Action::PrintTo(file))?;
            }
            "-delete" => {
                self.expression.is_depth_first = true;
                return self.act(Action::Delete).map(|()| Filter::Maybe);
            }
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                return self.command(name.ends_with("dir")).map(|()| Filter::Maybe);
            }
            "-maxdepth" => self.expression.max_depth = self.value()?.known().and_then(|depth| depth.parse().ok()),
            "-mindepth" | "-regextype" => drop(self.value()?),
            "-depth" | "-d" => self.expression.is_depth_first = true,
            "-follow" => self.expression.follows_links = true,
            _ if is_among(PLAIN_OPTIONS, name) => {}
            _ if is_among(PLAIN_TESTS, name) => return Some(Filter::Maybe),
            _ => return is_among(VALUED_TESTS, name).then(|| self.value()).flatten().map(|_| Filter::Maybe),
        }
        Some(Filter::Always)
    }

    fn command(&mut self, is_in_folder: bool) -> Option<()> {
        let index = self.at;
        let rest = self.words.get(index..)?;
        let ends = |pair: &[Word]| matches!(pair, [before, end] if end.is(";") || (end.is("+") && before.is("{}")));
        let length = rest.windows(2).position(ends)? + 1;
        self.at += length + 1;
        let takes_many = rest.get(length)?.is("+");
        self.act(Action::Run { words: rest.get(..length)?, index, is_in_folder, takes_many })
    }
}

fn matching(test: &str, word: &Word) -> Filter {
    let (is_name, ignores_case) = (matches!(test, "-name" | "-iname"), test.starts_with("-i"));
    if let Some(path) = word.known().filter(|_| !is_name && !ignores_case).and_then(pattern::literal) {
        return Filter::Exact([path].into());
    }
    match word.known().and_then(pattern::glob).map(|glob| if ignores_case { glob.ignoring_case() } else { glob }) {
        Some(glob) if is_name => Filter::Name(glob),
        Some(glob) => Filter::Path { prefix: String::new(), glob },
        None => Filter::Maybe,
    }
}

fn of_type(word: &Word) -> Filter {
    match word.known() {
        Some("f") => Filter::Kind(EntryKind::File),
        Some("d") => Filter::Kind(EntryKind::Folder),
        Some("l") => Filter::Kind(EntryKind::Symlink),
        _ => Filter::Maybe,
    }
}
