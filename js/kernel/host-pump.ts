// The host's half of the protocol: describe and invoke, and the way to the host gate.
import { StoredCall } from "../core/call.js";
import type { CallConfig } from "../core/config.js";
import { KernelToolError, messageOf } from "../core/errors.js";
import type { Capabilities } from "../core/types.js";
import {
  type AnyFrame,
  type DescribeResult,
  type FrameScope,
  GATE_PROBE,
  type HostPumpFrame,
  type InvokeFrame,
  type Outcome,
  type ToolCallFrame,
  type ToolReplyFrame,
  type WorkerPumpFrame,
} from "./frames.js";
import { HostGate } from "./host-gate.js";
import { type HostPumpOptions, readPumpOptions } from "./host-options.js";
import { idSource } from "./ids.js";
import { Invocation, type InvocationHooks } from "./invocation.js";
import { invokeFrame, OLDER_WORKER, postFailure } from "./invoke-frame.js";
import { readInvokeOptions } from "./invoke-options.js";
import type { HostToolContext, KernelTools } from "./kernel-tools.js";
import { KnownRules, type RuleSet } from "./known-rules.js";
import { SignalWatch } from "./signal-watch.js";
import { cancelledError, endedError, kernelErrorFromWire, sendOutcome, staleError, toWire } from "./wire-error.js";

type InvokeArguments = Parameters<KernelTools["invoke"]>;

interface DescribeWaiter {
  resolve(result: DescribeResult): void;
  reject(error: Error): void;
}

