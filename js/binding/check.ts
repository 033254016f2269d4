// The steps of one tool call: its source, the scope, `decide`, and the user.
import type { ToolUse } from "../core/call.js";
import { withDeadline } from "../core/deadline.js";
import { messageOf } from "../core/errors.js";
import { originOf, unknown } from "../core/projection.js";
import { failedRuling, headline, type Ruling } from "../core/ruling.js";
import type { OnAsk, Projector } from "../core/types.js";
import type { Consumer, Identity, ToolCall } from "./consumer.js";
import { type Decide, reasonOfObjection } from "./decide.js";
import type { ExtensionContext, ToolCallEvent, ToolInfo } from "./host.js";
import { canAsk, NOBODY_TO_ASK, type Questions } from "./questions.js";
import type { SessionRules } from "./rules.js";

/** Who has a say in a call, beside the rules. */
export interface Judges {
  readonly consumer: Consumer;
  readonly decide?: Decide | undefined;
  readonly projector?: Projector | undefined;
  readonly onAsk?: OnAsk | undefined;
}

interface Outcome {
  readonly ruling: Ruling;
  /** What the model is told, unless the call may run. */
  readonly reason: string | undefined;
}

const CHANGED = "its input was changed while it was being judged";

export function reasonFor(tool: string, { reason = "deny", advice }: Ruling): string {
  return `${headline(tool, reason, "session")}. ${advice}`;
}

export class Check {
  /** Whether the verdict depends on the input, which must then run as it was judged. */
  readonly readsInput: boolean;
  readonly #identity: Identity;
  readonly #use: { -readonly [Key in keyof ToolUse]: ToolUse[Key] };
  readonly #needsProjection: boolean;
  #asked = false;

  constructor(
    private readonly judges: Judges,
    private readonly rules: SessionRules,
    private readonly toolCall: ToolCall,
    tools: readonly ToolInfo[],
  ) {
    const { tool, input, issuer } = toolCall;
    this.#identity = judges.consumer.identify(toolCall, tools);
    this.#use = { input, cwd: issuer.cwd };
    this.#needsProjection = rules.needsProjection(tool);
    this.readsInput = judges.decide !== undefined || this.#needsProjection || rules.call.check(tool) === "ask";
  }

  /** Why the tool is not taken for the one whose name it bears. */
  get sourceFault(): string {
    return "reason" in this.#identity ? this.#identity.reason : "another extension took its name during the call";
  }

