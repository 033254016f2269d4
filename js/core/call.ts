// A handle on one entry of the Rust store.
import { AsyncLocalStorage } from "node:async_hooks";
import type { Purpose } from "../../index.js";
import { addon, requireAddon } from "./addon.js";
import { type CompiledScope, learn, type NameAnswer, type NameAnswers, type Posted } from "./compiled-scope.js";
import type { CallConfig } from "./config.js";
import { messageOf } from "./errors.js";
import { type Caller, Evaluation, type Pending, type Use } from "./evaluation.js";
import { requireOptions, workingFolder } from "./options.js";
import { decisionOf, errorOf, failedRuling, permit, type Ruling, STALE } from "./ruling.js";
import type { Call, Decision } from "./types.js";

export const callContext = new AsyncLocalStorage<Call>();

/** A tool call to judge. */
export interface ToolUse extends Use {
  /** Calls whose rules hold as well, even once they are closed. Their budgets count until then. */
  readonly runners?: readonly StoredCall[] | undefined;
}

/** A closed call remembers nothing, so that every check finds it stale. */
const NO_ANSWERS: NameAnswers = new Map();
/** The open calls that have a parent. The store says which of them close with it. */
const nestedCalls = new Map<number, StoredCall>();

export function callIdOf(options: { readonly callId: string }): string {
  if (typeof options?.callId !== "string") throw new TypeError("options.callId must be a string");
  return options.callId;
}

/** Runs `fn` with `store` as the context of `storage`, whoever calls it. */
export function bindTo<Store, F>(storage: AsyncLocalStorage<Store>, store: Store, fn: F): F {
  if (typeof fn !== "function") throw new TypeError(`Only a function can be bound to a call, not ${typeof fn}`);
  return function (this: unknown, ...args: unknown[]): unknown {
    return storage.run(store, () => Reflect.apply(fn, this, args));
  } as F;
}

export class StoredCall implements Call {
  readonly #callId: string;
  readonly #config: CallConfig;
  readonly #parent: StoredCall | undefined;
  /** Absent only for an unscoped call where the binary is missing. */
  readonly #scope: CompiledScope | undefined;
  readonly #id: number;
  #answers: NameAnswers;
  #endListeners: Set<() => void> | undefined;