export class KernelToolHostPump implements KernelTools {
  readonly capabilities: Capabilities;
  /** This pump, as the plain capability to hand out. */
  readonly kernelTools: KernelTools;
  readonly #post: (frame: HostPumpFrame) => void;
  readonly #isOpen: () => boolean;
  readonly #config: CallConfig;
  readonly #hearsDecisions: boolean;
  readonly #isInOwnKernel: boolean;
  #events: EventTarget | undefined;
  readonly #newId = idSource("");
  readonly #describes = new Map<string, DescribeWaiter>();
  readonly #invocations = new Map<string, Invocation>();
  readonly #rules = new KnownRules();
  readonly #signals = new SignalWatch<Invocation>((invocation) => invocation.abort(cancelledError()));
  readonly #gate = new HostGate({
    invocations: this.#invocations,
    rules: this.#rules,
    kernelToolsUnder: (invocation) => (invocation ? this.#kernelToolsUnder(invocation) : this.kernelTools),
    reply: (callId, outcome) => sendOutcome(outcome, (reply) => this.#isOpen() && this.#post(toolReply(callId, reply))),
  });
  readonly #hooks: InvocationHooks = {
    settled: (invocation) => {
      const { signal, requestId } = invocation.init;
      if (signal !== undefined) this.#signals.delete(signal, invocation);
      if (invocation.abortedWith !== undefined) this.#postCancel(requestId);
    },
    closed: ({ init: { requestId, rules, call } }) => {
      this.#invocations.delete(requestId);
      if (rules !== undefined && call !== undefined) this.#rules.keep(rules, call);
    },
  };

  /** Only `createKernel` passes `owner`. It wires both halves itself, so nothing has to check its wiring. */
  constructor(
    post: (frame: HostPumpFrame) => void,
    isOpen: () => boolean,
    options: HostPumpOptions = {},
    owner?: "createKernel",
  ) {
    this.#post = post;
    this.#isOpen = isOpen;
    this.#config = readPumpOptions(options);
    this.#hearsDecisions = options.onDecision !== undefined;
    this.#isInOwnKernel = owner === "createKernel";
    this.capabilities = this.#config.capabilities;
    this.kernelTools = this.#kernelToolsUnder(undefined);
  }

  /** Fires `nestedInvoke` at the start of each invoke, and `outerAwaitingAgent` on each call of `__agent__`. */
  get events(): EventTarget {
    this.#events ??= new EventTarget();
    return this.#events;
  }

  describe(names: readonly string[]): Promise<DescribeResult> {
    return new Promise((resolve, reject) => {
      this.#requireOpen();
      if (!Array.isArray(names) || [...names].some((name) => typeof name !== "string")) {
        throw new KernelToolError("invalid_tool_definition", "describe() takes an array of names");
      }
      const requestId = this.#newId();
      this.#describes.set(requestId, { resolve, reject });
      try {
        this.#post({ type: "kernel-tool-describe", requestId, names: [...names] });
      } catch (error) {
        this.#describes.delete(requestId);
        throw new KernelToolError("kernel_tool_failed", toWire(error).message);
      }
    });
  }

  invoke(...args: InvokeArguments): Promise<unknown> {
    return this.#invoke(args, undefined);
  }

  /** Offer it every frame from the worker, in order. It takes the pumps' own frames, and only notes a `tool-call`. */
  consume(message: AnyFrame): boolean {
    const frame = message as WorkerPumpFrame;
    switch (frame?.type) {
      case "kernel-tool-invoke-reply": {
        const invocation = this.#invocations.get(frame.requestId);
        const isRefusal = !frame.ok && frame.error?.code === "kernel_tool_host_denied";
        const isOlderWorker = isRefusal && invocation?.init.isGated && !frame.readGatedScope;
        invocation?.settle(isOlderWorker ? { ok: false, error: OLDER_WORKER } : frame);
        this.#takeDescribe(frame.requestId)?.reject(unexpectedReply("describe"));
        return true;
      }
      case "kernel-tool-describe-reply": {
        const { type: _type, requestId, ok: _ok, ...result } = frame;
        if (frame.ok) this.#takeDescribe(requestId)?.resolve(result as DescribeResult);
        else this.#takeDescribe(requestId)?.reject(kernelErrorFromWire(frame.error));
        this.#invocations.get(requestId)?.abort(unexpectedReply("invoke"));
        return true;
      }
      case "kernel-tool-check":
        void this.#gate.check(frame);
        return true;
      case "tool-call":
        if (frame.requestId !== undefined && frame.toolName !== GATE_PROBE) {
          this.#invocations.get(frame.requestId)?.expect(frame.callId);
        }
        if (frame.toolName === "__agent__") this.#events?.dispatchEvent(new Event("outerAwaitingAgent"));
        return false;
      default:
        return false;
    }
  }

  /**
   * The host gate for a `tool-call`, for a host that runs the tool and replies by its own means. It resolves to
   * `undefined` once it has posted the reply itself, and never rejects. It puts the input to run in `frame.args`.
   */
  admit(frame: ToolCallFrame): Promise<HostToolContext | undefined> {
    return this.#gate.admit(frame);
  }

  /**
   * The host gate for a `tool-call`. Posts the refusal, or runs the tool and posts its reply. It never rejects.
   * `runTool` may have read the frame's input already, so a call that would have to be narrowed is refused.
   */
  dispatch(frame: ToolCallFrame, runTool: (context: HostToolContext) => unknown): Promise<void> {
    return this.#gate.dispatch(frame, this.#isInOwnKernel ? "admit" : "authorize", runTool);
  }

  /** For an interrupt, a reset, a close or a dead worker: rejects all that waits as stale, and aborts each running tool. */
  rejectAll(error: unknown): void {
    const stale = staleError(messageOf(error));
    const abortRuns = this.#gate.takeRuns();
    for (const requestId of [...this.#describes.keys()]) this.#takeDescribe(requestId)?.reject(stale);
    for (const invocation of [...this.#invocations.values()]) invocation.abort(stale);
    abortRuns(stale);
  }

  #invoke(args: InvokeArguments, parent: Invocation | undefined): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#events?.dispatchEvent(new Event("nestedInvoke"));
      this.#requireOpen();
      const requestId = this.#newId();
      const frame = invokeFrame(args[0], requestId);
      const { signal, scope } = readInvokeOptions(args);
      if (parent?.isLive === false) throw endedError();
      if (signal?.aborted) {
        this.#postCancel(requestId);
        throw cancelledError();
      }
      const { call, rules } = this.#openCall(scope, frame, parent) ?? {};
      const isGated = frame.gatedScope !== undefined;
      const init = { requestId, call, rules, isGated, parent, signal, resolve, reject };
      const invocation = new Invocation(init, this.#hooks);
      this.#invocations.set(requestId, invocation);
      try {
        if (signal !== undefined) this.#signals.add(signal, invocation);
        this.#post(frame);
      } catch (error) {
        invocation.settle({ ok: false, error: postFailure(error) });
      }
    });
  }

  /** Opens a call and describes its scope on `frame`, unless it would have no rule. */
  #openCall(
    scope: unknown,
    frame: InvokeFrame,
    parent: Invocation | undefined,
  ): { call: StoredCall; rules: RuleSet } | undefined {
    if (scope == null && parent === undefined) return undefined;
    const call = StoredCall.open(scope, frame.call_id, this.#config, parent?.init.call);
    try {
      const names: FrameScope | null = call.posted();
      if (names === null) return undefined;
      const rules = this.#rules.of(call);
      frame.rulesId = rules.id;
      if (this.#hearsDecisions) frame.reportRefusals = true;
      const isGated = !this.#isInOwnKernel && call.needsHostGate;
      if (isGated) frame.gatedScope = names;
      if (isGated && !this.#gate.isWired) frame.probeGate = true;
      frame.scope = isGated ? { tools: { allow: [] } } : names;
      return { call, rules };
    } finally {
      if (frame.scope === undefined) call.close();
    }
  }

  #kernelToolsUnder(parent: Invocation | undefined): KernelTools {
    return {
      capabilities: this.capabilities,
      describe: (names) => this.describe(names),
      invoke: (...args) => this.#invoke(args, parent),
    };
  }

  #takeDescribe(requestId: string): DescribeWaiter | undefined {
    const waiter = this.#describes.get(requestId);
    if (waiter !== undefined) this.#describes.delete(requestId);
    return waiter;
  }

  #requireOpen(): void {
    if (!this.#isOpen()) throw new KernelToolError("tools_unavailable", "JavaScript worker is not available");
  }

  /** A worker that cannot be reached has nothing left to cancel. */
  #postCancel(requestId: string): void {
    try {
      if (this.#isOpen()) this.#post({ type: "kernel-tool-cancel", requestId });
    } catch {}
  }
}

function toolReply(callId: string, outcome: Outcome): ToolReplyFrame {
  const type = "tool-reply";
  return outcome.ok
    ? { type, callId, ok: true, value: outcome.value }
    : { type, callId, ok: false, error: outcome.error };
}

function unexpectedReply(to: "invoke" | "describe"): KernelToolError {
  return new KernelToolError("kernel_tool_failed", `unexpected kernel-tool ${to} reply`);
}
