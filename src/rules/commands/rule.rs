//! One rule, as its author wrote it.

use crate::disk::{Location, Platform};
use crate::glob::Glob;
use crate::shell::Word;
use crate::shell::syntax::{self, Node, Part, Separator};

/// The states of a match are the bits of one number.
const MOST_WORDS: usize = 100;
/// Stands for a wildcard in a rule's word. No line can hold it.
pub const WILDCARD: char = '\0';

/// Displays as a clause about the rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    #[error("names no program")]
    Empty,
    #[error("holds the operator {0:?}; write one rule for each command")]
    Operator(&'static str),
    #[error("holds a redirection; leave it out, since path rules judge the files of a line")]
    Redirection,
    #[error("holds a variable or a substitution; write * for words that vary, and ~ for the home folder")]
    Substitution,
    #[error("is in Claude Code's spelling; write {0:?}")]
    ToolName(String),
    #[error("looks like a list; write one rule for each command, or quote the word that holds the comma")]
    List,
    #[error("has quotes around several words; write {0:?}")]
    Quoted(String),
    #[error("holds a comment; leave it out")]
    Comment,
    #[error(
        "holds {0:?}, which is no wildcard here; a rule is the words that a command starts with, and * is the only wildcard"
    )]
    Notation(&'static str),
    #[error("has more than 100 words")]
    TooLong,
    #[error("is not the words of one command")]
    NotSimple,
    #[error("cannot be read: {0}")]
    Unreadable(syntax::Fault),
}

/// One word of a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// With `WILDCARD` for each unquoted `*`.
    pub text: String,
    glob: Option<Glob>,
}

impl Pattern {
    pub fn new(text: String) -> Self {
        let glob = || Glob::with_classes(&text.split(WILDCARD).map(Glob::escape).collect::<Vec<_>>().join("*"));
        Self { glob: text.contains(WILDCARD).then(glob).flatten(), text }
    }

    /// The one word that it matches, if that is so wherever the home folder lies.
    pub fn literal(&self) -> Option<&str> {
        (self.glob.is_none() && !self.text.starts_with('~')).then_some(&self.text)
    }

    /// Whether it is a `*` alone, which is any run of words.
    pub fn is_any_run(&self) -> bool {
        !self.text.is_empty() && self.text.chars().all(|it| it == WILDCARD)
    }

    pub fn matches(&self, text: &str, home: Option<&Location>) -> bool {
        let matches = |text: &str| self.glob.as_ref().map_or(self.text == text, |glob| glob.matches(text));
        let from_home =
            || Some(format!("~{}", text.strip_prefix(&home?.native(Platform::CURRENT).replace('\\', "/"))?));
        matches(text) || (self.text.starts_with('~') && from_home().is_some_and(|text| matches(&text)))
    }

