// Confined lines, run by real bash and bubblewrap.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { capabilities, validateScope } from "invoke-scope";
import { reasonOf, withCall } from "./support/calls.mjs";
import { bash, confined, NEEDS_BUBBLEWRAP, unseen } from "./support/confinement.mjs";
import { inScratch } from "./support/scratch.mjs";

const TREE = {
  ".env": "SECRET",
  ".env.example": "sample",
  "vault/key": "SECRET",
  "vault/README.md": "sample",
  "a/b/ca.pem": "SECRET",
  "docs/adr/1.md": "record",
  "docs/guide.md": "guide",
  "src/main.js": "main",
  "links/soft": { link: "../.env" },
  "links/hard": { hardLink: ".env" },
};
const PATHS = { read: { deny: [".env*", "vault", "*.pem"], except: [".env.example"] }, write: { deny: ["docs/adr"] } };
const SCOPE = { paths: PATHS, commands: { confine: true } };
const text = (cwd, name) => fs.readFileSync(path.join(cwd, name), "utf8");
const names = (cwd) => fs.readdirSync(cwd, { recursive: true }).sort();

/** Declares a test in a scratch tree. `run` gives what a confined script prints, with its exit status. */
function confinedTest(title, body, tree = TREE) {
  test(title, NEEDS_BUBBLEWRAP, async () => {
    if (NEEDS_BUBBLEWRAP.skip) return;
    await inScratch(tree, (cwd) => {
      const run = async (script, paths = PATHS) => {
        const { stdout, stderr, status } = bash(await confined(paths, cwd, unseen(script)), cwd);
        assert.doesNotMatch(stderr, /bwrap/);
        return { output: stdout + stderr, status };
      };
      return body(run, cwd);
    });
  });
}

confinedTest("a denied file reads as permission denied under each of its names", async (run) => {
  const routes = [".env", "links/soft", "links/hard", "a/b/ca.pem", "vault/key", "/proc/self/cwd/.env"];
  for (const name of [...routes, `/proc/${process.pid}/root$PWD/.env`]) {
    assert.match((await run(`cat ${name}`)).output, /Permission denied/, name);
  }
  assert.deepEqual(await run("cat .env.example docs/adr/1.md"), { output: "samplerecord", status: 0 });
});

confinedTest("a protected file cannot be changed, moved or removed, nor can a folder above it", async (run, cwd) => {
  const before = names(cwd);
  const rename = (from) => `${process.execPath} -e 'require("fs").renameSync("${from}", "${from}2")'`;
  const changes = ["echo > .env", "rm .env", "chmod 755 vault", "echo > docs/adr/1.md", "touch docs/adr/2.md"];
  for (const script of [...changes, "ln docs/adr/1.md n", ...[".env", "docs", "a", "a/b", cwd].map(rename)]) {
    assert.notEqual((await run(script)).status, 0, script);
  }
  assert.deepEqual([names(cwd), text(cwd, ".env"), text(cwd, "docs/adr/1.md")], [before, "SECRET", "record"]);
});

confinedTest("a file can be renamed out of a folder that is held in place", async (run, cwd) => {
  await run(`${process.execPath} -e 'require("fs").renameSync("docs/guide.md", "src/guide.md")'`);
  assert.equal(text(cwd, "src/guide.md"), "guide");
});

confinedTest("an exception inside a denied folder is readable, and the rest is denied, not missing", async (run) => {
  const paths = { read: { deny: ["vault"], except: ["vault/README.md"] } };
  assert.equal((await run("cat vault/README.md", paths)).output, "sample");
  for (const script of ["cat vault/key", "ls vault"])
    assert.match((await run(script, paths)).output, /Permission denied/);
});

