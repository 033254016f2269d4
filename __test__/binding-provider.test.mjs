import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { envelopeOf, provideBinding } from "invoke-scope/binding";
import { mockHost, target, writer } from "./support/mock-host.mjs";
import { NEEDS_SYMLINKS } from "./support/symlinks.mjs";

/** What is said, before `emit` returns, to a request in the v1 format. */
function ask(host, changes = {}, { prefix = "aft", listen = "binding" } = {}) {
  const heard = [];
  const stop = host.pi.events.on(`${prefix}:${listen}`, (message) => heard.push(message));
  host.pi.events.emit(`${prefix}:binding-request`, { v: 1, sessionId: host.sessionId, requestId: "r", ...changes });
  stop();
  return heard;
}

async function provide(t, tools = { write: writer }, options = {}) {
  const host = mockHost(t);
  for (const name of Object.keys(tools)) host.register(name, host.source);
  const provider = provideBinding(host.pi, { source: host.source, tools, ...options });
  await host.fire("session_start");
  return { host, provider };
}

test("the reply is the v1 format, and lists only tools that are registered, active and its own", async (t) => {
  const { host } = await provide(t, { write: writer, edit: writer, read: writer, idle: writer, absent: writer });
  host.register("edit", host.other);
  host.restore("read");
  host.inactive.add("idle");
  host.registry.delete("absent");
  host.register("constructor", host.source);
  const [{ project, ...reply }, ...more] = ask(host);
  const tools = [{ name: "write", sourcePath: host.source, capabilities: ["mutation"] }];
  assert.deepEqual([reply, more], [{ v: 1, sessionId: "first", requestId: "r", tools }, []]);
  for (const name of ["edit", "read", "idle", "absent", "constructor"]) {
    assert.equal((await project(name, { path: "a" }, host.cwd)).kind, "unknown", name);
  }
  assert.deepEqual(host.warnings, []);
});

test("it is silent to other versions and sessions, to a request without an id, and with nothing to list", async (t) => {
  const { host } = await provide(t);
  for (const changes of [{ v: 2 }, { v: "1" }, { sessionId: "other" }, { requestId: "" }, { requestId: 1 }]) {
    assert.deepEqual(ask(host, changes), [], JSON.stringify(changes));
  }
  host.pi.events.emit("aft:binding-request", null);
  host.inactive.add("write");
  assert.deepEqual([ask(host), host.warnings], [[], []]);
});

test("it asks nothing of the host until it has a session, and hooks no tool call", async (t) => {
  const host = mockHost(t);
  host.register("write", host.source);
  const { getAllTools } = host.pi;
  host.pi.getAllTools = () => assert.fail("too early");
  provideBinding(host.pi, { source: host.source, tools: { write: writer } });
  assert.deepEqual([ask(host), ask(host, {}, { listen: "binding-fault" })], [[], []]);
  host.pi.getAllTools = getAllTools;
  await host.fire("turn_start");
  assert.equal(ask(host).length, 1);
  assert.ok(!host.hooks.some((hook) => hook.type === "tool_call"));
});

test(
  "a source is matched through symlinks and without its query, and the host's spelling is published",
  NEEDS_SYMLINKS,
  async (t) => {
    const host = mockHost(t);
    fs.symlinkSync(host.source, host.at("link #1.ts"));
    host.register("write", host.at("link #1.ts"));
    const url = pathToFileURL(host.source);
    for (const source of [host.source, `${url}?mtime=1#x`, url, pathToFileURL(host.at("link #1.ts")).href]) {
      const provider = provideBinding(host.pi, { source, tools: { write: writer } });
      await host.fire("session_start");
      const published = ask(host).map((reply) => reply.tools[0].sourcePath);
      assert.deepEqual(published, [host.at("link #1.ts")], String(source));
      provider[Symbol.dispose]();
    }
  },
);

