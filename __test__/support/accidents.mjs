// A program of its own, since `bun test` ends any worker that has an uncaught error, whatever its handlers.
import assert from "node:assert/strict";
import { eventually, NO_WRITE, onKernel, outcomeOf } from "./kernel.mjs";

const CELL = `
  globalThis.survived = true;
  tool(function unawaited() { tool.write().then(() => {}) });
  tool(function timer() { setTimeout(() => { throw new Error("tick") }) });
  tool(function result() { return () => {} });
  tool(function details() { throw Object.assign(new Error("coded"), { code: "ENOENT", details: { f() {} } }) });
  tool(function hostile() { throw new Proxy({}, { get() { throw 1 } }) });
  tool(function nothing() { throw null });
  tool(function args() { return tool.read({ f() {} }) });
  tool(function reply() { return tool.unclonable() });
  tool(function absent() { return tool.absent() });
`;

await onKernel(
  CELL,
  async ({ invoke, evaluate, framesOf }) => {
    for (const name of ["unawaited", "timer"]) assert.equal(await invoke(name, NO_WRITE), undefined);
    for (const name of ["result", "details", "hostile", "nothing", "args", "reply", "absent"]) {
      assert.equal(await outcomeOf(invoke(name, NO_WRITE)), "kernel_tool_failed", name);
    }
    await eventually(() => framesOf("status").filter((frame) => frame.event.op === "uncaught").length === 2);
    console.log(`survived: ${await evaluate("return survived")}`);
  },
  { tools: { unclonable: () => () => {} } },
)();
