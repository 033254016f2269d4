//! `sed`, whose script may read and write files of its own.

use std::str::Chars;

use super::arguments::Arguments;
use super::usage::Usage;
use super::wrappers::runs_anything;
use crate::disk::Platform;
use crate::projection::Access;
use crate::shell::{Cause, Effect, Word};

pub fn sed(arguments: &Arguments, usage: &mut Usage) {
    let in_place = arguments.options.iter().rfind(|given| given.option.is("-i"));
    let mut suffix = in_place.and_then(|given| given.value.as_deref());
    let mut operands = arguments.operands.as_slice();
    let has_script = arguments.has_any(&["-e", "-f"]);
    // BSD's `-i` takes the next word for its suffix. As a script, an empty word does nothing, and `.bak` is an error.
    let next = in_place.filter(|given| given.value.is_none()).and_then(|given| arguments.words.get(given.index + 1));
    if let Some((first, rest)) = operands.split_first()
        && next.is_some_and(|next| std::ptr::eq(next, *first))
        && (first.is("") || (first.prefix().starts_with('.') && !has_script))
    {
        (suffix, operands) = (Some(*first), rest);
        // GNU's version takes the script for a file instead.
        if let Some(script) = rest.first().filter(|it| it.known().is_some() && !has_script)
            && let Ok(path) = usage.context.absolute(usage.folder.as_deref(), script.prefix())
            && script.prefix().split('/').all(|name| name.len() < 256)
            && usage.context.kind(&path) != Ok(None)
        {
            usage.file(script, Access::Write);
        }
    } else if usage.context.platform == Platform::MacOs && next.is_some_and(|next| next.may_be_option() || has_script) {
        suffix = next;
    }
    let mut scripts: Vec<&Word> = arguments.values("-e").collect();
    if let Some((first, rest)) = operands.split_first().filter(|_| scripts.is_empty() && !arguments.has("-f")) {
        (scripts, operands) = (vec![*first], rest);
    }
    let texts: Option<Vec<&str>> = scripts.iter().map(|script| script.known().filter(|_| !script.is_match)).collect();
    let span = scripts.first().map_or(usage.span, |script| script.span);
    match texts
        .map(|texts| {
            texts.join(
                "
",
            )
        })
        .as_deref()
        .map(scan)
    {
        None => usage.note_unknown(span, Cause::Word),
        Some((Scanner { files, runs_commands, .. }, is_read)) => {
            if runs_commands {
                runs_anything(usage, arguments.words.len());
            }
            for (path, access) in &files {
                usage.file(&Word::new(*path, span), *access);
            }
            if !is_read || !files.is_empty() {
                usage.note_unknown(span, Cause::Script);
            }
        }
    }
    for file in operands {
        usage.operand(file, Access::Read);
        if in_place.is_some() {
            usage.file(file, Access::Write);
            suffix.into_iter().for_each(|suffix| backup(file, suffix, usage));
        }
    }
    usage.raise(if in_place.is_some() { Effect::Changes } else { Effect::Inert });
}

fn backup(file: &Word, suffix: &Word, usage: &mut Usage) {
    match (file.known(), suffix.known()) {
        (_, Some("")) => {}
        // In GNU's version, a `*` stands for the file's name.
        (Some(path), Some(end)) if !end.contains(['*', '/']) => {
            usage.file(&Word::new([path, end].concat(), file.span), Access::Write);
        }
        _ => usage.note_unseen(suffix.span, Cause::Option),
    }
}

/// What a script names, and whether all of its commands are known and run no program.
fn scan(script: &str) -> (Scanner<'_>, bool) {
    let mut scanner = Scanner {
        rest: script.chars(),
        has_continued_lines: script.contains("\\\n"),
        files: Vec::new(),
        runs_commands: false,
    };
    loop {
        scanner.skip(|it| it.is_ascii_whitespace() || it == ';');
        let is_done = scanner.peek().is_none();
        if is_done || scanner.command().is_none() {
            return (scanner, is_done);
        }
    }
}

