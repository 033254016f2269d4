import { Gate } from "../index.js";
import { addon, requireAddon } from "./addon.js";
import { callContext, callIdOf, StoredCall, siteOf } from "./call.js";
import { ScopeReader } from "./policy.js";
import { encode, takeSnapshot } from "./snapshot.js";
import type { Call, CallOptions, Problem } from "./types.js";

export { capabilities, KERNEL_TOOLS_CAPABILITIES } from "./capabilities.js";
export { KernelToolError, type KernelToolErrorCode } from "./errors.js";
export { expandScope, type Host, type Projection, project, type Target } from "./projection.js";
export { hostDeniedError } from "./refusal.js";
export type * from "./types.js";

const NAME_READER = new ScopeReader(Gate.Names);

/** Why `scope` refuses `tool`, or `null` if it does not. It knows names alone: any other rule makes the scope malformed. */
export function hostToolRefusal(scope: unknown, tool: string): "allow" | "deny" | null {
  return scope == null ? null : (NAME_READER.read(scope).refuses(tool) as "allow" | "deny" | null);
}

/** Reads `scope` once and opens a call under it. The call lives until `close()`. */
export function openCall(scope: unknown, options: CallOptions): Call {
  return StoredCall.open(scope, callIdOf(options), siteOf(options));
}

/** The call whose `run` or `bind` started the code that is running. */
export function currentCall(): Call | undefined {
  return callContext.getStore();
}

/** The number of open calls, on all threads. For leak checks. */
export function liveCalls(): number {
  return addon?.liveCalls() ?? 0;
}

/** An error for all that is malformed, and a warning for each rule that can never match. */
export function validateScope(
  scope: unknown,
  options?: { readonly knownTools?: readonly string[] | undefined },
): Problem[] {
  const known = options?.knownTools;
  if (known !== undefined && !(Array.isArray(known) && [...known].every((tool) => typeof tool === "string"))) {
    throw new TypeError("options.knownTools must be an array of strings");
  }
  return scope == null ? [] : JSON.parse(requireAddon().validateScope(encode(takeSnapshot(scope, [])), known));
}