confinedTest(
  "a large folder that an exception lifts needs one mount, and a deny inside it still holds",
  async (run) => {
    const paths = { read: { deny: [".", "keys"], except: ["./big"] } };
    assert.match(
      (await run("cat big/7 big/keys/k other", paths)).output,
      /^text.*keys\/k: Permission.*\n.*other: Permission/,
    );
  },
  {
    ...Object.fromEntries(Array.from({ length: 10_001 }, (_, at) => [`big/${at}`, "text"])),
    "big/keys/k": "",
    other: "",
  },
);

confinedTest("an exception that names a folder alone does not lift what it holds", async (run) => {
  assert.match((await run("cat a/b/ca.pem", { read: { deny: ["a"], except: ["a/*"] } })).output, /Permission denied/);
});

confinedTest(
  "a denied link cannot be taken out of its rule by moving its folder",
  async (run) => {
    const { output } = await run("mv docs moved; touch records/2.md", { write: { deny: ["docs/adr"] } });
    assert.match(output, /busy.*Read-only/s);
  },
  { "records/1.md": "record", "docs/adr": { link: "../records" } },
);

confinedTest(
  "no rule takes /dev/null away, or breaks on a process that has ended",
  async (run, cwd) => {
    for (const paths of [{ read: { deny: ["history"] } }, { write: { deny: ["//"], except: ["."] } }]) {
      assert.deepEqual(await run("echo a > /dev/null", paths), { output: "", status: 0 });
    }
    const other = spawn("cat");
    const line = await confined(
      { read: { deny: ["/proc/*/environ"] } },
      cwd,
      unseen(`cat /proc/${process.pid}/environ`),
    );
    other.kill();
    await once(other, "close");
    assert.match(bash(line, cwd).stderr, /^cat: .*Permission denied/);
  },
  { history: { link: "/dev/null" } },
);

const GIT = "git -c user.name=t -c user.email=t@example.com -c commit.gpgsign=false";

/** Changes two tracked files and makes a new one, runs `line` confined, and gives what it has committed. */
async function committed(line, deny, cwd) {
  const changes = "echo more | tee -a src/main.js docs/guide.md > src/new.js";
  const before = bash(`git reset -q --hard first; ${changes}; git rev-parse HEAD`, cwd).stdout.trim();
  bash("echo more | tee -a .env vault/key", cwd);
  const { status, stderr } = bash(await confined({ read: { deny } }, cwd, line), cwd);
  const names = bash(`git diff --name-only ${before} HEAD`, cwd).stdout.trim().replaceAll("\n", " ");
  return status === 0 ? names : `${names} failed: ${stderr}`;
}

confinedTest("git adds and commits all but the denied files, and records none as deleted", async (_, cwd) => {
  const others = `rm links/hard; touch "vault/it's [1].pem"; mkdir vault/d; touch vault/d/key ignored.pem; echo ignored.pem > .gitignore`;
  bash(`${others}; git init -q; git add -A; ${GIT} commit -qm first; git tag first; touch new.pem`, cwd);
  const tracked = "docs/guide.md src/main.js";
  for (const deny of [
    [".env", "*.pem", "vault/key"],
    ["vault", "*.pem", ".env"],
  ]) {
    for (const [line, expected] of [
      [`${GIT} commit -am text`, tracked],
      [`cd src && ${GIT} commit -a --message "$(date)" 2>&1 # done`, tracked],
      [`${GIT} commit -m text .`, tracked],
      [`${GIT} commit -mall -- '*'`, tracked],
      [`${GIT} commit --message=text -- '*/d/*' src`, "src/main.js"],
      [`git -C src add -A && ${GIT} commit -m text`, `${tracked} src/new.js`],
      [`cd ${cwd} && git add . && ${GIT} commit -m text`, `${tracked} src/new.js`],
      [`git add -u; ${GIT} commit -m text`, tracked],
      [`git add src/new.js; ${GIT} commit --mess text`, "src/new.js"],
      [`git add; git add $(true); git add src/new.js; ${GIT} commit -mall $(true)`, "src/new.js"],
    ]) {
      assert.equal(await committed(line, deny, cwd), expected, `${deny}: ${line}`);
    }
  }
  for (const line of [`bash -c '${GIT} commit -m text .'`, `${GIT} $(echo commit) -m text .`])
    assert.match(await committed(line, ["vault"], cwd), /^ failed/, line);
});

