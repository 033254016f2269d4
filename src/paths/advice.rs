//! The words of a refusal by path. A model often sees nothing else, so each says what to do instead.

use super::deny::Denial;
use super::rule_list::RuleList;
use super::{Touch, Trouble};
use crate::disk::{Location, Platform};
use crate::limits::SEARCH_ENTRIES;
use crate::projection::{Access, Projection, Target};
use crate::text::quoted;
use crate::verdict::{Decision, Reason, Refusal};

pub fn unknown_files(cause: &str) -> Refusal {
    let cause = cause.trim_end_matches('.');
    // A cause that knows its own remedy gives it after a semicolon.
    let remedy =
        if cause.contains("; ") { "" } else { " Use a file tool with exact paths, or report that you need this call." };
    let advice = format!("Path rules apply, and the files of this call cannot be known: {cause}.{remedy}");
    Decision::refusal(Reason::Unknown, Some("paths".into()), advice)
}

pub fn boundless(list: &RuleList, projection: &Projection) -> Refusal {
    let (field, cause) = (&list.field, projection.reason.as_deref().unwrap_or_default());
    let advice = format!("This call could read any file, and {field} denies some: {cause}.");
    let root = projection.targets.first().map(|target| target.path.clone()).unwrap_or_default();
    about(root, Access::Read, Decision::refusal(Reason::Deny, Some(field.clone()), advice))
}

pub fn denied(list: &RuleList, touch: &Touch<'_>, denial: &Denial, platform: Platform) -> Refusal {
    let Target { path, access, .. } = touch.target;
    let (rule, doing, shown) = (list.cite(denial.rule), doing(*access), quoted(path));
    let show = |at: &Location| quoted(&at.native(platform));
    let linked = denial.known_as.as_ref().map(|at| format!(" (linked with {})", show(at))).unwrap_or_default();
    let narrow = "Name narrower folders or files that leave it out.";
    let (path, advice) = match &denial.beneath {
        None => (
            path.clone(),
            format!("{doing} {shown}{linked} is denied by {rule}. Leave it alone, or report that you need it."),
        ),
        Some(at) if *at == touch.resolved.real => {
            (path.clone(), format!("{doing} all of {shown} could reach what is denied by {rule}. {narrow}"))
        }
        Some(at) => {
            let advice =
                format!("{doing} all of {shown} would reach {}{linked}, which is denied by {rule}. {narrow}", show(at));
            (at.native(platform).into_owned(), advice)
        }
    };
    about(path, *access, Decision::refusal(Reason::Deny, Some(rule), advice))
}

pub fn not_allowed(list: &RuleList, touch: &Touch<'_>, real: &Location, platform: Platform) -> Refusal {
    let Target { path, access, .. } = touch.target;
    let all_of = if touch.is_subtree() { " all of" } else { "" };
    let really =
        if *real == touch.written { String::new() } else { format!(" (really {})", quoted(&real.native(platform))) };
    let instead = list.summary().map_or("It is empty: do without".into(), |patterns| format!("Stay within {patterns}"));
    let (doing, shown, field) = (doing(*access), quoted(path), &list.field);
    let catch = match (touch.is_subtree(), really.is_empty()) {
        (true, _) => " Name single files, or a folder that is allowed as a whole.",
        (false, false) => " An allow counts where a link leads, not where it lies.",
        (false, true) => "",
    };
    let advice =
        format!("{doing}{all_of} {shown}{really} is outside {field}.{catch} {instead}, or report that you need it.");
    about(path.clone(), *access, Decision::refusal(Reason::Allow, Some(field.clone()), advice))
}

pub fn undecidable(list: &RuleList, target: &Target, trouble: &Trouble) -> Refusal {
    let (shown, field) = (quoted(&target.path), &list.field);
    let limit = format!("the limit of {SEARCH_ENTRIES} entries in one search of the disk");
    let (reason, advice) = match trouble {
        Trouble::Path(error) => (
            list.effect.into(),
            format!("{shown} cannot be checked against {field}: {error}. Name the file by a plain path."),
        ),
        Trouble::TooManyEntries => (Reason::Unknown, format!("{shown} is past {limit}. Name a narrower folder.")),
        Trouble::TooManyLinksToSeek => (
            Reason::Unknown,
            format!("What {field} covers is past {limit}. Report that its rules need narrower folders."),
        ),
    };
    about(target.path.clone(), target.access, Decision::refusal(reason, Some(field.clone()), advice))
}

fn about(path: String, access: Access, mut refusal: Refusal) -> Refusal {
    (refusal.path, refusal.access) = (Some(path), Some(access));
    refusal
}

fn doing(access: Access) -> &'static str {
    match access {
        Access::Read => "Reading",
        Access::Write => "Writing",
        Access::Delete => "Deleting",
    }
}
