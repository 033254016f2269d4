import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { LOG_FILE, loadPolicy, sample, USER_FILE, verdictsOf, withUserFolders } from "./support/policy.mjs";
import { NEEDS_SYMLINKS } from "./support/symlinks.mjs";

const FILE = "app/invoke-scope.json";
const POSIX = { skip: process.platform === "win32" };
const load = (cwd) => loadPolicy(cwd, { host: "pi" });
const expect = async (cwd, rows, options) => assert.deepEqual(await verdictsOf(cwd, rows, options), rows);

const TEAM = [
  ["deny", "read", ".env"],
  ["deny", "read", "clés/a"],
  ["permit", "read", ".env.example"],
  ["permit", "write", "src/a.ts"],
  ["ask", "write", "package.json"],
  ["deny", "write", "docs/adr/1.md"],
  ["allow", "write", "../a"],
  ["permit", "bash", "npm test && make"],
  ["allow", "bash", "make clean"],
  ["ask", "bash", "git push"],
  ["deny", "bash", "git push -f"],
  ["deny", "web_search", {}],
  ["ask", "mcp__github__merge", {}],
];

test("the stored sample gives its verdicts, however it was saved", () =>
  withUserFolders({ "app/.env": "" }, async (at) => {
    const text = sample("team.jsonc");
    const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
    for (const bytes of [
      text,
      windows,
      Buffer.from(windows, "utf16le"),
      text.replaceAll("\n", "\r"),
      text.normalize("NFD"),
    ]) {
      fs.writeFileSync(at(FILE), bytes);
      await expect(at("app"), TEAM);
    }
    fs.writeFileSync(at(FILE), Buffer.from(text, "latin1"));
    assert.match(load(at("app")).blocked, /invoke-scope\.json:6:33: error: .* save the file as UTF-8/);
  }));

test("every file applies, each from its own folder, and none lifts another's rule", () => {
  const tree = {
    [USER_FILE]: { json: { paths: { read: { deny: ["./notes"] } } } },
    [FILE]: { json: { paths: { write: { deny: ["./docs"] } } } },
    "app/web/invoke-scope.json": {
      json: { paths: { read: { allow: ["/"] }, write: { ask: ["./docs"], except: ["../docs"] } } },
    },
    "app/api/invoke-scope.json": "broken",
  };
  return withUserFolders(tree, async (at) => {
    const policy = load(at("app/web"));
    assert.deepEqual(
      policy.files.map((file) => file.path),
      Object.keys(tree).slice(0, 3).map(at),
    );
    await expect(at("app/web"), [
      ["deny", "read", "notes"],
      ["deny", "write", "../docs/a"],
      ["ask", "write", "docs/a"],
      ["permit", "write", "a"],
    ]);
    const session = policy.open({ id: "s" });
    const ruling = await session.call.evaluate("write", { input: { path: "../docs/a" } }, "guard");
    assert.equal(session.fileOf(ruling), at(FILE));
    assert.ok(ruling.advice.endsWith(`The rule is in ${JSON.stringify(at(FILE))}.`));
    session.close();
  });
});

test("behind a link, the files above the link and above its target apply once each", NEEDS_SYMLINKS, () => {
  const tree = {
    "invoke-scope.json": "{}",
    [FILE]: "{}",
    "app/src/a": "",
    "work/invoke-scope.json": "{}",
    "work/src": { link: "../app/src" },
  };
  return withUserFolders(tree, (at) => {
    const found = load(at("work/src")).files.map((file) => file.path);
    assert.deepEqual(found.sort(), [FILE, "invoke-scope.json", "work/invoke-scope.json"].map(at));
  });
});

test("a subagent's scope holds for that name alone, in any case", () =>
  withUserFolders({ [FILE]: sample("team.jsonc") }, async (at) => {
    for (const [agent, verdict] of [
      ["reviewer", "allow"],
      ["Reviewer", "allow"],
      ["constructor", "permit"],
    ]) {
      await expect(
        at("app"),
        [
          [verdict, "write", "a"],
          ["deny", "read", ".env"],
          ["permit", "bash", "ls docs"],
        ],
        { host: "omp", agent },
      );
    }
  }));

test("what is no readable file blocks, and says what it is", POSIX, async () => {
  for (const [make, cause] of [
    [(file) => fs.mkdirSync(file), /is a folder/],
    [(file) => fs.symlinkSync("gone", file), /is a link to a file that does not exist/],
    [(file) => fs.symlinkSync(file, file), /cannot be read/],
    [(file) => fs.symlinkSync("/dev/zero", file), /a device/],
    [(file) => execFileSync("mkfifo", [file]), /is a pipe/],
    [(file) => fs.writeFileSync(file, `{}${" ".repeat(4 << 20)}`), /past the limit of 4 MiB/],
    [(file) => fs.writeFileSync(file, ""), /:1:1: error: the file is empty/],
    [(file) => fs.writeFileSync(file, '{ "mode": "report", "tool": {} }'), /:1:21: error: tool is not a known key/],
    ...(process.getuid?.() ? [[(file) => fs.writeFileSync(file, "{}", { mode: 0 }), /Permission denied/]] : []),
  ]) {
    await withUserFolders({ "app/a": "" }, (at) => {
      make(at(FILE));
      const policy = load(at("app"));
      assert.match(policy.blocked, cause);
      assert.ok(policy.blocked.includes(at(FILE)));
      assert.throws(() => policy.open({ id: "s" }), cause);
    });
  }
  await withUserFolders({ "config/invoke-scope": { link: "gone" } }, (at) =>
    assert.match(load(at(".")).blocked, /behind a link/),
  );
});

