// `authorize` under path rules, on the real disk.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import picomatch from "picomatch";
import { openCall } from "../../dist/index.js";
import { compare } from "../measure.mjs";

const cwd = path.join(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "invoke-scope-bench-"))), "repo");
process.on("exit", () => fs.rmSync(path.dirname(cwd), { recursive: true }));
const FILE = "packages/p1/src/lib/f1.ts";

/** @type {(folder: string, files: number) => void} */
function fill(folder, files) {
  fs.mkdirSync(path.join(cwd, folder), { recursive: true });
  for (let n = 0; n < files; n++) fs.writeFileSync(path.join(cwd, folder, `f${n}.ts`), "x\n");
}

/** @type {(paths: object, tool: string, input: object) => { run: (times: number) => Promise<boolean> }} */
function authorizing(paths, tool, input) {
  const call = openCall({ paths }, { callId: "bench", cwd, host: "omp" });
  const run = async (times) => {
    for (let n = 0; n < times; n++) await call.authorize(tool, input);
    return true;
  };
  return { run };
}

/** It checks the real path alone, and seeks no links of what a rule names. @type {(rules: { allow?: string[], deny?: string[] }, target?: number) => import("../measure.mjs").Rival} */
function realpathAndPicomatch({ allow, deny }, target) {
  const [allowed, denied] = [allow, deny].map((patterns) => patterns && picomatch(patterns, { dot: true }));
  const permits = async (file) => {
    const relative = fs.realpathSync.native(path.resolve(cwd, file)).slice(cwd.length + 1);
    return !denied?.(relative) && (allowed?.(relative) ?? true);
  };
  const run = async (times) => {
    let permitted;
    for (let n = 0; n < times; n++) permitted = await permits(FILE);
    return permitted;
  };
  return { name: "`realpathSync.native` + picomatch", run, target };
}

/** A denied file can be a link, which nothing short of a listing reveals. @type {(rules: { deny: string[] }) => import("../measure.mjs").Rival} */
function alsoListingTheRoot(rules) {
  const { run: permits } = realpathAndPicomatch(rules);
  const run = async (times) => {
    for (let n = 0; n < times; n++)
      if (fs.readdirSync(cwd, { withFileTypes: true }).some((entry) => entry.isSymbolicLink())) return false;
    return permits(times);
  };
  return { name: "the same, and one listing of the root", run };
}

/** Folders, extensions and file names in turn. @type {(count: number) => string[]} */
const patterns = (count) =>
  Array.from({ length: count }, (_, n) => [`area${n}/**`, `**/*.ext${n}`, `**/name${n}.json`, `conf${n}/*.yml`][n % 4]);

fill("packages/p1/src/lib", 10);
for (const folder of ["docs", "scripts", "secrets"]) fill(folder, 5);
fill(".", 10);
for (const [count, target] of [
  [8, 1],
  [64, 2],
]) {
  const kinds = {
    "allow rules": { allow: [...patterns(count - 1), "packages/*/src/**"] },
    "deny rules": { deny: patterns(count) },
    "deny rules, one of a folder that exists": { deny: [...patterns(count - 1), "secrets/**"] },
  };
  for (const [kind, write] of Object.entries(kinds)) {
    await compare(`\`authorize\` one file, ${count} ${kind}`, {
      expected: true,
      ours: authorizing({ write }, "write", { path: FILE, content: "x" }),
      rivals: [realpathAndPicomatch(write, target), ...(write.deny ? [alsoListingTheRoot(write)] : [])],
    });
  }
}

// 200,000 files: 20,000 in 100 packages, and 180,000 in a store that they link to.
for (let n = 0; n < 100; n++)
  for (const folder of ["src", "src/lib", "src/ui", "test"]) fill(`packages/p${n}/${folder}`, 50);
for (let n = 0; n < 3_000; n++) {
  const store = `node_modules/.pnpm/d${n}@1.0.0/node_modules/d${n}`;
  for (const folder of [".", "dist", "dist/esm"]) fill(`${store}/${folder}`, 20);
  fs.mkdirSync(path.join(cwd, `packages/p${n % 100}/node_modules`), { recursive: true });
  fs.symlinkSync(`../../../${store}`, path.join(cwd, `packages/p${n % 100}/node_modules/d${n}`));
}
fs.mkdirSync(path.join(cwd, ".git"));
fs.writeFileSync(path.join(cwd, ".gitignore"), "node_modules\n");

const secrets = { deny: [".env", "~/.ssh"] };
const guarded = { read: secrets, write: secrets };
for (const [tool, input] of [
  ["read", { path: FILE }],
  ["edit", { path: FILE, old_string: "x", new_string: "y" }],
]) {
  await compare(`\`authorize\` one \`${tool}\` among 200,000 files`, {
    expected: true,
    ours: authorizing(guarded, tool, input),
    rivals: [realpathAndPicomatch({ deny: ["**/.env", path.join(os.homedir(), ".ssh/**")] })],
  });
}

if (spawnSync("rg", ["--version"]).status !== 0) throw new Error("The search rows need ripgrep (`rg`) on the PATH");
for (const [gitignore, files, flags] of [
  [true, "20,000 not ignored", []],
  [false, "all 200,000", ["--no-ignore"]],
]) {
  const list = (times) =>
    Array.from({ length: times }, () => spawnSync("rg", ["--files", "--hidden", ...flags], { cwd, stdio: "ignore" }));
  await compare(`\`authorize\` a search of the root, ${files}`, {
    expected: true,
    ours: authorizing(guarded, "grep", { pattern: "x", gitignore }),
    rivals: [{ name: "`rg --files`", run: (times) => list(times).every(({ status }) => status === 0), target: 1 }],
  });
}
