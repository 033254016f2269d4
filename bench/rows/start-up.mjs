// Loading the package in a new process, and starting a kernel.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { createKernel } from "../../dist/kernel/index.js";
import { compare } from "../measure.mjs";

/** The process times its own `require`, so that starting the runtime is left out. @type {(file: string) => { selfTimed: true, run: (times: number) => { answer: unknown, ms: number } }} */
function loading(file) {
  const [probe, entry] = ["../time-require.cjs", `../../${file}`].map((name) =>
    fileURLToPath(new URL(name, import.meta.url)),
  );
  const run = (times) => {
    const runs = Array.from({ length: times }, () =>
      JSON.parse(execFileSync(process.execPath, [probe, entry], { encoding: "utf8" })),
    );
    return { answer: runs[0].liveCalls, ms: runs.reduce((sum, { ms }) => sum + ms, 0) };
  };
  return { selfTimed: true, run };
}

await compare("`require` the root entry", {
  expected: 0,
  ours: loading("dist/index.js"),
  rivals: [{ name: "the generated loader alone", ...loading("index.js"), target: 0.5 }],
});

/** @type {(start: () => Promise<unknown>) => (times: number) => Promise<unknown>} */
const starting = (start) => async (times) => {
  let answer;
  for (let n = 0; n < times; n++) answer = await start();
  return answer;
};
const kernel = starting(async () => {
  const started = await createKernel();
  const { valueRepr } = await started.run("return 1");
  await started.close();
  return valueRepr;
});
const bare = starting(async () => {
  const worker = new Worker("require('node:worker_threads').parentPort.postMessage('1')", { eval: true });
  const [answer] = await once(worker, "message");
  await worker.terminate();
  return answer;
});
await compare("`createKernel`, one cell, `close`", {
  expected: "1",
  ours: { run: kernel },
  rivals: [{ name: "a bare worker", run: bare }],
});
