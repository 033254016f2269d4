//! Simple commands, and the commands that they wrap.

use super::redirections::keeps_output;
use super::source::{Origin, Source};
use super::state::{Outcome, Place, State, Value};
use super::variables::{environment, reaches_programs};
use super::{Walked, Walker};
use crate::shell::narrow::Search;
use crate::shell::programs::{Description, Inner, Input, Runs, Usage, steers_programs};
use crate::shell::syntax::{self, Assignment, Part, Step, name_length};
use crate::shell::{Cause, Effect, Ending, Span, Word, Wrapper};

/// A command about to run.
#[derive(Clone, Copy)]
pub struct Call<'c> {
    /// Its index in the line.
    pub command: usize,
    pub words: &'c [Word],
    pub span: Span,
    pub origin: Origin,
    pub input: &'c Input,
}

impl Walker<'_> {
    pub(super) fn simple(
        &mut self,
        step: &Step,
        assignments: &[Assignment],
        words: &[syntax::Word],
        source: &Source,
        mut state: State,
        input: Input,
    ) -> Walked<Outcome> {
        let span = source.origin.span(step.span);
        let first_listing = self.changes.listings.len();
        let words = self.arguments(words, source, &mut state)?;
        let before = state.clone();
        // Without a program, the variables are set before the files are opened.
        let mut opened =
            if words.is_empty() { None } else { Some(self.open(&step.redirections, source, &mut state, input)?) };
        let outer = state.clone();
        for assignment in assignments {
            self.assignment(assignment, !words.is_empty(), source, &mut state)?;
        }
        let opened = match opened.take() {
            Some(opened) => opened,
            None => self.open(&step.redirections, source, &mut state, Input::Inherited)?,
        };
        let (command, first_target) = (self.add_command(Vec::new(), span), self.line.targets.len());
        self.changes.claim_listings(first_listing, command);
        self.note_redirections(command, &opened, &state);
        self.printed = None;
        let call = Call { command, words: &words, span, origin: source.origin, input: &opened.input };
        let mut outcome = self.run(call, state, true)?;
        // A function or a wrapper may print more than the listing that it runs last.
        let is_alone = self.line.commands.len() == command + 1 && keeps_output(&step.redirections);
        self.printed = self.printed.take().filter(|_| is_alone);
        if self.omp_lifts_cd(Some(step), source) {
            outcome = self.with_lifted_cd(&words, &before, outcome);
        }
        self.note_matches(command, &words, first_target, &before);
        if !words.is_empty() {
            let may_keep = super::builtins::keeps_variables(&words, &before);
            for state in [&mut outcome.success.state, &mut outcome.failure.state] {
                for Assignment { name, .. } in assignments {
                    // Some builtins keep their leading variables in some modes, or set the same ones.
                    if may_keep { state.forget(|it| *it.name == **name) } else { state.restore(name, &outer) }
                }
            }
        }
        self.set_words(command, words);
        Ok(opened.or_failed(outcome, before))
    }

    /// The `name=value` words of `export` and its kin are not split.
    fn arguments(&mut self, words: &[syntax::Word], source: &Source, state: &mut State) -> Walked<Vec<Word>> {
        if !words.first().and_then(syntax::Word::bare).is_some_and(super::builtins::declares) {
            return self.expand_all(words, source, state);
        }
        let mut expanded = Vec::new();
        for word in words {
            let assigns = |text: &str| text.get(name_length(text)..).is_some_and(|rest| rest.starts_with('='));
            let has_braces = word.parts.iter().any(|part| matches!(part, Part::Bare(text) if text.contains('{')));
            if matches!(word.parts.first(), Some(Part::Bare(text)) if assigns(text)) && !has_braces {
                expanded.push(self.unsplit(word, source, state)?);
            } else {
                self.expand(word, source, state, &mut expanded)?;
            }
        }
        Ok(expanded)
    }

    /// Notes what the command does. The caller gives it its words afterwards, which saves a copy.
    pub(super) fn run(&mut self, call: Call, state: State, finds_functions: bool) -> Walked<Outcome> {
        self.note_environment(call.command, &state);

        let Some((program, arguments)) = call.words.split_first() else { return Ok(Outcome::same(state)) };
        if let Some(name) = program.known() {
            match function_named(name, &state).filter(|_| finds_functions) {
                Some(Value::Function(function)) => return self.call(&function.clone(), arguments, call.span, &state),
                Some(_) => self.add_hidden_command(call.span),
                None => {}
            }
            if let Some(outcome) = self.builtin(name, call, &state)? {
                return Ok(outcome);
            }
        }
        let mut usage = Usage::new(&self.context, state.folder(), call.span, call.input);
        usage.describe(call.words);
        let mut description = usage.finish();
        if let Some(command) = self.line.commands.get_mut(call.command).filter(|_| description.takes_files) {
            command.folder = description.folder.as_ref().or(state.folder()).cloned();
        }
        let steering = state
            .bindings
            .iter()
            .find(|it| reaches_programs(it) && steers_programs(&it.name, it.value.text(), program));
        if let Some(binding) = steering.filter(|_| !description.is_outside_table()) {
            description.unseen.push((call.span, Cause::Variable(binding.name.clone())));
        }
        if description
            .unseen
            .iter()
            .any(|(_, cause)| matches!(cause, Cause::Program | Cause::Option | Cause::Script | Cause::Command))
        {
            self.note_mentions(call, &description, &state);
        }
        self.printed = description.printed.take().filter(|_| description.unseen.is_empty());
        if let Some(printed) = description.follows.take() {
            self.note_followed(&printed, call);
        }
        let (inners, is_runner) = (std::mem::take(&mut description.inners), description.is_runner);
        self.note_usage(call.command, description, call.origin);
        let mut outcome = Outcome::same(state.clone());
        for inner in inners {
            let is_runner = is_runner || self.wrapper.is_some_and(|wrapper| wrapper.is_runner);
            let outer = self.wrapper.replace(Wrapper { command: call.command, word: inner.word, is_runner });
            let keeps_shell = inner.keeps_shell;
            let end = self.nested(call.span, |walker| walker.inner(inner, call, state.clone()))?;
            self.wrapper = outer;
            if keeps_shell {
                outcome = end;
            }
        }
        Ok(outcome)
    }

    pub(super) fn note_environment(&mut self, command: usize, state: &State) {
        if let Some(command) = self.line.commands.get_mut(command).filter(|_| !state.bindings.is_empty()) {
            command.variables = environment(state);
        }
    }

    fn inner(&mut self, inner: Inner, outer: Call, mut state: State) -> Walked<Outcome> {
        if let Some(folder) = &inner.folder {
            state = state.at(Place { folder: self.real_folder(folder, &state), ..Place::default() });
        }
        if inner.resets_variables {
            state.forget(|binding| !binding.name.ends_with(')'));
            state.has_unknown_home = true;
        }
        for (name, value) in &inner.variables {
            self.assign(&mut state, name, Value::of(value), true, outer.span)?;
        }
        match inner.runs {
            Runs::Words(mut words) => {
                // The paths that `find` has found may be relative, and then lead elsewhere from another folder.
                if inner.folder.is_some() && inner.keeps_input {
                    for word in words.iter_mut().filter(|word| word.found().is_some()) {
                        *word = Word::between(word.prefix(), "", word.is_many(), word.span);
                    }
                }
                self.spend(words.iter().map(|word| word.prefix().len() + super::WORK_PER_ITEM).sum(), outer.span)?;
                let ends = words.first().zip(words.last());
                let span = ends.map_or(outer.span, |(first, last)| Span {
                    start: first.span.start,
                    end: last.span.end.max(first.span.end),
                });
                let command = self.add_command(Vec::new(), span);
                let input = if inner.keeps_input { outer.input } else { &Input::Inherited };
                let outcome = self.run(Call { command, words: &words, span, input, ..outer }, state, false)?;
                self.set_words(command, words);
                Ok(outcome)
            }
            Runs::Script { script, arguments, may_be_posix } => {
                state.start_shell();
                let (name, list) = match arguments.split_first() {
                    Some((name, _)) if name.is_many() => (Value::Unknown, Value::Unknown),
                    Some((name, rest)) => (Value::of(name), Value::list(rest)),
                    None => (Value::Unknown, Value::list(&[])),
                };
                state.set("0", name, false);
                state.set("@", list, false);
                let before = self.expanded_braces;
                let outcome = self.script_of(&script, outer.origin, state.clone(), may_be_posix)?;
                // On some systems `sh` is bash, and on others it is dash.
                if may_be_posix && (self.expanded_braces > before || script.prefix().contains("~+")) {
                    self.script_of(&script, outer.origin, State { is_dash: true, ..state }, may_be_posix)?;
                }
                Ok(outcome)
            }
        }
    }

    pub(super) fn note_usage(&mut self, command: usize, description: Description, origin: Origin) {
        self.raise_effect(command, description.effect);
        if let Some(command) = self.line.commands.get_mut(command) {
            command.writes.extend(description.writes);
        }
        if !self.sees_files() {
            return;
        }
        for (span, cause) in description.unseen {
            if description.effect >= Effect::Depends {
                self.note_unknown_program(command);
            }
            self.note_unseen(command, span, cause);
        }
        self.line.endings.extend(description.endings.into_iter().map(|target| Ending { target, command }));
        self.line.unlisted_copy = self.line.unlisted_copy.or(description.has_unlisted_entries.then_some(command));
        self.changes.links.extend(description.links.into_iter().map(|link| (command, link)));
        for mut target in description.targets {
            target.command = command;
            target.search = target
                .search
                .zip(origin.enclosure())
                .map(|(search, enclosure)| Box::new(Search { enclosure, ..*search }));
            self.context.note_change(&target.target);
            self.line.targets.push(target);
        }
    }
}

pub fn function_named<'s>(name: &str, state: &'s State) -> Option<&'s Value> {
    state.bindings.iter().find(|binding| binding.name.strip_suffix("()") == Some(name)).map(|binding| &binding.value)
}