test("the v1 fields are derived from the targets, and the other kinds have their fixed shapes", async (t) => {
  const { host } = await provide(t, { echo: { capabilities: ["mutation"], project: async (given) => given } });
  const [{ project }] = ask(host);
  const [a, b] = [host.at("a"), host.at("b")];
  const move = [target(a, "read"), target(a, "delete"), target(b)];
  for (const [given, paths, broad] of [
    [{ kind: "mutation", targets: move }, [a, b], false],
    [{ kind: "observation", targets: [target(a, "read"), target(b, "read", true)] }, [a, b], true],
    [{ kind: "observation", targets: [target(a, "read", true)], reason: "widened" }, [a], true],
    [{ kind: "mutation", targets: [] }, [], false],
    [{ kind: "native" }, [], false],
    [{ kind: "execution" }, [], true],
    [{ kind: "unknown", reason: "no such mode" }, [], true],
  ]) {
    assert.deepEqual(await project("echo", given, host.cwd), { targets: [], ...given, paths, broad });
  }
});

test("identity travels in the envelope, the same one that execute gets, and never in the arguments", async (t) => {
  const seen = [];
  const project = (...given) => seen.push(given) && { kind: "native" };
  const { host } = await provide(t, { write: { capabilities: ["native-url"], project } });
  const [reply] = ask(host);
  const input = Object.freeze({ sessionId: "forged", workerId: "forged", cwd: "/forged" });
  const worker = envelopeOf({ ...host.ctx, workerId: "w1" });
  await reply.project("write", input, host.cwd);
  await reply.project("write", input, host.cwd, worker);
  assert.deepEqual(worker, { sessionId: "first", cwd: host.cwd, workerId: "w1" });
  assert.deepEqual(seen, [
    [input, envelopeOf(host.ctx)],
    [input, worker],
  ]);
  assert.deepEqual(envelopeOf(host.ctx), { sessionId: "first", cwd: host.cwd });
});

test("after a switch it serves the new session alone, and the old binding projects nothing", async (t) => {
  const { host } = await provide(t);
  const [old] = ask(host);
  await host.switchTo("second");
  assert.deepEqual(ask(host, { sessionId: "first" }), []);
  const [fresh] = ask(host);
  const kindBy = async (reply, issuer) => (await reply.project("write", { path: "a" }, host.cwd, issuer)).kind;
  assert.deepEqual(
    [await kindBy(fresh), await kindBy(old), await kindBy(fresh, { sessionId: "first", cwd: host.cwd })],
    ["mutation", "unknown", "unknown"],
  );
});

test("two instances share nothing, and each ends by disposal or shutdown", async (t) => {
  const [parent, child] = [await provide(t), await provide(t)];
  await child.host.switchTo("child");
  const [reply] = ask(parent.host);
  assert.deepEqual([reply.sessionId, ask(child.host)[0].sessionId], ["first", "child"]);
  await child.host.fire("session_shutdown");
  assert.deepEqual([child.host.listeners.size, ask(parent.host).length], [0, 1]);
  parent.provider[Symbol.dispose]();
  parent.provider[Symbol.dispose]();
  await parent.host.fire("turn_start");
  assert.equal(parent.host.listeners.size, 0);
  assert.equal((await reply.project("write", { path: "a" }, parent.host.cwd)).kind, "unknown");
});

test("a channel of its own keeps it off the default one", async (t) => {
  const { host } = await provide(t, undefined, { channel: "mine" });
  assert.deepEqual([ask(host).length, ask(host, {}, { prefix: "mine" }).length], [0, 1]);
});

test("a fault in answering is shown once and sent beside the reply channel, never on it", async (t) => {
  const { host } = await provide(t);
  host.pi.getActiveTools = () => assert.fail("registry down");
  assert.deepEqual(ask(host), []);
  const [{ fault, ...rest }] = ask(host, {}, { listen: "binding-fault" });
  assert.deepEqual(rest, { v: 1, sessionId: "first", requestId: "r" });
  assert.match(fault, /provider\.ts cannot answer: registry down/);
  assert.deepEqual(host.warnings, [`invoke-scope: ${fault}`]);
});

