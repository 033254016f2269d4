// A parent cell lends two functions and parks on a host tool; both are invoked under `deny: ["write"]`.
import { createKernel } from "invoke-scope/kernel";

/** @type {string[]} */
const hostToolCalls = [];
/** @type {(value?: unknown) => void} */
let onParked;
/** @type {(value?: unknown) => void} */
let release;
const parked = new Promise((resolve) => {
  onParked = resolve;
});
const released = new Promise((resolve) => {
  release = resolve;
});

const kernel = await createKernel({
  tools: {
    read: () => "nested-body",
    write: () => "written",
    hold: () => {
      onParked();
      return released;
    },
  },
  onFrame: (frame) => {
    if (frame.type === "tool-call") hostToolCalls.push(frame.toolName);
  },
});

const parent = kernel.run(`
  tool(async function save(path) { return tool.write({ path, content: "x" }) });
  tool(async function load(path) { return tool.read({ path }) });
  await tool.hold({});
  return "parent-done";
`);
await Promise.race([parked, parent]);

/** @type {(name: string, callId: string) => Promise<unknown>} */
async function invokeWithoutWrite(name, callId) {
  const [found] = (await kernel.kernelTools.describe([name])).results;
  if (!found?.ok) throw new Error(`${name} is not defined`);
  const request = { ...found.descriptor, args: { path: "notes.txt" }, call_id: callId };
  return kernel.kernelTools.invoke(request, { scope: { tools: { deny: ["write"] } } });
}

const denied = await invokeWithoutWrite("save", "qa-denied").then(
  (value) => ({ settled: "resolved", value }),
  ({ code, details }) => ({ settled: "rejected", code, details }),
);
const allowed = await invokeWithoutWrite("load", "qa-allowed");
release();
const happened = { DENIED: denied, ALLOWED: allowed, PARENT: await parent, HOST_TOOL_CALLS: hostToolCalls };
await kernel.close();

const expected = {
  DENIED: {
    settled: "rejected",
    code: "kernel_tool_host_denied",
    details: { tool: "write", call_id: "qa-denied", reason: "deny" },
  },
  ALLOWED: "nested-body",
  PARENT: { ok: true, valueRepr: '"parent-done"' },
  HOST_TOOL_CALLS: ["hold", "read"],
};
for (const [label, value] of Object.entries(happened)) console.log(`${label}=${JSON.stringify(value)}`);
const passed = JSON.stringify(happened) === JSON.stringify(expected);
console.log(passed ? "QA PASS" : "QA FAIL");
process.exitCode = passed ? 0 : 1;