  /** Gives the verdict, and spends the budget for a permit. */
  async run(
    event: ToolCallEvent,
    ctx: ExtensionContext,
    questions: Questions,
    isUnchanged: () => boolean,
  ): Promise<Outcome> {
    const { judges, rules, toolCall } = this;
    const { tool } = toolCall;
    const use = this.#use;
    const identity = this.#identity;
    if (identity.ruling?.reason && !rules.onlyReports) return this.#conclude(identity.ruling);

    let hasWaited = this.#isProjectedHere();
    if (hasWaited) use.provided = await this.#project(toolCall);
    if (judges.decide !== undefined) {
      const refusal = await this.#consult(judges.decide, event, ctx);
      if (refusal !== undefined) return refusal;
      hasWaited = true;
    }
    use.onAsk = async (question) => {
      this.#asked = judges.onAsk !== undefined || canAsk(ctx);
      const answer = await (judges.onAsk ? judges.onAsk(question) : questions.ask(question, ctx, rules));
      // Everything is judged again after a yes, and what a provider said before the wait may no longer hold.
      if (answer === true && this.#isProjectedHere()) use.provided = await this.#project(toolCall);
      return answer;
    };
    let ruling = rules.call.evaluate(tool, use, "guard");
    if (ruling instanceof Promise) [ruling, hasWaited] = [await ruling, true];
    if (ruling.reason === "ask" && !this.#asked) ruling = { ...ruling, advice: `${ruling.advice} ${NOBODY_TO_ASK}` };
    if (!hasWaited) return this.#conclude(ruling);

    // During any wait another extension may have taken the tool's name, or changed the input.
    const wrongSource = judges.consumer.confirm(toolCall, identity).ruling;
    if (wrongSource?.reason && !rules.onlyReports) return this.#conclude(wrongSource);
    return this.#conclude(ruling.permitted && !isUnchanged() ? failedRuling(CHANGED) : ruling);
  }

  /** Why a later hook may not make `input` of the input, or `undefined` if it may. The hook cannot wait for the answer. */
  refusalOfChange(input: unknown): string | undefined {
    if (this.judges.decide !== undefined || this.#isProjectedHere()) return "The change cannot be judged in time.";
    const use = { input, cwd: this.#use.cwd, mayBlock: true };
    return refusalOf(this.rules.call.evaluate(this.toolCall.tool, use, "authorize") as Ruling);
  }

  /** Why `input`, which ran in place of the one that was judged, would have been refused. */
  async refusalOfSwap(input: unknown): Promise<string | undefined> {
    const provided = this.#isProjectedHere() ? await this.#project({ ...this.toolCall, input }) : undefined;
    const use = { input, cwd: this.#use.cwd, provided };
    return refusalOf(await this.rules.call.evaluate(this.toolCall.tool, use, "authorize"));
  }

  /** A provider's preflight may be slow, so it runs only where something will read the result. */
  #isProjectedHere(): boolean {
    const { judges, rules, toolCall } = this;
    if (this.#identity.provenance === "builtin" && judges.projector === undefined) return false;
    return (
      this.#needsProjection || (judges.decide !== undefined && (rules.call.check(toolCall.tool) ?? "ask") === "ask")
    );
  }

  /** What the projector or else the provider says of a call. `undefined` leaves it to the host's table. */
  async #project(toolCall: ToolCall): Promise<ToolUse["provided"]> {
    const identity = this.#identity;
    const isClaimed = identity.provenance === "bound" || (identity.provenance === "unbound" && identity.claimed);
    const given = this.judges.projector && (await this.#askProjector(this.judges.projector, toolCall));
    if (given !== undefined) return isClaimed ? { ...given, isDescribed: true } : given;
    const projection = await this.judges.consumer.believed(toolCall, identity);
    return projection && { projection, isDescribed: isClaimed || identity.provenance !== "unbound" };
  }

  async #askProjector(projector: Projector, { tool, input, issuer }: ToolCall): Promise<ToolUse["provided"]> {
    const { host, timeoutMs } = this.judges.consumer;
    try {
      const projection = await withDeadline(timeoutMs, () => projector(tool, input, issuer.cwd));
      if (projection === undefined) return undefined;
      const origin = originOf(projection, JSON.stringify(projection));
      const isTable = origin?.host === host && origin.tool === tool && origin.input === input;
      return isTable && origin.cwd === issuer.cwd ? undefined : { projection };
    } catch (error) {
      return { projection: unknown(`the projector failed: ${messageOf(error)}`), isDescribed: true };
    }
  }

  /** `decide` comes before the user, who is not asked about a call that it would refuse. */
  async #consult(decide: Decide, event: ToolCallEvent, ctx: ExtensionContext): Promise<Outcome | undefined> {
    const { judges, rules, toolCall } = this;
    const ruling = await rules.call.evaluate(toolCall.tool, this.#use, "guard");
    const wrongSource = judges.consumer.confirm(toolCall, this.#identity).ruling;
    if (wrongSource?.reason) return this.#conclude(wrongSource);
    if (!ruling.permitted && ruling.reason !== "ask") return this.#conclude(ruling);
    try {
      const inspection = judges.consumer.inspection(toolCall, this.#identity, this.#use.provided?.projection);
      const reason = reasonOfObjection(toolCall.tool, await decide(inspection, event, ctx));
      if (reason === undefined) return undefined;
      return { ...(await this.#conclude({ permitted: false, reason: "deny", advice: reason })), reason };
    } catch (error) {
      return this.#conclude(failedRuling(error));
    }
  }

  #conclude(evaluated: Ruling): Outcome | Promise<Outcome> {
    const { tool } = this.toolCall;
    const ruling = this.rules.call.commit(tool, this.#use, evaluated);
    const outcome = { ruling, reason: ruling.permitted ? undefined : reasonFor(tool, ruling) };
    const recorded = this.rules.record?.(tool, this.#use, ruling, { asked: this.#asked });
    return recorded === undefined ? outcome : recorded.then(() => outcome);
  }
}

/** The call has been paid for, so a budget that it used up is no cause. */
function refusalOf(ruling: Ruling): string | undefined {
  return ruling.permitted || ruling.reason === "budget" ? undefined : ruling.advice;
}
