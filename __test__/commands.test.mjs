// Command lines, from a scope to a verdict. `src/shell/tests` and `src/rules/commands/tests.rs` cover the grammar and the table.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { validateScope } from "invoke-scope";
import { reasonOf, withCall } from "./support/calls.mjs";
import { inScratch } from "./support/scratch.mjs";

const TREE = { ".env": "", "a.txt": "", "docs/adr/1.md": "", "docs/guide.md": "", "vault/key": "", "src/a.ts": "" };
const PATHS = { read: { deny: [".env", "vault"] }, write: { deny: ["docs/adr"] } };

/** `expected` lists the lines that get each reason, on both hosts. */
function judges(scope, expected) {
  return () =>
    inScratch(TREE, async (cwd) => {
      for (const host of ["pi", "omp"]) {
        await withCall(scope, { cwd, host }, async (call) => {
          for (const [reason, lines] of Object.entries(expected))
            for (const command of lines)
              assert.equal((await reasonOf(call, "bash", { command })) ?? "permit", reason, `${host}: ${command}`);
        });
      }
    });
}

describe("command rules", () => {
  test(
    "a deny finds its command anywhere in a line",
    judges(
      { commands: { deny: ["git push", "rm -rf"] } },
      {
        deny: ["ls && git -C . push", "echo `timeout 5 git push`", "sh -c 'rm src -f -R'"],
        unknown: ["git $VERB", "cat x | bash", "echo 'open"],
        permit: ["git stash push", "echo git push", 'git log "$REF"', "rm -r src", "rm *.txt", "rm *"],
      },
    ),
  );

  test(
    "a deny finds its file by the path, and finds a folder whose entries a glob takes",
    judges(
      { commands: { deny: ["rm -rf ~", "rm -rf /", "rm -rf src", "rm -r /*"] } },
      {
        deny: [
          "rm -rf ~/*",
          "rm -rf ~/.*",
          "rm -rf /*/",
          "cd ~ && rm -rf *",
          "cd && rm -rf .",
          "rm -rf ~/a/..",
          "rm -rf ./src/*",
        ],
        permit: ["rm -rf docs/*", "rm -rf src/*.ts", "rm -r docs", "cd ~ && rm -rf build"],
      },
    ),
  );

  test(
    "an allow passes a cache in a temporary folder, and needs no entry for pwd",
    judges(
      { commands: { allow: ["go test"] } },
      {
        permit: ["GOCACHE=/tmp/cache go test", "pwd", "x[0]=a; go test"],
        allow: [
          "GOCACHE=docs go test",
          "GOCACHE=/tmp/../etc go test",
          "GOMODCACHE=/tmp/a go test",
          "PATH[0]=. go test",
        ],
      },
    ),
  );

  test(
    "an allow must cover every command",
    judges(
      { commands: { allow: [{ readOnly: true }, "git commit", { exact: "npm test" }] } },
      {
        permit: ["cd src && CI=1 npm test 2>&1 | tail", 'git commit -m "$(date)"', "sed -n 1p *.txt"],
        allow: ["npm test -- -u", "ls; make", "sed -i s/a/b/ a.txt", "NODE_OPTIONS=x npm test", "ls > list"],
      },
    ),
  );

  test(
    "an ask stands between deny and allow",
    judges(
      { commands: { allow: ["git diff"], ask: ["git push"], deny: ["git push -f"] } },
      { ask: ["git diff && git push"], deny: ["git push --force"], allow: ["git push; make"] },
    ),
  );

  test(
    "git's --output writes a file as a redirection does",
    judges({ commands: { allow: ["git diff"] } }, { permit: ["git diff"], allow: ["git diff --output=a.txt"] }),
  );

  test("omp's cwd and env count as the line's own", () =>
    inScratch(TREE, (cwd) =>
      withCall({ paths: PATHS, commands: { allow: ["cat"] } }, { cwd, host: "omp" }, async (call) => {
        const inputs = [
          { command: "cat key" },
          { command: "cat key", cwd: "vault" },
          { command: "cat a.txt", env: { CI: "1" } },
          { command: "cat a.txt", env: { PATH: "." } },
        ];
        const reasons = await Promise.all(inputs.map((input) => reasonOf(call, "bash", input)));
        assert.deepEqual(reasons, [null, "deny", null, "allow"]);
      }),
    ));

  test("a refusal quotes the command at fault, and names its rule", () =>
    withCall({ commands: { deny: ["curl", "git push"] } }, { host: "pi" }, async (call) => {
      const error = await call
        .authorize("bash", { command: "git add . && git  push origin" })
        .catch((thrown) => thrown);
      assert.equal(error.details.command, "git  push origin");
      assert.match(error.message, /"git {2}push origin" is denied by commands\.deny\[1\]/);
    }));

  test("a rule that would protect nothing is malformed", () => {
    for (const [rule, advice] of [
      ["Bash(git push:*)", /write "git push"/],
      ["git push && git tag", /one rule for each command/],
      ["curl,wget", /looks like a list/],
      ["", /no program/],
    ]) {
      const errors = validateScope({ commands: { deny: [rule] } }).filter(({ severity }) => severity === "error");
      assert.match(errors[0].message, advice);
    }
  });
});

