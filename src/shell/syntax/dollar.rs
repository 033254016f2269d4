//! The expansions that start with `$`.

use std::mem::replace;

use super::cursor::{Parsed, Parser, unclosed};
use super::words::is_special;
use super::{List, Parameter, Part, Parts, name_length};

/// The longest spelling comes first.
const OPERATORS: [&str; 20] =
    [":-", ":=", ":?", ":+", "##", "%%", "//", "^^", ",,", "-", "=", "?", "+", "#", "%", "/", "^", ",", ":", "@"];

impl<'a> Parser<'a> {
    pub fn dollar(&mut self, parts: &mut Parts<'a>, is_quoted: bool) -> Parsed<()> {
        self.at += 1;
        let part = if self.eat("((") {
            Part::Arithmetic(self.nested(Self::arithmetic)?)
        } else if self.eat("(") {
            Part::Substitution { list: self.substitution()?, is_quoted }
        } else if self.eat("{") {
            self.nested(|parser| parser.parameter(is_quoted))?
        } else if self.sees("'") && !is_quoted {
            self.escaped_quote()?
        } else if self.sees("\"") && !is_quoted {
            self.needs_bash = true;
            return self.double_quoted(parts);
        } else if self.sees("[") {
            return Err(self.unsupported("$[…]"));
        } else {
            self.variable(is_quoted)?
        };
        parts.push(part);
        Ok(())
    }

    fn variable(&mut self, is_quoted: bool) -> Parsed<Part<'a>> {
        let name = self.parameter_name(1);
        let continues = |byte: u8| name.is_empty() || byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\\');
        if self.sees("\\\n") && self.ahead(2).is_some_and(continues) {
            return Err(self.unsupported("a line break inside an expansion"));
        }
        Ok(if name.is_empty() { Part::Quoted("$".into()) } else { Part::Variable { name, is_quoted } })
    }

    fn parameter_name(&mut self, most_digits: usize) -> &'a str {
        self.take(match self.peek() {
            Some(b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!') => 1,
            Some(b'0'..=b'9') => self.rest().bytes().take(most_digits).take_while(u8::is_ascii_digit).count(),
            _ => name_length(self.rest()),
        })
    }

    /// What follows `$(`, `<(` or `>(`.
    pub fn substitution(&mut self) -> Parsed<List<'a>> {
        let start = self.at;
        let outer = (std::mem::take(&mut self.pending), replace(&mut self.is_in_substitution, true));
        let list = self.nested(Self::list)?;
        if self.peek().is_none() {
            return Err(unclosed("a parenthesis", start - 1));
        }
        if !self.pending.is_empty() || (!outer.0.is_empty() && self.span_from(start).of(self.text).contains('\n')) {
            return Err(self.unsupported("a here-document that crosses the edge of a substitution"));
        }
        // In a here-document, bash joins continued lines before it looks for quotes and comments.
        let text = self.span_from(start).of(self.text);
        if self.is_in_document && text.contains("\\\n") && text.contains(['\'', '#', '<']) {
            return Err(self.unsupported("a continued line in a substitution in a here-document"));
        }
        (self.pending, self.is_in_substitution) = outer;
        self.expect(")")?;
        Ok(list)
    }

    /// What follows `((`.
    pub fn arithmetic(&mut self) -> Parsed<Vec<Part<'a>>> {
        let parts = self.expression(b'(', b')')?;
        if self.eat(")") { Ok(parts) } else { Err(self.unsupported("(( for two subshells, without a space between")) }
    }

    /// Arithmetic up to the `close` that matches an `open` already read.
    pub fn expression(&mut self, open: u8, close: u8) -> Parsed<Vec<Part<'a>>> {
        let (start, mut depth, mut parts) = (self.at, 0_usize, Parts::new());
        loop {
            match self.peek() {
                None => return Err(unclosed("a bracket", start - 1)),
                Some(b'\'' | b'\\') => return Err(self.unsupported("a single quote or a backslash in arithmetic")),
                Some(byte) if byte == close && depth == 0 => break,
                Some(byte) if byte == open || byte == close => {
                    depth = if byte == open { depth + 1 } else { depth - 1 };
                    parts.push(Part::Bare(self.take(1)));
                }
                Some(byte) if is_special(byte) => drop(self.special(&mut parts, true)?),
                _ => parts.push(Part::Bare(self.take_while(|byte| !is_special(byte) && byte != open && byte != close))),
            }
        }
        self.at += 1;
        Ok(parts.into_vec())
    }

    /// What follows `${`.
    fn parameter(&mut self, is_quoted: bool) -> Parsed<Part<'a>> {
        let starts_name = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'@' | b'*');
        let has_prefix = matches!(self.peek(), Some(b'#' | b'!')) && self.ahead(1).is_some_and(starts_name);
        let prefix = self.take(usize::from(has_prefix));
        let name = self.parameter_name(usize::MAX);
        if !name.is_empty() && !has_prefix && self.eat("}") {
            return Ok(Part::Variable { name, is_quoted });
        }
        let index = if self.eat("[") { Some(self.expression(b'[', b']')?) } else { None };
        let operator = if self.sees("}") { Some("") } else { OPERATORS.into_iter().find(|text| self.eat(text)) };
        let Some(operator) = operator.filter(|_| !name.is_empty() && name != "!") else {
            return Err(self.unsupported("this form of ${…}"));
        };
        let operand = self.operand(is_quoted)?;
        Ok(Part::Parameter(Box::new(Parameter { prefix, name, index, operator, operand, is_quoted })))
    }

    fn operand(&mut self, is_quoted: bool) -> Parsed<Vec<Part<'a>>> {
        let (start, mut parts) = (self.at, Parts::new());
        while !self.eat("}") {
            let from = self.at;
            let is_single_quote = self.sees("'") || self.sees("$'");
            if self.peek().is_none() {
                return Err(unclosed("a brace", start));
            } else if is_quoted && self.sees_process() {
                return Err(self.unsupported("a process substitution in a quoted ${…}"));
            } else if self.sees("$'") {
                self.at += 1;
                parts.push(self.escaped_quote()?);
            } else if !self.special(&mut parts, is_quoted)? {
                self.at += 1;
                self.at += self.text.as_bytes().iter().skip(self.at).take_while(|byte| is_text(**byte)).count();
                parts.push(Part::Bare(self.span_from(from).of(self.text)));
            }
            // Inside double quotes, whether a single quote quotes depends on the operator and on the shell.
            let is_active = |text: &str| text.contains(['$', '`', '}', '"']);
            if is_quoted && is_single_quote && matches!(parts.last(), Some(Part::Quoted(text)) if is_active(text)) {
                return Err(self.unsupported("single quotes around special characters in a quoted ${…}"));
            }
        }
        Ok(parts.into_vec())
    }
}

fn is_text(byte: u8) -> bool {
    !is_special(byte) && !matches!(byte, b'}' | b'<' | b'>')
}
