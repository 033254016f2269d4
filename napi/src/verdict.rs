//! Evaluating a tool call, and committing its permit.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use invoke_scope::call::Chain;
use invoke_scope::disk::{Disk, Interruptible, OsDisk};
use invoke_scope::hosts::Host;
use invoke_scope::projection::input::{Changes, Input, copy_of};
use invoke_scope::request::{self, Description, Evaluation, Request};
use invoke_scope::verdict::{Cause, Decision, Verdict};
use napi::Env;
use napi::bindgen_prelude::{Either, Object, Unknown, Utf16String};
use napi_derive::napi;
use serde::Serialize;
use serde_json::Value;

use crate::call::chain_of;
use crate::input::JsInput;
use crate::{background, to_json};

/// What a verdict may spend on the event loop, in entries of a listing. That is about a fifth of a millisecond.
const EVENT_LOOP_BUDGET: usize = 600;

#[napi(string_enum = "lowercase")]
#[derive(Clone, Copy)]
pub enum Purpose {
    Authorize,
    Explain,
    Admit,
    Guard,
}

/// A tool call, without its input.
#[napi(object, object_to_js = false)]
pub struct ToolCall {
    pub call: i64,
    pub tool: Utf16String,
    pub cwd: Option<String>,
    pub host: Option<String>,
    pub purpose: Purpose,
    pub extras: Option<Extras>,
}

/// What most tool calls do without. Each field that is read costs time, even one that is absent.
#[napi(object, object_to_js = false)]
#[derive(Default)]
pub struct Extras {
    /// The id of each further call whose rules hold, then that of its scope.
    pub runners: Option<Vec<i64>>,
    /// The tool's name in the host's table, where that is another.
    pub builtin: Option<String>,
    /// Present if a projector has made another call of this one: the working folder of that call.
    pub mapped_cwd: Option<String>,
    /// A projection that other code made, as JSON.
    pub provided: Option<String>,
    /// Whether anything describes the tool, if that is known.
    pub is_described: Option<bool>,
    /// The key of a question to which the user has said yes.
    pub approved: Option<String>,
    /// Whether a permit names its rule. For "explain" it always does.
    pub cites: Option<bool>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Ruling {
    #[serde(flatten)]
    decision: Decision,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    narrowable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<Changes>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    left_out: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    question_key: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    needs_request: bool,
}

/// The ruling as JSON, `null` for a permit with nothing to add, or `false` if it takes `evaluateInBackground`.
///
/// `mappedInput` is the input of the call that a projector has made of this one. With `mayBlock` it never gives `false`.
#[napi(catch_unwind)]
pub fn evaluate(
    tool_call: ToolCall,
    input: Unknown,
    mapped_input: Unknown,
    may_block: bool,
) -> napi::Result<Either<Option<String>, bool>> {
    crate::panics::if_injected();
    let spent = AtomicUsize::new(0);
    let may_spend = |cost: usize| {
        spent.store(spent.load(Relaxed).saturating_add(cost), Relaxed);
        may_block || spent.load(Relaxed) <= EVENT_LOOP_BUDGET
    };
    let disk = Interruptible { disk: &OsDisk, may_spend: &may_spend };
    let evaluation =
        tool_call.evaluate(tool_call.chain()?.as_ref(), &JsInput::new(input), &JsInput::new(mapped_input), &disk);
    if may_spend(0) { ruling_of(evaluation).map(Either::A) } else { Ok(Either::B(false)) }
}

/// As `evaluate`, on another thread. The work stops when the call ends.
#[napi(catch_unwind, ts_return_type = "Promise<string | null>")]
pub fn evaluate_in_background<'env>(
    env: &'env Env,
    tool_call: ToolCall,
    input: Unknown,
    mapped_input: Unknown,
) -> napi::Result<Object<'env>> {
    let copy =
        |input| copy_of(&JsInput::new(input)).map_err(|_| napi::Error::from_reason("its input is too large to copy"));
    let (chain, input, mapped_input): (_, Value, Value) = (tool_call.chain()?, copy(input)?, copy(mapped_input)?);
    let (deferred, promise) = env.create_deferred()?;
    background::run(move || {
        let lives = || chain.as_ref().filter(|chain| !chain.has_ended());
        let work = || {
            crate::panics::if_injected();
            let disk = Interruptible { disk: &OsDisk, may_spend: &|_| lives().is_some() };
            let evaluation = tool_call.evaluate(lives(), &input, &mapped_input, &disk);
            // What was worked out on a disk that had stopped answering must not be passed on.
            ruling_of(lives().and(evaluation))
        };
        let failed = |_| Err(napi::Error::from_reason("the search of the disk ended in a panic"));
        let ruling = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(failed);
        deferred.resolve(move |_| ruling);
    })?;
    Ok(promise)
}

