// The extension on the mock host. `hosts/extension.test.mjs` runs it through the real command lines.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import extension from "../dist/extension/index.js";
import { mockHost } from "./support/mock-host.mjs";

const DENY_KEY = { paths: { write: { deny: ["key"] } } };

async function started(t, policy, entries = []) {
  const host = mockHost(t);
  Object.assign(host.pi, { zod: {}, typebox: {} });
  host.ctx.sessionManager.getEntries = () => entries;
  for (const name of ["XDG_CONFIG_HOME", "XDG_STATE_HOME"]) process.env[name] = host.at(name);
  const save = (value) =>
    fs.writeFileSync(host.at("invoke-scope.json"), typeof value === "string" ? value : JSON.stringify(value));
  if (policy !== undefined) save(policy);
  extension(host.pi);
  await host.fire("session_start");
  return {
    host,
    save,
    write: async (path, toolName = "write", ctx = host.ctx) =>
      (await host.fire("tool_call", { toolName, input: { path, content: "" } }, ctx))?.reason ?? "ran",
    async scope() {
      await host.commands.get("scope")("", host.ctx);
      return host.warnings.at(-1);
    },
  };
}

test("with no file nothing is refused, not even a replaced tool, and the hint comes once", async (t) => {
  const { host, write } = await started(t);
  host.register("write", host.other);
  await host.switchTo("second");
  assert.equal(await write("key"), "ran");
  assert.equal(host.warnings.length, 1);
  assert.match(host.warnings[0], /invoke-scope init/);
});

test("a changed file counts from the next /scope, which shows the rules and the last refusals", async (t) => {
  const { host, save, write, scope } = await started(t, DENY_KEY);
  save({ paths: { write: { deny: ["lock"] } } });
  host.register("late", host.other);
  assert.match(await write("key"), /\(deny\).*invoke-scope\.json/);
  assert.equal(await write("lock"), "ran");
  assert.match(await scope(), /lock.*The last refusals.*write.*key/s);
  assert.equal(await write("key"), "ran");
  assert.match(await write("lock"), /\(deny\)/);
});

test("looking at unchanged rules refills no budget", async (t) => {
  const { write, scope } = await started(t, { maxCalls: 1 });
  assert.equal(await write("a"), "ran");
  await scope();
  assert.match(await write("a"), /\(budget\)/);
});

test("a broken file blocks until it is corrected, and the user is told once", async (t) => {
  const { host, save, write, scope } = await started(t, '{ "tools": ');
  for (const name of ["a", "b"]) assert.match(await write(name), /blocked.*invoke-scope\.json:1:/s);
  assert.equal(host.warnings.length, 1);
  save({});
  await scope();
  assert.equal(await write("a"), "ran");
});

test("a tool that is registered late shows a deny to be misspelt", async (t) => {
  const { host, write } = await started(t, { tools: { deny: ["deleteRepo"] } });
  assert.equal(await write("a"), "ran");
  host.register("delete_repo", host.other);
  assert.match(await write("a", "delete_repo"), /blocked.*"delete_repo"/s);
  host.registry.delete("delete_repo");
  assert.equal(await write("a"), "ran");
});

test("a subagent gets the rules for its name, and no other's", async (t) => {
  for (const [agent, expected] of [
    ["reviewer", /\(deny\).*reviewer/],
    ["scout", /^ran$/],
  ]) {
    const { write } = await started(t, { agents: { reviewer: DENY_KEY } }, [{ type: "session_init", agent }]);
    assert.match(await write("key"), expected);
  }
});

test("with no file the host's tools are not listed", async (t) => {
  const { host, write } = await started(t);
  host.pi.getAllTools = () => assert.fail("listed");
  assert.equal(await write("key"), "ran");
});

test("a file that goes missing still holds, for a subagent too, and nobody is told otherwise", async (t) => {
  const { host, write } = await started(t, DENY_KEY);
  fs.rmSync(host.at("invoke-scope.json"));
  host.register("late", host.other);
  assert.match(await write("key"), /\(deny\)/);

  const child = mockHost(t);
  Object.assign(child.pi, { zod: {}, typebox: {} });
  child.ctx.cwd = host.cwd;
  child.ctx.sessionManager.getEntries = () => [{ type: "session_init", agent: "scout" }];
  extension(child.pi);
  await child.fire("session_start");
  const answer = await child.fire("tool_call", { toolName: "write", input: { path: "key", content: "" } });
  assert.match(answer.reason, /\(deny\)/);
  assert.deepEqual([...host.warnings, ...child.warnings], []);
});

test("report mode refuses nothing, not even a replaced tool, and records what it would have", async (t) => {
  const { host, write, scope } = await started(t, { ...DENY_KEY, mode: "report" });
  assert.equal(await write("key"), "ran");
  assert.match(await scope(), /The last refusals.*key/s);
  host.register("write", host.other);
  assert.equal(await write("a"), "ran");
});

test("a replaced tool is refused, and the user is told why", async (t) => {
  const { host, write } = await started(t, DENY_KEY);
  host.register("write", host.other);
  assert.match(await write("a"), /\(source\)/);
  assert.match(host.warnings.at(-1), /write is blocked.*other\.ts/);
});

test("a session that moves to another folder gets that folder's files", async (t) => {
  const { host, write } = await started(t);
  fs.mkdirSync(host.at("moved"));
  fs.writeFileSync(host.at("moved/invoke-scope.json"), JSON.stringify(DENY_KEY));
  assert.match(await write("key", "write", { ...host.ctx, cwd: host.at("moved") }), /\(deny\)/);
});

test("a log that cannot be written is reported once, and changes no verdict", async (t) => {
  const { host, write } = await started(t, DENY_KEY);
  fs.writeFileSync(host.at("XDG_STATE_HOME"), "");
  for (let round = 0; round < 2; round++) assert.match(await write("key"), /\(deny\)/);
  assert.equal(host.warnings.filter((text) => /cannot be written/.test(text)).length, 1);
});
