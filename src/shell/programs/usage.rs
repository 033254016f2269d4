//! Collects the files of one command.

use std::borrow::Cow;

use super::context::{Context, is_stream};
use super::description::{Description, Input};
use crate::disk::Location;
use crate::projection::{Access, Subtree, Target};
use crate::shell::narrow::Search;
use crate::shell::word::Found;
use crate::shell::{Cause, Effect, LineTarget, Span, Word};

pub struct Usage<'u> {
    pub(super) context: &'u Context<'u>,
    pub(super) folder: Option<Cow<'u, Location>>,
    pub(super) span: Span,
    pub(super) input: &'u Input,
    pub(super) description: Description,
    touched_found: Vec<(*const Found, Access, bool, bool)>,
}

impl<'u> Usage<'u> {
    pub fn new(context: &'u Context, folder: Option<&'u Location>, span: Span, input: &'u Input) -> Self {
        Self {
            context,
            folder: folder.map(Cow::Borrowed),
            span,
            input,
            description: Description::default(),
            touched_found: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Description {
        if let Some(Cow::Owned(folder)) = self.folder {
            self.description.folder = Some(folder);
        }
        self.description
    }

    pub(super) fn raise(&mut self, effect: Effect) {
        self.description.effect = self.description.effect.max(effect);
    }

    /// Notes that some file is not seen.
    pub(super) fn note_unseen(&mut self, span: Span, cause: Cause) {
        self.description.unseen.push((span, cause));
    }

    /// Notes that the command may do anything.
    pub(super) fn note_unknown(&mut self, span: Span, cause: Cause) {
        self.raise(Effect::Changes);
        self.note_unseen(span, cause);
    }

    pub(super) fn outside_table(&mut self) {
        self.note_unknown(self.span, Cause::Program);
    }

    /// As `file`, for a program that takes `-` for its input.
    pub(super) fn operand(&mut self, word: &Word, access: Access) {
        if access != Access::Read || !word.is("-") {
            self.file(word, access);
        }
    }

    pub fn file(&mut self, word: &Word, access: Access) {
        self.touch(word, Target::new("", access, None), None);
    }

    pub(super) fn tree(&mut self, word: &Word, access: Access, subtree: Subtree) {
        self.touch(word, Target::new("", access, Some(subtree)), None);
    }

    pub(super) fn listing(&mut self, word: &Word, subtree: Option<Subtree>) {
        self.touch(word, Target::listing("", subtree), None);
    }

    /// Adds `target`, with the path that `word` names.
    pub(super) fn touch(&mut self, word: &Word, target: Target, search: Option<Search>) {
        if let Some(path) = word.known().filter(|path| is_stream(path, target.access)) {
            if path.starts_with("/dev/std") || path.starts_with("/dev/fd") {
                self.context.reopening.set(Some(word.span));
            }
            return;
        }
        self.raise(if target.access == Access::Read { Effect::Reads } else { Effect::Changes });
        if let Some(found) = word.found() {
            // A command may have any number of `{}`, which all stand for the same entries.
            let key = (std::ptr::from_ref(found), target.access, target.names_only, target.subtree.is_some());
            if !self.touched_found.contains(&key) {
                self.touched_found.push(key);
                super::find::touch_found(self, found, &target);
            }
            return;
        }
        let path = self.path(word);
        if path.is_none() {
            self.note_ending(word, &target);
        }
        if let Some(path) = path.or_else(|| self.path_in_known_folder(word)) {
            let search = search.map(|search| Search { matched: word.is_match.then(|| word.clone()), ..search });
            self.add(Target { path, ..target }, word.is_match, search);
        }
    }

    /// Notes what is known of the end of a path that is not known as a whole.
    pub(super) fn note_ending(&mut self, word: &Word, target: &Target) {
        if self.context.disk.is_none() || (word.known().is_some() && self.folder.is_some()) {
            return;
        }
        let text = word.ending();
        let end = text.rsplit("../").next().unwrap_or_default();
        if !matches!(end, "" | "…" | "." | "..") {
            let ending =
                |access| Target { path: format!("/…/{end}"), access, names_only: target.names_only, subtree: None };
            self.description.endings.push(ending(target.access));
            // Only a file that exists can be deleted, and then it must not be one that may not be read.
            self.description.endings.extend((target.access == Access::Delete).then(|| ending(Access::Read)));
        }
    }

    /// A stand-in for a word such as `docs/$name`, so that the rules about its folder apply.
    fn path_in_known_folder(&self, word: &Word) -> Option<String> {
        let (folder, _) =
            word.prefix().rsplit_once('/').filter(|_| word.known().is_none() && self.context.disk.is_some())?;
        let path = self.context.absolute(self.folder.as_deref(), &format!("{folder}/…")).ok()?;
        // From the working folder, or one above it, the rest may lead to anything that the rules allow.
        let parent = Location::parse(&path, self.context.platform).ok()?.parent()?;
        (!self.folder.as_deref()?.is_within(&parent)).then_some(path)
    }

    pub(super) fn add(&mut self, target: Target, is_match: bool, search: Option<Search>) {
        self.description.targets.push(LineTarget {
            target,
            command: 0,
            is_redirection: false,
            is_match,
            search: search.map(Box::new),
        });
    }

    /// The absolute path that `word` names. `None` if there is none to judge, with a note if that leaves a file unseen.
    pub(super) fn path(&mut self, word: &Word) -> Option<String> {
        let path = word.known().ok_or(Cause::Word);
        if self.context.disk.is_none() || path == Ok("") {
            return None;
        }
        path.and_then(|path| self.context.absolute(self.folder.as_deref(), path))
            .map_err(|cause| self.note_unseen(word.span, cause))
            .ok()
    }

    /// The working folder, as a word.
    pub(super) fn here(&self) -> Word {
        Word::new(".", self.span)
    }
}
