//! The calls by which omp starts subagents, sends them messages and manages jobs.
//!
//! Mirrors `src/task`, `src/tools/hub` of 18.2.3, and `agent-protocol.ts` and `proc-protocol.ts` in `src/internal-urls` of
//! 18.3.4.

use super::grammar::{mentions, url};
use crate::hosts::lookup::{Found, Lookup};
use crate::hosts::table::{Projected, READ};
use crate::limits::LIST_ENTRIES;
use crate::projection::input::{Field, Shape, within_name_limit};
use crate::projection::{Files, Projection, ProjectionError, Subtree, TargetSet};

/// omp reads each file that an assignment mentions into the subagent's prompt, and no hook hears of it.
pub fn task(input: &Field, lookup: &Lookup) -> Projected {
    let mut mentioned = Mentioned::new(lookup);
    if input.shape == Shape::Record {
        mentioned.add(&input.get("task")?)?;
        mentioned.add(&input.get("context")?)?;
        let tasks = input.get("tasks")?;
        if tasks.is_given() {
            tasks.elements()?.try_for_each(|task| mentioned.add(&task?.get("task")?))?;
        }
    }
    Ok(if mentioned.targets.is_empty() { Projection::Execution } else { Projection::StartsAgent(mentioned.files()) })
}

/// Only starting a process, or typing into one, executes anything.
pub fn hub(input: &Field, lookup: &Lookup) -> Projected {
    if input.shape != Shape::Record {
        return Ok(Projection::Execution);
    }
    match &*input.get("op")?.optional_text()? {
        "wait" | "inbox" | "list" | "jobs" | "cancel" | "ps" | "logs" | "stop" | "describe" => {
            Ok(Projection::no_files())
        }
        "send" if input.get("name")?.optional_text()?.is_empty() => message(&input.get("message")?, lookup),
        _ => Ok(Projection::Execution),
    }
}

/// What a `write` to `name` does, if that is a plain URL of an agent or a job.
pub fn write(name: &str, input: &Field, lookup: &Lookup) -> Result<Option<Projection>, ProjectionError> {
    match name.split_once("://").filter(|(_, rest)| url::is_plain(rest)) {
        Some(("agent", _)) => message(&input.get("content")?, lookup).map(Some),
        Some(("proc", rest)) if matches!(rest.split_once('/'), Some((_, "kill" | "mode"))) => {
            Ok(Some(Projection::no_files()))
        }
        Some(("proc", _)) => Err(ProjectionError::unclear(
            name,
            "types into a running program, which may then touch any file; run a command of its own instead",
        )),
        _ => Ok(None),
    }
}

/// A message may wake an agent, and become its prompt.
fn message(text: &Field, lookup: &Lookup) -> Projected {
    let mut mentioned = Mentioned::new(lookup);
    mentioned.add(text)?;
    Ok(Projection::Files(mentioned.files()))
}

struct Mentioned<'a> {
    lookup: &'a Lookup<'a>,
    targets: TargetSet,
    count: u32,
}

impl<'a> Mentioned<'a> {
    fn new(lookup: &'a Lookup<'a>) -> Self {
        Self { lookup, targets: TargetSet::new(lookup.platform()), count: 0 }
    }

    fn add(&mut self, field: &Field) -> Result<(), ProjectionError> {
        if !self.lookup.wants_reads {
            return Ok(());
        }
        let text = field.optional_text()?;
        // omp 18.2.3 decodes a text that seems to have been encoded twice.
        let decoded = text.contains('\\').then(|| decoded(&text));
        for name in [Some(&*text), decoded.as_deref()].into_iter().flatten().flat_map(mentions::names) {
            self.count += 1;
            if self.count > LIST_ENTRIES {
                return Err(ProjectionError::Invalid(format!(
                    "the text is over the limit of {LIST_ENTRIES} mentions with `@`; send a shorter one"
                )));
            }
            if within_name_limit(name).is_ok() && (url::parse(name).is_none() || name.contains("..")) {
                self.add_name(name)?;
            }
        }
        Ok(())
    }

