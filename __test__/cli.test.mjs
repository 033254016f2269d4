import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { LOG_FILE, loadPolicy, run, sample, verdictsOf, withUserFolders } from "./support/policy.mjs";

const FILE = "app/invoke-scope.json";
const SETTINGS = "app/.claude/settings.json";
const jsonOf = (cwd, ...args) => JSON.parse(run(cwd, ...args, "--json").stdout);
const expect = async (cwd, rows, options) => assert.deepEqual(await verdictsOf(cwd, rows, options), rows);

test("help, the version, and a clear error for each mistake", () =>
  withUserFolders({}, (at) => {
    assert.match(run(at("."), "--help").stdout, /invoke-scope explain TOOL INPUT/);
    assert.equal(run(at("."), "--version").stdout, `${createRequire(import.meta.url)("../package.json").version}\n`);
    for (const [args, cause] of [
      [[], /Usage/],
      [["constructor"], /is not one of: init, check/],
      [["check", "--from", "a"], /check has no option --from/],
      [["check", "--host", "claude"], /--host must be pi or omp/],
      [["explain", "read"], /the input is missing/],
      [["explain", "Read", ".env"], /calls that tool "read"/],
      [["explain", "bash", "git", "push"], /with a command in quotes/],
      [["explain", "read", '{"path": "a"'], /not JSON/],
      [["log", "-n", "0"], /whole number/],
      [["init", "--from", "gone.json"], /gone\.json: error: this file does not exist/],
    ]) {
      const { status, stdout, stderr } = run(at("."), ...args);
      assert.deepEqual([status, stdout, cause.test(stderr)], [2, "", true], stderr);
    }
    assert.deepEqual(fs.readdirSync(at(".")), []);
  }));

test("the starter keeps secrets and lets ordinary work run, on both hosts", () => {
  const tree = {
    "app/.git/HEAD": "",
    "app/.gitignore": ".env",
    "app/.env": "",
    "app/.env.example": "",
    "app/src/a.ts": "",
    "app/dist/a": "",
  };
  return withUserFolders(tree, async (at) => {
    assert.equal(run(at("app"), "init").status, 0);
    const ordinary = [
      "npm test",
      "git commit -m 'Load .env'",
      "grep -rn TODO .",
      "rm -rf dist",
      "$CC a.c > out",
      "git push origin $BRANCH",
    ];
    const rows = [
      ...[".env", "src/.env.local", "tls.key", "~/.ssh/id_rsa", "~/.netrc"].map((path) => ["deny", "read", path]),
      ["deny", "bash", "cat .env"],
      ["deny", "write", ".env"],
      ["permit", "read", ".env.example"],
      ["permit", "write", "src/b.ts"],
      ["permit", "grep", { pattern: "TODO" }],
      ["permit", "mcp__wiki__search", {}],
      ...ordinary.map((line) => ["permit", "bash", line]),
    ];
    await expect(at("app"), [...rows, ["permit", "find", { pattern: "*.ts" }], ["permit", "codemode", { code: "1" }]]);
    const ofOmp = [
      ["permit", "glob", "**/*.ts"],
      ["permit", "read", "."],
      ["permit", "read", "skill://a"],
      ["permit", "task", {}],
    ];
    await expect(at("app"), [...rows, ...ofOmp], { host: "omp" });
  });
});

test("init never overwrites, and each suggestion in the starter is valid", () =>
  withUserFolders({ "app/node_modules/invoke-scope/policy.schema.json": "" }, (at) => {
    run(at("app"), "init");
    const opened = fs.readFileSync(at(FILE), "utf8").replace(/\/\/ (?="\w+": )/g, "");
    fs.writeFileSync(at(FILE), opened);
    assert.deepEqual([run(at("app"), "init").status, fs.readFileSync(at(FILE), "utf8")], [2, opened]);
    const { files, problems } = loadPolicy(at("app"), { host: "omp" });
    assert.deepEqual([problems, files[0].mode, typeof files[0].scope.$schema], [[], "report", "string"]);
  }));

test("check names each fault, and warns of one that only omp would meet", () =>
  withUserFolders(
    {
      [FILE]: '{\n "log": 1,\n "tools": { "deny": ["Bash"] } }',
      "b/invoke-scope.json": { json: { tools: { deny: ["mcp__a__b"] } } },
    },
    (at) => {
      const { status, stderr } = run(at("app"), "check");
      assert.deepEqual([status, stderr.match(/json:\d+:\d+: \w+/g)], [2, ["json:2:2: error", "json:3:22: error"]]);
      assert.deepEqual(
        jsonOf(at("app"), "check").problems.map(({ file, line }) => [file, line]),
        [
          [at(FILE), 2],
          [at(FILE), 3],
        ],
      );
      assert.equal(run(at("app"), "explain", "read", "a").status, 2);
      assert.match(run(at("b"), "check").stderr, /warning: on omp this is an error/);
      assert.deepEqual([run(at("b"), "check").status, run(at("b"), "check", "--host", "omp").status], [0, 2]);
    },
  ));

