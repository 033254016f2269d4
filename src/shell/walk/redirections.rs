//! The files that redirections open.

use super::source::Source;
use super::state::{Branch, Outcome, State};
use super::{Walked, Walker};
use crate::projection::Access;
use crate::shell::programs::{Input, Usage, is_stream};
use crate::shell::syntax::{Operator, Redirection};
use crate::shell::{Effect, Word};

pub struct Opened {
    files: Vec<(Word, Access)>,
    pub input: Input,
}

impl Opened {
    /// A command does not run if one of its files cannot be opened.
    pub fn or_failed(&self, mut outcome: Outcome, before: State) -> Outcome {
        if self.files.iter().any(|(word, _)| !word.is("/dev/null")) {
            outcome.failure = outcome.failure.merge(Branch { state: before, is_reached: true });
        }
        outcome
    }
}

impl Walker<'_> {
    pub(super) fn open(
        &mut self,
        redirections: &[Redirection],
        source: &Source,
        state: &mut State,
        input: Input,
    ) -> Walked<Opened> {
        let mut opened = Opened { files: Vec::new(), input };
        for Redirection { descriptor, operator, word, span } in redirections {
            let is_input = !matches!(operator, Operator::Write | Operator::CopyOutput);
            let descriptor = descriptor.unwrap_or(u32::from(!is_input));
            // What an expansion here assigns may be lost with the process that it is made for.
            let mut inner = state.clone();
            let input = match operator {
                Operator::HereString => Input::Text(self.unsplit(word, source, &mut inner)?),
                Operator::HereDocument(index) => {
                    let span = source.origin.span(*span);
                    let parts = source.documents.get(*index).map(smallvec::SmallVec::as_slice).unwrap_or_default();
                    let pieces = self.pieces(parts, span, source, &mut inner)?;
                    let text = super::fields::join_document(&pieces, span);
                    self.spend(text.prefix().len(), span)?;
                    Input::Text(text)
                }
                _ => {
                    let mut words = Vec::new();
                    self.expand(word, source, &mut inner, &mut words)?;
                    self.open_files(words, *operator, descriptor, &mut opened.files)
                }
            };
            *state = inner.merge(state);
            if descriptor == 0 {
                opened.input = input;
            }
        }
        Ok(opened)
    }

    /// Gives what the descriptor then reads. Bash refuses several words, but other shells take one or all of them.
    fn open_files(
        &mut self,
        words: Vec<Word>,
        operator: Operator,
        descriptor: u32,
        files: &mut Vec<(Word, Access)>,
    ) -> Input {
        let mut input = Input::Inherited;
        for word in words {
            let is_copy = matches!(operator, Operator::CopyInput | Operator::CopyOutput);
            if is_copy
                && word.known().is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-'))
            {
                self.context.note_copy(descriptor, word.prefix());
                continue;
            }
            let reads = matches!(operator, Operator::Read | Operator::ReadWrite | Operator::CopyInput);
            self.context.note_opening(descriptor, reads);
            if reads && word.known().is_some_and(|path| !path.starts_with("/dev/") && !path.starts_with("/proc/")) {
                input = Input::File;
            }
            if operator == Operator::ReadWrite {
                files.push((word.clone(), Access::Write));
            }
            files.push((word, if reads { Access::Read } else { Access::Write }));
        }
        input
    }

    pub(super) fn note_redirections(&mut self, command: usize, opened: &Opened, state: &State) {
        for (word, access) in &opened.files {
            let mut usage = Usage::new(&self.context, state.folder(), word.span, &Input::Inherited);
            usage.file(word, *access);
            let mut description = usage.finish();
            // Bash connects to these itself.
            let is_socket = word.prefix().starts_with("/dev/tcp/") || word.prefix().starts_with("/dev/udp/");
            description.effect = if is_socket {
                Effect::Changes
            } else if *access == Access::Read {
                description.effect
            } else {
                Effect::Inert
            };
            description.targets.iter_mut().for_each(|target| target.is_redirection = true);
            self.note_usage(command, description, super::source::Origin::Within(word.span));
            if *access == Access::Write && !word.known().is_some_and(|path| is_stream(path, *access)) {
                self.line.commands.get_mut(command).into_iter().for_each(|it| it.writes.push(word.clone()));
            }
        }
    }
}

/// Whether a command with these redirections prints just what it would without them.
pub fn keeps_output(redirections: &[Redirection]) -> bool {
    redirections.iter().all(|it| it.descriptor == Some(2) && it.operator == Operator::Write)
}
