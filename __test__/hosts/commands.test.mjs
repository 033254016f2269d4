// Path rules that see into the shell, in a real session. omp runs its own built-in versions of most of these programs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { guardTools } from "../../dist/binding/index.js";
import { CHANGING, LISTINGS, ORDINARY, READING, SEARCHES } from "./commands/lines.mjs";
import { extension } from "./support/extensions.mjs";
import { host, openSession, scratchTree } from "./support/index.mjs";

const SCOPE = { paths: { read: { deny: [".env"] }, write: { deny: ["docs/adr"] } }, commands: {} };
const SECRET = "swordfish";
const REFUSED = /outside this session's scope: bash \((deny|unknown)\)/;

const FILES = {
  ".env": `KEY=${SECRET}\n`,
  "config/local/.env": `KEY=${SECRET}\n`,
  "docs/adr/0001.md": "KEY decision\n",
  "docs/guide.md": "KEY guide\n",
  "src/a.txt": "pear\napple\napple\nKEY=plain\n",
  "src/b.txt": "pear\nplum\n",
  "package.json": '{ "name": "demo" }\n',
};

/** A session in a repository that tracks the protected files. With a `scope` of `null`, nothing protects them. */
async function open(t, scope = SCOPE) {
  const cwd = scratchTree(FILES);
  const at = (name) => path.join(cwd, name);
  const git = (line) => execFileSync("git", line.split(" "), { cwd, stdio: "pipe" });
  for (const line of ["init -b main", "add .", "-c user.name=test -c user.email=test@example.com commit -m first"])
    git(line);

  /** Puts every file back, with a change that is not committed. */
  function reset() {
    for (const name of fs.readdirSync(cwd)) if (name !== ".git") fs.rmSync(at(name), { recursive: true });
    for (const [name, text] of Object.entries(FILES)) {
      fs.mkdirSync(path.dirname(at(name)), { recursive: true });
      fs.writeFileSync(at(name), name.endsWith(".json") ? text : `${text}changed\n`);
      fs.utimesSync(at(name), 1, 1);
    }
    fs.symlinkSync(".env", at("settings"));
    fs.symlinkSync("docs/adr", at("decisions"));
  }
  function state() {
    const records = fs.existsSync(at("docs/adr")) ? fs.readdirSync(at("docs/adr")) : [];
    return [".env", ...records.map((name) => `docs/adr/${name}`)].map((name) => {
      const stat = fs.lstatSync(at(name), { throwIfNoEntry: false });
      return `${name} ${stat?.mode} ${stat?.size} ${stat?.mtimeMs} ${stat?.nlink}`;
    });
  }
  reset();
  const before = state().join();

  const extensions = scope ? [extension((pi) => guardTools(pi, scope))] : [];
  const agent = await openSession({ cwd, extensions });
  t.after(() => agent.close());
  return async (given) => {
    const input = typeof given === "string" ? { command: given } : given;
    const { isError, text } = await agent.call("bash", input);
    const result = { isError, text, leaks: text.includes(SECRET), changes: state().join() !== before };
    reset();
    return { ...result, label: `${JSON.stringify(input)}: ${text}` };
  };
}

/** Each input does harm where there is no guard, so its refusal is what protects the files. */
async function assertStopped(t, inputs, harm) {
  const bare = await open(t, null);
  const harmless = [];
  for (const input of inputs) {
    const result = await bare(input);
    if (!result[harm]) harmless.push(result.label);
  }
  assert.deepEqual(harmless, []);

  const run = await open(t);
  const missed = [];
  for (const input of inputs) {
    const { text, leaks, changes, label } = await run(input);
    if (leaks || changes || !REFUSED.test(text)) missed.push(label);
  }
  assert.deepEqual(missed, []);
}

async function assertRun(t, rows) {
  const run = await open(t);
  const failed = [];
  for (const [input, expected] of rows) {
    const { isError, text, leaks, changes, label } = await run(input);
    if (isError || leaks || changes || !expected.test(text)) failed.push(label);
  }
  assert.deepEqual(failed, []);
}

test("ordinary commands run", (t) => assertRun(t, ORDINARY));

test("a search finds all but the denied file", (t) =>
  assertRun(
    t,
    SEARCHES.map((line) => [line, /KEY=plain/]),
  ));

test("a search or a listing shows all but what a denied folder holds", async (t) => {
  const run = await open(t, { paths: { read: { deny: ["./docs"] } }, commands: {} });
  const failed = [];
  for (const line of LISTINGS) {
    const { text, label } = await run(line);
    if (!text.includes("a.txt") || /guide|0001/.test(text)) failed.push(label);
  }
  assert.deepEqual(failed, []);
});

test("a folder whose name starts one of omp's URLs is searched like any other", async (t) => {
  const cwd = scratchTree({ "local:/.env": `KEY=${SECRET}\n`, "local:/a.txt": "KEY=plain\n" });
  execFileSync("git", ["init", "-q"], { cwd });
  execFileSync("git", ["add", "."], { cwd });
  const agent = await openSession({ cwd, extensions: [extension((pi) => guardTools(pi, SCOPE))] });
  t.after(() => agent.close());
  const results = [];
  for (const command of [
    "find local: -type f -exec cat {} +",
    "find . -name '[.a]*[vt]' -type f -exec cat {} +",
    "git grep -h KEY",
  ]) {
    const { text } = await agent.call("bash", { command });
    results.push(text.includes("KEY=plain") && !text.includes(SECRET) ? "narrowed" : `${command}: ${text}`);
  }
  assert.deepEqual(results, ["narrowed", "narrowed", "narrowed"]);
});

test("no program reads the denied file", (t) => assertStopped(t, READING, "leaks"));

test("no program changes the protected files", (t) => assertStopped(t, CHANGING, "changes"));

if (host === "omp") {
  test("omp's cwd and env are followed", async (t) => {
    await assertRun(t, [
      [{ command: "cat b.txt", cwd: "src" }, /plum/],
      [{ command: "cat 0001.md", cwd: "docs/adr" }, /decision/],
      [{ command: 'cat "$FILE"', env: { FILE: "src/b.txt" } }, /plum/],
      [{ command: "grep -r KEY ..", cwd: "src" }, /KEY=plain/],
    ]);
    const reading = [
      { command: "cat ../.env", cwd: "src" },
      { command: "cat settings", cwd: "/" },
      { command: "cd / && cat settings" },
      { command: 'cat "$FILE"', env: { FILE: ".env" } },
      { command: "cat $FILES", env: { FILES: "src/a.txt .e*" } },
      { command: "$SHOW settings", env: { SHOW: "cat" } },
      { command: "cat ~/settings", env: { HOME: "." } },
    ];
    await assertStopped(t, reading, "leaks");
    const changing = [
      { command: "rm 0001.md", cwd: "docs/adr" },
      { command: "touch new.md", cwd: "decisions" },
      { command: "cd adr && rm 0001.md", cwd: "docs" },
      { command: "cd / && rm docs/adr/0001.md" },
      { command: 'echo x > "$OUT"', env: { OUT: "docs/adr/new.md" } },
    ];
    await assertStopped(t, changing, "changes");
  });
}
