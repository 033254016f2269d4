// The host gate: every rule of a scope, applied to each host call before it runs.
import type { Purpose } from "../../index.js";
import type { StoredCall } from "../core/call.js";
import type { Ruling } from "../core/ruling.js";
import { type CheckFrame, GATE_PROBE, type Outcome, type Runner, type ToolCallFrame } from "./frames.js";
import type { Invocation } from "./invocation.js";
import type { HostToolContext, KernelTools } from "./kernel-tools.js";
import type { KnownRules } from "./known-rules.js";
import { ToolContext, ToolRun } from "./tool-run.js";
import { endedError, staleError, toWire } from "./wire-error.js";

/** Nothing says when an admitted tool has finished, so only this many of the latest can still be aborted. */
const MOST_ADMITTED_RUNS = 4_096;

/** What the gate needs of its pump. */
export interface GateHost {
  readonly invocations: ReadonlyMap<string, Invocation>;
  readonly rules: KnownRules;
  kernelToolsUnder(invocation: Invocation | undefined): KernelTools;
  reply(callId: string, outcome: Outcome): void;
}

export class HostGate {
  /** Once true, the host is known to bring its calls here. */
  isWired = false;
  readonly #runs = new Set<ToolRun>();
  readonly #admitted = new Map<ToolRun, Invocation | undefined>();

  constructor(private readonly host: GateHost) {}

  async admit(frame: ToolCallFrame): Promise<HostToolContext | undefined> {
    if (this.#answersProbe(frame)) return undefined;
    try {
      const invocation = this.#invocationOf(frame);
      return await this.#judge(frame, invocation, "admit", (args) => {
        const run = new ToolRun();
        this.#admitted.set(run, invocation);
        for (const [oldest, owner] of this.#admitted) {
          if (this.#admitted.size <= MOST_ADMITTED_RUNS) break;
          this.#admitted.delete(oldest);
          this.#finish(oldest, owner);
        }
        return this.#start(run, frame, args, invocation);
      });
    } catch (error) {
      this.host.reply(frame.callId, { ok: false, error: toWire(error) });
      return undefined;
    }
  }

  async dispatch(
    frame: ToolCallFrame,
    purpose: Purpose,
    runTool: (context: HostToolContext) => unknown,
  ): Promise<void> {
    if (this.#answersProbe(frame)) return;
    const run = new ToolRun();
    let invocation: Invocation | undefined;
    let outcome: Outcome;
    try {
      invocation = this.#invocationOf(frame);
      const start = (args: unknown): unknown => runTool(this.#start(run, frame, args, invocation));
      const result = this.#judge(frame, invocation, purpose, start);
      // The worker waits for this reply, so a tool that has answered already is not awaited.
      outcome = { ok: true, value: isThenable(result) ? await result : result };
    } catch (error) {
      outcome = { ok: false, error: toWire(error) };
    }
    this.#finish(run, invocation);
    this.host.reply(frame.callId, outcome);
  }

  /** Answers `pump.authorize`, or records a refusal that the worker has made. */
  async check(frame: CheckFrame): Promise<void> {
    const { callId } = frame;
    let outcome: Outcome = { ok: true, value: null };
    try {
      await this.#judge(frame, this.#invocationOf(frame), callId === undefined ? "explain" : "authorize", () => {});
    } catch (error) {
      outcome = { ok: false, error: toWire(error) };
    }
    if (callId !== undefined) this.host.reply(callId, outcome);
  }

  /** Takes the tools that are running now, and gives the function that aborts them. */
  takeRuns(): (error: Error) => void {
    const runs = [...this.#runs];
    this.#runs.clear();
    this.#admitted.clear();
    return (error) => {
      for (const run of runs) run.abort(error);
    };
  }

  #answersProbe({ toolName, callId }: ToolCallFrame): boolean {
    this.isWired = true;
    if (toolName === GATE_PROBE) this.host.reply(callId, { ok: true, value: GATE_PROBE });
    return toolName === GATE_PROBE;
  }

  /** Nothing for a call made outside any scope. Throws if the call came too late. */
  #invocationOf({ requestId, callId }: ToolCallFrame | CheckFrame): Invocation | undefined {
    if (requestId === undefined) return undefined;
    const invocation = this.host.invocations.get(requestId);
    if (invocation?.init.call === undefined || !invocation.accept(callId)) throw endedError();
    return invocation;
  }

  /** Throws the refusal, or calls `onPermit` in the same turn as the last look at the call's life and budget. */
  #judge<T>(
    { toolName, args, runners }: ToolCallFrame | CheckFrame,
    invocation: Invocation | undefined,
    purpose: Purpose,
    onPermit: (args: unknown) => T,
  ): T | Promise<T> {
    const call = invocation?.init.call;
    if (invocation === undefined || call === undefined) return onPermit(args);
    const use = { input: args, runners: runners && this.#callsOf(runners, invocation) };
    const finish = (evaluated: Ruling): T => {
      const ruling = call.commit(toolName, use, evaluated);
      invocation.decided();
      if (invocation.abortedWith !== undefined) throw invocation.abortedWith;
      if (!ruling.permitted) throw call.errorOf(toolName, ruling);
      return onPermit(ruling.input);
    };
    const pending = call.evaluate(toolName, use, purpose);
    return pending instanceof Promise ? pending.then(finish) : finish(pending);
  }

  #callsOf(runners: readonly Runner[], invocation: Invocation): StoredCall[] {
    const { invocations, rules } = this.host;
    try {
      return runners.map(({ requestId, rulesId }) => {
        const call = invocations.get(requestId)?.init.call ?? rules.endedCall(rulesId);
        if (call !== undefined) return call;
        throw staleError("This function is run for a call that ended too long ago for its rules to be known");
      });
    } catch (error) {
      invocation.decided();
      throw error;
    }
  }

  #start(run: ToolRun, frame: ToolCallFrame, args: unknown, invocation: Invocation | undefined): HostToolContext {
    if (args !== frame.args) frame.args = args;
    this.#runs.add(run);
    invocation?.addRun(run);
    return new ToolContext(run, args, this.host.kernelToolsUnder(invocation));
  }

  #finish(run: ToolRun, invocation: Invocation | undefined): void {
    this.#runs.delete(run);
    invocation?.deleteRun(run);
  }
}

function isThenable(value: unknown): boolean {
  return typeof (value as PromiseLike<unknown> | null | undefined)?.then === "function";
}