struct Scanner<'s> {
    rest: Chars<'s>,
    has_continued_lines: bool,
    files: Vec<(&'s str, Access)>,
    runs_commands: bool,
}

impl Scanner<'_> {
    fn peek(&self) -> Option<char> {
        self.rest.clone().next()
    }

    fn skip(&mut self, skipped: impl Fn(char) -> bool) {
        self.rest = self.rest.as_str().trim_start_matches(skipped).chars();
    }

    fn command(&mut self) -> Option<()> {
        loop {
            match self.rest.next()? {
                '0'..='9' | '$' | ',' | '~' | '+' | '!' | ' ' | '\t' | 'I' | 'M' => {}
                '/' => self.delimited('/', true)?,
                '\\' => self.delimiter().and_then(|delimiter| self.delimited(delimiter, true))?,
                '{' | '}' | '=' | 'd' | 'D' | 'g' | 'G' | 'h' | 'H' | 'n' | 'N' | 'p' | 'P' | 'x' | 'z' | 'F' => {
                    return Some(());
                }
                'l' | 'q' | 'Q' => break self.skip(|it| it.is_ascii_digit() || it == ' '),
                '#' => break self.skip(|it| it != '\n'),
                'r' | 'R' => break self.file(Access::Read),
                'w' | 'W' => break self.file(Access::Write),
                'a' | 'i' | 'c' => break self.text(),
                ':' | 'b' | 't' | 'T' => {
                    self.skip(|it| it == ' ');
                    self.skip(|it| it.is_ascii_alphanumeric() || it == '_');
                    // BSD's label runs to the end of the line, so the two versions may disagree about the next one.
                    return (matches!(self.peek(), None | Some('\n'))
                        || (matches!(self.peek()?, ';' | '}' | ' ') && !self.has_continued_lines))
                        .then_some(());
                }
                command @ ('s' | 'y') => {
                    let delimiter = self.delimiter()?;
                    self.delimited(delimiter, command == 's')?;
                    self.delimited(delimiter, false)?;
                    self.skip(|it| it.is_ascii_digit() || "gpiImM \t".contains(it));
                    self.runs_commands = self.peek() == Some('e');
                    return matches!(self.peek(), None | Some(';' | '\n' | '}' | '#' | 'w')).then_some(());
                }
                other => {
                    self.runs_commands = other == 'e';
                    return None;
                }
            }
        }
        Some(())
    }

    /// Its name is the rest of the line.
    fn file(&mut self, access: Access) {
        self.files.push((self.rest.as_str().split('\n').next().unwrap_or_default().trim_start(), access));
        self.skip(|it| it != '\n');
    }

    fn delimiter(&mut self) -> Option<char> {
        self.rest.next().filter(|it| it.is_ascii() && !matches!(it, '\\' | '\n' | '[' | ']'))
    }

    /// The text of `a`, `i` or `c`.
    fn text(&mut self) {
        while let Some(character) = self.rest.next().filter(|it| *it != '\n') {
            if character == '\\' {
                self.rest.next();
            }
        }
    }

    fn delimited(&mut self, delimiter: char, is_pattern: bool) -> Option<()> {
        loop {
            match self.rest.next()? {
                '\\' => drop(self.rest.next()?),
                '\n' => return None,
                '[' if is_pattern => self.class()?,
                character if character == delimiter => return Some(()),
                _ => {}
            }
        }
    }

    /// What follows `[`, in which neither the delimiter nor a backslash is special.
    fn class(&mut self) -> Option<()> {
        let rest = self.rest.as_str();
        let rest = rest.strip_prefix('^').unwrap_or(rest);
        self.rest = rest.strip_prefix(']').unwrap_or(rest).chars();
        loop {
            match (self.rest.next()?, self.peek()) {
                (']', _) => return Some(()),
                ('\n', _) => return None,
                ('[', Some(':' | '.' | '=')) => self.rest = self.rest.as_str().split_once(']')?.1.chars(),
                _ => {}
            }
        }
    }
}
