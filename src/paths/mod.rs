//! Path rules: whether the files of a projection lie inside a scope, on the disk as it is now.

mod advice;
mod allow;
mod braces;
mod deny;
mod folding;
mod ground;
mod links;
mod mistakes;
mod pattern;
mod rule_list;
mod search;
#[cfg(test)]
mod tests;
mod touch;
mod wild;

pub use advice::unknown_files;
use deny::Denier;
pub use ground::Ground;
pub use pattern::Effect;
use rule_list::RuleId;
pub use rule_list::{RuleList, RuleListBuilder};
use touch::Touch;

use crate::disk::PathError;
use crate::projection::{Access, Kind, Projection, Quirk, Target};
use crate::scope::{NameRule, Names};
use crate::verdict::{Decision, Reason, Refusal};

#[derive(Debug, Default)]
pub struct PathRules {
    pub read: AccessRules,
    /// Covers deleting and moving too.
    pub write: AccessRules,
    /// Tools, and URL prefixes, that run although their files can never be known.
    pub unchecked: Names,
}

#[derive(Debug, Default)]
pub struct AccessRules {
    pub allow: Option<RuleList>,
    pub deny: Option<RuleList>,
}

/// The allow rule that let a target through.
pub struct Grant<'a> {
    list: &'a RuleList,
    rule: RuleId,
    target: &'a Target,
}

/// Why the rules could not be applied. It always refuses.
#[derive(Debug)]
enum Trouble {
    Path(PathError),
    TooManyEntries,
    TooManyLinksToSeek,
}

impl PathRules {
    pub fn judge<'a>(
        &'a self,
        tool: &[u16],
        projection: &'a Projection,
        ground: &Ground<'_>,
    ) -> Result<Option<Grant<'a>>, Refusal> {
        let is_excusable = projection.kind == Kind::Execution || projection.quirk == Quirk::Undescribed;
        if let Quirk::HostUrl(prefix) = projection.quirk
            && self.excuses_url(prefix)
        {
            return Ok(None);
        }
        let is_boundless = matches!(projection.quirk, Quirk::Boundless | Quirk::HostUrl(_));
        if let Some(list) = self.read.deny.as_ref().filter(|_| is_boundless && projection.kind == Kind::Observation) {
            // A search of the whole disk would be slow, and would name a file of some other project.
            return Err(advice::boundless(list, projection));
        }
        match projection.kind {
            Kind::Observation | Kind::Mutation => self.judge_targets(projection, ground),
            _ if is_excusable && self.unchecked.contains(tool) => Ok(None),
            Kind::Execution => Err(unknown_files("the tool runs commands, and paths.unchecked does not name it")),
            Kind::Native | Kind::Unknown => Err(unknown_files(
                projection.reason.as_deref().unwrap_or("it is left to a tool that nothing describes"),
            )),
        }
    }

    /// Only by its exact name: a glob that excuses tools was not written with URLs in mind.
    fn excuses_url(&self, prefix: &str) -> bool {
        let prefix: Vec<u16> = prefix.encode_utf16().collect();
        matches!(self.unchecked.find(&prefix), Some((_, NameRule::Name(_))))
    }

    fn judge_targets<'a>(
        &'a self,
        projection: &'a Projection,
        ground: &Ground<'_>,
    ) -> Result<Option<Grant<'a>>, Refusal> {
        let targets =
            |reads: bool| projection.targets.iter().filter(move |target| (target.access == Access::Read) == reads);
        let judged = self.write.judge(targets(false), ground);
        let judged = judged.and_then(|write| Ok(write.or(self.read.judge(targets(true), ground)?)));
        judged.map_err(|mut refusal| {
            if let Some(why_wide) = &projection.reason {
                refusal.advice = format!("{} Note: {why_wide}", refusal.advice);
            }
            refusal
        })
    }
}

impl AccessRules {
    fn judge<'a>(
        &'a self,
        targets: impl Iterator<Item = &'a Target>,
        ground: &Ground<'_>,
    ) -> Result<Option<Grant<'a>>, Refusal> {
        let Some(any_list) = self.deny.as_ref().or(self.allow.as_ref()) else { return Ok(None) };
        let mut touches = Vec::new();
        for target in targets {
            Touch::resolve(target, ground, &mut touches)
                .map_err(|error| advice::undecidable(any_list, target, &error.into()))?;
        }
        if let Some(list) = &self.deny {
            judge_deny(list, &touches, ground)?;
        }
        self.allow.as_ref().map_or(Ok(None), |list| judge_allow(list, &touches, ground))
    }
}

fn judge_deny(list: &RuleList, touches: &[Touch<'_>], ground: &Ground<'_>) -> Result<(), Refusal> {
    let Some(first) = touches.first() else { return Ok(()) };
    let denier = Denier::new(list, ground, touches.iter().any(Touch::may_reach_a_hard_link))
        .map_err(|trouble| advice::undecidable(list, first.target, &trouble))?;
    for touch in touches {
        if let Some(denial) =
            denier.denial_of(touch).map_err(|trouble| advice::undecidable(list, touch.target, &trouble))?
        {
            return Err(advice::denied(list, touch, &denial, ground.disk.platform()));
        }
    }
    Ok(())
}

fn judge_allow<'a>(
    list: &'a RuleList,
    touches: &[Touch<'a>],
    ground: &Ground<'_>,
) -> Result<Option<Grant<'a>>, Refusal> {
    let mut grant = None;
    for touch in touches {
        for (real, subtree) in touch.really_touched() {
            let rule = allow::allowing(list, real, subtree, ground)
                .map_err(|error| advice::undecidable(list, touch.target, &error.into()))?
                .ok_or_else(|| advice::not_allowed(list, touch, real, ground.disk.platform()))?;
            grant.get_or_insert(Grant { list, rule, target: touch.target });
        }
    }
    Ok(grant)
}

impl Grant<'_> {
    pub fn explain(&self) -> Decision {
        let (path, access) = (Some(self.target.path.clone()), Some(self.target.access));
        Decision { rule: Some(self.list.cite(self.rule)), path, access, ..Decision::default() }
    }
}

impl From<PathError> for Trouble {
    fn from(error: PathError) -> Self {
        Self::Path(error)
    }
}

impl From<Effect> for Reason {
    fn from(effect: Effect) -> Self {
        match effect {
            Effect::Allow => Self::Allow,
            Effect::Deny => Self::Deny,
        }
    }
}