test("with no file nothing is refused, and a nearly right name draws a warning", () =>
  withUserFolders({ "app/invoke-scope.jsonc": "{}" }, async (at) => {
    await expect(at("app"), [["permit", "write", "invoke-scope.json"]]);
    assert.match(
      load(at("app")).describe(),
      /^No policy file.*\n.*warning: .*"invoke-scope.jsonc" beside it is not read/,
    );
  }));

test("a project's name for the user's file draws a warning, and so does an underscore", () =>
  withUserFolders({ "config/invoke-scope/invoke-scope.json": "{}", "app/invoke_scope.json": "{}" }, (at) => {
    assert.match(load(at("app")).describe(), /"invoke-scope.json" beside it.*"invoke_scope.json" beside it/s);
  }));

test("any policy protects policy files and the log, and refuses nothing else for that", async () => {
  for (const json of [{}, { mode: "report" }]) {
    await withUserFolders({ [FILE]: { json }, "app/dist/a": "", "app/pkg/invoke-scope.json": "{}" }, async (at) => {
      await expect(at("app"), [
        ...["invoke-scope.json", "../invoke-scope.json", "dist/invoke-scope.json", at(USER_FILE), at(LOG_FILE)].map(
          (file) => ["deny", "write", file],
        ),
        ["deny", "write", { path: "invoke-scope.json", content: "", stray: 1 }],
        ...[
          "rm *.json",
          "npm test; mv invoke-scope.json a",
          "$X > invoke-scope.json",
          "rm -r pkg",
          "mv ../app ../b",
          "cp pkg/* dist",
        ].map((line) => ["deny", "bash", line]),
        ...["npm test", "rm -rf dist", "cat invoke-scope.json", 'rm "$X"', "echo 'open"].map((line) => [
          "permit",
          "bash",
          line,
        ]),
        ["permit", "write", { path: "a", content: "", stray: 1 }],
        ["permit", "read", "invoke-scope.json"],
        ["permit", "powershell", { command: "dir" }],
        ["permit", "mcp__a__b", {}],
      ]);
    });
  }
});

test("a policy file is protected behind its link, in a folder of any name", {
  skip: NEEDS_SYMLINKS.skip || POSIX.skip,
}, () => {
  const odd = "$A, {b}.md # [c]\\ é";
  const tree = {
    [`${odd}/invoke-scope.json`]: { link: "../rules" },
    [`${odd}/src/a`]: "",
    rules: "{}",
    [USER_FILE]: { link: "../../mine" },
    mine: "{}",
  };
  return withUserFolders(tree, (at) =>
    expect(at(`${odd}/src`), [
      ["deny", "write", at("rules")],
      ["deny", "write", at("mine")],
      ["permit", "write", "a"],
    ]),
  );
});

test("the rules in force are described with their files", () => {
  const json = {
    mode: "report",
    tools: { allow: [] },
    commands: { deny: ["a\u202e"] },
    agents: { b: { maxCalls: 1 } },
  };
  return withUserFolders({ [USER_FILE]: "{}", [FILE]: { json } }, (at) => {
    const lines = [
      at(USER_FILE),
      "  no rules",
      `${at(FILE)} (only reports)`,
      "  tools.allow: nothing",
      '  commands.deny: "a\\u{202e}"',
    ];
    assert.deepEqual(load(at("app")).describe().split("\n"), [...lines, "  agents.b.maxCalls: 1"]);
    assert.deepEqual(load(at("app")).describe("other").split("\n"), lines);
  });
});

test("the schema for editors and the parser accept the same files", () =>
  withUserFolders({ "app/a": "" }, (at) => {
    const require = createRequire(import.meta.url);
    const [schema, ofScope] = ["policy", "scope"].map((name) => require(`invoke-scope/${name}.schema.json`));
    assert.deepEqual(
      Object.keys(schema.properties).sort(),
      [...Object.keys(ofScope.properties), "agents", "log", "mode"].sort(),
    );
    const ajv = new Ajv({ allowUnionTypes: true, keywords: ["allowComments", "allowTrailingCommas"] });
    const accepts = ajv.addSchema(ofScope, "scope.schema.json").compile(schema);
    const values = [
      null,
      1,
      "report",
      "off",
      [],
      {},
      { deny: ["a"] },
      { a: {} },
      { a: null },
      { "a ": {} },
      { "*": {} },
      { a: { log: "off" } },
    ];
    for (const json of [
      null,
      [],
      ...[...Object.keys(schema.properties), "other"].flatMap((key) => values.map((value) => ({ [key]: value }))),
    ]) {
      fs.writeFileSync(at(FILE), JSON.stringify(json));
      assert.equal(accepts(json), load(path.dirname(at(FILE))).blocked === undefined, JSON.stringify(json));
    }
  }));

test("every policy in the manual is clean", () =>
  withUserFolders({ "app/a": "" }, (at) => {
    const page = fs.readFileSync(new URL("../docs/policy.md", import.meta.url), "utf8");
    const blocks = [...page.matchAll(/^```jsonc\r?\n(.*?)^```/gms)];
    assert.ok(blocks.length > 0);
    for (const [, text] of blocks) {
      fs.writeFileSync(at(FILE), text);
      assert.deepEqual(load(at("app")).problems, [], text);
    }
  }));

test("the link to the folder of the user's file can be neither removed nor replaced", NEEDS_SYMLINKS, () =>
  withUserFolders({ "dotfiles/scope/policy.json": "{}", "config/invoke-scope": { link: "../dotfiles/scope" } }, (at) =>
    expect(at("."), [
      ["deny", "bash", "rm config/invoke-scope"],
      ["deny", "bash", "ln -sfn ../other config/invoke-scope"],
      ["deny", "bash", "mv dotfiles other"],
      ["permit", "write", "dotfiles/other"],
    ]),
  ),
);
