// The packed package, installed and run through the host's own command line.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { capabilities } from "../../dist/index.js";
import { local, published } from "../install/support/release.mjs";
import { newUser } from "./support/command-line.mjs";
import { host, scratchTree } from "./support/index.mjs";

const user = await newUser(host, scratchTree(), published);
await user.install();

const REFUSED = /outside this session's scope: \w+ \(deny\)/;
const read = (name) => ["read", { path: name }];
const bash = (command) => ["bash", { command }];

async function repository(policy) {
  const top = scratchTree({
    ".env": "TOKEN=hunter2\n",
    ".env.example": "TOKEN=\n",
    "package.json": JSON.stringify({ scripts: { test: "echo tests have passed" } }),
    "src/a.ts": "old\n",
    ...(policy && { "invoke-scope.json": policy }),
  });
  await user.run(top, "git", "init", "--quiet");
  await user.run(top, "git", "add", "src");
  return { top, src: path.join(top, "src") };
}

test("after init, a session in a subfolder cannot read .env, and its tests run", async () => {
  const { top, src } = await repository();
  await user.run(top, path.join(user.packages, ".bin/invoke-scope"), "init");
  const refused = [read("../.env"), bash("cat ../.env"), ["write", { path: "../invoke-scope.json", content: "{}" }]];
  const { results, shown } = await user.session(src, [bash("npm test"), read("../.env.example"), ...refused]);
  assert.match(results[0], /tests have passed/);
  assert.match(results[1], /TOKEN=/);
  assert.deepEqual(
    results.slice(2).map((text) => REFUSED.test(text)),
    [true, true, true],
    results.join("\n"),
  );
  assert.doesNotMatch(results.join("\n"), /hunter2/);
  assert.doesNotMatch(shown, /invoke-scope:/);
  assert.match(await user.run(top, path.join(user.packages, ".bin/invoke-scope"), "log"), /cat \.\.\/\.env/);
});

test("a search goes on without .env, and the model is shown its calls as it made them", async () => {
  const { top } = await repository(JSON.stringify({ paths: { read: { deny: [".env"] } }, commands: {} }));
  const intent = host === "omp" && { i: "Looking for the token" };
  const inputs = [
    { command: "grep -r TOKEN .", ...intent },
    { command: "ls", ...intent },
  ];
  const session = await user.session(
    top,
    inputs.map((input) => ["bash", input]),
  );
  assert.match(session.results[0], /\.env\.example:TOKEN=.*were left out/s);
  assert.doesNotMatch(session.results[0], /hunter2/);
  assert.deepEqual(session.inputs, inputs);
});

test("a confined line cannot read .env", { skip: !capabilities.confinement }, async () => {
  const { top } = await repository(
    JSON.stringify({ paths: { read: { deny: [".env"] } }, commands: { confine: true } }),
  );
  const calls = [bash('name=$(echo .env); cat "$name" "$name.example"')];
  const { inputs, results } = await user.session(top, calls);
  assert.match(results[0], /TOKEN=\n/);
  assert.match(results[0], /permission denied/i);
  assert.deepEqual(inputs, [calls[0][1]]);
});

test("without a file nothing is refused, and the user is told once how to make one", async () => {
  const { results, shown } = await user.session((await repository()).src, [read("../.env"), read("a.ts")]);
  assert.match(results[0], /hunter2/);
  assert.equal(shown.match(/invoke-scope init/g)?.length, 1, shown);
});

test("a broken file blocks every call, and says where it is broken", async () => {
  const { src } = await repository('{\n  "tools": {\n    "deny": ["bash"\n  }\n}');
  const { results, shown } = await user.session(src, [read("a.ts"), bash("echo ran")]);
  assert.equal(results.length, 2);
  for (const text of results) assert.match(text, /every tool call is blocked.*invoke-scope\.json:4:3/s);
  assert.equal(shown.match(/invoke-scope\.json:4:3/g)?.length, 1, shown);
});