/// Spends a permit. The refusal as JSON, or `null` if the tool may start.
#[napi(catch_unwind)]
pub fn commit(call: i64, runners: Option<Vec<i64>>) -> napi::Result<Option<String>> {
    crate::panics::if_injected();
    refusal_in(&chain_of(call, runners.as_deref())?.map_or_else(ended, |chain| chain.commit(&[], None)))
}

/// As `commit`, for a ruling that says `needsRequest`.
#[napi(catch_unwind)]
pub fn commit_request(tool_call: ToolCall, input: Unknown, mapped_input: Unknown) -> napi::Result<Option<String>> {
    crate::panics::if_injected();
    let (input, mapped_input) = (JsInput::new(input), JsInput::new(mapped_input));
    let commit = |chain| tool_call.with_request(&chain, &input, &mapped_input, |request| request.commit(&OsDisk));
    refusal_in(&tool_call.chain()?.map_or_else(ended, commit))
}

impl ToolCall {
    fn chain(&self) -> napi::Result<Option<Chain>> {
        chain_of(self.call, self.extras.as_ref().and_then(|extras| extras.runners.as_deref()))
    }

    /// `None` if the call has ended.
    fn evaluate(
        &self,
        chain: Option<&Chain>,
        input: &dyn Input,
        mapped: &dyn Input,
        disk: &dyn Disk,
    ) -> Option<Evaluation> {
        Some(self.with_request(chain?, input, mapped, |request| request.evaluate(disk)))
    }

    fn with_request<T>(
        &self,
        chain: &Chain,
        input: &dyn Input,
        mapped: &dyn Input,
        work: impl FnOnce(&Request<'_>) -> T,
    ) -> T {
        let none = Extras::default();
        let extras = self.extras.as_ref().unwrap_or(&none);
        let name = extras.builtin.clone().unwrap_or_else(|| String::from_utf16_lossy(&self.tool));
        let description = match (&extras.provided, self.host.as_deref().and_then(Host::named), &extras.mapped_cwd) {
            (Some(json), ..) => Description::Provided { json, is_described: extras.is_described },
            (None, Some(host), Some(cwd)) => Description::Mapped { host, tool: &name, input: mapped, cwd },
            (None, Some(host), None) => Description::Host(host, &name),
            (None, None, _) => Description::Missing,
        };
        let purpose = match self.purpose {
            Purpose::Authorize => request::Purpose::Authorize,
            Purpose::Explain => request::Purpose::Explain,
            Purpose::Admit => request::Purpose::Admit,
            Purpose::Guard => request::Purpose::Guard,
        };
        let cites = purpose == request::Purpose::Explain || extras.cites == Some(true);
        let (cwd, approved) = (self.cwd.as_deref().unwrap_or_default(), extras.approved.as_deref());
        work(&Request { chain, tool: &self.tool, input, cwd, description, purpose, cites, approved })
    }
}

fn ruling_of(evaluation: Option<Evaluation>) -> napi::Result<Option<String>> {
    let Some(Evaluation { verdict, changes, left_out, is_narrowable, needs_request }) = evaluation else {
        return refusal_in(&ended());
    };
    if verdict == Verdict::PERMIT && changes.is_none() && left_out.is_empty() && !needs_request {
        return Ok(None);
    }
    let (decision, question_key) = (Decision::from(&verdict), verdict.question_key());
    to_json(&Ruling { decision, narrowable: is_narrowable, changes, left_out, question_key, needs_request }).map(Some)
}

fn ended() -> Verdict {
    Verdict::refuse(None, Cause::CallEnded)
}

fn refusal_in(verdict: &Verdict) -> napi::Result<Option<String>> {
    verdict.reason().map(|_| to_json(&Decision::from(verdict))).transpose()
}
