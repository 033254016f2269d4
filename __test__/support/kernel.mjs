import { setTimeout as sleep } from "node:timers/promises";
import { createKernel } from "invoke-scope/kernel";

export { sleep };
export const STALE = "kernel_tool_stale";
export const DENIED = "kernel_tool_host_denied";
export const NO_WRITE = { scope: { tools: { deny: ["write"] } } };
/** Bun's default of five seconds is too short for a busy machine. An emulator needs longer still. */
export const SLOW = { timeout: Number(process.env.TEST_TIMEOUT_MS ?? 120_000) };

/** The error that `promise` rejects with. */
export function failureOf(promise) {
  return promise.then(
    (value) => Promise.reject(new Error(`expected a rejection, got ${JSON.stringify(value)}`)),
    (error) => error,
  );
}

/** The value of `promise`, or the code of its error. */
export function outcomeOf(promise) {
  return promise.catch((error) => error.code);
}

export async function eventually(condition) {
  const deadline = Date.now() + 10_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`still false: ${condition}`);
    await sleep(2);
  }
}

/** A test body that gets a real kernel which has run `cell`. Its tool `park` waits until `unpark()`. */
export function onKernel(cell, body, { tools, ...options } = {}) {
  return async () => {
    const log = { ran: [], frames: [], signals: [] };
    let unpark;
    const parked = new Promise((resolve) => {
      unpark = resolve;
    });
    const park = (_, { signal }) => log.signals.push(signal) && parked;
    const logged = Object.entries({ read: () => "text", write: () => "written", park, ...tools }).map(([name, run]) => [
      name,
      (args, context) => log.ran.push(name) && run(args, context),
    ]);
    const kernel = await createKernel({
      tools: Object.fromEntries(logged),
      onFrame: (frame) => log.frames.push(frame),
      ...options,
    });
    const evaluate = async (code) => {
      const result = await kernel.run(code);
      if (!result.ok) throw Object.assign(new Error(result.error.message), { code: result.error.code });
      return result.valueRepr === undefined ? undefined : JSON.parse(result.valueRepr);
    };
    const invoke = (name, second, args = {}) => kernel.kernelTools.invoke(requestFor(name, args), second);
    const framesOf = (type) => log.frames.filter((frame) => frame.type === type);
    try {
      await evaluate(cell);
      await body({ ...log, kernel, evaluate, invoke, framesOf, unpark });
    } finally {
      unpark();
      await kernel.close();
    }
  };
}

/** A request for the first definition of `name` on a kernel's first worker. */
export function requestFor(name, args = {}) {
  return { name, kernel_generation: 1, definition_revision: 1, args, call_id: "lent" };
}
