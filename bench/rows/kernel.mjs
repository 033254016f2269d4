// A scoped invoke with one nested call, on a real worker.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { createKernel } from "../../dist/kernel/index.js";
import { compare } from "../measure.mjs";
import { scopeOf } from "../tool-names.mjs";

const request = {
  name: "load",
  kernel_generation: 1,
  definition_revision: 1,
  args: { path: "notes.txt" },
  call_id: "bench",
};
const expected = "text";
/** V8 takes thousands of invokes to optimise both threads, which would count against whichever row came first. */
const WARM_UP = 10_000;
const COLD_INVOKES = 500;
const BARE = "bare `postMessage` of its frames";
const LEAST = "floor: the least kernel, with no scope";

/** @type {(options: import("../../dist/kernel/index.js").KernelOptions) => ReturnType<typeof createKernel>} */
async function kernelWith(options) {
  const kernel = await createKernel({ tools: { read: () => expected }, ...options });
  await kernel.run("tool(function load(path) { return tool.read({ path }) })");
  return kernel;
}

/** Answers each frame with the next, and does nothing else. */
const BARE_WORKER = `
  const { parentPort, workerData } = require("node:worker_threads");
  parentPort.on("message", ({ type }) => parentPort.postMessage(workerData[type === "tool-reply" ? "kernel-tool-invoke-reply" : "tool-call"]));`;

/** Has no scope, but does what any kernel must that knows who makes a call: it awaits the function in an async context. */
const LEAST_WORKER = `
  const { parentPort } = require("node:worker_threads");
  const context = new (require("node:async_hooks").AsyncLocalStorage)();
  const pending = new Map();
  let count = 0;
  const load = (path) => new Promise((resolve) => {
    const callId = "js-" + ++count;
    pending.set(callId, resolve);
    parentPort.postMessage({ type: "tool-call", callId, toolName: "read", args: { path }, requestId: context.getStore() });
  });
  parentPort.on("message", ({ type, requestId, callId, args, value }) => {
    if (type === "tool-reply") return pending.get(callId)(value), pending.delete(callId);
    context.run(requestId, () =>
      load(args.path).then((value) => parentPort.postMessage({ type: "kernel-tool-invoke-reply", requestId, ok: true, value })));
  });`;

/** Posts the host's frames of a real invoke to a worker that runs `source`. @type {(scope: object, source: string) => Promise<{ worker: Worker, invoke: () => Promise<unknown> }>} */
async function exchange(scope, source) {
  const frames = {};
  const recorded = await kernelWith({ onFrame: (frame) => Object.assign(frames, { [frame.type]: frame }) });
  await recorded.kernelTools.invoke(request, { scope });
  await recorded.close();
  const worker = new Worker(source, { eval: true, workerData: frames });
  await once(worker, "online");
  let answer;
  const reply = frames["tool-reply"];
  worker.on("message", (frame) => {
    if (frame.type !== "tool-call") return answer(frame.value);
    reply.callId = frame.callId;
    worker.postMessage(reply);
  });
  const invoke = () =>
    new Promise((resolve) => {
      answer = resolve;
      worker.postMessage(frames["kernel-tool-invoke"]);
    });
  return { worker, invoke };
}

/** @type {(invoke: () => Promise<unknown>) => (times: number) => Promise<unknown>} */
const inTurn = (invoke) => async (times) => {
  let value;
  for (let n = 0; n < times; n++) value = await invoke();
  return value;
};

const kernel = await kernelWith({});
for (const count of [8, 64]) {
  const scope = scopeOf(count);
  const [bare, least] = [await exchange(scope, BARE_WORKER), await exchange(scope, LEAST_WORKER)];
  const ours = inTurn(() => kernel.kernelTools.invoke(request, { scope }));
  for (const run of [ours, inTurn(bare.invoke), inTurn(least.invoke)]) await run(WARM_UP);
  await compare(`scoped invoke with one nested call, ${count} names`, {
    expected,
    ours: { run: ours },
    rivals: [
      { name: BARE, run: inTurn(bare.invoke), target: 0.8 },
      { name: LEAST, run: inTurn(least.invoke) },
    ],
  });
  for (const { worker } of [bare, least]) await worker.terminate();
}
await kernel.close();

/** Times only the first invokes of a new worker, whose code is not yet optimised. @type {(start: () => Promise<{ invoke: () => Promise<unknown>, stop: () => unknown }>) => Omit<import("../measure.mjs").Contender, "name">} */
const whileCold = (start) => ({
  selfTimed: true,
  units: COLD_INVOKES,
  async run(times) {
    let [answer, ms] = [undefined, 0];
    for (let n = 0; n < times; n++) {
      const { invoke, stop } = await start();
      const began = performance.now();
      answer = await inTurn(invoke)(COLD_INVOKES);
      ms += performance.now() - began;
      await stop();
    }
    return { answer, ms };
  },
});
const few = scopeOf(8);
/** @type {(source: string) => ReturnType<typeof whileCold>} */
const coldExchange = (source) =>
  whileCold(async () => {
    const { worker, invoke } = await exchange(few, source);
    await invoke();
    return { invoke, stop: () => worker.terminate() };
  });
await compare(`the same, the first ${COLD_INVOKES} on a new worker, 8 names`, {
  expected,
  ours: whileCold(async () => {
    const { kernelTools, close } = await kernelWith({});
    return { invoke: () => kernelTools.invoke(request, { scope: few }), stop: close };
  }),
  rivals: [
    { name: BARE, ...coldExchange(BARE_WORKER), target: 0.5 },
    { name: LEAST, ...coldExchange(LEAST_WORKER) },
  ],
});

const waiting = [];
let crowd = 0;
const read = () =>
  new Promise((answer) => {
    if (waiting.push(answer) === crowd) while (waiting.length) waiting.pop()(expected);
  });
const crowded = await kernelWith({ tools: { read } });
const scope = scopeOf(8);

/** @type {(units: number) => { units: number, run: (times: number) => Promise<unknown> }} */
const atOnce = (units) => ({
  units,
  run: inTurn(async () => {
    crowd = units;
    return (await Promise.all(Array.from({ length: units }, () => crowded.kernelTools.invoke(request, { scope })))).at(
      -1,
    );
  }),
});
await compare("10,000 invokes at once, answered in reverse; each", {
  expected,
  ours: atOnce(10_000),
  rivals: [{ name: "the same at 100", ...atOnce(100), target: 0.5 }],
});
await crowded.close();
