//! What is known about the shell at one point of the line, whichever way led there.

use std::rc::Rc;
use std::sync::Arc;

use super::source::Origin;
use crate::disk::Location;
use crate::shell::Word;

/// With more ways to have got here, the working folder counts as not known.
const MOST_PLACES: usize = 8;
/// A variable with more words, or more bytes, counts as not known.
const LONGEST_LIST: usize = 1024;
const LONGEST_VALUE: usize = 64 << 10;

/// A working folder, and what `cd -` and `popd` go back to. `None` is a folder that is not known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub folder: Option<Location>,
    pub previous: Option<Location>,
    pub stack: Vec<Option<Location>>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Function {
    pub body: String,
    pub origin: Origin,
    /// Its index among the deferred scripts.
    pub index: usize,
}

/// One word with no blank or wildcard, which is no option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Name {
    /// The hash of a commit.
    Commit,
    /// A branch or a temporary file, which starts with this text.
    Other(Arc<str>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Text(Arc<str>),
    /// An array, or the arguments.
    List(Rc<[Word]>),
    Number,
    Name(Name),
    /// Not known, but the line had no way to put a command in it. So is every variable that the line has not set.
    Inherited,
    Unknown,
    Function(Rc<Function>),
}

impl Value {
    pub fn of(word: &Word) -> Self {
        word.known().map_or(Self::Unknown, |text| Self::Text(text.into()))
    }

    pub fn list(words: &[Word]) -> Self {
        let bytes = || words.iter().map(|word| word.prefix().len()).sum::<usize>();
        if words.len() <= LONGEST_LIST && bytes() <= LONGEST_VALUE { Self::List(words.into()) } else { Self::Unknown }
    }

    /// What copying or comparing it takes, in bytes.
    fn size(&self) -> usize {
        match self {
            Self::Text(text) => text.len() / 32,
            Self::List(words) => words.len() * 8,
            _ => 0,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    fn is_number(&self) -> bool {
        *self == Self::Number || matches!(self, Self::Text(text) if text.parse::<i64>().is_ok())
    }

    /// Whether arithmetic can use it without running a command, as it does for `a[$(command)]`.
    pub fn is_safe_in_arithmetic(&self) -> bool {
        *self == Self::Inherited || self.is_number() || matches!(self, Self::Text(text) if text.is_empty())
    }

    fn merge(&self, other: &Self) -> Self {
        if self == other {
            self.clone()
        } else if self.is_number() && other.is_number() {
            Self::Number
        } else if self.is_safe_in_arithmetic() && other.is_safe_in_arithmetic() {
            Self::Inherited
        } else {
            Self::Unknown
        }
    }
}

/// A variable, or a function if its name ends in `()`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    pub name: Arc<str>,
    pub value: Value,
    pub is_exported: bool,
}

/// Cheap to copy, since each branch of the line takes its own.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "The line sets each by itself.")]
pub struct State {
    pub places: Rc<[Place]>,
    pub bindings: Rc<Vec<Binding>>,
    /// Whether an option may have changed how globs, braces, pipelines or `cd` work.
    pub has_odd_options: bool,
    /// Whether an assignment may fail, or set another variable or value than it spells.
    pub has_odd_variables: bool,
    /// Whether `HOME` may be another user's, or gone.
    pub has_unknown_home: bool,
    /// Whether the shell is dash, which leaves braces and `~+` as they are.
    pub is_dash: bool,
}

impl State {
    pub fn new(folder: Option<Location>) -> Self {
        let places = Rc::new([Place { folder, ..Place::default() }]);
        Self {
            places,
            bindings: Rc::default(),
            has_odd_options: false,
            has_odd_variables: false,
            has_unknown_home: false,
            is_dash: false,
        }
    }

    /// The working folder, if there is just one.
    pub fn folder(&self) -> Option<&Location> {
        if let [place] = &*self.places { place.folder.as_ref() } else { None }
    }

    #[must_use]
    pub fn at(&self, place: Place) -> Self {
        Self { places: Rc::new([place]), ..self.clone() }
    }

    /// What merging it with another takes, in bytes.
    pub fn size(&self) -> usize {
        let folders = self.places.iter().skip(1).filter_map(|place| place.folder.as_ref());
        let folders: usize = folders.map(|folder| folder.as_str().len() * MOST_PLACES).sum();
        folders + self.bindings.iter().map(|binding| 8 + binding.value.size()).sum::<usize>()
    }

    pub fn binding(&self, name: &str) -> Option<&Binding> {
        self.bindings.iter().find(|binding| *binding.name == *name)
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.binding(name).map(|binding| &binding.value)
    }