  constructor(scope: CompiledScope | undefined, callId: string, config: CallConfig, parent?: StoredCall) {
    this.#callId = callId;
    this.#config = config;
    this.#parent = parent;
    this.#scope = scope;
    this.#id = scope?.open(parent === undefined ? undefined : parent.#id) ?? 0;
    if (parent === undefined) {
      this.#answers = scope?.answers ?? new Map();
    } else {
      this.#answers = parent.#isClosed() ? NO_ANSWERS : new Map();
      if (scope !== undefined && !this.#isClosed()) nestedCalls.set(this.#id, this);
    }
  }

  static open(scope: unknown, callId: string, config: CallConfig, parent?: StoredCall): StoredCall {
    const compiled = addon === undefined && scope == null ? undefined : config.reader.read(scope);
    return new StoredCall(compiled, callId, config, parent);
  }

  /** Equal for two calls whose scopes, with all above them, read the same. */
  get rulesKey(): string {
    return this.#chain().reduce((key, call) => key + (call.#scope?.snapshot ?? ""), "");
  }

  check(tool: string): NameAnswer {
    const known = this.#answers.get(tool);
    return known !== undefined ? known : this.#learn(tool);
  }

  async authorize(tool: string, input?: unknown): Promise<void> {
    const pending = this.evaluate(tool, { input }, "authorize");
    this.#commitOrThrow(tool, pending instanceof Promise ? await pending : pending);
  }

  async admit<Input>(tool: string, input?: Input): Promise<Input> {
    const pending = this.evaluate(tool, { input }, "admit");
    return this.#commitOrThrow(tool, pending instanceof Promise ? await pending : pending).input as Input;
  }

  async explain(tool: string, input?: unknown): Promise<Decision> {
    return decisionOf(tool, await this.evaluate(tool, { input }, "explain"));
  }

  narrow(scope: unknown, options: { readonly callId: string }): StoredCall {
    const [callId, { cwd }] = [callIdOf(options), options as { readonly cwd?: unknown }];
    requireOptions(options, "options", ["callId", "cwd"]);
    if (cwd !== undefined && this.#config.cwd !== undefined && workingFolder(cwd, "options.cwd") !== this.#config.cwd)
      throw new TypeError("options.cwd cannot differ from the enclosing call's");
    return StoredCall.open(scope, callId, this.#config, this);
  }

  run<T>(fn: () => T): T {
    return callContext.run(this, fn);
  }

  bind<F>(fn: F): F {
    return bindTo<Call, F>(callContext, this, fn);
  }

  close(): void {
    if (this.#isClosed()) return;
    const descendants = addon?.closeCall(this.#id);
    const nested = descendants?.flatMap((id) => nestedCalls.get(id) ?? []);
    // All are closed before any listener runs, so that none finds a child that outlives its parent.
    this.#markClosed();
    if (nested !== undefined) for (const call of nested) call.#markClosed();
    this.#tellListeners();
    if (nested !== undefined) for (const call of nested) call.#tellListeners();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  /** Runs `listener` once, when this call closes by itself or with one above it. Returns what removes it. */
  onEnd(listener: () => void): () => void {
    if (this.#isClosed()) {
      listener();
    } else {
      this.#endListeners ??= new Set();
      this.#endListeners.add(listener);
    }
    return () => this.#endListeners?.delete(listener);
  }

  /** Applies every rule, and spends nothing. It never throws or rejects, and waits only where it must. */
  evaluate(tool: string, use: ToolUse, purpose: Purpose): Pending {
    if (addon === undefined) return this.#isClosed() ? STALE : permit(use.input);
    if (typeof tool !== "string") return failedRuling("the tool's name must be a string");
    const isQuiet = purpose !== "explain" && this.#config.onDecision === undefined;
    if (isQuiet && this.#judgesByName(use) && this.check(tool) === null) return permit(use.input);
    const caller: Caller = {
      id: this.#id,
      callId: this.#callId,
      config: this.#config,
      runnerIds: () => this.#idsOf(use.runners),
      onEnd: (listener) => this.onEnd(listener),
      label: (ruling) => this.#label(ruling, use.runners),
    };
    return new Evaluation(caller, tool, use, purpose).run();
  }

  /**
   * Spends a permit, unless the call has ended or a budget has run out meanwhile, and reports the verdict.
   * Call it once for each verdict, a refusal too, and start the tool in the same turn.
   */
  commit(tool: string, use: ToolUse, evaluated: Ruling): Ruling {
    // A verdict from another thread may have been ready just before the call ended, and is stale all the same.
    const current = this.#isClosed() ? STALE : evaluated;
    const ruling = current.permitted ? this.#spend(use, current) : current;
    const { onDecision } = this.#config;
    if (onDecision !== undefined) {
      const record = { ...decisionOf(tool, ruling), tool, callId: this.#callId };
      // It cannot change a verdict, even by failing.
      (async () => onDecision(record))().catch((error) => process.emitWarning(`onDecision threw: ${messageOf(error)}`));
    }
    return ruling;
  }

  /** Whether the verdict on `tool` depends on what its input would do. */
  needsProjection(tool: string, runners?: readonly StoredCall[]): boolean {
    return addon?.needsProjection(this.#id, tool, this.#idsOf(runners)) === true;
  }

  errorOf(tool: string, refusal: Ruling): Error {
    return errorOf(tool, this.#callId, refusal);
  }

  /** The name rules for a worker, or `null` if the call has no rule of any kind. */
  posted(): Posted["scope"] {
    return this.#posted().scope;
  }

  /** Whether the host gate could refuse, ask about or change what the rules of `posted` permit. */
  get needsHostGate(): boolean {
    return this.#posted().needsHostGate;
  }

  #markClosed(): void {
    this.#answers = NO_ANSWERS;
    if (this.#parent !== undefined) nestedCalls.delete(this.#id);
  }

  #tellListeners(): void {
    const listeners = this.#endListeners;
    this.#endListeners = undefined;
    if (listeners !== undefined) for (const listener of listeners) listener();
  }

  /** Whether Rust has said that names are all that this call judges by. A remembered answer is then the whole verdict. */
  #judgesByName(use: ToolUse): boolean {
    return this.#scope?.posted?.needsHostGate === false && this.#parent === undefined && !use.runners?.length;
  }

  #posted(): Posted {
    const ask = (): Posted => {
      // The arrays that N-API makes are sparse, and slow to clone for each frame.
      const posted = JSON.parse(JSON.stringify(addon?.postedScope(this.#id) ?? null));
      const { needsHostGate = false, ...scope } = posted ?? {};
      return { scope: posted && scope, needsHostGate };
    };
    if (this.#scope === undefined || this.#parent !== undefined) return ask();
    this.#scope.posted ??= ask();
    return this.#scope.posted;
  }

  #commitOrThrow(tool: string, evaluated: Ruling): Ruling {
    const ruling = this.commit(tool, {}, evaluated);
    if (ruling.permitted) return ruling;
    throw this.errorOf(tool, ruling);
  }

  #spend(use: ToolUse, permit: Ruling): Ruling {
    if (addon === undefined || this.#judgesByName(use)) return permit;
    const { runners } = use;
    try {
      const refusal = permit.request
        ? addon.commitRequest(...permit.request)
        : addon.commit(this.#id, this.#idsOf(runners));
      return refusal === null ? permit : this.#label(JSON.parse(refusal), runners);
    } catch (error) {
      return failedRuling(error);
    }
  }

  /** Without the binary there is no store to close a call with its parent. */
  #isClosed(): boolean {
    return this.#answers === NO_ANSWERS || (!addon && this.#chain().some((call) => call.#answers === NO_ANSWERS));
  }

  #learn(tool: string): NameAnswer {
    if (this.#isClosed()) return "stale";
    return addon === undefined ? null : learn(this.#answers, tool, () => requireAddon().checkCall(this.#id, tool));
  }

  /** This call and those above it, the outermost first. */
  #chain(): StoredCall[] {
    const chain: StoredCall[] = [];
    for (let call: StoredCall | undefined = this; call !== undefined; call = call.#parent) chain.push(call);
    return chain.reverse();
  }

  /** Every call whose scope applies, by level. */
  #levels(runners: readonly StoredCall[] = []): StoredCall[] {
    return [...new Set([this, ...runners].flatMap((call) => call.#chain()))];
  }

  #idsOf(runners: readonly StoredCall[] | undefined): number[] | undefined {
    if (!runners?.length) return undefined;
    const others = this.#levels(runners).slice(this.#chain().length);
    return others.flatMap((call) => (call.#scope === undefined ? [] : [call.#id, call.#scope.currentId()]));
  }

  /** Says in `ruling` itself whose rule it is. A copy would take as long as the verdict on a command. */
  #label(ruling: Ruling, runners: readonly StoredCall[] | undefined): Ruling {
    if (ruling.level === undefined) return ruling;
    const owner = (runners?.length ? this.#levels(runners) : this.#chain())[ruling.level];
    if (owner === undefined) return ruling;
    ruling.callId = owner.#callId;
    const { source } = owner.#config;
    if (source !== undefined) {
      ruling.advice += ` ${source}`;
    } else if (owner !== this && !ruling.permitted) {
      const relation = this.#chain().includes(owner) ? "enclosing" : "running";
      ruling.advice += ` The rule belongs to the ${relation} call ${JSON.stringify(owner.#callId)}.`;
    }
    return ruling;
  }
}
