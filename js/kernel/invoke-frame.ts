// Turns a request into the frame of an invoke and back, and reads the failures that are about the frame itself.
import { KernelToolError } from "../core/errors.js";
import type { InvokeFrame, KernelToolsInvokeRequest, WireError } from "./frames.js";
import { toWire } from "./wire-error.js";

/** The keys that the pump writes itself, and those of a descriptor that was spread into the request. */
const NOT_PASSED_ON: ReadonlySet<string> = new Set([
  ...["type", "requestId", "name", "kernel_generation", "definition_revision", "args", "call_id"],
  ...["rulesId", "gatedScope", "probeGate", "reportRefusals", "scope", "signal"],
  ...["description", "input_schema", "language"],
]);

export const OLDER_WORKER: WireError = {
  code: "tools_unavailable",
  message:
    "This scope needs the host gate, but the worker does not say which invocation makes a call, so it may call no " +
    "host tool. Run the worker on createKernelToolPump of invoke-scope.",
};

/** A key of the request that the pump does not know goes into the frame as it is. */
export function invokeFrame(request: KernelToolsInvokeRequest, requestId: string): InvokeFrame {
  if (typeof request?.name !== "string") {
    throw new KernelToolError("invalid_tool_definition", "request.name must be a string");
  }
  const { name, kernel_generation, definition_revision, args, call_id } = request;
  const type = "kernel-tool-invoke";
  const frame: InvokeFrame = { type, requestId, name, kernel_generation, definition_revision, args, call_id };
  return withUnknownKeys(frame, request);
}

/** The request that the worker's registry gets. */
export function requestOf(frame: InvokeFrame): KernelToolsInvokeRequest {
  const { name, kernel_generation, definition_revision, args, call_id } = frame;
  return withUnknownKeys({ name, kernel_generation, definition_revision, args, call_id }, frame);
}

function withUnknownKeys<T extends object>(target: T, source: object): T {
  for (const key in source) {
    const isUnknown = !NOT_PASSED_ON.has(key) && !(key in target) && Object.hasOwn(source, key);
    if (isUnknown) Reflect.set(target, key, Reflect.get(source, key));
  }
  return target;
}

export function postFailure(error: unknown): WireError {
  const { name, message } = toWire(error);
  if (name !== "DataCloneError") return { code: "kernel_tool_failed", message };
  return { code: "invalid_tool_definition", message: "kernel tool args must be a JSON object" };
}
