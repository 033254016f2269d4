// Projection on the real disk. `src/projection` tests each grammar and spelling rule, and `hosts` the real hosts.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { expandScope, openCall, project } from "invoke-scope";
import { SLOW } from "./support/kernel.mjs";
import { inScratch } from "./support/scratch.mjs";

const HOSTS = ["pi", "omp", "senpi"];
const TREE = {
  "a.txt": "a\n",
  "b.txt": "b\n",
  "x y.txt": "",
  "it\u2019s.txt": "",
  "s/a.ts": "",
  "t/b.ts": "",
  "docs/adr/only.md": "",
  lnk: { link: "docs/adr" },
};
const enveloped = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

/** `read a.txt, write s/**`, or the kind where there are no targets to show. */
function shown({ kind, targets }, cwd) {
  if (kind !== "observation" && kind !== "mutation") return kind;
  const relative = (file) => path.relative(cwd, file).replaceAll(path.sep, "/") || ".";
  return targets.map((target) => `${target.access} ${relative(target.path)}${target.subtree ? "/**" : ""}`).join(", ");
}

/** `rows(cwd)` lists each tool, its input, and what that must project to. */
function check(host, rows, tree = TREE) {
  return inScratch(tree, (cwd) => {
    for (const [tool, input, expected] of rows(cwd)) {
      const projection = project(host, tool, input, cwd);
      assert.equal(shown(projection, cwd), expected, `${host} ${tool} ${JSON.stringify(input)}`);
      if (expected === "unknown") assert.match(projection.reason, /; \w/, "the reason says what to do instead");
    }
  });
}

describe("the result", () => {
  test("derives paths and broad from the targets", () =>
    inScratch(TREE, (cwd) => {
      const [file, folder] = [path.join(cwd, "a.txt"), path.join(cwd, "s")];
      const both = (at, subtree) => ["read", "write"].map((access) => ({ path: at, access, subtree }));
      assert.deepEqual(project("omp", "ast_edit", { paths: ["a.txt", "s", "./a.txt"] }, cwd), {
        kind: "mutation",
        paths: [file, folder],
        broad: true,
        targets: [...both(file, false), ...both(folder, true)],
      });
      assert.equal(project("pi", "read", { path: "a.txt" }, cwd).broad, false);
      assert.deepEqual(project("pi", "bash", {}, cwd), { kind: "execution", paths: [], broad: true, targets: [] });
      assert.deepEqual(project("omp", "todo", {}, cwd), { kind: "observation", paths: [], broad: false, targets: [] });
    }));

  test("changes neither the disk nor the input", () =>
    inScratch(TREE, (cwd) => {
      const listing = () => fs.readdirSync(cwd, { recursive: true }).sort();
      const before = listing();
      const input = { path: "new/n.txt", edits: [{ op: "create" }], input: "[a.txt#0000]\nMV new/m.txt" };
      const copy = structuredClone(input);
      assert.equal(project("omp", "edit", input, cwd).kind, "mutation");
      assert.equal(project("omp", "write", { path: "new/n.txt" }, cwd).kind, "mutation");
      assert.deepEqual([listing(), input], [before, copy]);
    }));

  test("keeps symlinks, except one that the system follows before a `..`", () =>
    check("omp", (cwd) => [
      ["write", { path: "lnk/n" }, "write lnk/n"],
      ["write", { path: "lnk/../n" }, "write n"],
      ["write", { path: `${cwd}/lnk/../n` }, process.platform === "win32" ? "write n" : "write docs/n"],
    ]));

  test("resolves a relative cwd as Node does", () => {
    assert.deepEqual(project("pi", "write", { path: "n" }, "x/../y").paths, [path.resolve("y/n")]);
    assert.match(project("pi", "write", { path: "n" }, "~/y").reason, /^cwd must be a path/);
  });
});

