//! Lists, pipelines, conditions and loops.

use std::mem::replace;
use std::rc::Rc;

use super::source::Source;
use super::state::{Branch, Outcome, Place, State, Value};
use super::{Walked, Walker};
use crate::shell::programs::Input;
use crate::shell::syntax::{self, List, Node, Separator, Step};
use crate::shell::{Span, Word};

/// A loop over more words than this is followed once, with a variable that is not known.
const MOST_ROUNDS: usize = 1024;
/// So is one that would bring the rounds of all loops to more bytes than this, beyond the line's own length.
pub const MOST_UNROLLED: usize = 256 << 10;

impl Walker<'_> {
    pub(super) fn list(&mut self, list: &[Step], source: &Source, state: State) -> Walked<Outcome> {
        let mut outcome = Outcome::same(state);
        for chain in list.split_inclusive(|step| matches!(step.then, Separator::Next | Separator::Background)) {
            let Branch { state, is_reached } = outcome.joined();
            outcome = if chain.last().is_some_and(|last| last.then == Separator::Background) {
                let end = self.in_background(|walker| walker.chain(chain, source, state.clone()))?;
                Outcome::same(if self.omp_lifts_cd(chain.first(), source) { state.merge(&end.either()) } else { state })
            } else {
                self.chain(chain, source, state)?
            }
            .reached_if(is_reached);
        }
        Ok(outcome)
    }

    pub(super) fn in_background<T>(&mut self, follow: impl FnOnce(&mut Self) -> Walked<T>) -> Walked<T> {
        let (first, was_concurrent) = (self.line.commands.len(), replace(&mut self.is_concurrent, true));
        let result = follow(self);
        self.is_concurrent = was_concurrent;
        self.changes.note_overlap(first..self.line.commands.len(), usize::MAX);
        result
    }

    /// Pipelines joined by `&&` and `||`.
    fn chain(&mut self, chain: &[Step], source: &Source, state: State) -> Walked<Outcome> {
        let (mut outcome, mut before) = (Outcome::same(state), Separator::Next);
        for pipeline in chain.split_inclusive(|step| step.then != Separator::Pipe) {
            let Outcome { success, failure } = outcome;
            let (start, passed) = if before == Separator::Or { (failure, success) } else { (success, failure) };
            outcome = self.pipeline(pipeline, source, start.state)?.reached_if(start.is_reached);
            if pipeline.first().is_some_and(|first| first.is_negated) {
                std::mem::swap(&mut outcome.success, &mut outcome.failure);
            }
            match before {
                Separator::And => outcome.failure = outcome.failure.merge(passed),
                Separator::Or => outcome.success = outcome.success.merge(passed),
                _ => {}
            }
            before = pipeline.last().map_or(before, |last| last.then);
        }
        Ok(outcome)
    }

    fn pipeline(&mut self, pipeline: &[Step], source: &Source, state: State) -> Walked<Outcome> {
        if let [step] = pipeline {
            return self.step(step, source, state, &Input::Inherited);
        }
        let (first, was_concurrent) = (self.line.commands.len(), replace(&mut self.is_concurrent, true));
        let (mut end, mut input) = (state.clone(), Input::Inherited);
        for step in pipeline {
            let outcome = self.step(step, source, state.clone(), &input)?;
            let is_one_command = matches!(step.node, Node::Simple { .. }) && state.places.len() == 1;
            input = Input::Pipe(self.printed.take().filter(|_| is_one_command).map(Rc::new));
            // With `lastpipe`, the last command runs in this shell.
            if state.has_odd_options {
                end = end.merge(&outcome.either());
            }
        }
        self.is_concurrent = was_concurrent;
        self.changes.note_overlap(first..self.line.commands.len(), self.line.commands.len());
        Ok(Outcome::same(end))
    }

    /// Follows `step` once for each folder that the shell may be in, so that globs and paths have one meaning.
    fn step(&mut self, step: &Step, source: &Source, state: State, input: &Input) -> Walked<Outcome> {
        let span = source.origin.span(step.span);
        self.spend(state.size(), span)?;
        let has_words = matches!(step.node, Node::Simple { .. } | Node::For { .. } | Node::Test(_));
        if state.places.len() > 1 && (has_words || !step.redirections.is_empty()) {
            return self.step_in_each_place(step, source, &state, input);
        }

        match &step.node {
            Node::Simple { assignments, words } => self.simple(step, assignments, words, source, state, input.clone()),
            _ => self.nested(span, |walker| walker.redirected_compound(step, source, state)),
        }
    }

    fn step_in_each_place(&mut self, step: &Step, source: &Source, state: &State, input: &Input) -> Walked<Outcome> {
        let mut merged = Outcome::same(state.clone()).reached_if(false);
        for (index, place) in state.places.iter().enumerate() {
            let outcome = self.step(step, source, state.at(place.clone()), input)?;
            merged = if index == 0 { outcome } else { merged.merge(outcome) };
        }
        Ok(merged)
    }

    fn redirected_compound(&mut self, step: &Step, source: &Source, mut state: State) -> Walked<Outcome> {
        let span = source.origin.span(step.span);
        if step.redirections.is_empty() {
            return self.compound(&step.node, span, source, state);
        }
        let opened = self.open(&step.redirections, source, &mut state, Input::Inherited)?;
        let command = self.add_command(Vec::new(), span);
        self.note_redirections(command, &opened, &state);
        let outcome = self.compound(&step.node, span, source, state.clone())?;
        Ok(opened.or_failed(outcome, state))
    }

    fn compound(&mut self, node: &Node, span: Span, source: &Source, mut state: State) -> Walked<Outcome> {
        match node {
            Node::Group(list) => return self.list(list, source, state),
            Node::If(branches, otherwise) => return self.branches(branches, otherwise, source, state),
            Node::Subshell(list) => drop(self.list(list, source, state.clone())?),
            Node::While { condition, body } => state = self.while_loop(condition, body, source, state)?,
            Node::For { name, words, body } => {
                state = self.for_loop(name, words.as_deref(), body, span, source, state)?;
            }
            Node::Case(subject, arms) => state = self.case(subject, arms, source, state)?,
            Node::Test(words) => self.test(words, span, source, &mut state)?,
            Node::Arithmetic(parts) => self.arithmetic_parts(parts, span, source, &mut state)?,
            Node::Function { name, body } => self.define(name, *body, source, &mut state)?,
            Node::Simple { .. } => {}
        }
        Ok(Outcome::same(state))
    }

    fn branches(
        &mut self,
        branches: &[(List, List)],
        otherwise: &List,
        source: &Source,
        state: State,
    ) -> Walked<Outcome> {
        let mut outcome = Outcome::same(state.clone()).reached_if(false);
        let mut rest = Branch { state, is_reached: true };
        for (condition, body) in branches {
            let Outcome { success, failure } = self.list(condition, source, rest.state)?.reached_if(rest.is_reached);
            outcome = outcome.merge(self.list(body, source, success.state)?.reached_if(success.is_reached));
            rest = failure;
        }
        Ok(outcome.merge(self.list(otherwise, source, rest.state)?.reached_if(rest.is_reached)))
    }

    fn case(
        &mut self,
        subject: &syntax::Word,
        arms: &[(Vec<syntax::Word>, List)],
        source: &Source,
        mut state: State,
    ) -> Walked<State> {
        self.unsplit(subject, source, &mut state)?;
        for (patterns, body) in arms {
            for pattern in patterns {
                self.unsplit(pattern, source, &mut state)?;
            }
            // An arm may fall through to the next.
            let end = self.list(body, source, state.clone())?.joined();
            state = Branch { state, is_reached: true }.merge(end).state;
        }
        Ok(state)
    }

    fn while_loop(&mut self, condition: &List, body: &List, source: &Source, state: State) -> Walked<State> {
        let outer_jumps = self.enter_loop();
        let end = self.repeat(state, |walker, state| {
            let tested = walker.list(condition, source, state)?.either();
            Ok(walker.list(body, source, tested.clone())?.either().merge(&tested))
        });
        self.leave_loop(outer_jumps);
        end
    }

    /// A `return`, or a `break` with a count, also leaves what surrounds the loop.
    fn leave_loop(&mut self, outer_jumps: Option<State>) {
        self.loops -= 1;
        let is_surrounded = self.loops > 0 || self.calls > 0;
        self.jumped = outer_jumps.map(|outer| self.with_jumps(outer)).or(self.jumped.take()).filter(|_| is_surrounded);
    }

    fn enter_loop(&mut self) -> Option<State> {
        self.loops += 1;
        self.jumped.take()
    }

    /// Follows a loop's body until another round would show nothing new.
    fn repeat(&mut self, mut state: State, round: impl Fn(&mut Self, State) -> Walked<State>) -> Walked<State> {
        for count in 0.. {
            let first = self.line.targets.len();
            let first_command = self.line.commands.len();
            let end = round(self, state.clone())?;
            let mut next = state.clone().merge(&self.with_jumps(end));
            if count > 0 && next.places != state.places {
                next.places = state.clone().merge(&state.at(Place::default())).places;
            }
            self.changes.note_overlap(first_command..self.line.commands.len(), self.line.commands.len());
            // The second round meets the files that the first has changed.
            if next == state && (count > 0 || !self.has_written_since(first)) {
                break;
            }
            state = next;
        }
        Ok(state)
    }

    pub(super) fn with_jumps(&self, state: State) -> State {
        match &self.jumped {
            Some(jumped) => state.merge(jumped),
            None => state,
        }
    }

    fn for_loop(
        &mut self,
        name: &str,
        words: Option<&[syntax::Word]>,
        body: &List,
        span: Span,
        source: &Source,
        mut state: State,
    ) -> Walked<State> {
        let first_listing = self.changes.listings.len();
        let items = match (words, state.get("@")) {
            (Some(words), _) => self.expand_all(words, source, &mut state)?,
            (None, Some(Value::List(arguments))) => arguments.to_vec(),
            (None, _) => vec![Word::anything(span)],
        };
        let command = self.add_command(Vec::new(), span);
        self.changes.claim_listings(first_listing, command);
        self.note_matches(command, &items, self.line.targets.len(), &state);
        let outer_jumps = self.enter_loop();
        let round = |walker: &mut Self, mut state: State, value: Value| {
            walker.assign(&mut state, name, value, false, span)?;
            Ok(walker.list(body, source, state)?.either())
        };
        let work = items.len().saturating_mul(span.end - span.start);
        if (1..=MOST_ROUNDS).contains(&items.len()) && work <= self.unrolling_left && !items.iter().any(Word::is_many) {
            self.unrolling_left -= work;
            for item in &items {
                let end = round(self, state, Value::of(item))?;
                state = self.with_jumps(end);
            }
        } else {
            let are_numbers = items.iter().all(|item| item.known().is_some_and(|text| text.parse::<i64>().is_ok()));
            let value = if are_numbers { Value::Number } else { Value::Unknown };
            state = self.repeat(state, |walker, state| round(walker, state, value.clone()))?;
        }
        self.leave_loop(outer_jumps);
        Ok(state)
    }
}
