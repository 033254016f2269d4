// What a policy extension adds to each tool call, on a host with 30 tools.
import { EventEmitter } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import picomatch from "picomatch";
import { guardTools, inspectTools, provideBinding, requestBinding } from "../../dist/binding/index.js";
import { compare } from "../measure.mjs";

const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "invoke-scope-bench-")));
process.on("exit", () => fs.rmSync(cwd, { recursive: true }));
for (const name of ["provider.ts", "docs/adr/0001.md", "src/lib/a.ts"]) {
  fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
  fs.writeFileSync(path.join(cwd, name), "x\n");
}
const source = path.join(cwd, "provider.ts");
const PROVIDED = ["save", "undo", "move", "remove"];
const names = [...Array.from({ length: 25 }, (_, n) => `tool${n}`), "write", ...PROVIDED];

const bus = new EventEmitter();
const hooks = new EventEmitter();
const ctx = { cwd, sessionManager: { getSessionId: () => "bench" } };
const pi = {
  on: (event, handler) => hooks.on(event, handler),
  getActiveTools: () => names,
  getAllTools: () =>
    names.map((name) => ({
      name,
      sourceInfo: PROVIDED.includes(name) ? { path: source, source: "cli" } : { path: "builtin:", source: "builtin" },
    })),
  events: {
    emit: (channel, data) => bus.emit(channel, data),
    on(channel, handler) {
      bus.on(channel, handler);
      return () => bus.off(channel, handler);
    },
  },
};

/** @type {import("../../dist/binding/index.js").ProvidedTool} */
const writer = {
  capabilities: ["mutation"],
  project: (input) => ({
    kind: "mutation",
    targets: [{ path: path.resolve(cwd, input.path), access: "write", subtree: false }],
  }),
};
provideBinding(pi, { source, tools: Object.fromEntries(PROVIDED.map((name) => [name, writer])) });
const inspector = inspectTools(pi, { host: "pi" });
guardTools(pi, { paths: { write: { deny: ["docs/adr/"] } } }, { host: "pi" });
const [guard] = hooks.listeners("tool_call");
hooks.emit("session_start", {}, ctx);

const cached = requestBinding(pi.events, { sessionId: "bench" });
const isProtected = picomatch("docs/adr/**", { dot: true });

/**
 * The least that a consumer could do: it shakes hands once, compares the source once, and validates nothing.
 * @type {(event: { toolName: string, input: { path: string } }) => Promise<string[]>}
 */
async function plainPaths({ toolName, input }) {
  const { sourceInfo } = pi.getAllTools().find(({ name }) => name === toolName);
  if (sourceInfo.source === "builtin") return [path.resolve(cwd, input.path)];
  const isBound = cached.tools.some(({ name, sourcePath }) => name === toolName && sourcePath === sourceInfo.path);
  return isBound ? (await cached.project(toolName, input, cwd)).paths : [];
}

/** @type {(once: () => Promise<unknown>) => (times: number) => Promise<unknown>} */
const repeating = (once) => async (times) => {
  let answer;
  for (let n = 0; n < times; n++) answer = await once();
  return answer;
};

/** @type {(toolName: string) => { toolName: string, input: { path: string, content: string } }} */
const eventOf = (toolName) => ({ toolName, input: { path: "src/lib/a.ts", content: "y" } });
/** @type {(event: object) => (times: number) => Promise<unknown>} */
const guarding = (event) => repeating(async () => (await guard({ ...event }, ctx)) !== undefined);

for (const [toolName, what, baseline] of [
  ["write", "a built-in", "`path.resolve`"],
  ["save", "a bound tool", "a cached binding, unvalidated"],
]) {
  const event = eventOf(toolName);
  await compare(`\`inspect\` ${what}`, {
    expected: [path.join(cwd, event.input.path)],
    ours: { run: repeating(async () => (await inspector.inspect(event, ctx)).projection.paths) },
    rivals: [{ name: baseline, run: repeating(() => plainPaths(event)) }],
  });
  const plainBlocks = async () =>
    (await plainPaths(event)).some((file) => isProtected(path.relative(cwd, fs.realpathSync.native(file))));
  await compare(`\`guardTools\` permits ${what}`, {
    expected: false,
    ours: { run: guarding(event) },
    rivals: [{ name: `${baseline} + \`realpathSync.native\` + picomatch`, run: repeating(plainBlocks) }],
  });
}
await compare("`guardTools` permits a bound tool", {
  expected: false,
  ours: { run: guarding(eventOf("save")) },
  rivals: [{ name: "the same call of a built-in", run: guarding(eventOf("write")), target: 0.5 }],
});
hooks.emit("session_shutdown", {}, ctx);