describe("ordinary input", () => {
  for (const host of HOSTS) {
    test(`is exact on ${host}, however the name is spelled`, () =>
      check(host, (cwd) => {
        const file = path.join(cwd, "x y.txt");
        const inHome = path.relative(cwd, path.join(os.homedir(), "n")).replaceAll(path.sep, "/");
        return [
          ...["x y.txt", "./s/../x y.txt", file, pathToFileURL(file).href].flatMap((name) => [
            ["read", { path: name }, "read x y.txt"],
            ["write", { path: name, content: "" }, "write x y.txt"],
            ["edit", { path: name, [host === "omp" ? "old_string" : "oldText"]: "a" }, "read x y.txt, write x y.txt"],
            ["grep", { pattern: "a", path: name }, "read x y.txt"],
          ]),
          ["write", { path: "app/[id]/new.ts" }, "write app/[id]/new.ts"],
          ["write", { path: "~/n" }, `write ${inHome}`],
          ["grep", { pattern: "a" }, "read ./**"],
          ["grep", { pattern: "a", path: "s" }, "read s/**"],
          [host === "omp" ? "read" : "ls", { path: "s" }, "read s/**"],
        ];
      }));
  }

  test("loses its selector, and a glob is its root folder", () =>
    check("omp", () => [
      ["read", { path: "a.txt:1-2:raw" }, "read a.txt"],
      ["grep", { path: "a.txt:3+4" }, "read a.txt"],
      ["glob", { path: "docs/**/*.md" }, "read docs/**"],
      ["ast_grep", { path: "*.ts" }, "read ./**"],
    ]));

  test("is read in each edit mode, with both ends of a move", () => {
    const moved = "read a.txt, delete a.txt, write n";
    return check("omp", () => [
      [
        "edit",
        { input: "[a.txt#0000]\nPUT 1.=1:\n+MV x\nMV n\n[b.txt#0000]\nCUT 1.=1" },
        `${moved}, read b.txt, write b.txt`,
      ],
      ["edit", { input: enveloped("*** Update File: a.txt", "*** Move to: n", "@@", "-a", "+b") }, moved],
      [
        "apply_patch",
        { input: enveloped("*** Add File: n", "+x", "*** Delete File: b.txt") },
        "write n, read b.txt, delete b.txt",
      ],
      ["edit", { path: "a.txt", edits: [{ diff: "@@", rename: "n" }] }, moved],
      [
        "edit",
        { input: '<SM:EDIT path="a.txt">\n<SM:FIND>\na\n</SM:FIND>\n<SM:PUT></SM:PUT>' },
        "read a.txt, write a.txt",
      ],
    ]);
  });
});

describe("a call that may land on a file that it does not name", () => {
  test("is unknown if it changes files", () =>
    check("omp", () => [
      ["edit", { path: "only.md", old_string: "a" }, "unknown"],
      ["edit", { input: "[wrong/only.md#0000]\nREM" }, "unknown"],
      ["edit", { input: "[a.txt#0000]\nCOPY n" }, "unknown"],
      ["edit", { input: "*** Begin Patch\n*** Delete File: a.txt" }, "unknown"],
      ...["conflict://1", "xd://resolve", "vault://n"].map((url) => ["write", { path: url }, "unknown"]),
      ["mystery", { path: "a.txt" }, "unknown"],
    ]));

  test("names the archive or the variant that is really touched", async () => {
    await check("omp", () => [["write", { path: "docs/x.zip:in/a" }, "read docs/x.zip, write docs/x.zip"]]);
    await check("pi", () => [["read", { path: "it's.txt" }, "read it's.txt, read it\u2019s.txt"]]);
  });

  test("stays an observation if it only reads, no wider than it must be", () =>
    inScratch(TREE, (cwd) => {
      const read = (name) => project("omp", "read", { path: name }, cwd);
      assert.equal(shown(read("only.md"), cwd), "read docs/adr/only.md");
      assert.match(read("only.md").reason, /exact path/);
      assert.equal(shown(read("absent.md"), cwd), "read absent.md");
      assert.equal(shown(read("https://example.test/a.txt"), cwd), "");
      if (process.platform === "win32") return;
      assert.deepEqual(read("conflict://1").targets, [{ path: "/", access: "read", subtree: true }]);
      assert.match(read("conflict://1").reason, /by its path/);
    }));
});

test("a search is said to skip ignored files only where omp does", () => {
  const tree = { ".git/HEAD": "", ".gitignore": "built/**\n.env\n", "built/sub/.env": "", "s/.env": "" };
  return inScratch(tree, async (cwd) => {
    const call = openCall({ paths: { read: { deny: [".env"] } } }, { callId: "c", cwd, host: "omp" });
    const inputs = [{}, { path: "s" }, { path: "built/sub" }, { gitignore: false }];
    const decisions = await Promise.all(inputs.map((input) => call.explain("grep", input)));
    call.close();
    assert.deepEqual(
      decisions.map(({ permitted }) => permitted),
      [true, true, false, false],
    );
  });
});

