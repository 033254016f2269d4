import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { inspectTools, provideBinding, requestBinding } from "invoke-scope/binding";
import { mockHost, target, writer } from "./support/mock-host.mjs";
import { NEEDS_SYMLINKS } from "./support/symlinks.mjs";

const claim = (host, name, ...capabilities) => ({ name, sourcePath: host.source, capabilities });
const request = (host, options) => requestBinding(host.pi.events, { sessionId: host.sessionId, ...options });
const summary = ({ provenance, projection }) => `${provenance} ${projection.kind}`;

/** A host whose `write` has been replaced, and an inspector on it. */
function inspecting(t, options = () => ({})) {
  const host = mockHost(t);
  host.register("write", host.source);
  const inspector = inspectTools(host.pi, { host: "omp", ...options(host) });
  const inspect = (toolName = "write", input = { path: "a", content: "" }, ctx = host.ctx) =>
    inspector.inspect({ toolName, input }, ctx);
  return { host, inspect };
}

test("each request is in the v1 format with an id of its own, and leaves no listener", (t) => {
  const host = mockHost(t);
  const requests = [];
  host.pi.events.on("aft:binding-request", (one) => requests.push(one));
  assert.deepEqual([request(host), request(host)], [undefined, undefined]);
  assert.deepEqual(requests[0], { v: 1, sessionId: "first", requestId: requests[0].requestId });
  assert.notEqual(requests[0].requestId, requests[1].requestId);
  assert.equal(host.listeners.size, 1);
});

test("a reply that is late, or for another version, session, request or channel, is no reply", async (t) => {
  const host = mockHost(t);
  for (const changes of [{ v: 2 }, { sessionId: "other" }, { requestId: "other" }]) host.answer(changes);
  host.answer({}, "mine");
  host.pi.events.on("aft:binding-request", async (one) => {
    await null;
    host.pi.events.emit("aft:binding", { ...one, tools: [claim(host, "write", "mutation")], project() {} });
  });
  host.pi.events.on("aft:binding-request", () => host.pi.events.emit("aft:binding", undefined));
  assert.equal(request(host), undefined);
  assert.deepEqual(request(host, { channel: "mine" }).tools, [claim(host, "write", "mutation")]);
});

test("a malformed reply binds nothing, and the reason says what is wrong with it", async (t) => {
  const { host, inspect } = inspecting(t);
  const good = claim(host, "write", "mutation");
  const unreadable = Object.defineProperty({}, "name", { get: () => assert.fail("bad getter") });
  for (const [changes, cause] of [
    [{ project: true }, /project is not a function/],
    [{ tools: new Set([good]) }, /tools is not an array/],
    [{ tools: [good, good] }, /tools\[1\]\.name lists "write" a second time/],
    [{ tools: [good, undefined] }, /tools\[1\]\.name/],
    [{ tools: [good, { ...good, name: "\ud800" }] }, /malformed/],
    [{ tools: [{ ...good, sourcePath: "provider.ts" }] }, /tools\[0\]\.sourcePath: it is not an absolute path/],
    [{ tools: [claim(host, "write")] }, /tools\[0\]\.capabilities/],
    [{ tools: [claim(host, "write", "mutation", "root")] }, /"root"/],
    [{ tools: [unreadable] }, /bad getter/],
  ]) {
    const stop = host.answer(changes);
    const inspection = await inspect();
    assert.deepEqual([request(host), summary(inspection)], [undefined, "unbound unknown"]);
    assert.match(inspection.projection.reason, cause);
    stop();
  }
});

test("optional fields of a later version may hold anything", async (t) => {
  const { host, inspect } = inspecting(t);
  const later = { big: 1n };
  later.later = later;
  const project = () => ({ kind: "mutation", paths: [], broad: false, later });
  host.answer({ later, tools: [{ ...claim(host, "write", "mutation"), later }], project });
  assert.equal(summary(await inspect()), "bound mutation");
});

test("replies are merged, each tool keeps its own provider, and a tool that two list is unbound", async (t) => {
  const { host, inspect } = inspecting(t);
  for (const name of ["one", "two"]) {
    host.register(name, host.source);
    const project = () => ({ kind: "mutation", paths: [host.at(name)], broad: false });
    host.answer({ tools: [claim(host, name, "mutation"), claim(host, "write", "mutation")], project });
  }
  const binding = request(host);
  assert.deepEqual(binding.tools, [claim(host, "one", "mutation"), claim(host, "two", "mutation")]);
  assert.equal((await binding.project("write", {}, host.cwd)).kind, "unknown");
  for (const name of ["one", "two"]) {
    assert.deepEqual((await binding.project(name, {}, host.cwd)).paths, [host.at(name)]);
    assert.deepEqual((await inspect(name)).projection.paths, [host.at(name)]);
  }
  const contested = await inspect();
  assert.equal(summary(contested), "unbound unknown");
  assert.match(contested.projection.reason, /more than one provider/);
});

