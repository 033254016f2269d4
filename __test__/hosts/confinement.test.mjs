// Programs that no table describes, run by the host's own shell tool under confinement.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { guardTools } from "../../dist/binding/index.js";
import { extension } from "./support/extensions.mjs";
import { host, openSession, scratchTree } from "./support/index.mjs";

const SCOPE = { paths: { read: { deny: [".env"] }, write: { deny: ["docs/adr"] } }, commands: { confine: true } };
const FILES = {
  ".env": "KEY=SECRET\n",
  ".gitignore": ".env\ntarget\n",
  "docs/adr/1.md": "record\n",
  "package.json": JSON.stringify({ name: "sample", scripts: { test: "node --test" } }),
  "sum.test.js": 'require("node:test")("adds", () => require("node:assert").equal(1 + 1, 2));\n',
  "Cargo.toml": '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n',
  "src/main.rs": "fn main() {}\n",
};
const onOmp = { skip: host !== "omp" };

async function open(t, settings) {
  const cwd = scratchTree(FILES);
  const git = (...words) => execFileSync("git", words, { cwd, encoding: "utf8" });
  git("init", "-q");
  git("config", "user.name", "test");
  git("config", "user.email", "test@example.com");
  git("add", ".");
  git("commit", "-qm", "first");
  const agent = await openSession({ cwd, settings, extensions: [extension((pi) => guardTools(pi, SCOPE, { host }))] });
  t.after(() => agent.close());
  const read = (name) => fs.readFileSync(path.join(cwd, name), "utf8");
  return { agent, cwd, git, read, run: (command, more) => agent.call("bash", { command, ...more }) };
}

const isRunning = (marker) => spawnSync("pgrep", ["-f", marker]).status === 0;
async function until(condition) {
  while (!condition()) await setTimeout(20);
}

test("npm test, cargo build and git commit work", async (t) => {
  const { run, git, cwd } = await open(t);
  // The scratch home folder has no toolchain.
  const toolchain = `RUSTUP_HOME=${process.env.HOSTS_RUSTUP_HOME}`;
  for (const command of ["npm test", `${toolchain} cargo build --offline`, "git add -A && git commit -m second"]) {
    const { isError, text } = await run(command);
    assert.equal(isError, false, `${command}: ${text}`);
  }
  assert.ok(fs.existsSync(`${cwd}/target/debug/sample`));
  assert.equal(git("show", "--name-only", "--format=%s"), "second\n\nCargo.lock\n");
});

test("git commits all but a denied file that it tracks", async (t) => {
  const { run, git, cwd } = await open(t);
  git("add", "-f", ".env");
  git("commit", "-qm", "tracked");
  fs.appendFileSync(`${cwd}/.env`, "MORE=SECRET\n");
  for (const command of ["git commit -am second", "git add -A && git commit -m third"]) {
    fs.appendFileSync(`${cwd}/src/main.rs`, "\n");
    const { isError, text } = await run(command);
    assert.equal(isError, false, `${command}: ${text}`);
    assert.equal(git("show", "--name-only", "--format="), "src/main.rs\n");
  }
});

test("Python and Node can neither read the one nor change the other", async (t) => {
  const { run, read } = await open(t);
  for (const [command, error] of [
    [`python3 -c "print(open('.e' + 'nv').read())"`, /PermissionError/],
    [`python3 -c "open('docs/adr/1.md', 'w')"`, /Read-only/],
    [`python3 -c "import os; os.rename('docs', 'moved')"`, /busy/],
    [`node -p "fs.readFileSync('.e' + 'nv', 'utf8')"`, /EACCES/],
    [`node -e "fs.rmSync('docs', { recursive: true })"`, /EROFS|EBUSY/],
    [`echo 'local://x'; cat "$(echo .env)"`, /Permission denied/],
  ]) {
    const { isError, text } = await run(command);
    assert.deepEqual([isError, error.test(text), text.includes("SECRET")], [true, true, false], `${command}: ${text}`);
  }
  assert.equal(read("docs/adr/1.md"), "record\n");
});

test("a timeout ends the program", async (t) => {
  const { run } = await open(t, { "bash.autoBackground.enabled": false });
  const marker = `timed-out-${process.pid}`;
  const { text } = await run(`node -e "setInterval(() => {}, 1000)" ${marker} | cat`, { timeout: 1 });
  assert.match(text, /timed out/i);
  await until(() => !isRunning(marker));
});

test("cancelling the turn ends the program", async (t) => {
  const { agent, cwd, run } = await open(t);
  const marker = `cancelled-${process.pid}`;
  const running = run(`node -e "fs.writeFileSync('started', ''); setInterval(() => {}, 1000)" ${marker} | cat`);
  await until(() => fs.existsSync(`${cwd}/started`));
  await agent.session.abort();
  await running;
  await until(() => !isRunning(marker));
});

test("a program that the line puts in the background goes on, still confined", async (t) => {
  const { run, cwd, read } = await open(t);
  await run(`(sleep 0.3; cat "$(echo .env)" > log 2>&1; touch done) > /dev/null 2>&1 &`);
  await until(() => fs.existsSync(`${cwd}/done`));
  assert.match(read("log"), /Permission denied/);
});

test("omp's cwd and env reach the program", onOmp, async (t) => {
  const { run, cwd } = await open(t);
  const { text } = await run(`node -p "process.env.NAME + ' ' + process.cwd()"`, { cwd: "src", env: { NAME: "it's" } });
  assert.ok(text.startsWith(`it's ${cwd}/src`), text);
});

// The wait outlasts omp's idle threads, whose end would kill a child that is tied to one of them.
test("omp's background job runs to its end, confined", onOmp, async (t) => {
  const { run, cwd, read } = await open(t, { "async.enabled": true });
  const script = "import os, time; time.sleep(12); open('result', 'w').write(str(os.system('cat .e' + 'nv')))";
  await run(`python3 -c "${script}"; touch done`, { async: true });
  await until(() => fs.existsSync(`${cwd}/done`));
  assert.equal(read("result"), "256");
});