describe("path rules in a line", () => {
  test(
    "the files of the table's programs are judged",
    judges(
      { paths: PATHS, commands: {} },
      {
        deny: [
          "cat .e*",
          "cd docs && echo x > adr/2.md",
          "mv docs old",
          "ls vault",
          "echo vault/*",
          "cp -r src/. docs/adr",
        ],
        unknown: ['cat "$F"', "python3 x.py", "touch b.txt; cat *.txt", "ln -s src l; cat l/a.ts"],
        permit: [
          "ls -a",
          "cat *.txt docs/adr/1.md",
          "find src -name '*.js' -delete",
          "cp -r src/. docs",
          "[ -f .env ]",
        ],
      },
    ),
  );

  test(
    "an allow excuses a program, but not a file that is seen or named",
    judges(
      { paths: PATHS, commands: { allow: ["node", "sed"] } },
      { permit: ["node x.js a.txt"], deny: ["node --env-file=.env x.js"], unknown: ["sed -n 'w out' a.txt"] },
    ),
  );

  test(
    "unchecked excuses only what is not seen",
    judges(
      { paths: { ...PATHS, unchecked: ["bash"] } },
      { permit: ['make && cat "$F"'], deny: ["make && cat .env", "sed '1r .env' a.txt", "git rm docs/adr/1.md"] },
    ),
  );

  test(
    "unchecked does not excuse the known end of a path, nor a file that a program changes by name",
    judges(
      { paths: { read: { ...PATHS.read, allow: ["."] }, write: PATHS.write, unchecked: ["bash"] } },
      {
        deny: [
          'cat "$D/.env"',
          "cat $D/vault/key",
          'cd "$D" && cat .env',
          'rm "$D/.env"',
          "perl -pi -e 1 docs/adr/1.md",
          "install a.txt docs/adr",
          "rsync -a src/ docs/adr/",
          "find . -type f | xargs cat",
        ],
        permit: [
          'cat "$D/a.txt"',
          'cd "$D" && cat a.txt',
          "git rm --cached .env",
          "git checkout -b vault",
          "git commit -m .env",
        ],
      },
    ),
  );

  test(
    "an ask holds for the known end of a path",
    judges({ paths: { read: { ask: [".env"] }, unchecked: ["bash"] } }, { ask: ['cat "$D/.env"'] }),
  );

  test("equal searches in one line are each narrowed", () =>
    inScratch(TREE, (cwd) =>
      withCall({ paths: { read: { deny: [".env"] } }, commands: {} }, { cwd, host: "pi" }, async (call) => {
        const { command } = await call.admit("bash", { command: "cat a.txt a.txt; grep -r a .; grep -r b ." });
        assert.equal(command, "cat a.txt a.txt; grep -r '--exclude=.env' a .; grep -r '--exclude=.env' b .");
      }),
    ));

  test("a copy of more entries than can be judged is refused, even under unchecked", () =>
    inScratch(Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [`a/${at}`, ""])), (cwd) =>
      withCall({ paths: { write: { deny: ["*.lock"] }, unchecked: ["bash"] } }, { cwd, host: "pi" }, async (call) => {
        assert.equal(await reasonOf(call, "bash", { command: "cp -r a b" }), null);
        await assert.rejects(
          call.authorize("bash", { command: `cp -r ${"a ".repeat(100)}b` }),
          /more entries than can be/,
        );
      }),
    ));

  test("a scope that does not speak of commands has no shell", judges({ paths: PATHS }, { unknown: ["cat a.txt"] }));
});