test("a source that registered none of its tools is a fault", async (t) => {
  const { host } = await provide(t);
  host.register("write", host.other);
  assert.deepEqual(ask(host), []);
  assert.match(host.warnings[0], /none of its tools is registered from there; "write" comes from .*other\.ts/);
});

test("a projection that fails or lacks its targets is unknown, and onError hears of it", async (t) => {
  const errors = [];
  const tools = { run: { capabilities: ["mutation"], project: (act) => act() } };
  const { host } = await provide(t, tools, { onError: (error) => errors.push(error.message) });
  const [{ project }] = ask(host);
  for (const [act, cause] of [
    [() => assert.fail("thrown"), /thrown/],
    [() => Promise.reject("rejected"), /rejected/],
    [() => undefined, /must be an object/],
    [() => ({ kind: "harmless", targets: [] }), /kind is harmless/],
    [() => ({ kind: "mutation" }), /targets must be an array/],
    [() => ({ kind: "mutation", targets: new Array(1) }), /targets\[0\]\.path/],
    [() => ({ kind: "mutation", targets: [target("relative")] }), /targets\[0\]\.path must be absolute/],
    [() => ({ kind: "mutation", targets: [{ ...target(process.cwd()), access: "modify" }] }), /targets\[0\]\.access/],
    [
      () => ({ kind: "observation", targets: [{ ...target(process.cwd()), access: "write" }] }),
      /must be one of: read$/,
    ],
    [() => ({ kind: "mutation", targets: [{ path: host.cwd, access: "write" }] }), /targets\[0\]\.subtree/],
  ]) {
    const { reason, ...projection } = await project("run", act, host.cwd);
    assert.deepEqual(projection, { kind: "unknown", paths: [], broad: true, targets: [] });
    assert.match(reason, cause);
    assert.match(errors.pop(), cause);
  }
  assert.deepEqual(host.warnings, []);
});

test("rejected arguments raise no warning, and an onError that fails does not lose the fault", async (t) => {
  const quiet = await provide(t);
  assert.equal((await ask(quiet.host)[0].project("write", null, quiet.host.cwd)).kind, "unknown");
  assert.deepEqual(quiet.host.warnings, []);
  const { host } = await provide(t, undefined, { onError: async () => assert.fail("logger down") });
  await ask(host)[0].project("write", null, host.cwd);
  await new Promise((resolve) => setTimeout(resolve));
  assert.match(host.warnings[0], /cannot project "write"/);
});

test("a bad option is named", (t) => {
  const host = mockHost(t);
  for (const [changes, message] of [
    [{ source: "provider.ts" }, /options\.source must be an absolute path or a file URL/],
    [{ source: undefined }, /options\.source/],
    [{ channel: "" }, /options\.channel/],
    [{ tools: [] }, /options\.tools must be an object/],
    [{ tools: { write: null } }, /options\.tools\.write\.project/],
    [{ tools: { write: { ...writer, capabilities: [] } } }, /options\.tools\.write\.capabilities/],
    [{ tools: { write: { ...writer, capabilities: ["root"] } } }, /options\.tools\.write\.capabilities/],
    [{ onError: true }, /options\.onError/],
    [{ chanel: "x" }, /options\.chanel is not one of/],
  ]) {
    assert.throws(() => provideBinding(host.pi, { source: host.source, tools: {}, ...changes }), { message });
  }
  assert.throws(() => provideBinding(undefined, {}), { message: /pi\.on/ });
  assert.throws(() => envelopeOf({ cwd: "/" }), { message: /ctx\.sessionManager\.getSessionId/ });
  assert.deepEqual([host.listeners.size, host.hooks], [0, []]);
});
