// Remembers what Rust made of a scope, for every scope that reads the same.
import type { NameVerdict, PostedScope, ScopeContext } from "../../index.js";
import { requireAddon } from "./addon.js";
import { isDeeplyFrozen, takeSnapshot } from "./snapshot.js";

/** Why a tool's name is refused, or `null` if it is not. */
export type NameAnswer = "allow" | "deny" | "ask" | "stale" | null;
export type NameAnswers = Map<string, NameAnswer>;

/** The `scope` of an invoke frame, or `null` where there is no rule, and whether the host gate could refuse more. */
export interface Posted {
  readonly scope: Omit<PostedScope, "needsHostGate"> | null;
  readonly needsHostGate: boolean;
}

const ANSWERS: readonly NameAnswer[] = [null, "allow", "deny", "stale", "ask"];
const MOST_ANSWERS = 16_384;
const LONGEST_REMEMBERED_NAME = 256;
const MOST_SCOPES = 64;
const MOST_SNAPSHOT_UNITS = 1 << 20;

/** Asks Rust about a name, and remembers the answer. If the addon throws, the tool is refused. */
export function learn(answers: NameAnswers, tool: string, ask: () => NameVerdict): NameAnswer {
  try {
    const answer = ANSWERS[ask()] as NameAnswer;
    if (answer !== "stale" && tool.length <= LONGEST_REMEMBERED_NAME) {
      if (answers.size >= MOST_ANSWERS) answers.clear();
      answers.set(tool, answer);
    }
    return answer;
  } catch {
    return "deny";
  }
}

/** One reading of a scope. It never changes: a scope that reads differently gets another. */
export class CompiledScope {
  readonly answers: NameAnswers = new Map();
  /** What a host posts for a call of this scope alone, once it has asked. */
  posted: Posted | undefined = undefined;
  #id = -1;

  constructor(
    readonly snapshot: string,
    private readonly reader: ScopeReader,
  ) {}

  refuses(tool: string): NameAnswer {
    const known = this.answers.get(tool);
    return known !== undefined ? known : this.#learn(tool);
  }

  /** Opens a call in the store, and returns its id. */
  open(parent: number | undefined): number {
    const addon = requireAddon();
    return addon.openCall(this.#id, parent) ?? (addon.openCall(this.#compile(), parent) as number);
  }

  /** An id under which Rust holds this scope now. */
  currentId(): number {
    return requireAddon().isCompiled(this.#id) ? this.#id : this.#compile();
  }

  #learn(tool: string): NameAnswer {
    const addon = requireAddon();
    const ask = (): NameVerdict =>
      addon.checkScope(this.#id, tool) ?? (addon.checkScope(this.#compile(), tool) as NameVerdict);
    return learn(this.answers, tool, ask);
  }

  /** Rust keeps only the scopes compiled most recently, so this may be needed more than once. */
  #compile(): number {
    this.#id = requireAddon().compileScope(this.snapshot, this.reader.context);
    return this.#id;
  }
}

/** Reads scopes for one kind of entry point. */
export class ScopeReader {
  readonly #bySnapshot = new Map<string, CompiledScope>();
  /** A scope that cannot change need not be read again. */
  readonly #frozen = new WeakMap<object, CompiledScope>();
  /** Calls in a row mostly have one scope, and comparing a snapshot is quicker than hashing it. */
  #latest: CompiledScope | undefined;
  #units = 0;

  constructor(readonly context: ScopeContext) {}

  read(scope: unknown): CompiledScope {
    return this.#frozen.get(scope as object) ?? this.#readAnew(scope);
  }

  #readAnew(scope: unknown): CompiledScope {
    const snapshot = takeSnapshot(scope);
    const known = snapshot === this.#latest?.snapshot ? this.#latest : this.#bySnapshot.get(snapshot);
    // Looking for getters takes time, which is worth it only for a scope that has come before.
    if (known !== undefined && typeof scope === "object" && scope !== null && isDeeplyFrozen(scope))
      this.#frozen.set(scope, known);
    this.#latest = known ?? this.#add(snapshot);
    return this.#latest;
  }

  #add(snapshot: string): CompiledScope {
    this.#units += snapshot.length;
    if (this.#bySnapshot.size >= MOST_SCOPES || this.#units > MOST_SNAPSHOT_UNITS) {
      this.#bySnapshot.clear();
      this.#units = snapshot.length;
    }
    const compiled = new CompiledScope(snapshot, this);
    this.#bySnapshot.set(snapshot, compiled);
    return compiled;
  }
}
