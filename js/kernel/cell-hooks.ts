// What a prepared cell calls while it runs.
import { type Context, contexts } from "./context.js";
import { prepare } from "./prepare/prepare-cell.js";
import { HOOKS } from "./prepare/snippets.js";

/** The source that the `Function` constructors give to what they make. */
const FROM_A_STRING = /^(?:async )?function ?\*? ?anonymous\(/;
const MAKER_PARAMETER = "$s0_maker";

const same = <T>(value: T): T => value;
/** The context of each `import()` that is under way. */
const importers: Context[] = [];
let hasSeenScope = false;

/** Until this is called, no code can be under a scope, and none pays to find out. */
export function expectScopes(): void {
  hasSeenScope = true;
}

/** Bun runs the top of an imported module in no context. There, code gets the rights that all who import now share. */
export function currentContext(): Context | undefined {
  return contexts.getStore() ?? (importers.length === 0 ? undefined : importers.reduce(narrower));
}

function narrower(one: Context, other: Context): Context {
  return one.owner.scoped === undefined ? other : one.runBy(other);
}

/** The context that a function which is made now must keep, if any. */
function maker(): Context | undefined {
  const context = hasSeenScope ? contexts.getStore() : undefined;
  return context?.owner.scoped === undefined ? undefined : context;
}

/** Gives `fn` the maker that a function written here in a cell would have. The result is for calling only. */
// biome-ignore lint/complexity/noBannedTypes: any callable keeps its own type
export function withMaker<F extends Function>(fn: F): F {
  const context = maker();
  if (context === undefined) return fn;
  return function (this: unknown, ...args: unknown[]): unknown {
    return context.run(() => Reflect.apply(fn, this, args));
  } as unknown as F;
}

/** As `withMaker`, for a bound function, which keeps its name and length and may be a constructor. */
function boundWithMaker(fn: CallableFunction): unknown {
  const context = maker();
  if (context === undefined) return fn;
  const kept: CallableFunction = new Proxy(fn, {
    apply: (target, self, args) => context.run(() => Reflect.apply(target, self, args)),
    construct: (target, args, newTarget) =>
      context.run(() => Reflect.construct(target, args, newTarget === kept ? target : newTarget)),
    // `instanceof` looks through a bound function, but not through a proxy of one.
    get: (target, key) =>
      key === Symbol.hasInstance ? (value: unknown) => value instanceof target : Reflect.get(target, key),
  });
  return kept;
}

/** Takes the promise of an `import()`, so that the module's top has the importer's rights on every runtime. */
export function importing<T>(promise: Promise<T>): Promise<T> {
  const context = currentContext();
  if (context === undefined) return promise;
  importers.push(context);
  return promise.finally(() => importers.splice(importers.indexOf(context), 1));
}

/** Takes the result of a `bind` or of a `Function` constructor. Neither has a body in the cell to rewrite. */
function made(value: unknown): unknown {
  if (typeof value !== "function") return value;
  if (value.name !== "anonymous") return String(value.name).startsWith("bound ") ? boundWithMaker(value) : value;
  const source = Function.prototype.toString.call(value);
  if (!FROM_A_STRING.test(source)) return value;
  // Without its name, since the constructors do not bind one. An indirect `eval` keeps the line numbers.
  const expression = `({anonymous:${source.replace("anonymous", "")}}).anonymous`;
  const context = maker();
  const prepared = prepare(expression, context === undefined ? "" : MAKER_PARAMETER);
  if (prepared === expression) return value;
  // biome-ignore lint/security/noGlobalEval: the cell asked for this text to be compiled
  return globalThis.eval(`(${MAKER_PARAMETER})=>${prepared}`)(context);
}

/** Takes the argument of a direct `eval`, which can see the variable `makerName`. */
function evaluated(source: unknown, makerName: string): unknown {
  return typeof source === "string" ? prepare(source, makerName) : source;
}

const hooks = Object.freeze({
  maker,
  made,
  importing,
  evaluated,
  /** Stands in for the `Activation` of a function that has no maker. */
  idle: Object.freeze({ resume: same, pause: same, leave: same, delegate: same, mustWait: () => false }),
});

/** Throws if another copy of this module serves the thread's cells: their functions would lose their makers. */
export function installCellHooks(): void {
  const installed: unknown = Reflect.get(globalThis, HOOKS);
  if (installed === undefined) Object.defineProperty(globalThis, HOOKS, { value: hooks });
  else if (installed !== hooks)
    throw new Error("This thread already has a worker pump from another copy of invoke-scope");
}