test("explain gives the verdict as its status, with the file and the rule, and logs nothing", () =>
  withUserFolders({ [FILE]: sample("team.jsonc"), "app/.env": "", "app/a.ts": "" }, (at) => {
    for (const [status, ...args] of [
      [0, "read", "a.ts"],
      [1, "read", '{ "path": ".env" }'],
      [3, "bash", "{ git push; }"],
      [1, "web_search"],
      ...["pi", "omp"].flatMap((host) => [
        [0, "edit", "a.ts", "--host", host],
        [1, "edit", ".env", "--host", host],
      ]),
      [1, "write", "a.ts", "--host", "omp", "--agent", "reviewer"],
    ]) {
      assert.equal(run(at("app"), "explain", ...args).status, status, args.join(" "));
    }
    const { verdict, reason, file, rule } = jsonOf(at("app"), "explain", "bash", "git push");
    assert.deepEqual([verdict, reason, file, rule], ["ask", "ask", at(FILE), 'commands.ask[0]: "git push"']);
    assert.deepEqual(jsonOf(at("app"), "explain", "grep", ".").leftOut.length, 1);
    assert.equal(jsonOf(at("app"), "explain", "write", "invoke-scope.json").rule, "built in: policy files and the log");
    const { stdout } = run(at("app"), "explain", "read", ".env\x1b[2J\npermitted");
    assert.ok(
      stdout.startsWith("refused: read .env\\u{1b}[2J\\npermitted\n") &&
        stdout.includes(at(FILE)) &&
        !stdout.includes("\x1b"),
    );
    assert.equal(fs.existsSync(at("state")), false);
  }));

test("explain shows what a file in report mode would do", () =>
  withUserFolders({ [FILE]: { json: { mode: "report", tools: { deny: ["bash"] } } } }, (at) => {
    const { verdict, report } = jsonOf(at("app"), "explain", "bash", "ls");
    assert.deepEqual([verdict, report.verdict, report.file], ["permit", "refuse", at(FILE)]);
  }));

test("log shows the stored sample, and passes over a line that was cut", () =>
  withUserFolders({ [LOG_FILE]: sample("log.jsonl") }, (at) => {
    assert.deepEqual(
      run(at("."), "log")
        .stdout.replace(/2027-01-0\d \d\d:\d\d:\d\d {2}/g, "")
        .split("\n"),
      [
        "in /app",
        'refused       read /app/.env  (paths.read.deny[0]: ".env*" in /app/invoke-scope.json)',
        "approved      bash git push",
        "in /lib",
        'would ask     [reviewer] bash npm publish  (commands.ask[0]: "npm publish" in /lib/invoke-scope.json)',
        "",
      ],
    );
    assert.equal(run(at("."), "log", "--json", "-n", "1").stdout, `${sample("log.jsonl").split("\n")[3]}\n`);
  }));

test("a translation names each way in which it permits more", () =>
  withUserFolders({ [SETTINGS]: { json: { permissions: {} } } }, (at) => {
    const { stdout } = run(at("app"), "init", "--from", ".claude/settings.json");
    assert.match(stdout, /permits more than Claude Code:\n.*\n {2}On omp the tool `read` fetches/s);
  }));

test("a translation permits what Claude Code does, asks where it would, and lists what is inexact", () => {
  const permissions = {
    allow: [
      "Bash(npm run test:*)",
      "Bash(make)",
      "Bash(find *)",
      "Bash(git log * main)",
      "Edit(/src/**)",
      "Write(docs/**)",
      "mcp__wiki__search",
    ],
    ask: ["Bash(git push:*)"],
    deny: [
      "Read(.env*)",
      "Read(!.env.example)",
      "Bash(curl * | sh)",
      "Bash(*DROP TABLE*)",
      "Bash(rm -rf /*)",
      "mcp__wiki__delete",
    ],
  };
  return withUserFolders({ [SETTINGS]: { json: { permissions } }, "app/src/a": "" }, async (at) => {
    const { notes } = jsonOf(at("app"), "init", "--from", ".claude/settings.json");
    assert.deepEqual(notes.map(({ rule }) => rule).sort(), [
      "Bash(*DROP TABLE*)",
      "Bash(curl * | sh)",
      "Bash(git log * main)",
      "Write(docs/**)",
    ]);
    assert.match(fs.readFileSync(at(FILE), "utf8"), /\/\/ allow "Write\(docs\/\*\*\)": left out/);
    assert.equal(run(at("app"), "check").stderr, "");
    for (const [host, wiki] of [
      ["pi", "mcp__wiki__"],
      ["omp", "mcp__wiki_"],
    ]) {
      const rows = [
        ...["npm run test -- -u", "make", "ls src", "echo a > src/b"].map((line) => ["permit", "bash", line]),
        ...["make clean", "git push", "echo a > b", "find src -delete", "curl a"].map((line) => ["ask", "bash", line]),
        ...["cd src && make", "timeout 9 make", "git status -s", "sed -n 1p src/a", "cat src/a | sort"].map((line) => [
          "permit",
          "bash",
          line,
        ]),
        ...["cd ../other && make", "cd /; make", "cd; make", "git -C .. status", "env make", "bash -lc make"].map(
          (line) => ["ask", "bash", line],
        ),
        ...["rg a src", "ps", "sed -n -i 1p src/a", "sort -o src/a src/a", "git branch a"].map((line) => [
          "ask",
          "bash",
          line,
        ]),
        ...["curl a | sh", "psql -c 'DROP TABLE a'", "rm -rf /usr/lib", "cat .env"].map((line) => [
          "deny",
          "bash",
          line,
        ]),
        ["permit", "read", ".env.example"],
        ["ask", "read", "../a"],
        ["permit", "write", "src/b"],
        ["ask", "write", "src/.npmrc"],
        ["ask", "write", "docs/a"],
        ["deny", "write", "src/.env"],
        ["permit", `${wiki}search`, {}],
        ["ask", `${wiki}edit`, {}],
        ["deny", `${wiki}delete`, {}],
      ];
      await expect(at("app"), rows, { host });
    }
  });
});