confinedTest("git runs as it would have while it tracks nothing", async (_, cwd) => {
  const line = `git add -u && ${GIT} commit -qa --allow-empty -m first`;
  bash("git init -q", cwd);
  assert.equal(bash(await confined(PATHS, cwd, line), cwd).stderr, "");
});

confinedTest("git leaves nothing out of another repository", async (_, cwd) => {
  bash("git init -q; git init -q other; touch other/.env", cwd);
  for (const line of ["cd other && git add -A", "git -C other add -A"]) {
    bash(await confined({ read: { deny: ["./.env"] } }, cwd, line), cwd);
    assert.equal(bash("git ls-files; rm .git/index", `${cwd}/other`).stdout, ".env\n", line);
  }
});

confinedTest(
  "a hard link of a denied file is denied however deep that file lies",
  async (run) => {
    const paths = { read: { deny: ["*.pem", "vault"], except: ["open.pem"] }, write: { deny: ["*.lock"] } };
    const { output } = await run("cat one two three four five; echo >> four", paths);
    assert.match(output, /^openlockpackage.*one: Permission denied\n.*two: Permission denied\n.*four: Read-only/);
  },
  {
    "a/b/ca.pem": "SECRET",
    "a/vault/d/key": "SECRET",
    "a/open.pem": "open",
    "a/x.lock": "lock",
    "node_modules/p/test.pem": "package",
    one: { hardLink: "a/b/ca.pem" },
    two: { hardLink: "a/vault/d/key" },
    three: { hardLink: "a/open.pem" },
    four: { hardLink: "a/x.lock" },
    five: { hardLink: "node_modules/p/test.pem" },
  },
);

confinedTest("a bare name is no rule about the system's folder of that name", async (run, cwd) => {
  const name = `/tmp/${path.basename(cwd)}-shared`;
  await run(`touch ${name}`, { write: { allow: [".", "/tmp"], deny: ["tmp"] } });
  // It throws unless the file was made in the real folder.
  fs.rmSync(name);
});

confinedTest("an ask list counts as a deny", async (run) => {
  const paths = { read: { ask: [".env"] }, write: { ask: ["src"] } };
  assert.match((await run("cat .env; touch src/n", paths)).output, /Permission denied.*Read-only/s);
});

confinedTest("under allow lists there is nothing else, but for the system and a temporary folder", async (run, cwd) => {
  const paths = { read: { allow: ["src", "docs"] }, write: { allow: ["src"] } };
  const name = `/tmp/${path.basename(cwd)}-private`;
  const ordinary = await run(`echo new > src/n; cat docs/guide.md > ${name}; cat ${name} src/n 2>/dev/null`, paths);
  assert.deepEqual([ordinary.output, fs.existsSync(name)], ["guidenew\n", false]);
  for (const script of ["cat .env", "cat vault/key", "ls ."]) {
    assert.match((await run(script, paths)).output, /Permission denied/, script);
  }
  for (const script of ["touch n", "touch docs/n", "touch /n", "ls /var/log"]) {
    assert.notEqual((await run(script, paths)).status, 0, script);
  }
});

confinedTest(
  "under allow lists a working folder that is a link keeps its name",
  async (_, root) => {
    const cwd = `${root}/links/first`;
    for (const paths of [{ read: { allow: ["."] } }, { write: { allow: ["."] } }]) {
      const { stdout, stderr } = bash(await confined(paths, cwd, unseen(`pwd; cat ${cwd}/a`)), cwd);
      assert.equal(stdout + stderr, `${cwd}\ntext`);
    }
  },
  { "real/a": "text", "links/first": { link: "../other/second" }, "other/second": { link: "../real" } },
);

