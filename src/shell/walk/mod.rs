//! Follows a parsed line as the shell would, down every branch, and notes each command and file.

mod arithmetic;
mod braces;
mod builtins;
mod changes;
mod commands;
mod fields;
mod flow;
mod folders;
mod globs;
mod mentions;
mod omp;
mod pieces;
mod redirections;
mod scripts;
mod source;
mod state;
mod variables;

use super::programs::{Context, Printed};
use super::syntax::DEEPEST;
use super::{Cause, Command, Effect, Fault, Invocation, Line, ParseError, Span, Unseen, Word};
use crate::disk::{Disk, Location};
use changes::Changes;
use scripts::Deferred;
use source::Origin;
use state::{State, Value};

type Walked<T> = Result<T, ParseError>;

/// Loops, functions and expansions can multiply a line's work. It may come to this much, in bytes of words, and this much more
/// for each byte of the line.
const SPARE_WORK: usize = 8 << 20;
const WORK_PER_BYTE: usize = 128;
/// What a word or a command counts as, beyond its bytes.
const WORK_PER_ITEM: usize = 32;

struct Walker<'a> {
    text: &'a str,
    context: Context<'a>,
    line: Line,
    changes: Changes,
    /// Scripts that run at some later time: traps, and functions that nothing has called yet.
    deferred: Vec<Deferred>,
    /// The states at each `break`, `continue` and `return` so far, merged.
    jumped: Option<State>,
    /// The variables that the running functions have made local.
    locals: Vec<String>,
    /// How many functions are running.
    calls: usize,
    /// How many loops are running.
    loops: usize,
    /// For each variable set since the first script was deferred, how many had been deferred by then. `cd` sets `PWD`.
    set_later: foldhash::HashMap<String, usize>,
    /// The wrapper of the script that is being followed.
    wrapper: Option<super::Wrapper>,
    /// Whether other parts of the line may run at the same time as this one.
    is_concurrent: bool,
    /// How many words have had their braces expanded.
    expanded_braces: usize,
    /// The files whose names the last command prints, if it is a listing that `xargs` can follow.
    printed: Option<Printed>,
    depth: usize,
    work_left: usize,
    /// Bytes of loops that may still be followed round by round.
    unrolling_left: usize,
}

/// Levels that are followed on the caller's stack, which may be small. Each takes a few kibibytes.
const SHALLOW: usize = 10;
const DEEP_STACK_BYTES: usize = 8 << 20;

pub fn walk(invocation: &Invocation, disk: Option<&dyn Disk>, home: Option<&Location>) -> Walked<Line> {
    match walk_from(DEEPEST - SHALLOW, invocation, disk, home) {
        Err(error) if error.fault == Fault::TooDeep => std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(DEEP_STACK_BYTES);
            let walking = thread.spawn_scoped(scope, || walk_from(0, invocation, disk, home));
            walking.ok().and_then(|walking| walking.join().ok()).unwrap_or(Err(error))
        }),
        walked => walked,
    }
}

fn walk_from(depth: usize, invocation: &Invocation, disk: Option<&dyn Disk>, home: Option<&Location>) -> Walked<Line> {
    let mut walker = Walker {
        text: invocation.line,
        context: Context::new(disk, invocation.dialect, home),
        line: Line { home: home.cloned(), ..Line::default() },
        changes: Changes::default(),
        deferred: Vec::new(),
        jumped: None,
        locals: Vec::new(),
        calls: 0,
        loops: 0,
        set_later: foldhash::HashMap::default(),
        wrapper: None,
        is_concurrent: false,
        expanded_braces: 0,
        printed: None,
        depth,
        work_left: SPARE_WORK + WORK_PER_BYTE * invocation.line.len(),
        unrolling_left: flow::MOST_UNROLLED + invocation.line.len(),
    };
    let whole = Span { start: 0, end: invocation.line.len() };
    let mut state = State::new(invocation.cwd.cloned());
    for (name, value) in invocation.variables {
        walker.assign(&mut state, name, Value::Text(value.as_str().into()), true, whole)?;
    }
    walker.note_omp_urls(whole);
    let end = walker.script(invocation.line, Origin::LINE, state, false)?.either();
    walker.run_deferred(&end)?;
    walker.note_what_changes();
    Ok(walker.line)
}

impl Walker<'_> {
    fn spend(&mut self, work: usize, span: Span) -> Walked<()> {
        let left = self.work_left.checked_sub(work + WORK_PER_ITEM);
        self.work_left = left.ok_or(ParseError { fault: Fault::TooMuchWork, at: span.start })?;
        Ok(())
    }

    /// Every recursion goes through here, which bounds the stack.
    fn nested<T>(&mut self, span: Span, follow: impl FnOnce(&mut Self) -> Walked<T>) -> Walked<T> {
        if self.depth >= DEEPEST {
            return Err(ParseError { fault: Fault::TooDeep, at: span.start });
        }
        self.depth += 1;
        let result = follow(self);
        self.depth -= 1;
        result
    }

    /// Adds a command that has no effect yet, and gives its index.
    fn add_command(&mut self, words: Vec<Word>, span: Span) -> usize {
        let (variables, writes, wrapper) = (Vec::new(), Vec::new(), self.wrapper);
        self.line.commands.push(Command {
            words,
            variables,
            wrapper,
            folder: None,
            span,
            effect: Effect::Inert,
            writes,
        });
        self.line.commands.len() - 1
    }

    fn set_words(&mut self, command: usize, words: Vec<Word>) {
        if let Some(command) = self.line.commands.get_mut(command) {
            command.words = words;
        }
    }

    fn raise_effect(&mut self, command: usize, effect: Effect) {
        self.line.commands.get_mut(command).into_iter().for_each(|command| command.effect = command.effect.max(effect));
    }

    fn note_unseen(&mut self, command: usize, span: Span, cause: Cause) {
        let unseen = Unseen { command, span, cause };
        if self.sees_files() && self.line.unseen.last() != Some(&unseen) {
            self.line.unseen.push(unseen);
        }
    }

    /// What a runner such as `npx` starts is the runner's own work.
    fn sees_files(&self) -> bool {
        self.context.disk.is_some() && !self.wrapper.is_some_and(|wrapper| wrapper.is_runner)
    }

    /// Notes that the part at `span` may run any command at all.
    fn add_hidden_command(&mut self, span: Span) {
        let command = self.add_command(vec![Word::anything(span)], span);
        self.raise_effect(command, Effect::Changes);
        self.note_unseen(command, span, Cause::Command);
        self.note_unknown_program(command);
    }

    fn note_unknown_program(&mut self, command: usize) {
        self.changes.first_unknown_program.get_or_insert(command);
        self.context.has_run_unknown = true;
    }
}
