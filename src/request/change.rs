//! Changes a call so that it may run: narrows its searches, and confines what is not seen.

use super::{Description, Purpose, Request};
use crate::call::Judged;
use crate::confine;
use crate::projection::input::{Changed, Changes, Field};
use crate::projection::{CommandLine, LeftOut, Projection};
use crate::rules::paths::DiskView;
use crate::shell::{self, Line};
use crate::verdict::{Cause, ConfinementFailure, Verdict};

pub struct Change {
    /// That of the changed call.
    pub verdict: Verdict,
    pub changes: Option<Changes>,
    pub left_out: Vec<String>,
}

impl Request<'_> {
    /// `judged` is what `judge` makes of `projection`.
    pub(super) fn change(
        &self,
        projection: &Projection,
        judged: Judged,
        judge: &dyn Fn(&Projection) -> Judged,
        view: &DiskView<'_>,
    ) -> Change {
        let (narrower, mut changes) = self.narrow(projection, &judged, view).unzip();
        let left_out = paths_of(&judged.left_out, projection, judged.line.as_ref());
        // The narrower call is judged like any other, so a mistake in narrowing cannot permit anything.
        let Judged { mut verdict, line, confining, .. } = narrower.as_ref().map_or(judged, judge);
        if let Some(level) = confining {
            let to_run = narrower.as_ref().unwrap_or(projection);
            verdict = verdict.and(|| match self.confine(projection, to_run, line.as_ref(), view) {
                Ok(confining) => {
                    changes = Some(Some(confining));
                    Verdict::PERMIT
                }
                Err(failure) => Verdict::refuse(level, Cause::Confinement(failure)),
            });
        }
        Change { verdict, changes: changes.flatten(), left_out }
    }

    /// What the call does once it leaves its denied entries out, and what must change in its input for that.
    fn narrow(
        &self,
        projection: &Projection,
        Judged { left_out, line, .. }: &Judged,
        view: &DiskView<'_>,
    ) -> Option<(Projection, Option<Changes>)> {
        left_out.first()?;
        if let (Projection::Command(command), Some(line)) = (projection, line) {
            let text = shell::narrow(&(&**command).into(), line, left_out, view.disk)?;
            let changes = command.replaced_in(self.input, text.clone())?;
            return Some((Projection::Command(CommandLine { text, ..(**command).clone() }.into()), Some(changes)));
        }
        let Description::Host(host, tool) = self.description else { return None };
        match host.narrow(tool, self.input, &projection.public_parts().1, left_out, view.disk, view.workspace) {
            Some(changes) => Some((
                Request { input: &Changed(self.input, &changes), ..*self }.project(view.disk, view.workspace),
                Some(changes),
            )),
            None => Some((projection.without_listed(left_out).filter(|_| self.purpose == Purpose::Guard)?, None)),
        }
    }

    /// What must change in the input, which holds the line `given`, so that `to_run` runs confined.
    fn confine(
        &self,
        given: &Projection,
        to_run: &Projection,
        line: Option<&Line>,
        view: &DiskView<'_>,
    ) -> Result<Changes, ConfinementFailure> {
        let (Projection::Command(given), Projection::Command(to_run)) = (given, to_run) else {
            return Err(ConfinementFailure::NoField);
        };
        let levels: Vec<_> = self.chain.scopes().filter_map(|(_, scope)| scope.paths.as_ref()).collect();
        let wrapped = confine::wrap(to_run, line, &levels, view)?;
        let mut changes = given.replaced_in(self.input, wrapped).ok_or(ConfinementFailure::NoField)?;
        if !given.variables.is_empty() {
            let has_env =
                Field::new("input", self.input).is_ok_and(|input| input.get("env").is_ok_and(|it| it.is_given()));
            has_env.then(|| changes.insert("env".into(), ().into())).ok_or(ConfinementFailure::NoField)?;
        }
        Ok(changes)
    }
}

fn paths_of(left_out: &[LeftOut], projection: &Projection, line: Option<&Line>) -> Vec<String> {
    let targets = projection.public_parts().1;
    let path_of = |entry: &LeftOut| {
        let target = match line {
            Some(line) => &line.targets.get(entry.target)?.target,
            None => targets.get(entry.target)?,
        };
        let slash = if entry.relative.is_empty() { "" } else { "/" };
        Some([target.path.trim_end_matches('/'), slash, &entry.relative].concat())
    };
    left_out.iter().filter_map(path_of).collect()
}