confinedTest("the text, folder, variables, output and exit status are as they would have been", async (_, cwd) => {
  const line = `cd src && A='it'"'"'s local://x' bash -s <<'E'\necho "$A $PWD $0" é; env | grep -v ^SHLVL | sort; echo err >&2; exit 7\nE\n./none`;
  const seen = ({ stdout, stderr, status }) => ({ stdout, stderr, status });
  const wrapped = await confined(PATHS, cwd, line);
  assert.notEqual(wrapped, line);
  assert.deepEqual(seen(bash(wrapped, cwd)), seen(bash(line, cwd)));
});

confinedTest(
  "a file's name stays text",
  async (run, cwd) => {
    fs.writeFileSync(Buffer.concat([Buffer.from(`${cwd}/caf`), Buffer.from([0xe9]), Buffer.from(".pem")]), "SECRET");
    const { output } = await run("cat ./*.pem; ls");
    assert.equal(output.match(/Permission denied/g).length, 4);
    assert.doesNotMatch(output, /SECRET|^made$/m);
  },
  { "$(touch made).pem": "SECRET", "it's\n.pem": "SECRET", "--bind .pem": "SECRET" },
);

confinedTest("killing the line kills its program", async (_, cwd) => {
  const line = await confined(PATHS, cwd, `${process.execPath} -e 'console.log(1); setInterval(() => {}, 1000)'`);
  const child = spawn("/bin/bash", ["-c", line], { cwd });
  await once(child.stdout, "data");
  child.kill("SIGKILL");
  // The pipe closes only once every process that holds it has ended.
  await once(child.stdout.resume(), "end");
});

confinedTest("every level's path rules hold, and no inner confine lifts an outer refusal", async (_, cwd) => {
  const input = { command: unseen("cat .env src/main.js docs/guide.md") };
  const inner = { paths: { read: { deny: ["src"] } }, commands: { confine: true } };
  await withCall({ paths: { ...PATHS, unchecked: ["bash"] } }, { cwd, host: "pi" }, async (call) => {
    const { command } = await call.narrow(inner, { callId: "inner" }).admit("bash", input);
    assert.equal(bash(command, cwd).stdout, "guide");
  });
  await withCall({ paths: PATHS, commands: {} }, { cwd, host: "pi" }, (call) =>
    assert.rejects(call.narrow(inner, { callId: "inner" }).admit("bash", input), /cannot be held to the path rules/),
  );
});

confinedTest("no excuse skips confinement, and only admit gives it", async (_, cwd) => {
  const scope = { paths: { ...PATHS, unchecked: ["bash"] }, commands: { allow: ["make", "cat"], confine: true } };
  await withCall(scope, { cwd, host: "pi" }, async (call) => {
    assert.match((await call.admit("bash", { command: "make" })).command, /^\S+\/bwrap /);
    assert.deepEqual(await call.admit("bash", { command: "cat src/main.js" }), { command: "cat src/main.js" });
    await assert.rejects(call.admit("bash", { command: "npm test" }), /not in commands.allow/);
    await assert.rejects(call.admit("bash", { command: "make > docs/adr/log" }), /paths.write.deny/);
    assert.equal(await reasonOf(call, "bash", { command: "make" }), "unknown");
    const { permitted, narrowable, rule } = await call.explain("bash", { command: "make" });
    assert.deepEqual([permitted, narrowable, rule], [false, true, "commands.confine"]);
  });
});

confinedTest("neither a yes nor another tool lets a line run bare", async (_, cwd) => {
  const scope = { paths: { ...PATHS, unchecked: [{ glob: "*" }] }, commands: { confine: true }, otherwise: "ask" };
  const admitted = (host, ...use) => withCall(scope, { cwd, host, onAsk: () => true }, (call) => call.admit(...use));
  assert.match((await admitted("pi", "bash", { command: "make\n(" })).command, /^\S+\/bwrap /);
  await assert.rejects(admitted("pi", "powershell", { command: "make" }), /cannot be confined/);
  const through = { path: "xd://bash", content: JSON.stringify({ command: "make" }) };
  await assert.rejects(admitted("omp", "write", through), /cannot be confined/);
});