    /// A name that leads nowhere is prose.
    fn add_name(&mut self, name: &str) -> Result<(), ProjectionError> {
        let written = self.lookup.find(name)?;
        let readings = if written.1.exists() { vec![written] } else { self.lookup.variants(name)? };
        for (at, found) in readings {
            match found {
                Found::Folder => self.targets.listing(&at, Some(Subtree::down_to(1))),
                _ => self.targets.file(&at, READ),
            }
        }
        Ok(())
    }

    fn files(self) -> Files {
        let note = "the host reads each file that the text mentions with `@`; name it without the `@`";
        Files { widened: (!self.targets.is_empty()).then(|| note.into()), ..self.targets.files }
    }
}

/// `text` as the inside of a JSON string, or nothing if it is none. A lone surrogate, which JavaScript accepts, is replaced.
fn decoded(text: &str) -> String {
    let mut units = Vec::new();
    let mut rest = text;
    while let Some((before, escape)) = rest.split_once('\\') {
        units.extend(before.encode_utf16());
        let length = if escape.starts_with('u') { 5 } else { 1 };
        let Some((code, after)) = escape.split_at_checked(length) else { return String::new() };
        match code.strip_prefix('u') {
            Some(hex) => units.extend(u16::from_str_radix(hex, 16)),
            None => units.extend(serde_json::from_str::<char>(&format!("\"\\{code}\"")).map(|one| one as u16)),
        }
        rest = after;
    }
    String::from_utf16_lossy(&units) + rest
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::disk::memory::MemoryDisk;
    use crate::hosts::Host::Omp;
    use crate::hosts::testing::{projected, shown};
    use crate::projection::Projection;

    fn of(tool: &str, input: &Value) -> Projection {
        projected(&MemoryDisk::linux().file("/w/a").file("/w/d/b").file("/w/it\u{2019}s"), Omp, tool, input)
    }

    #[test]
    fn a_task_reads_the_files_that_it_mentions() {
        for (input, expected) in [
            (json!({ "task": "See @a and @types/node." }), "read /w/a"),
            (json!({ "tasks": [{ "task": "@d/b" }, { "task": "@it's" }] }), "read /w/d/b, read /w/it\u{2019}s"),
            (json!({ "task": r"\ud800 one\n\u0040a\n" }), "read /w/a"),
            (json!({ "task": "@d" }), "list /w/d/**"),
            (json!({ "context": "@(a)" }), "read /w/a"),
            (json!({ "task": "@https://../a" }), "read /w/a"),
        ] {
            let Projection::StartsAgent(files) = of("task", &input) else { panic!("{input}") };
            assert_eq!(shown(&Projection::Files(files)), expected);
        }
        assert_eq!(of("task", &json!({ "task": "Ask me@a about @local://a" })), Projection::Execution);
        assert_eq!(shown(&of("task", &json!({ "tasks": r#"[{"task":"@a"}]"# }))), "unknown");
    }

    #[test]
    fn messages_and_the_end_of_a_job_touch_only_what_they_mention() {
        for (tool, input, expected) in [
            ("hub", json!({ "op": "cancel", "ids": ["1"] }), ""),
            ("hub", json!({ "op": "send", "to": "Main", "message": "Done with @a" }), "read /w/a"),
            ("hub", json!({ "op": "send", "name": "repl", "text": "x" }), "execution"),
            ("hub", json!({ "op": "restart", "name": "repl" }), "execution"),
            ("write", json!({ "path": "xd://hub", "content": r#"{"op":"jobs"}"# }), ""),
            ("write", json!({ "path": "agent://Main.Child", "content": "Done with @a" }), "read /w/a"),
            ("write", json!({ "path": "proc://bg_1/kill" }), ""),
            ("write", json!({ "path": "proc://kill", "content": "x" }), "unknown"),
            ("write", json!({ "path": "proc://../kill" }), "unknown"),
            ("wait", json!({}), ""),
            ("ida", json!({}), "execution"),
        ] {
            assert_eq!(shown(&of(tool, &input)), expected, "{input}");
        }
    }
}
