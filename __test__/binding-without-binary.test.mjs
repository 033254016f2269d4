import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { inspectTools } from "invoke-scope/binding";
import { mockHost, writer } from "./support/mock-host.mjs";

/** A host whose `write` is provided through a copy of the package that has no native binary. */
async function withoutBinary(t) {
  const host = mockHost(t);
  for (const name of ["dist", "index.js", "package.json"]) {
    fs.cpSync(fileURLToPath(new URL(`../${name}`, import.meta.url)), host.at(`copy/${name}`), { recursive: true });
  }
  const bare = createRequire(import.meta.url)(host.at("copy/dist/binding/index.js"));
  host.register("write", host.source);
  bare.provideBinding(host.pi, { source: host.source, tools: { write: writer } });
  await host.fire("session_start");
  return { host, bare };
}

const WRITE = { toolName: "write", input: { path: "a" } };

test("a provider needs no binary", async (t) => {
  const { host } = await withoutBinary(t);
  const { provenance, projection } = await inspectTools(host.pi, { host: "omp" }).inspect(WRITE, host.ctx);
  assert.deepEqual([provenance, projection.paths], ["bound", [host.at("a")]]);
});

test("a consumer without the binary still loads, and fails closed with the cause", async (t) => {
  const { host, bare } = await withoutBinary(t);
  const { provenance, projection } = await bare.inspectTools(host.pi, { host: "omp" }).inspect(WRITE, host.ctx);
  assert.deepEqual([provenance, projection.kind], ["unbound", "unknown"]);
  assert.match(projection.reason, /no native binary/);
  assert.throws(() => bare.requestBinding(host.pi.events, { sessionId: "first" }), { code: "tools_unavailable" });
});

test("a guard without the binary blocks every call with the cause", async (t) => {
  const { host, bare } = await withoutBinary(t);
  bare.guardTools(host.pi, { tools: { deny: ["bash"] } }, { host: "omp" });
  assert.match((await host.fire("tool_call", WRITE)).reason, /no native binary/);
});
