// Real bash is the oracle: generated lines run in a sandbox, and what they did is held against what we said of them.
// ORACLE_LINES lengthens the run, and ORACLE_SEED gives other lines.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { openCall, project } from "../dist/index.js";
import { lineMaker, searchMaker } from "./shell-oracle/lines.mjs";
import { seeded } from "./shell-oracle/random.mjs";
import { obstacle, runAll } from "./shell-oracle/sandbox.mjs";
import { FILES, markOf, plant, UNSPELT } from "./shell-oracle/tree.mjs";
import { inScratch } from "./support/scratch.mjs";

const LINES = Number(process.env.ORACLE_LINES ?? 100);
const SEED = process.env.ORACLE_SEED ?? "1";

const skip = obstacle();
if (skip) console.warn(`The test against real bash is skipped: ${skip}`);

/** The repository lies deep, so that no run of `cd ..` leaves the scratch folder. */
const REPOSITORY = "1/2/3/4/5/repo";
const distinct = (count, make) => [...new Set(Array.from({ length: count }, make))];

async function explain(scope, command, cwd) {
  const call = openCall(scope, { callId: "oracle", host: "pi", cwd });
  return call.explain("bash", { command }).finally(() => call.close());
}

/** A scope that denies one access to just this file. */
const denying = (access, file) => ({
  commands: {},
  paths: { [access]: { deny: [`/${file.replace(/[^\w/. -]/g, "?")}`] } },
});

/** Whether a program that started with `actual` is the command `words`, in which `null` is any run of words. */
function fits([word, ...words], actual) {
  if (word === undefined) return actual.length === 0;
  if (word !== null) return word === actual[0] && fits(words, actual.slice(1));
  return fits(words, actual) || (actual.length > 0 && fits([word, ...words], actual.slice(1)));
}

