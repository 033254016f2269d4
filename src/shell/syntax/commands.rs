//! Lists, pipelines and simple commands.

use super::cursor::{Parsed, Parser, is_delimiter};
use super::{Assignment, List, Node, Part, Redirection, Separator, Span, Step, Word, name_length};

/// Commands that take `name=(…)` as an argument.
const DECLARING: [&str; 5] = ["declare", "export", "local", "readonly", "typeset"];

fn closes_list(word: &str) -> bool {
    matches!(word, "}" | "do" | "done" | "elif" | "else" | "esac" | "fi" | "then")
}

fn is_reserved(word: &str) -> bool {
    closes_list(word)
        || matches!(word, "!" | "[[" | "]]" | "{" | "case" | "coproc" | "for" | "function" | "if" | "in")
        || matches!(word, "select" | "time" | "until" | "while")
}

impl<'a> Parser<'a> {
    /// The reserved word that comes next, or "".
    pub fn reserved_word(&self) -> &'a str {
        let length = self.rest().bytes().take(9).take_while(|byte| !is_delimiter(*byte)).count();
        self.rest().get(..length).filter(|word| is_reserved(word)).unwrap_or_default()
    }

    /// Commands up to whatever cannot start one. There may be none.
    pub fn list(&mut self) -> Parsed<List<'a>> {
        let mut list = List::new();
        let mut before = Separator::Next;
        loop {
            self.skip_lines()?;
            if matches!(self.peek(), None | Some(b')' | b';')) || closes_list(self.reserved_word()) {
                let is_complete = matches!(before, Separator::Next | Separator::Background);
                return if is_complete { Ok(list) } else { Err(self.unexpected()) };
            }
            let is_negated = before != Separator::Pipe && self.pipeline_prefix()?;
            let mut step = self.step()?;
            let then = self.separator()?;
            before = then.unwrap_or(Separator::Next);
            (step.is_negated, step.then) = (is_negated, before);
            list.push(step);
            if then.is_none() {
                return Ok(list);
            }
        }
    }

    /// Passes over `!` and `time`, and tells whether they invert the pipeline.
    fn pipeline_prefix(&mut self) -> Parsed<bool> {
        let mut is_negated = false;
        loop {
            if self.sees("!(") {
                return Err(self.unsupported("an extended glob"));
            } else if self.eat_word("!") {
                is_negated = !is_negated;
            } else if self.sees_word("time") && (!self.sees("time -") || self.sees_word("time -p")) {
                self.eat("time");
                self.skip_blanks()?;
                self.eat_word("-p");
                self.skip_blanks()?;
                if self.sees("-") {
                    return Err(self.unsupported("this option of time"));
                }
            } else {
                return Ok(is_negated);
            }
            self.skip_blanks()?;
        }
    }

    fn separator(&mut self) -> Parsed<Option<Separator>> {
        self.skip_space()?;
        let (length, separator) = match (self.peek(), self.ahead(1)) {
            (Some(b'&'), Some(b'&')) => (2, Separator::And),
            (Some(b'|'), Some(b'|')) => (2, Separator::Or),
            (Some(b'|'), Some(b'&')) => (2, Separator::Pipe),
            (Some(b'|'), _) => (1, Separator::Pipe),
            (Some(b'&'), _) => (1, Separator::Background),
            (Some(b';'), Some(b';' | b'&')) => return Ok(None),
            (Some(b';'), _) => (1, Separator::Next),
            (Some(b'\n'), _) => (0, Separator::Next),
            _ => return Ok(None),
        };
        self.at += length;
        Ok(Some(separator))
    }

    pub fn step(&mut self) -> Parsed<Step<'a>> {
        let start = self.at;
        let Some(node) = self.compound()? else { return self.simple() };
        let (mut redirections, mut end) = (Vec::new(), self.at);
        self.skip_blanks()?;
        while self.redirection(&mut redirections)? {
            end = self.at;
            self.skip_blanks()?;
        }
        Ok(step(node, redirections, Span { start, end }))
    }

    fn simple(&mut self) -> Parsed<Step<'a>> {
        let (start, mut end) = (self.at, self.at);
        let (mut assignments, mut words, mut redirections) = (Vec::new(), Vec::<Word>::new(), Vec::new());
        loop {
            self.skip_space()?;
            if self.redirection(&mut redirections)? {
                end = self.at;
                continue;
            }
            if !self.sees_start_of_word() {
                break;
            }
            if !words.is_empty() || !self.assignment(&mut assignments)? {
                // For a plain `sh`, `&>` ends a command and the next word starts another.
                self.needs_bash |= redirections.last().is_some_and(|last| last.span.of(self.text).starts_with('&'));
                self.argument(&mut words)?;
            }
            end = self.at;
        }
        if end == start {
            return Err(self.unexpected());
        }
        if self.sees("(") {
            let name = words.first().and_then(Word::bare).filter(|name| name.len() == end - start);
            let is_glob = end == self.at && self.previous().is_some_and(|byte| b"?*+@!".contains(&byte));
            let name =
                name.ok_or_else(|| if is_glob { self.unsupported("an extended glob") } else { self.unexpected() })?;
            return Ok(step(self.function(name)?, redirections, self.span_from(start)));
        }
        Ok(step(Node::Simple { assignments, words }, redirections, Span { start, end }))
    }

    fn argument(&mut self, words: &mut Vec<Word<'a>>) -> Parsed<()> {
        let mut word = self.word()?;
        let text = word.span.of(self.text);
        // Bash joins continued lines before it looks for keywords, assignments and descriptors.
        if word.bare() != Some(text) && text.contains("\\\n") {
            let joined = text.replace("\\\n", "");
            let is_special = is_reserved(&joined) || joined.contains(['=', '[']);
            if (words.is_empty() && is_special) || matches!(self.peek(), Some(b'<' | b'>')) {
                return Err(self.unsupported("a line break inside a word"));
            }
        }
        if text.starts_with('{') && text.ends_with('}') && text != "{}" && matches!(self.peek(), Some(b'<' | b'>')) {
            return Err(self.unsupported("a descriptor that a variable names"));
        }
        let declares = || words.first().and_then(Word::bare).is_some_and(|first| DECLARING.contains(&first));
        if self.sees("(") && text.ends_with('=') && declares() {
            self.array(&mut word)?;
        }
        words.push(word);
        Ok(())
    }

    fn assignment(&mut self, assignments: &mut Vec<Assignment<'a>>) -> Parsed<bool> {
        let length = name_length(self.rest());
        if length == 0
            || !matches!(
                (self.ahead(length), self.ahead(length + 1)),
                (Some(b'=' | b'['), _) | (Some(b'+'), Some(b'='))
            )
        {
            return Ok(false);
        }
        let name = self.take(length);
        let index = self.eat("[").then(|| self.expression(b'[', b']')).transpose()?;
        self.needs_bash |= index.is_some();
        // omp's shell may end the command at one of these.
        let has_operator = |part: &Part| matches!(part, Part::Bare(text) if text.contains([';', '&', '|', '<', '>', '(', ')', '#', '\n']));
        if index.iter().flatten().any(has_operator) {
            return Err(self.unsupported("an operator of the shell in an index"));
        }
        let appends = self.eat("+");
        if !self.eat("=") {
            return Err(self.unsupported("brackets in the name of a program"));
        }
        let mut value = self.word()?;
        if value.parts.is_empty() && self.sees("(") {
            self.array(&mut value)?;
        }
        assignments.push(Assignment { name, index, appends, value });
        Ok(true)
    }

    fn array(&mut self, word: &mut Word<'a>) -> Parsed<()> {
        self.at += 1;
        let mut elements = Vec::new();
        self.skip_lines()?;
        while self.sees_start_of_word() {
            if self.sees("[") {
                return Err(self.unsupported("an index inside the parentheses of an array"));
            }
            elements.push(self.nested(Self::word)?);
            self.skip_lines()?;
        }
        self.expect_word(")")?;
        word.parts.push(Part::Array(elements));
        word.span.end = self.at;
        Ok(())
    }
}

pub fn step<'a>(node: Node<'a>, redirections: Vec<Redirection<'a>>, span: Span) -> Step<'a> {
    Step { node, redirections, is_negated: false, then: Separator::Next, span }
}
