// Verdicts that search the disk: `admit`, and the work that goes on in other threads.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { reasonOf, withCall } from "./support/calls.mjs";
import { inScratch } from "./support/scratch.mjs";

const TREE = { ".env": "", "a/ca.pem": "", "a/code.ts": "", "vault/key": "" };
const SCOPE = { paths: { read: { deny: [".env", "*.pem", "vault"] } } };
const GREP = Object.freeze({ pattern: "x" });
const inCall = (scope, body, tree = TREE) => inScratch(tree, (cwd) => withCall(scope, { cwd, host: "pi" }, body));

test("admit narrows what authorize refuses, and explain says that it could", () =>
  inCall(SCOPE, async (call) => {
    const narrowed = await call.admit("grep", GREP);
    assert.notDeepEqual(narrowed, GREP);
    assert.deepEqual([await reasonOf(call, "grep", narrowed), await reasonOf(call, "grep", GREP)], [null, "deny"]);
    const { permitted, narrowable } = await call.explain("grep", GREP);
    assert.deepEqual([permitted, narrowable], [false, true]);
  }));

test("a call that names a denied file is not narrowed", () =>
  inCall(SCOPE, async (call) => {
    for (const path of [".env", "vault"]) {
      await assert.rejects(call.admit("grep", { ...GREP, path }), /denied by paths.read.deny/);
      assert.equal((await call.explain("grep", { ...GREP, path })).narrowable, undefined);
    }
  }));

test("the denied files of every level are left out", () =>
  inCall({ paths: { read: { deny: [".env"] } } }, async (call) => {
    const inner = call.narrow({ paths: { read: { deny: ["*.pem"] } } }, { callId: "inner" });
    assert.match(JSON.stringify(await inner.admit("grep", GREP)), /\.env.*ca\.pem/);
  }));

test("the input that admit gives is the one that it judged, whatever its caller does meanwhile", () =>
  inCall(SCOPE, async (call) => {
    const given = { pattern: "x", path: "a" };
    const admitted = call.admit("grep", given);
    given.path = "vault";
    assert.equal((await admitted).path, "a");
  }));

test("a call that ends during a search is stale", () =>
  inCall(SCOPE, async (call) => {
    const admitted = call.admit("grep", GREP);
    call.close();
    await assert.rejects(admitted, { code: "kernel_tool_stale" });
  }));

test("searches that run at once cannot overspend a budget", () =>
  inCall({ ...SCOPE, maxCalls: 3 }, async (call) => {
    const all = await Promise.allSettled(Array.from({ length: 20 }, () => call.admit("grep", GREP)));
    assert.equal(all.filter(({ status }) => status === "fulfilled").length, 3);
  }));

test("a worker can be ended while its searches run", () => {
  const tree = Object.fromEntries(Array.from({ length: 500 }, (_, at) => [`d${at}/f`, ""]));
  const program = `const { parentPort, workerData: { entry, scope, cwd } } = require("node:worker_threads");
    import(entry).then(({ openCall }) => {
      const call = openCall(scope, { callId: "c", cwd, host: "pi" });
      for (let n = 0; n < 50; n++) call.admit("grep", { pattern: "x" });
      parentPort.postMessage("started");
    });`;
  return inScratch(tree, async (cwd) => {
    const workerData = { entry: new URL("../dist/index.js", import.meta.url).href, scope: SCOPE, cwd };
    for (let round = 0; round < 5; round++) {
      const worker = new Worker(program, { eval: true, workerData });
      await once(worker, "message");
      await worker.terminate();
    }
    await withCall(SCOPE, { cwd, host: "pi" }, async (call) => assert.deepEqual(await call.admit("grep", GREP), GREP));
  });
});

test("a new hard link of a denied file is refused at once, whatever is remembered", { timeout: 60_000 }, () => {
  const folders = Array.from({ length: 12 }, (_, at) => [`vault/${at}/key`, ""]);
  const tree = { ...Object.fromEntries(folders), a: "", b: { hardLink: "a" }, c: "", d: { hardLink: "c" } };
  return inScratch(tree, async (cwd) => {
    // Only a file that has been left alone for two seconds is judged from memory.
    await setTimeout(2_100);
    await withCall(SCOPE, { cwd, host: "pi" }, async (call) => {
      const reason = (path) => reasonOf(call, "read", { path });
      assert.deepEqual([await reason("a"), await reason("a"), await reason("c")], [null, null, null]);
      fs.linkSync(`${cwd}/vault/3/key`, `${cwd}/twin`);
      assert.deepEqual([await reason("twin"), await reason("a")], ["deny", null]);
      fs.mkdirSync(`${cwd}/e`);
      fs.renameSync(`${cwd}/e`, `${cwd}/vault/5/e`);
      fs.renameSync(`${cwd}/b`, `${cwd}/vault/5/e/b`);
      assert.deepEqual([await reason("a"), await reason("c")], ["deny", null]);
    });
  });
});

test("a tool that only tools.ask names still needs its excuse, and is then asked about", () =>
  inScratch({}, async (cwd) => {
    const judged = (unchecked) =>
      withCall({ tools: { ask: ["deploy"] }, paths: { ...SCOPE.paths, unchecked } }, { cwd, host: "pi" }, (call) =>
        call.explain("deploy", {}),
      );
    assert.match((await judged([])).message, /\(unknown\).*paths\.unchecked/);
    assert.equal((await judged(["deploy"])).reason, "ask");
  }));

test("searches run behind the host's own threads", { skip: process.platform !== "linux" }, async () => {
  if (process.platform !== "linux" || os.getPriority() > 14) return;
  await inCall(SCOPE, (call) => call.admit("grep", GREP));
  const isOurs = (id) => fs.readFileSync(`/proc/self/task/${id}/comm`, "utf8").startsWith("invoke-scope");
  const threads = fs
    .readdirSync("/proc/self/task")
    .filter((id) => fs.existsSync(`/proc/self/task/${id}`) && isOurs(id));
  assert.ok(threads.some((id) => os.getPriority(Number(id)) > os.getPriority()));
});