describe("a compound scope", () => {
  const tree = { ...TREE, "s,t/z.ts": "", "a.txt,s/z.ts": "", "s t/z.ts": "" };
  const CASES = [
    ["s,t", "read s,t/**"],
    ["t,s", "read t/**, read s/**"],
    ["t; s/*.ts", "read t/**, read s/**"],
    ["t a.txt", "read t/**, read a.txt"],
    ["t,absent", "unknown"],
    ["a.txt,s t", "unknown"],
    ["s/*/../../t/*", "unknown"],
  ];

  test("is a literal name first, and unknown if it is ambiguous or a root is missing", () =>
    inScratch(tree, (cwd) => {
      for (const [entry, expected] of CASES) {
        assert.equal(shown(expandScope([entry], { cwd }), cwd), expected, entry);
        const { kind, targets } = project("omp", "ast_edit", { paths: [entry] }, cwd);
        assert.equal(shown({ kind, targets: targets.filter(({ access }) => access === "read") }, cwd), expected, entry);
      }
    }));

  test("is split only at the separators that a provider asks for", () =>
    inScratch(tree, (cwd) => {
      const expand = (entry, separators) => shown(expandScope([entry], { cwd, separators }), cwd);
      assert.equal(expand("t s", [" "]), "read t/**, read s/**");
      assert.deepEqual([expand("t,s", [" "]), expand("t s", []), expand("t", ["|"])], Array(3).fill("unknown"));
      assert.match(expandScope(["t"], { cwd, seperators: [] }).reason, /options\.seperators/);
    }));

  test("is unknown where a provider's engine could find a further root inside a glob", () =>
    inScratch(tree, (cwd) => {
      const expand = (entry) => shown(expandScope([entry], { cwd }), cwd);
      for (const entry of ["s/*.ts t absent", "{/etc,s}/*", "{s,~/.ssh}"])
        assert.equal(expand(entry), "unknown", entry);
      assert.deepEqual([expand("s/*.{a,b}"), expand("{s,t}/*")], ["read s/**", "read ./**"]);
    }));
});

test("senpi drops any @ and plain-spaces a name, but takes a patch's names as written", () =>
  check("senpi", () => [
    ["write", { path: "@x\u00a0y.txt" }, "write x y.txt"],
    ["apply_patch", enveloped("*** Delete File: only.md"), "read only.md, delete only.md"],
    ["apply_patch", { input: `cat <<'END'\n${enveloped("*** Add File: ~/@n", "+x")}\nEND` }, "write ~/@n"],
    ...["bash", "bash_input", "monitor", "eval"].map((tool) => [tool, {}, "execution"]),
  ]));

