// Builds every target on Debian x64, stages a release, and tests each target that can run here from its tarball.
//   node scripts/cross/prove.mjs [linux-arm64-gnu ...]   the names choose what is tested
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { BINARIES, MANIFEST, ROOT, TARGETS, targetsNamed } from "../support/project.mjs";
import { outputOf, run } from "../support/run.mjs";
import { buildAddon, buildWindowsUnitTests } from "./compile.mjs";
import { CROSS } from "./downloads.mjs";
import { launcherOf } from "./linux-runtimes.mjs";
import { underWine, windowsNode } from "./wine.mjs";

/** @typedef {import("../support/project.mjs").Target} Target */

const SUITE = path.join(CROSS, "suite");
const LOGS = path.join(CROSS, "logs");
const TIMEOUT_MS = 20 * 60_000;
/** The totals of `node --test`, `bun test` and Rust's test harness. */
const TOTAL = /^(?:#|ℹ) (?:pass|fail|skipped) \d+|^ *\d+ (?:pass|fail|skip)$|\d+ (?:passed|failed|ignored)(?=;)/gm;

/** @type {(tarball: string, folder: string) => void} */
function unpack(tarball, folder) {
  fs.mkdirSync(folder, { recursive: true });
  run(["tar", "-xf", path.join(ROOT, "target/stage", tarball), "-C", folder, "--strip-components=1"]);
}

/** The tests, around the staged root package. Every platform package is there, so the loader has to choose. */
function layOutSuite() {
  const { name, version } = MANIFEST;
  fs.rmSync(SUITE, { recursive: true, force: true });
  for (const folder of ["__test__", "docs", "examples", "scripts", "src"]) {
    fs.cpSync(path.join(ROOT, folder), path.join(SUITE, folder), { recursive: true });
  }
  unpack(`${name}-${version}.tgz`, SUITE);
  for (const target of TARGETS) {
    const platformPackage = `${name}-${target.name}`;
    unpack(`platforms/${platformPackage}-${version}.tgz`, path.join(SUITE, "node_modules", platformPackage));
  }
}

/** The commands that test `target`, by name. @type {(target: Target) => Record<string, string[]>} */
function checksOf(target) {
  const suite = "scripts/suite.mjs";
  if (target.platform === "linux") {
    return { node: [launcherOf(target, "node"), suite], bun: [launcherOf(target, "bun"), suite] };
  }
  if (target.name === "win32-x64-msvc") {
    return { node: [...windowsNode(), suite], rust: underWine(buildWindowsUnitTests(target)) };
  }
  return {};
}

/** Whether it passed, and its totals. @type {(label: string, command: string[]) => { passed: boolean, summary: string }} */
function check(label, [program = "", ...args]) {
  const log = path.join(LOGS, `${label}.log`);
  console.error(`Running ${label}`);
  // A file, since Node cannot write to a pipe under Wine.
  const output = fs.openSync(log, "w");
  const { status } = spawnSync(program, args, { cwd: SUITE, stdio: ["ignore", output, output], timeout: TIMEOUT_MS });
  fs.closeSync(output);
  const totals = fs.readFileSync(log, "utf8").match(TOTAL) ?? [];
  const passed = status === 0 && totals.length > 0;
  const counts = totals.map((total) => total.replace(/^\W+/, "")).join(", ");
  return { passed, summary: passed ? counts : `FAILED (${counts}): see ${path.relative(ROOT, log)}` };
}

const tested = targetsNamed(process.argv.slice(2));
for (const target of TARGETS) buildAddon(target);
outputOf([process.execPath, "scripts/release/stage.mjs"], { cwd: ROOT });
layOutSuite();
fs.mkdirSync(LOGS, { recursive: true });

const report = TARGETS.flatMap((target) => {
  const checks = Object.entries(tested.includes(target) ? checksOf(target) : {});
  const lines = checks.map(([name, command]) => {
    const { passed, summary } = check(`${target.name}-${name}`, command);
    if (!passed) process.exitCode = 1;
    return `  ${name}: ${summary}`;
  });
  const { size } = fs.statSync(path.join(BINARIES, target.binary));
  return [`${target.name}: ${size} bytes${lines.length === 0 ? ", not run" : ""}`, ...lines];
});
console.log(report.join("\n"));