confinedTest("a search in a confined line is narrowed too", async (_, cwd) => {
  const { stdout, stderr } = bash(await confined(PATHS, cwd, `grep -r main a src; ${unseen("echo ran")}`), cwd);
  assert.deepEqual([stdout, stderr], ["src/main.js:main\nran\n", ""]);
});

confinedTest("omp's variables are set inside, and a projector's line is found in its own field", async (_, cwd) => {
  await withCall(SCOPE, { cwd, host: "omp" }, async (call) => {
    const input = await call.admit("bash", { command: unseen("echo $A $PWD"), cwd: "src", env: { A: "a b" } });
    assert.deepEqual([input.env, input.cwd, bash(input.command, cwd).stdout], [undefined, "src", `a b ${cwd}/src\n`]);
  });
  const projector = (_tool, { script }) => ({ kind: "execution", command: script.trim() });
  await withCall(SCOPE, { cwd, projector }, async (call) => {
    assert.match((await call.admit("run", { script: "make" })).script, /bwrap/);
    await assert.rejects(call.admit("run", { script: " make" }), /no one field of its input holds a line/);
  });
});

confinedTest(
  "more denied files than can be mounted is a refusal, and never a question",
  async (_, cwd) => {
    const onAsk = () => assert.fail("asked");
    await withCall({ ...SCOPE, otherwise: "ask" }, { cwd, host: "pi", onAsk }, (call) =>
      assert.rejects(call.admit("bash", { command: "make" }), /\(unknown\).*more than 1000 mounts.*whole folders/),
    );
  },
  Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [`${index}.pem`, ""])),
);

/** What a new process says of confinement, inside a sandbox that has these arguments. */
function reportInside(cwd, outer, env = {}) {
  const program = `import("invoke-scope").then(async ({ capabilities, openCall }) => {
    const call = openCall(${JSON.stringify(SCOPE)}, { callId: "c", cwd: ${JSON.stringify(cwd)}, host: "pi" });
    console.log(capabilities.confinement, await call.admit("bash", { command: "make" }).then(({ command }) => command, (error) => error.message));
  })`;
  const words = ["--unshare-user", "--dev-bind", "/", "/", ...outer, "--", process.execPath, "-e", program];
  return spawnSync("bwrap", words, { encoding: "utf8", env: { ...process.env, ...env } }).stdout;
}

confinedTest("without a bubblewrap that can be trusted and can start, the line is refused", async (_, cwd) => {
  const [program] = (await confined(PATHS, cwd, "make")).split(" ");
  fs.writeFileSync(`${cwd}/bwrap`, "#!/bin/sh\n");
  fs.chmodSync(`${cwd}/bwrap`, 0o777);
  const PATH = `${process.env.PATH}:${cwd}`;
  const replaced = reportInside(cwd, ["--ro-bind", `${cwd}/bwrap`, program], { PATH });
  assert.match(replaced, /^false .*\(unknown\).*install the package bubblewrap/);
  // In the sandbox, root's files are root's only if root runs the test.
  if (process.getuid() === 0) {
    assert.match(reportInside(cwd, ["--disable-userns"]), /^false .*\(unknown\).*permit user namespaces/);
  }
});

test("where confinement does not work, a line that needs it is refused with the remedy", async () => {
  await inScratch({}, (cwd) =>
    withCall(SCOPE, { cwd, host: "pi" }, async (call) => {
      const { narrowable = false, message } = await call.explain("bash", { command: "make" });
      assert.equal(narrowable, capabilities.confinement);
      assert.match(message, narrowable ? /must use admit/ : /bubblewrap|Linux alone/);
    }),
  );
});

test("confine with no path rules beside it draws a warning", () => {
  assert.deepEqual(
    validateScope({ commands: { confine: true } }).map(({ at, severity }) => [at, severity]),
    [["commands.confine", "warning"]],
  );
});
