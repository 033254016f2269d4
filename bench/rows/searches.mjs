// Verdicts among 200,000 files, on the real disk.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { openCall } from "../../dist/index.js";
import { compare } from "../measure.mjs";
import { addDependencies, addPackages, cwd } from "../repository.mjs";

if (spawnSync("rg", ["--version"]).status !== 0) throw new Error("The search rows need ripgrep (`rg`) on the PATH");
addPackages();
fs.linkSync(`${cwd}/packages/p2/src/f1.ts`, `${cwd}/linked.ts`);
addDependencies();

const SEARCH_ALL = { pattern: "x", gitignore: false };

/** Each list of denies is one level. @type {(...levels: string[][]) => import("../../dist/index.js").Call} */
function open(first, ...others) {
  const scopeOf = (deny) => ({ paths: { read: { deny } } });
  const outer = openCall(scopeOf(first), { callId: "bench", cwd, host: "omp" });
  return others.reduce((above, deny) => above.narrow(scopeOf(deny), { callId: "inner" }), outer);
}

/** @type {(work: () => unknown) => (times: number) => Promise<boolean>} */
const repeating = (work) => async (times) => {
  for (let n = 0; n < times; n++) await work();
  return true;
};

/** @type {(call: import("../../dist/index.js").Call, input?: object) => (times: number) => Promise<boolean>} */
const searching = (call, input = SEARCH_ALL) => repeating(() => call.authorize("grep", input));

/** @type {(flags: string[], target?: number) => import("../measure.mjs").Rival} */
const ripgrep = (flags, target) => ({
  name: "`rg --files`",
  run: repeating(() => spawnSync("rg", ["--files", "--hidden", ...flags], { cwd, stdio: "ignore" })),
  target,
});

const secrets = open([".env", "~/.ssh"]);
await compare("`authorize` a search of the root, 20,000 files not ignored", {
  expected: true,
  ours: { run: searching(secrets, { pattern: "x" }) },
  rivals: [ripgrep([], 2)],
});
await compare("`authorize` a search of the root, 200,000 files", {
  expected: true,
  ours: { run: searching(secrets) },
  rivals: [ripgrep(["--no-ignore"], 2)],
});

const one = { name: "ours, with one such rule", run: searching(open(["*.pem"])) };
const wildcards = Array.from(
  { length: 100 },
  (_, n) => [`*.ext${n}`, `key${n}*`, `*secret${n}*`, `id${n}_*.txt`][n % 4],
);
await compare("the same under 100 wildcard rules", {
  expected: true,
  ours: { run: searching(open(wildcards)) },
  rivals: [{ ...one, target: 0.5 }],
});
await compare("the same under six levels", {
  expected: true,
  ours: { run: searching(open(...wildcards.slice(0, 6).map((rule) => [rule]))) },
  rivals: [{ ...one, target: 0.67 }],
});

/** @type {(deny: string[], path?: string) => (times: number) => Promise<boolean>} */
function reading(deny, path = "packages/p1/src/lib/f1.ts") {
  const call = open([...wildcards.slice(0, 63), ...deny]);
  return repeating(() => call.authorize("read", { path }));
}
const unrelated = { name: "ours, where that folder is missing", run: reading(["missing"]), target: 0.5 };
fs.renameSync(`${cwd}/node_modules`, `${cwd}/target`);
await compare("`authorize` one file, where a denied folder holds 180,000 files", {
  expected: true,
  ours: { run: reading(["target"]) },
  rivals: [unrelated],
});
await compare("the same for a file that has hard links", {
  expected: true,
  ours: { run: reading(["target"], "linked.ts") },
  rivals: [unrelated],
});
fs.renameSync(`${cwd}/target`, `${cwd}/node_modules`);

for (const name of [".env", "packages/p7/test/.env"]) fs.writeFileSync(`${cwd}/${name}`, "");
const onPi = openCall({ paths: { read: { deny: [".env"] } } }, { callId: "bench", cwd, host: "pi" });
await compare("`admit` a search of the root and narrow it, 20,000 files not ignored", {
  expected: true,
  ours: { run: repeating(() => onPi.admit("grep", { pattern: "x" })) },
  rivals: [ripgrep([])],
});

/** The longest time that a timer was late while `work` ran. @type {(work: () => Promise<unknown>) => Promise<string>} */
async function longestStall(work) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await setTimeout(20);
  await work();
  delays.disable();
  return `${(delays.max / 1e6).toPrecision(2)} ms`;
}
const many = await longestStall(() =>
  Promise.all(Array.from({ length: 100 }, () => onPi.admit("grep", { pattern: "x" }))),
);
const idle = await longestStall(() => setTimeout(1000));
console.log(`| longest stall of the event loop, 100 searches at once | ${many} | idle | ${idle} | | under 5 ms |`);