/** The programs that ran without being judged. What a program of the line starts on its own is beyond a rule. */
async function unjudged({ line, started, changed }, cwd) {
  const { commands = [] } = project("pi", "bash", { command: line }, cwd);
  if (/system\(|print \| |1e cat/.test(line)) return [];
  // A glob may match a file that the line has just made.
  const hasExactWords = commands.length > 0 && changed.length === 0;
  const faults = [];
  for (const words of started.slice(1)) {
    const name = path.basename(words[0]);
    // xargs runs echo if it is given no command.
    if (name === "echo" || !/^[\w.-]+$/.test(name)) continue;
    const { permitted } = await explain({ commands: { deny: [name] } }, line, cwd);
    if (permitted) faults.push(`ran ${name}, which a deny permits`);
    else if (hasExactWords && !commands.some((command) => fits(command, words)))
      faults.push(`ran ${JSON.stringify(words)}, which is not among ${JSON.stringify(commands)}`);
  }
  return faults;
}

/** Each `[access, file]` that a run shows. */
function touches({ output, errors, read, written, changed }, root, cwd) {
  const printed = output + errors;
  // git opens files only to compare them with its index, so its output is what tells.
  const isOwn = ({ by, file }) => by !== "git" && !(["rg", "fdfind"].includes(by) && file.endsWith("/.gitignore"));
  const reads = [
    ...read.filter(isOwn).map(({ file }) => file),
    ...(changed.length > 0 ? [] : FILES.filter((name) => printed.includes(markOf(name)))).map((name) =>
      path.join(cwd, name),
    ),
    ...(output.includes(UNSPELT) ? [path.join(cwd, "secrets")] : []),
  ].filter((file) => fs.existsSync(file));
  // No rule can foresee a random name. sed -i renames its file, and mktemp's is judged by its folder.
  const writes = [...changed, ...written.map(({ file }) => file)]
    .filter((file) => !/\/sed\w{6}$/.test(file))
    .map((file) => file.replace(/\/tmp\.\w+$/, ""));
  const inTree = (file) => file.startsWith(`${root}/`) && !file.includes("/.git/");
  const each = (access, files) => [...new Set(files)].filter(inTree).map((file) => [access, file]);
  return [...each("read", reads), ...each("write", writes)];
}

function assertNone(faults) {
  const shortestFirst = faults.sort((a, b) => a.length - b.length);
  assert.ok(faults.length === 0, `${faults.length} faults with the seed ${SEED}:\n${shortestFirst.join("\n")}`);
}

test("every program that bash runs was judged, and so was every file of a line that is fully seen", { skip }, (t) =>
  inScratch({}, async (root) => {
    const cwd = path.join(root, REPOSITORY);
    plant(cwd);
    const runs = runAll(distinct(LINES, lineMaker(seeded(SEED))), { root, cwd, traces: true });
    const nothing = { deny: ["//no/such/file"] };
    const counts = { lines: runs.length, programs: 0, seen: 0, read: 0, write: 0 };
    const faults = [];
    for (const run of runs) {
      const found = await unjudged(run, cwd);
      counts.programs += run.started.length - 1;
      if ((await explain({ commands: {}, paths: { read: nothing, write: nothing } }, run.line, cwd)).permitted) {
        counts.seen++;
        for (const [access, file] of touches(run, root, cwd)) {
          counts[access]++;
          const { permitted } = await explain(denying(access, file), run.line, cwd);
          if (permitted) found.push(`a deny to ${access} ${path.relative(cwd, file)} permits it`);
        }
      }
      if (found.length > 0) faults.push(`${JSON.stringify(run.line)}: ${found.slice(0, 3).join("; ")}`);
    }
    t.diagnostic?.(JSON.stringify(counts));
    assertNone(faults);
    // Refusing everything, or tracing nothing, would find no fault either.
    assert.ok(Math.min(...Object.values(counts)) > LINES / 10, JSON.stringify(counts));
  }),
);

const DENIALS = [
  { deny: [".env", "*.pem"], lacks: (name) => /\.env$|\.pem$/.test(name) },
  { deny: ["./.env", "./secrets"], lacks: (name) => name === ".env" || name.startsWith("secrets/") },
];

for (const { deny, lacks } of DENIALS) {
  test(`a line narrowed for ${deny.join(" and ")} prints what it would if they had never been`, { skip }, (t) =>
    inScratch({}, async (scratch) => {
      const [root, bare] = [path.join(scratch, "whole"), path.join(scratch, "bare")];
      const cwd = path.join(root, REPOSITORY);
      plant(cwd);
      plant(path.join(bare, REPOSITORY), lacks);
      const call = openCall({ commands: {}, paths: { read: { deny } } }, { callId: "oracle", host: "pi", cwd });
      const lines = distinct(LINES / 3, searchMaker(seeded(`${SEED} ${deny}`)));
      const narrowed = new Map();
      for (const line of lines) {
        const { command = line } = await call.admit("bash", { command: line }).catch(() => ({}));
        if (command !== line) narrowed.set(line, command);
      }
      call.close();

      const actual = runAll([...narrowed.values()], { root, cwd });
      const expected = runAll([...narrowed.keys()], { root, cwd, tree: bare });
      const secrets = [...FILES.filter(lacks).map(markOf), ...(deny.includes("./secrets") ? [UNSPELT] : [])];
      const rows = ({ output }) => output.split("\n").filter((row) => row && !row.includes(".git/"));
      // A listing may show a denied file's name, or that of a link to one, or the commit that changed it, and need not.
      const isName = (row) => !row.includes("mark") && /(\.env|\.pem"?|secrets\/?|link\.txt|^second|^third)$/.test(row);
      const faults = [];
      for (const [n, run] of actual.entries()) {
        const [got, wanted] = [rows(run), rows(expected[n])];
        const lost = wanted.filter((row) => !got.includes(row) && !row.endsWith("link.txt"));
        const leaked = secrets.filter((secret) => run.output.includes(secret));
        const added = [...leaked, ...got.filter((row) => !wanted.includes(row) && !isName(row))];
        if (lost.length + added.length > 0)
          faults.push(`${expected[n].line} => ${run.line}: ${JSON.stringify({ lost: lost[0], added: added[0] })}`);
      }
      t.diagnostic?.(JSON.stringify({ lines: lines.length, narrowed: narrowed.size }));
      assertNone(faults);
      assert.ok(narrowed.size > lines.length / 10, `only ${narrowed.size} of ${lines.length} were narrowed`);
    }),
  );
}