test("a built-in is projected as the host's own, whoever claims it", async (t) => {
  const { host, inspect } = inspecting(t);
  host.answer({ project: () => assert.fail("not asked") });
  host.restore("write");
  const projection = { kind: "mutation", paths: [host.at("a")], broad: false, targets: [target(host.at("a"))] };
  assert.deepEqual(await inspect(), { provenance: "builtin", capabilities: ["mutation"], projection });
});

test("neither a built-in's name nor its label earns trust", async (t) => {
  const { host, inspect } = inspecting(t);
  for (const sourceInfo of [
    { path: host.other, source: "builtin" },
    { path: "<builtin:write>", source: "extension" },
    { path: 1 },
    undefined,
  ]) {
    host.registry.set("write", sourceInfo);
    assert.equal(summary(await inspect()), "unbound unknown", JSON.stringify(sourceInfo));
  }
  assert.equal(summary(await inspect("unregistered")), "unbound unknown");
});

test("a v1 path is read, and for a mutation written and deleted too; broad means subtree", async (t) => {
  const { host, inspect } = inspecting(t);
  const capabilities = ["observation", "mutation"];
  host.answer({ tools: [claim(host, "write", ...capabilities)], project: (_, given) => given });
  const paths = [host.at("a")];
  for (const [kind, broad, accesses] of [
    ["observation", true, ["read"]],
    ["mutation", false, ["read", "write", "delete"]],
  ]) {
    const projection = { kind, paths, broad, targets: accesses.map((access) => target(paths[0], access, broad)) };
    assert.deepEqual(await inspect("write", { kind, paths, broad }), { provenance: "bound", capabilities, projection });
  }
});

test("the live source must equal the bound one exactly, on every call", async (t) => {
  const { host, inspect } = inspecting(t);
  host.answer();
  fs.symlinkSync(host.source, host.at("link.ts"));
  for (const path of [`${host.source}x`, host.source.toUpperCase(), `${host.cwd}/./provider.ts`, host.at("link.ts")]) {
    host.register("write", host.source);
    assert.equal(summary(await inspect()), "bound mutation");
    host.register("write", path);
    const { capabilities, ...inspection } = await inspect();
    assert.deepEqual([summary(inspection), capabilities], ["mismatch unknown", []], path);
  }
});

test("ill-formed text equals no claim", async (t) => {
  const { host, inspect } = inspecting(t);
  host.answer({ tools: [{ name: "\ufffd", sourcePath: host.at("\ufffd"), capabilities: ["mutation"] }] });
  host.register("\ud800", host.at("\ufffd"));
  host.register("\ufffd", host.at("\ufffd").replace("\ufffd", "\ud800"));
  assert.deepEqual(
    [summary(await inspect("\ud800")), summary(await inspect("\ufffd"))],
    ["unbound unknown", "mismatch unknown"],
  );
});

test("a takeover while the provider projects is a mismatch", async (t) => {
  const { host, inspect } = inspecting(t);
  host.answer({ project: async () => host.register("write", host.other) && { kind: "mutation", targets: [] } });
  assert.equal(summary(await inspect()), "mismatch unknown");
});

test("a takeover before a tool's first call is a mismatch, although its provider no longer lists it", async (t) => {
  const { host, inspect } = inspecting(t);
  host.register("undo", host.source);
  provideBinding(host.pi, { source: host.source, tools: { write: writer, undo: writer } });
  await host.fire("session_start");
  await host.fire("agent_start");
  host.register("undo", host.other);
  assert.equal(summary(await inspect("undo")), "mismatch unknown");
});

test("a provider may come late, outlast a session, and go", async (t) => {
  const { host, inspect } = inspecting(t);
  assert.equal(summary(await inspect()), "unbound unknown");
  const issuers = [];
  const project = (input, issuer) => issuers.push(issuer) && writer.project(input, issuer);
  const provider = provideBinding(host.pi, { source: host.source, tools: { write: { ...writer, project } } });
  await host.fire("turn_start");
  assert.equal(summary(await inspect()), "bound mutation");
  await host.switchTo("second");
  assert.equal(summary(await inspect("write", undefined, { ...host.ctx, workerId: "w" })), "bound mutation");
  assert.deepEqual(issuers, [
    { sessionId: "first", cwd: host.cwd },
    { sessionId: "second", cwd: host.cwd, workerId: "w" },
  ]);
  provider[Symbol.dispose]();
  assert.equal(summary(await inspect()), "unbound unknown");
});