    pub fn set(&mut self, name: &str, value: Value, exports: bool) {
        let bindings = Rc::make_mut(&mut self.bindings);
        match bindings.iter_mut().find(|binding| *binding.name == *name) {
            Some(binding) => (binding.value, binding.is_exported) = (value, binding.is_exported || exports),
            None => bindings.push(Binding { name: name.into(), value, is_exported: exports }),
        }
    }

    /// Gives `name` the binding that it has in `earlier`, or none.
    pub fn restore(&mut self, name: &str, earlier: &Self) {
        let bindings = Rc::make_mut(&mut self.bindings);
        bindings.retain(|binding| *binding.name != *name);
        bindings.extend(earlier.binding(name).cloned());
    }

    pub fn forget(&mut self, is_forgotten: impl Fn(&Binding) -> bool) {
        if self.bindings.iter().any(&is_forgotten) {
            let bindings = Rc::make_mut(&mut self.bindings).iter_mut();
            bindings.filter(|binding| is_forgotten(binding)).for_each(|binding| binding.value = Value::Unknown);
        }
    }

    /// A new shell has the exported variables, and no functions.
    pub fn start_shell(&mut self) {
        Rc::make_mut(&mut self.bindings).retain(|it| !it.name.ends_with(')') && !matches!(&*it.name, "PWD" | "OLDPWD"));
        self.forget(|binding| !binding.is_exported);
        self.is_dash = false;
        self.places =
            self.places.iter().map(|place| Place { folder: place.folder.clone(), ..Place::default() }).collect();
    }

    /// What holds after either of two branches.
    #[must_use]
    pub fn merge(mut self, other: &Self) -> Self {
        if self.places != other.places {
            let mut places = self.places.to_vec();
            places.extend(other.places.iter().filter(|place| !self.places.contains(place)).cloned());
            if places.len() > MOST_PLACES {
                places.retain(|place| *place != Place::default());
                places.truncate(MOST_PLACES - 1);
                places.push(Place::default());
            }
            self.places = places.into();
        }
        if self.bindings != other.bindings {
            self.bindings = Rc::new(merge_bindings(&self.bindings, &other.bindings));
        }
        self.has_odd_options |= other.has_odd_options;
        self.has_odd_variables |= other.has_odd_variables;
        self.has_unknown_home |= other.has_unknown_home;
        self
    }
}

fn merge_bindings(ours: &[Binding], theirs: &[Binding]) -> Vec<Binding> {
    let merged = |one: &Binding, other: Option<&Binding>| Binding {
        name: one.name.clone(),
        value: one.value.merge(other.map_or(&Value::Inherited, |other| &other.value)),
        is_exported: one.is_exported || other.is_some_and(|other| other.is_exported),
    };
    let mut left: indexmap::IndexMap<_, _, foldhash::fast::RandomState> =
        theirs.iter().map(|it| (&*it.name, it)).collect();
    let mut bindings: Vec<_> = ours.iter().map(|one| merged(one, left.swap_remove(&*one.name))).collect();
    bindings.extend(left.values().map(|other| merged(other, None)));
    bindings
}

/// The state after a command, by its exit status.
#[derive(Clone)]
pub struct Outcome {
    pub success: Branch,
    pub failure: Branch,
}

/// What follows `exit` is never reached. It is judged all the same, but its state does not count where branches meet.
#[derive(Clone)]
pub struct Branch {
    pub state: State,
    pub is_reached: bool,
}

impl Branch {
    #[must_use]
    pub fn merge(self, other: Self) -> Self {
        match (self.is_reached, other.is_reached) {
            (true, false) => self,
            (false, true) => other,
            (is_reached, _) => Self { state: self.state.merge(&other.state), is_reached },
        }
    }
}

impl Outcome {
    pub fn new(success: State, failure: State) -> Self {
        Self {
            success: Branch { state: success, is_reached: true },
            failure: Branch { state: failure, is_reached: true },
        }
    }

    pub fn same(state: State) -> Self {
        Self::new(state.clone(), state)
    }

    #[must_use]
    pub fn reached_if(mut self, is_reached: bool) -> Self {
        self.success.is_reached &= is_reached;
        self.failure.is_reached &= is_reached;
        self
    }

    #[must_use]
    pub fn merge(self, other: Self) -> Self {
        Self { success: self.success.merge(other.success), failure: self.failure.merge(other.failure) }
    }

    pub fn joined(self) -> Branch {
        self.success.merge(self.failure)
    }

    pub fn either(self) -> State {
        self.joined().state
    }
}
