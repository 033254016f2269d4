// The hooks of a guard, which `guardTools` and the extension share.
import { messageOf } from "../core/errors.js";
import { failedRuling } from "../core/ruling.js";
import { Check, type Judges, reasonFor } from "./check.js";
import { toolCallOf } from "./consumer.js";
import { type ExtensionApi, type ExtensionContext, hook, type ToolCallEvent } from "./host.js";
import { Notices } from "./notices.js";
import { OriginalCalls } from "./original-calls.js";
import { Questions } from "./questions.js";
import { BlockedError, type RuleSource } from "./rules.js";
import { RunningCalls } from "./running-calls.js";
import { RunningInput } from "./running-input.js";

export interface GuardParts extends Judges {
  readonly source: RuleSource;
}

const REPLACED = "An extension that replaces a tool must describe it with provideBinding.";

/** What a `tool_call` hook answers. Only omp takes `input`. */
type Answer = { block: true; reason: string } | { input: unknown } | undefined;
type Handler = (event: ToolCallEvent, ctx: ExtensionContext) => Promise<Answer>;

/**
 * It never throws: a host drops an extension that throws as it loads, and would then run with no policy at all.
 * If `setUp` throws, every call is blocked, and the result is what the user is told of that.
 */
export function installGuard(pi: ExtensionApi, setUp: (notices: Notices) => GuardParts): string | undefined {
  const notices = new Notices();
  const hookCalls = (handle: Handler): void =>
    hook<ToolCallEvent>(pi, "tool_call", (event, ctx) => handle(event, ctx).catch((error) => blockFor(event, error)));
  try {
    hookCalls(handlerOf(pi, setUp(notices), notices));
    return undefined;
  } catch (error) {
    const failure = `every tool call is blocked: ${messageOf(error)}`;
    hookCalls(async (event, ctx) => {
      notices.once(ctx, failure, "error");
      return blockFor(event, error);
    });
    hook(pi, "session_start", (_, ctx) => notices.once(ctx, failure, "error"));
    return failure;
  }
}

function blockFor(event: ToolCallEvent | undefined, error: unknown): Answer {
  const reason = error instanceof BlockedError ? error.message : reasonFor(`${event?.toolName}`, failedRuling(error));
  return { block: true, reason };
}

function handlerOf(pi: ExtensionApi, parts: GuardParts, notices: Notices): Handler {
  const { consumer, source } = parts;
  const questions = new Questions();
  const originalCalls = new OriginalCalls(pi);
  const runningCalls = new RunningCalls(pi, notices);

  return async (event, ctx) => {
    if (source.isEmpty?.(ctx)) return undefined;
    const { tool, issuer } = toolCallOf(event, ctx);
    const tools = pi.getAllTools();
    const rules = source.rulesFor(ctx, issuer.sessionId, tools);
    if (rules === undefined) return undefined;
    const input = new RunningInput(event, consumer.host, parts);
    const check = new Check(parts, rules, { tool, input: input.judged, issuer }, tools);
    const { ruling, reason } = await check.run(event, ctx, questions, () => input.isUnchanged());
    if (ruling.reason === "source")
      notices.once(ctx, `${tool} is blocked: ${check.sourceFault}. ${REPLACED}`, "warning");
    if (reason !== undefined) return { block: true, reason };
    if (!check.readsInput) return undefined;

    const parameters = (): unknown => tools.find(({ name }) => name === tool)?.parameters;
    const answer = input.pin(ruling.changes, parameters, (changed) => check.refusalOfChange(changed));
    runningCalls.add(event, { input, ruling, check });
    if (answer && event.toolCallId !== undefined) originalCalls.add(event.toolCallId, input.judged, ruling.changes);
    return answer;
  };
}
