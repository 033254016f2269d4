// The worker's half of the protocol: it runs cells and invocations, each in a context of its own.
import { bindTo } from "../core/call.js";
import { KernelToolError, messageOf } from "../core/errors.js";
import { requireFunction, requireOptions } from "../core/options.js";
import { currentContext, importing, installCellHooks, withMaker } from "./cell-hooks.js";
import { Context, contexts, type Owner } from "./context.js";
import { requireShallow } from "./depth.js";
import type {
  AnyFrame,
  DescribeResult,
  HostPumpFrame,
  InvokeFrame,
  KernelToolsInvokeRequest,
  Outcome,
  WorkerPumpFrame,
} from "./frames.js";
import { HostCalls } from "./host-calls.js";
import { requestOf } from "./invoke-frame.js";
import { cancelledError, sendOutcome, staleError, toWire, withoutDetails } from "./wire-error.js";
import { failureOf, readScope } from "./worker-gate.js";

/** The worker's registry of kernel tools. */
export interface KernelToolRuntime {
  readonly kernelTools: {
    describe(names: readonly string[]): DescribeResult;
    /** `request` also has each key of the frame that the pump does not know. */
    invoke(request: KernelToolsInvokeRequest): unknown;
  };
}

export interface KernelToolPumpOptions {
  /** Gives nothing until the worker is initialised. */
  getRuntime(): KernelToolRuntime | null | undefined;
  emit(frame: WorkerPumpFrame): void;
  /** For a host that starts tools only while a cell runs, and drops their replies if it fails. Such calls then fail too. */
  readonly toolsNeedCell?: boolean | undefined;
}

export interface KernelToolPump {
  /** Takes a describe, an invoke or a cancel. False for any other frame. */
  handle(message: AnyFrame): boolean;
  /** Takes the `tool-reply` to a pending call. False for any other frame. */
  settleToolReply(message: AnyFrame): boolean;
  /** Ends each live invocation as stale, and rejects the host calls of running cells with `error`. */
  abortAll(error: unknown): void;
  /** Runs a cell with the parent's rights. */
  runCell<T>(fn: () => T): T;
  /** The worker gate, then the `tool-call` frame. It never throws: a refusal is a rejected promise. */
  callTool(name: string, args?: unknown): Promise<unknown>;
  /** Asks both gates and runs nothing, for a helper that does a tool's work in the worker. It rejects with a refusal. */
  authorize(name: string, args?: unknown): Promise<void>;
  /** `fn` keeps the rights of the code that binds it, whoever calls it. */
  // biome-ignore lint/complexity/noBannedTypes: any callable keeps its own type
  bind<F extends Function>(fn: F): F;
  /** `fn` keeps the running scope as a function of a prepared cell would. It is for what `tool.<name>` gives. */
  // biome-ignore lint/complexity/noBannedTypes: any callable keeps its own type
  withMaker<F extends Function>(fn: F): F;
  /** Wraps an `import()` that the kernel makes for a cell, so that on Bun too the module's top has the cell's rights. */
  importing<T>(promise: Promise<T>): Promise<T>;
}

/** True inside an invocation, false in a cell. */
export function inKernelToolInvoke(): boolean {
  return currentContext()?.owner.requestId !== undefined;
}