test("trust accepts the listed files, by path, URL or link, and no others", NEEDS_SYMLINKS, async (t) => {
  for (const [trust, expected] of [
    [(host) => [host.other, host.source], "bound mutation"],
    [(host) => [`${pathToFileURL(host.source)}?mtime=1`], "bound mutation"],
    [(host) => [host.at("link.ts")], "bound mutation"],
    [(host) => [host.other, host.cwd, host.at("*.ts"), host.at("provider")], "unbound unknown"],
    [() => [], "unbound unknown"],
  ]) {
    const { host, inspect } = inspecting(t, (host) => ({ trust: trust(host) }));
    fs.symlinkSync(host.source, host.at("link.ts"));
    host.answer();
    assert.equal(summary(await inspect()), expected, String(trust));
  }
});

test("a projection that is malformed, throws or exceeds its claim is unknown, and says why", async (t) => {
  const { host, inspect } = inspecting(t);
  host.answer({ tools: [claim(host, "write", "observation")], project: (_, act) => act() });
  for (const [act, cause] of [
    [() => assert.fail("thrown"), /its provider failed: thrown/],
    [() => Promise.reject(Object.create(null)), /its provider failed/],
    [() => undefined, /malformed: it is not an object/],
    [() => ({ kind: "observation", paths: ["a"], broad: false }), /malformed.*not an absolute path/],
    [() => ({ kind: "observation", paths: new Set(), broad: false }), /malformed/],
    [() => ({ kind: "observation", targets: [target(host.at("a"))] }), /an observation, yet changes/],
    [() => ({ kind: "mutation", paths: [], broad: false }), /needs the capability "mutation"/],
    [() => ({ kind: "execution", paths: [], broad: true }), /needs the capability "execution"/],
    [() => ({ kind: "native", paths: [], broad: false }), /needs the capability "native-url"/],
    [() => ({ kind: "unknown", paths: [], broad: true }), /cannot tell/],
  ]) {
    const inspection = await inspect("write", act);
    assert.equal(summary(inspection), "bound unknown", String(act));
    assert.match(inspection.projection.reason, cause);
  }
});

test("a late projection is unknown, whether the provider waits or holds the thread", async (t) => {
  const { host, inspect } = inspecting(t, () => ({ timeoutMs: 20 }));
  host.answer({ project: (_, act) => act() });
  const busy = () =>
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 40) && { kind: "mutation", targets: [] };
  const failsLater = () => new Promise((_, reject) => setTimeout(reject, 40, new Error("too late to matter")));
  for (const act of [failsLater, () => new Promise(() => {}), busy]) {
    assert.match((await inspect("write", act)).projection.reason, /limit of 20 ms/);
  }
});

test("native is projected again as the built-in of that name, or else is unknown", async (t) => {
  const { host, inspect } = inspecting(t);
  host.register("undo", host.source);
  const tools = ["write", "undo"].map((name) => claim(host, name, "mutation", "native-url"));
  host.answer({ tools, project: () => ({ kind: "native", paths: [], broad: false }) });
  const { provenance, projection } = await inspect("write", { path: "[a#ABCD]", content: "" });
  assert.deepEqual([provenance, projection.targets], ["bound", [target(host.at("a"))]]);
  assert.equal(summary(await inspect("undo")), "bound unknown");
});

test("a provider's fault reaches the reason", async (t) => {
  const { host, inspect } = inspecting(t);
  provideBinding(host.pi, { source: host.source, tools: { write: writer } });
  await host.fire("session_start");
  host.pi.getActiveTools = () => assert.fail("registry down");
  assert.match((await inspect()).projection.reason, /provider\.ts cannot answer: registry down/);
});

test("inspect never rejects", async (t) => {
  const { host, inspect } = inspecting(t);
  assert.match((await inspect(null)).projection.reason, /event\.toolName/);
  assert.match((await inspect("read", {}, {})).projection.reason, /ctx\.sessionManager/);
  host.pi.getAllTools = () => assert.fail("registry down");
  assert.match((await inspect("read")).projection.reason, /registry down/);
});

test("a bad option is named", (t) => {
  const host = mockHost(t);
  for (const [changes, message] of [
    [{ host: "vim" }, /options\.host is not "pi", "omp" or "senpi"/],
    [{ host: undefined }, /options\.host/],
    [{ trust: host.source }, /options\.trust must be an array/],
    [{ trust: [host.source, "provider.ts"] }, /options\.trust\[1\]/],
    [{ trust: new Array(1) }, /options\.trust\[0\]/],
    [{ trusted: [] }, /options\.trusted is not one of/],
    [{ channel: 1 }, /options\.channel/],
    ...[0, -1, Number.NaN, 2 ** 31, "5"].map((timeoutMs) => [{ timeoutMs }, /options\.timeoutMs/]),
  ]) {
    assert.throws(() => inspectTools(host.pi, { host: "omp", ...changes }), { name: "TypeError", message });
  }
  assert.throws(() => requestBinding(host.pi.events, { sessionId: "" }), { message: /options\.sessionId/ });
  assert.throws(() => requestBinding(host.pi, { sessionId: "s" }), { message: /events\.emit/ });
});
