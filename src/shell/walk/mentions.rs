//! The words of an unknown program that may name files.

use super::Walker;
use super::commands::Call;
use super::state::State;
use crate::shell::Mention;
use crate::shell::programs::Description;

/// No path is longer.
const LONGEST_MENTION: usize = 4096;

impl Walker<'_> {
    pub(super) fn note_mentions(&mut self, call: Call, description: &Description, state: &State) {
        if !self.sees_files() {
            return;
        }
        let folder = description.folder.as_ref().or(state.folder());
        for (index, word) in
            call.words.iter().enumerate().filter(|(index, _)| !description.texts.contains(&(call.words.len() - index)))
        {
            let Some(text) =
                word.known().filter(|text| text.len() < LONGEST_MENTION && (index > 0 || text.contains('/')))
            else {
                continue;
            };
            // `kubectl get secrets` does not mean a folder of that name.
            let is_folder = || self.context.absolute(folder, text).is_ok_and(|path| self.context.is_folder(&path));
            if description.takes_names && !text.contains(['/', '.']) && is_folder() {
                continue;
            }
            // Programs also take `--file=PATH`, `-fPATH`, `@PATH` and `file://PATH`.
            let value = text.split_once('=').map(|(_, value)| value);
            let attached = text.strip_prefix('-').filter(|rest| !rest.starts_with('-')).and_then(|rest| rest.get(1..));
            let marked = value.unwrap_or(text).strip_prefix('@').or_else(|| text.strip_prefix("file://"));
            let paths = [Some(text), value, attached, marked].into_iter().flatten();
            let paths = paths.filter(|path| {
                !path.is_empty() && !path.contains('\n') && path.split('/').all(|name| name.len() < 256)
            });
            let paths = paths.filter_map(|path| self.context.absolute(folder, path).ok());
            self.line.mentions.extend(paths.map(|path| Mention { path, command: call.command }));
        }
    }
}