    /// Whether some value of `word` could match.
    pub fn may_match(&self, word: &Word, home: Option<&Location>) -> bool {
        let Some(text) = word.known() else {
            if let Some((rest, home)) = self.text.strip_prefix('~').zip(home) {
                return Self::new([home.as_str(), rest].concat()).may_match(word, None);
            }
            let start = self.text.split(WILDCARD).next().filter(|start| !start.starts_with('~')).unwrap_or_default();
            let end = self.text.rsplit([WILDCARD, '~']).next().unwrap_or_default();
            let (prefix, suffix) = (word.prefix(), word.suffix());
            return self.literal().map_or_else(
                || {
                    (prefix.starts_with(start) || start.starts_with(prefix))
                        && (suffix.ends_with(end) || end.ends_with(suffix))
                },
                |literal| word.may_be(literal),
            );
        };
        self.matches(text, home)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandRule {
    text: String,
    pub(super) variables: Vec<(String, Pattern)>,
    /// There are none in the rule that covers every read-only command.
    pub(super) words: Vec<Pattern>,
    pub(super) is_exact: bool,
}

impl CommandRule {
    pub fn parse(text: &str) -> Result<Self, RuleError> {
        check_spelling(text.trim())?;
        // A rule nests nothing. A few levels are enough to say what is wrong with one that does.
        let script =
            syntax::parse(text.trim(), syntax::DEEPEST - 4).map_err(|error| RuleError::Unreadable(error.fault))?;
        let step = script.list.first().ok_or(RuleError::Empty)?;
        let after = text.trim().get(step.span.end..).unwrap_or_default().trim_start_matches(' ');
        let Node::Simple { assignments, words } = &step.node else { return Err(RuleError::NotSimple) };
        match step.then {
            _ if assignments.iter().any(|it| it.index.is_some()) => return Err(RuleError::NotSimple),
            Separator::And => return Err(RuleError::Operator("&&")),
            Separator::Or => return Err(RuleError::Operator("||")),
            Separator::Pipe => return Err(RuleError::Operator("|")),
            Separator::Background => return Err(RuleError::Operator("&")),
            Separator::Next if after.starts_with('#') || text.trim().starts_with('#') => {
                return Err(RuleError::Comment);
            }
            Separator::Next if !after.is_empty() => {
                return Err(RuleError::Operator(if after.starts_with(';') { ";" } else { "\n" }));
            }
            Separator::Next if !step.redirections.is_empty() => return Err(RuleError::Redirection),
            Separator::Next if words.len() > MOST_WORDS => return Err(RuleError::TooLong),
            Separator::Next => {}
        }
        let variables =
            assignments.iter().map(|it| Ok((it.name.to_owned(), pattern(&it.value)?))).collect::<Result<_, _>>()?;
        let patterns: Vec<Pattern> = words.iter().map(pattern).collect::<Result<_, _>>()?;
        check_words(words, &patterns)?;
        Ok(Self { text: text.to_owned(), variables, words: patterns, is_exact: false })
    }

    /// A rule that admits no more words.
    pub fn exact(text: &str) -> Result<Self, RuleError> {
        Ok(Self { is_exact: true, ..Self::parse(text)? })
    }

    /// Every command that is known to change nothing. It is for allow lists, and matches nothing in any other.
    pub fn read_only() -> Self {
        Self { text: String::new(), variables: Vec::new(), words: Vec::new(), is_exact: false }
    }

    /// As its author wrote it. That of `read_only` is empty.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    pub fn is_read_only(&self) -> bool {
        self.words.is_empty()
    }
}

fn check_spelling(text: &str) -> Result<(), RuleError> {
    let tool = text.strip_suffix(')').and_then(|rest| rest.split_once('('));
    if let Some((_, inside)) = tool.filter(|(name, _)| syntax::is_name(name)) {
        return Err(RuleError::ToolName(inside.strip_suffix(":*").unwrap_or(inside).to_owned()));
    }
    let starts = ["!", "^"].into_iter().find(|mark| text.starts_with(mark));
    let ends = [" ...", "…", "$"].into_iter().find(|mark| text.ends_with(mark));
    let classes = ["\\s", "\\b"].into_iter().find(|mark| text.contains(mark) && !text.contains(['\'', '"']));
    starts.or(ends).or(classes).map_or(Ok(()), |mark| Err(RuleError::Notation(mark.trim_start())))
}

fn check_words(words: &[syntax::Word], patterns: &[Pattern]) -> Result<(), RuleError> {
    let program = patterns.first().filter(|program| !program.text.is_empty()).ok_or(RuleError::Empty)?;
    if program.text.contains(char::is_whitespace) && !program.text.contains('/') {
        return Err(RuleError::Quoted(
            program.text.replace(WILDCARD, "*").split_whitespace().collect::<Vec<_>>().join(" "),
        ));
    }
    let mut is_value = false;
    for (word, pattern) in words.iter().zip(patterns) {
        let bare = word.bare().unwrap_or_default();
        let is_option = pattern.text.starts_with('-');
        // An option's value may be a list, as in `--json a,b`.
        let is_list = bare.contains(',') && (bare.contains('{') || bare.contains(",-") || !(is_option || is_value));
        let repeats_program = bare.rsplit_once(',').is_some_and(|(_, last)| last.is_empty() || last == program.text);
        if is_list || repeats_program {
            return Err(RuleError::List);
        }
        is_value = is_option;
    }
    Ok(())
}

fn pattern(word: &syntax::Word) -> Result<Pattern, RuleError> {
    let mut text = String::new();
    for part in &word.parts {
        match part {
            Part::Bare(bare) => text.extend(bare.chars().map(|it| if it == '*' { WILDCARD } else { it })),
            Part::Quoted(quoted) => text.push_str(quoted),
            _ => return Err(RuleError::Substitution),
        }
    }
    Ok(Pattern::new(text))
}
