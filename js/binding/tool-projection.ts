// What a provider's tool says of a call, and the v1 fields that follow from it.
import { addon } from "../core/addon.js";
import { requireObject } from "../core/options.js";
import { type Projection, type Target, unknown } from "../core/projection.js";

type CommandLine = Readonly<Pick<Projection, "command" | "cwd" | "env">>;

export type ToolProjection =
  | { readonly kind: Projection["kind"]; readonly targets: readonly Target[]; readonly reason?: string }
  | ({ readonly kind: "execution" } & CommandLine)
  | { readonly kind: "native" }
  | { readonly kind: "unknown"; readonly reason?: string };

/** Adds `paths` and `broad`, which are all that a v1 consumer reads. It throws if the result is malformed. */
export function toWire(given: ToolProjection): Projection {
  requireObject(given, "the projection");
  const { kind, targets, reason }: Pick<Projection, "kind"> & Partial<Projection> = given as Projection;
  if (kind === "unknown") return unknown(reason ?? "its provider cannot tell which files it touches");
  if (kind === "native") return { kind, paths: [], broad: false, targets: [] };
  if (kind === "execution")
    return { kind, paths: [], broad: true, targets: [], ...commandLineOf(given as CommandLine) };
  // Without the binary the consumer alone validates, so a target that does not say counts as a subtree.
  const copies = Array.isArray(targets) ? [...targets].map((target) => ({ ...target })) : undefined;
  const fault = addon?.faultOfProjection(JSON.stringify({ kind, targets: copies ?? false }));
  if (fault || copies === undefined) throw new TypeError(fault ?? "targets must be an array");
  const paths = [...new Set(copies.map((target) => target.path))];
  const broad = copies.some((target) => target.subtree !== false);
  return { kind, paths, broad, targets: copies, ...(typeof reason === "string" && { reason }) };
}

/** A v1 consumer passes over these fields, and sees an execution that may touch anything. */
function commandLineOf({ command, cwd, env }: CommandLine): CommandLine {
  if (command === undefined) return {};
  const line = { command, ...(cwd !== undefined && { cwd }), ...(env !== undefined && { env }) };
  const fault = addon?.faultOfProjection(JSON.stringify({ kind: "execution", ...line }));
  if (fault) throw new TypeError(fault);
  return line;
}
