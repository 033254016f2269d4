// Which calls command rules apply to, and how their scopes are read. `commands.test.mjs` covers the lines themselves.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { hostToolRefusal, project, validateScope } from "invoke-scope";
import { reasonOf, withCall } from "./support/calls.mjs";
import { inScratch } from "./support/scratch.mjs";

const NO_PUSH = { commands: { deny: ["git push"] } };
const SECRETS = { paths: { read: { deny: ["./app/.env"] } }, commands: {} };
const reason = (scope, options, ...use) => withCall(scope, options, (call) => reasonOf(call, ...use));

test("a malformed entry names its field and the cause", () => {
  for (const [commands, at, cause] of [
    [{ deny: ["a && b"] }, "commands.deny[0]", /operator/],
    [{ deny: [{ readOnly: true }] }, "commands.deny[0]", /commands.allow alone/],
    [{ allow: ["ls", { readOnly: false }] }, "commands.allow[1].readOnly", /must be true/],
    [{ allow: [{ exact: "a", readOnly: true }] }, "commands.allow[0]", /both/],
    [{ ask: [{}] }, "commands.ask[0].exact", /must be a string/],
    [{ allow: "ls" }, "commands.allow", /an array/],
    [{ confine: "true" }, "commands.confine", /true or false/],
  ]) {
    const [problem] = validateScope({ commands });
    assert.deepEqual([problem.at, problem.severity, cause.test(problem.message)], [at, "error", true], problem.message);
  }
});

test("commands is malformed where no input is seen", async () => {
  assert.equal(hostToolRefusal(NO_PUSH, "read"), "deny");
  await withCall(NO_PUSH, {}, (call) => assert.rejects(call.authorize("read"), /commands cannot be enforced/));
});

test("a refusal names the part at fault", () =>
  withCall(NO_PUSH, { host: "pi" }, async (call) => {
    const details = { tool: "bash", call_id: "outer", reason: "deny", command: "git -C a push" };
    const message = /"git -C a push" is denied by commands.deny\[0\]: "git push"/;
    await assert.rejects(call.authorize("bash", { command: "ls && git -C a push" }), { details, message });
  }));

test("a long line is judged off the event loop, so its call can end meanwhile", () =>
  withCall(NO_PUSH, { host: "pi" }, async (call) => {
    const command = `${"true; ".repeat(5_000)}git push`;
    assert.equal(await reasonOf(call, "bash", { command }), "deny");
    const pending = reasonOf(call, "bash", { command });
    call.close();
    assert.equal(await pending, "kernel_tool_stale");
  }));

test("a refusal that is ready before its call ends, but arrives after, is stale", () =>
  withCall(NO_PUSH, { host: "pi" }, async (call) => {
    const pending = reasonOf(call, "bash", { command: `${"true; ".repeat(500)}git push` });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
    call.close();
    assert.equal(await pending, "kernel_tool_stale");
  }));

test("under a command rule, commands that cannot be read are refused, whatever excuses the tool", async () => {
  const scope = { ...NO_PUSH, paths: { unchecked: [{ glob: "*" }] } };
  assert.equal(await reason(scope, { host: "pi" }, "powershell", { command: "ls" }), "unknown");
  assert.equal(await reason(scope, { host: "senpi" }, "bash_input", { input: "ls" }), "unknown");
  assert.equal(await reason(scope, { host: "pi" }, "bash", { command: ["ls"] }), "unknown");
  assert.equal(await reason(scope, { projector: () => ({ kind: "execution" }) }, "bash", { command: "ls" }), "unknown");
  assert.equal(await reason(NO_PUSH, { projector: () => assert.fail("broken") }, "run", {}), "unknown");
  assert.equal(await reason(NO_PUSH, { host: "pi" }, "read", { path: 1 }), null);
  assert.equal(await reason(NO_PUSH, { host: "pi" }, "deploy", {}), null);
});

test("under an allow list, another tool that executes must be named", async () => {
  const commands = { allow: ["ls"] };
  const scopes = [{ commands }, { commands, tools: { allow: ["eval"] } }, { commands, paths: { unchecked: ["eval"] } }];
  const reasons = await Promise.all([...scopes, NO_PUSH].map((scope) => reason(scope, { host: "omp" }, "eval", {})));
  assert.deepEqual(reasons, ["unknown", null, null, null]);
});

test("under an allow list, a redirection needs write rules, and a file that is known", async () => {
  const commands = { allow: ["ls"] };
  const of = (paths, command) => reason({ commands, paths }, { host: "pi" }, "bash", { command });
  assert.equal(await of({ read: {} }, "ls > out"), "allow");
  assert.equal(await of({ write: {} }, "ls > out"), null);
  assert.equal(await of({ write: {}, unchecked: ["bash"] }, 'ls > "$OUT"'), "allow");
});

test("an allow excuses a program for its own scope alone", () =>
  withCall(SECRETS, { host: "pi" }, async (call) => {
    const inner = call.narrow({ ...SECRETS, commands: { allow: ["make"] } }, { callId: "inner" });
    assert.equal(await reasonOf(inner, "bash", { command: "make" }), "unknown");
  }));

test("omp's cwd and env, and a projector's, say where a line runs and what it is given", () =>
  inScratch({ "app/.env": "" }, async (cwd) => {
    const projector = (_tool, input) => ({ kind: "execution", ...input });
    for (const options of [
      { cwd, host: "omp" },
      { cwd, projector },
    ]) {
      const of = (input) => reason(SECRETS, options, "bash", input);
      assert.equal(await of({ command: "cat .env" }), null);
      assert.equal(await of({ command: "cat .env", cwd: "app" }), "deny");
      assert.equal(await of({ command: "cat $file", env: { file: "app/.env" } }), "deny");
    }
    assert.equal(await reason(SECRETS, { cwd, host: "omp" }, "bash", { command: "cat app/.env", cwd: "/" }), "deny");
    assert.equal(await reason(SECRETS, { cwd, host: "omp" }, "bash", { command: "cat a", cwd: "local://" }), "unknown");
  }));

test("project shows the commands and targets of a line, and a copy of it is judged alike", () =>
  inScratch({ "app/.env": "" }, async (cwd) => {
    const projection = project("omp", "bash", { command: 'cat .env; make "$T"', cwd: "app" }, cwd);
    const { kind, paths, broad, commands, targets } = projection;
    assert.deepEqual([kind, paths, broad], ["execution", [], true]);
    assert.deepEqual(commands, [
      ["cat", ".env"],
      ["make", null],
    ]);
    assert.deepEqual(
      targets.map((target) => ({ ...target, path: path.normalize(target.path) })),
      [{ path: path.join(cwd, "app/.env"), access: "read", subtree: false }],
    );
    assert.equal(await reason(SECRETS, { cwd, projector: () => ({ ...projection }) }, "run", {}), "deny");
  }));