describe("bad input", () => {
  const cwd = os.tmpdir();
  const fail = () => assert.fail("thrown by a getter");

  test("is unknown, and never throws", () => {
    const cycle = [];
    cycle.push(cycle);
    const revoked = Proxy.revocable({}, {});
    revoked.revoke();
    const wrong = [1, {}, cycle, Symbol("path"), 1n, fail, revoked.proxy, Object.defineProperty([], 0, { get: fail })];
    const inputs = [
      ...[undefined, null, "a.txt", [], revoked.proxy, new Proxy({}, { get: fail, ownKeys: fail })],
      Object.defineProperties({}, { path: { get: fail }, paths: { get: fail }, input: { get: fail } }),
      ...wrong.map((value) => ({ path: value, paths: value, input: value })),
    ];
    const calls = HOSTS.flatMap((host) => ["read", "write", "edit", "grep"].map((tool) => [host, tool]));
    for (const [host, tool] of [...calls, ["omp", "ast_edit"], ["senpi", "apply_patch"]]) {
      for (const [index, input] of inputs.entries()) {
        const { kind, reason } = project(host, tool, input, cwd);
        assert.equal(kind, "unknown", `${host} ${tool} ${index}`);
        assert.doesNotMatch(reason, /thrown by a getter/, "an exception was left pending");
      }
    }
    assert.match(project("nobody", "read", { path: "a" }, cwd).reason, /no host/);
    assert.deepEqual([project("pi", "read", {}, 1).kind, expandScope(["a"]).kind], ["unknown", "unknown"]);
    assert.equal(project("pi", "write", { path: "a\ud800" }, cwd).kind, "unknown");
  });

  test("a patch may be 64 MiB, counted in bytes", SLOW, () => {
    const frame = enveloped("*** Add File: n", "+").length;
    const patchOf = (filler) => ({ input: enveloped("*** Add File: n", `+${filler}`) });
    const filler = "x".repeat(2 ** 26 - frame - 1);
    for (const host of ["omp", "senpi"]) {
      assert.equal(project(host, "apply_patch", patchOf(`${filler}x`), cwd).kind, "mutation");
      for (const end of ["xx", "é"]) {
        assert.match(project(host, "apply_patch", patchOf(filler + end), cwd).reason, /limit of 64 MiB/);
      }
    }
    assert.equal(project("omp", "write", { path: "n", content: filler + filler }, cwd).kind, "mutation");
  });

  test("a list may hold 10,000 entries, and a name 4,096 units", SLOW, () =>
    inScratch(TREE, (root) => {
      const listOf = (length) => project("omp", "ast_edit", { paths: Array(length).fill("a.txt") }, root);
      assert.equal(listOf(10_000).kind, "mutation");
      assert.match(listOf(10_001).reason, /limit of 10000 entries/);
      const nameOf = (length) => project("omp", "read", { path: "a.txt".padStart(length, "./") }, root);
      assert.equal(nameOf(4_096).kind, "observation");
      assert.match(nameOf(4_097).reason, /limit of 4096/);
    }),
  );
});

// What omp 18.2.3 and pi 1.11.0 did to a disk. A `plain` case must also be known, and name no other file.
test("covers what the real hosts did in each recorded call", {
  ...SLOW,
  skip: process.platform !== "linux",
}, async () => {
  const cases = JSON.parse(fs.readFileSync(new URL("cases/projection.json", import.meta.url), "utf8"));
  const files = ["a.txt", "b.txt", "sp ace.txt", "it\u2019s.txt", "cafe\u0301.txt", "docs/adr/only.md", "docs/h.txt"];
  const code = ["hard.txt", "s/a.ts", "s/deep/d.ts", "t/b.ts", "u/c.ts", "top.ts"];
  const links = { lnk: "docs/adr", "flink.txt": "b.txt", "dangling.txt": "docs/new.txt" };
  const extraFilesOf = (recorded) => JSON.stringify(Object.keys(recorded.files ?? {}));
  for (const extraFiles of new Set(cases.map(extraFilesOf))) {
    const names = [...files, ...code, ...JSON.parse(extraFiles)];
    const entries = [
      ...names.map((name) => [name, ""]),
      ...Object.entries(links).map(([name, link]) => [name, { link }]),
    ];
    await inScratch(Object.fromEntries(entries.map(([name, content]) => [`repo/${name}`, content])), (root) => {
      for (const recorded of cases.filter((each) => extraFilesOf(each) === extraFiles)) {
        const input = JSON.parse(JSON.stringify(recorded.input).replaceAll("$ROOT", root));
        const { kind, targets } = project(recorded.host, recorded.tool, input, `${root}/repo`);
        const label = JSON.stringify({ recorded, kind, targets });
        if (!recorded.plain && (kind === "unknown" || kind === "execution")) continue;
        const touched = (recorded.changed ?? recorded.shown).map((file) =>
          `${root}/${file}`.replace(`${root}/home`, os.homedir()),
        );
        const followed = (file) =>
          Object.entries(links).reduce((at, [name, link]) => at.replace(`/repo/${name}`, `/repo/${link}`), file);
        const covers = (target, file) =>
          [target.path, followed(target.path)].some(
            (at) => at === file || (target.subtree && file.startsWith(path.join(at, "/"))),
          );
        const relevant = targets.filter(({ access }) => (access !== "read") === Boolean(recorded.changed));
        assert.ok(
          touched.every((file) => relevant.some((target) => covers(target, file))),
          label,
        );
        assert.ok(!recorded.plain || relevant.every((target) => touched.some((file) => covers(target, file))), label);
      }
    });
  }
});
