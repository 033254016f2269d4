//! What the parser makes of a line. Text is borrowed from the line wherever it stands there as it is.

use std::borrow::Cow;

use smallvec::SmallVec;

/// A range of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// The part of `line` that this covers.
    pub fn of(self, line: &str) -> &str {
        line.get(self.start..self.end).unwrap_or_default()
    }
}

#[derive(Debug)]
pub struct Script<'a> {
    pub list: List<'a>,
    /// The bodies of the here-documents, which come later in the text than their commands.
    pub documents: Vec<Parts<'a>>,
    /// Whether a plain `sh` could find other commands in it than bash does.
    pub needs_bash: bool,
}

/// Pipelines and `&&` chains are kept flat, so that a long one needs no recursion.
pub type List<'a> = Vec<Step<'a>>;

#[derive(Debug)]
pub struct Step<'a> {
    pub node: Node<'a>,
    pub redirections: Vec<Redirection<'a>>,
    /// Whether `!` inverts the pipeline that starts here.
    pub is_negated: bool,
    pub then: Separator,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Next,
    Background,
    And,
    Or,
    Pipe,
}

#[derive(Debug)]
pub enum Node<'a> {
    Simple {
        assignments: Vec<Assignment<'a>>,
        words: Vec<Word<'a>>,
    },
    Group(List<'a>),
    Subshell(List<'a>),
    /// Each condition with its body, and then what follows `else`.
    If(Vec<(List<'a>, List<'a>)>, List<'a>),
    /// `while` and `until`. The condition of `for ((…))` is its whole header.
    While {
        condition: List<'a>,
        body: List<'a>,
    },
    /// Without `words`, it goes through the arguments.
    For {
        name: &'a str,
        words: Option<Vec<Word<'a>>>,
        body: List<'a>,
    },
    /// The subject, and each arm's patterns and body.
    Case(Box<Word<'a>>, Vec<(Vec<Word<'a>>, List<'a>)>),
    /// The words of `[[ … ]]`, without its brackets and joining operators.
    Test(Vec<Word<'a>>),
    Arithmetic(Vec<Part<'a>>),
    /// The body is read again at each call.
    Function {
        name: &'a str,
        body: Span,
    },
}

#[derive(Debug)]
pub struct Assignment<'a> {
    pub name: &'a str,
    /// The index in `name[index]=value`.
    pub index: Option<Vec<Part<'a>>>,
    pub appends: bool,
    pub value: Word<'a>,
}

#[derive(Debug)]
pub struct Redirection<'a> {
    pub descriptor: Option<u32>,
    pub operator: Operator,
    pub word: Word<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Read,
    Write,
    ReadWrite,
    /// `<&`
    CopyInput,
    /// `>&`, which writes a file if its word is no number.
    CopyOutput,
    HereString,
    /// With its index in `Script::documents`.
    HereDocument(usize),
}

#[derive(Debug)]
pub struct Word<'a> {
    pub parts: Parts<'a>,
    pub span: Span,
}

impl<'a> Word<'a> {
    /// The word's text, if it has no quote and no expansion.
    pub fn bare(&self) -> Option<&'a str> {
        if let [Part::Bare(text)] = self.parts.as_slice() { Some(text) } else { None }
    }
}

pub type Parts<'a> = SmallVec<[Part<'a>; 1]>;

#[derive(Debug)]
pub enum Part<'a> {
    /// Unquoted text, in which braces, `~` and wildcards count.
    Bare(&'a str),
    Quoted(Cow<'a, str>),
    /// Quoted bytes that are not Unicode, or that depend on the locale.
    Bytes,
    Variable {
        name: &'a str,
        is_quoted: bool,
    },
    Parameter(Box<Parameter<'a>>),
    /// `$(…)`
    Substitution {
        list: List<'a>,
        is_quoted: bool,
    },
    /// The script between backticks, without their escapes. It is parsed when it is followed.
    Backticks {
        script: Cow<'a, str>,
        is_quoted: bool,
    },
    /// `<(…)` or `>(…)`
    Process(List<'a>),
    Arithmetic(Vec<Part<'a>>),
    /// The `(…)` of an assignment.
    Array(Vec<Word<'a>>),
}

/// `${…}` with more in it than a name.
#[derive(Debug)]
pub struct Parameter<'a> {
    /// `#`, `!` or nothing.
    pub prefix: &'a str,
    pub name: &'a str,
    pub index: Option<Vec<Part<'a>>>,
    pub operator: &'a str,
    pub operand: Vec<Part<'a>>,
    pub is_quoted: bool,
}