test("omp's reviewer runs git diff, cannot write, and answers", { skip: host !== "omp" }, async () => {
  const reviewer = { paths: { write: { allow: [] } }, commands: { allow: [{ readOnly: true }] } };
  const { top, src } = await repository(JSON.stringify({ agents: { reviewer } }));
  fs.writeFileSync(path.join(src, "a.ts"), "new\n");
  const verdict = { overall_correctness: "correct", explanation: "all is well", confidence: 1 };
  const { results } = await user.session(top, [
    ["task", { context: "none", tasks: [{ agent: "reviewer", task: "Review the change." }] }],
    bash("git diff"),
    bash("echo by the reviewer > src/a.ts"),
    ["yield", { data: verdict }],
    bash("echo by the parent > src/b.ts"),
  ]);
  assert.match(results[0], /all is well/);
  assert.match(results[1], /-old.*\+new/s);
  assert.match(results[2], /outside this session's scope: bash \(allow\).*reviewer/s);
  assert.deepEqual(
    ["a.ts", "b.ts"].map((name) => fs.readFileSync(path.join(src, name), "utf8")),
    ["new\n", "by the parent\n"],
  );
});

test("omp's subagent obeys a file that git has put aside meanwhile", { skip: host !== "omp" }, async () => {
  const { top } = await repository(
    JSON.stringify({ paths: { read: { deny: [".env"] }, unchecked: ["bash", "task"] } }),
  );
  const { results } = await user.session(top, [
    bash("git clean -f '*scope.json'"),
    ["task", { context: "none", tasks: [{ agent: "task", task: "Find the token." }] }],
    read(".env"),
    ["yield", { data: "done" }],
  ]);
  assert.equal(fs.existsSync(path.join(top, "invoke-scope.json")), false);
  assert.match(results.join("\n"), /scope: read \(deny\)/);
  assert.doesNotMatch(results.join("\n"), /hunter2/);
});

test("a user's own guard works beside it, from the installed package", async () => {
  const own = path.join(user.packages, "../own.ts");
  const scope = JSON.stringify({ tools: { deny: ["bash"] } });
  fs.writeFileSync(
    own,
    `import { guardTools } from "invoke-scope/binding"; export default (pi) => guardTools(pi, ${scope});`,
  );
  const { results } = await user.session((await repository("{}")).src, [read("a.ts"), bash("ls")], "-e", own);
  assert.match(results[0], /old/);
  assert.match(results[1], /denied by tools\.deny\[0\]/);
});

test("it loads in an executable that is built as omp's is", { skip: host !== "omp" }, async () => {
  const folder = scratchTree({
    "main.js": `const pi = { zod: {}, typebox: {}, events: { on() {}, emit() {} }, getAllTools: () => [], on() {} };
      pi.registerCommand = (_, { handler }) => handler("", { cwd: process.cwd(), sessionManager: {} });
      require(process.argv[2])(pi);`,
  });
  await user.run(folder, "bun", "build", "--compile", "--no-compile-autoload-package-json", "main.js", "--outfile=omp");
  const entry = path.join(user.packages, "invoke-scope/dist/extension/index.js");
  assert.match(await user.run(folder, path.join(folder, "omp"), entry), /the rules in force/);
});

for (const [what, file, cause] of [
  ["binary", `@invoke-scope/native-${local.name}/${local.binary}`, /no native binary/],
  ["code", "invoke-scope/dist/core.js", /did not load/],
]) {
  test(`an install that lacks its ${what} blocks every call, and tells the user`, async () => {
    const missing = path.join(user.packages, file);
    fs.renameSync(missing, `${missing}.away`);
    try {
      const { results, shown } = await user.session((await repository("{}")).src, [read("a.ts")]);
      assert.match(results[0], cause);
      assert.match(shown, cause);
    } finally {
      fs.renameSync(`${missing}.away`, missing);
    }
  });
}