export function createKernelToolPump(options: KernelToolPumpOptions): KernelToolPump {
  requireOptions(options, "options", ["getRuntime", "emit", "toolsNeedCell"]);
  const { getRuntime, emit, toolsNeedCell = false } = options;
  requireFunction(getRuntime, "options.getRuntime");
  requireFunction(emit, "options.emit");
  installCellHooks();
  const invocations = new Map<string, Owner>();
  const runningCells = new Set<Owner>();
  const calls = new HostCalls(emit, () => !toolsNeedCell || runningCells.size > 0);

  function registry(): KernelToolRuntime["kernelTools"] {
    const runtime = getRuntime();
    if (!runtime) throw new KernelToolError("tools_unavailable", "JS runtime not initialized");
    return runtime.kernelTools;
  }

  function describe(requestId: string, names: readonly string[]): void {
    try {
      emit({ type: "kernel-tool-describe-reply", requestId, ok: true, ...registry().describe(names) });
    } catch (error) {
      emit({ type: "kernel-tool-describe-reply", requestId, ok: false, error: withoutDetails(toWire(error)) });
    }
  }

  function invoke(frame: InvokeFrame, owner: Owner): void {
    const { requestId, scope, gatedScope, probeGate } = frame;
    const request = requestOf(frame);
    const fail = (error: unknown): void => settle(requestId, { ok: false, error: failureOf(error) }, !!gatedScope);
    try {
      if (scope !== undefined) owner.scoped = readScope(frame);
      const result = probeGate
        ? calls.probeGate(owner).then(() => registry().invoke(request))
        : registry().invoke(request);
      Promise.resolve(result).then((value) => settle(requestId, { ok: true, value }), fail);
    } catch (error) {
      fail(error);
    }
  }

  /** The scope ends first: a getter on the result runs while the reply is cloned. */
  function settle(requestId: string, outcome: Outcome, readGatedScope = false): void {
    const scoped = invocations.get(requestId)?.scoped;
    if (scoped !== undefined) scoped.hasEnded = true;
    if (!invocations.delete(requestId)) return;
    const type = "kernel-tool-invoke-reply";
    sendOutcome(outcome, (reply) => {
      if (reply.ok) return emit({ type, requestId, ok: true, value: requireShallow(reply.value) });
      const error = requireShallow(reply.error) as typeof reply.error;
      emit({ type, requestId, ok: false, error, ...(readGatedScope && { readGatedScope }) });
    });
  }

  function abortInvocation(requestId: string, error: KernelToolError): void {
    const owner = invocations.get(requestId);
    if (owner === undefined) return;
    owner.aborted = { error };
    calls.rejectCallsOf(owner, error);
    settle(requestId, { ok: false, error: toWire(error) });
  }

  return {
    callTool: (name, args = {}) => calls.callTool(name, args),
    authorize: (name, args = {}) => calls.authorize(name, args),
    bind: (fn) => bindTo(contexts, currentContext(), fn),
    withMaker,
    importing,

    handle(message: AnyFrame): boolean {
      const frame = message as HostPumpFrame;
      switch (frame?.type) {
        case "kernel-tool-describe":
          describe(frame.requestId, frame.names);
          return true;
        case "kernel-tool-invoke": {
          const { requestId } = frame;
          const owner: Owner = { requestId, scoped: undefined, aborted: undefined, pendingIds: undefined };
          invocations.set(requestId, owner);
          contexts.run(new Context(owner), invoke, frame, owner);
          return true;
        }
        case "kernel-tool-cancel":
          abortInvocation(frame.requestId, cancelledError());
          return true;
        default:
          return false;
      }
    },

    settleToolReply(message: AnyFrame): boolean {
      const frame = message as HostPumpFrame;
      return frame?.type === "tool-reply" && calls.settle(frame);
    },

    abortAll(error: unknown): void {
      const stale = staleError(messageOf(error));
      for (const requestId of [...invocations.keys()]) abortInvocation(requestId, stale);
      for (const cell of runningCells) cell.aborted = { error };
      calls.rejectAll((owner) => (owner.requestId === undefined ? error : stale));
    },

    runCell<T>(fn: () => T): T {
      const cell: Owner = {};
      const finish = (): boolean => runningCells.delete(cell);
      const fail = (): void => {
        finish();
        if (toolsNeedCell && runningCells.size === 0) calls.rejectToolCalls();
      };
      runningCells.add(cell);
      try {
        const result = contexts.run(new Context(cell), fn);
        if (result instanceof Promise) result.then(finish, fail);
        else finish();
        return result;
      } catch (error) {
        fail();
        throw error;
      }
    },
  };
}
