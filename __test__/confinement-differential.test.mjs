// What a confined program can do with each file of a generated tree, beside what `authorize` lets a file tool do.
// CONFINEMENT_RUNS lengthens it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { validateScope } from "invoke-scope";
import { reasonOf, withCall } from "./support/calls.mjs";
import { bash, NEEDS_BUBBLEWRAP, unseen } from "./support/confinement.mjs";
import { inScratch } from "./support/scratch.mjs";

const numRuns = Number(process.env.CONFINEMENT_RUNS ?? 60);
const folder = fc.array(fc.constantFrom("a", "b", "keys", ".d"), { maxLength: 3 });
const named = (...names) =>
  fc.tuple(folder, fc.constantFrom(...names)).map(([above, name]) => [...above, name].join("/"));
const tree = fc.record({
  files: fc.uniqueArray(named(".env", ".env.example", "k.pem", "x.md", "y z.ts"), { minLength: 4, maxLength: 14 }),
  links: fc.array(fc.record({ at: named("link", "l.pem"), to: fc.nat(), isHard: fc.boolean() }), { maxLength: 2 }),
});
const segment = fc.constantFrom("a", "b", "keys", ".d", "*", "**", ".env", ".env*", ".env.example", "*.pem", "*.md");
const pattern = fc
  .tuple(fc.constantFrom("", "", "./", "CWD/"), fc.array(segment, { minLength: 1, maxLength: 3 }))
  .map(([start, segments]) => start + segments.join("/"));
const list = fc.array(pattern, { minLength: 1, maxLength: 3 });
const sometimes = (value, odds) => fc.option(value, { freq: odds, nil: undefined });
const rarely = (value) => fc.oneof(fc.constant(undefined), fc.constant(undefined), fc.constant(undefined), value);
const access = (except) =>
  fc.record({ deny: list, except, ask: rarely(list), allow: rarely(fc.oneof(list, fc.constant(["."]))) });
const paths = fc.record({ read: sometimes(access(sometimes(list, 2)), 5), write: sometimes(access(rarely(list)), 3) });

function plant(cwd, { files, links }) {
  const planted = links.flatMap(({ at, to, isHard }) => {
    const [target, name] = [files[to % files.length], at].map((relative) => path.join(cwd, relative));
    if (fs.existsSync(name)) return [];
    fs.mkdirSync(path.dirname(name), { recursive: true });
    (isHard ? fs.linkSync : fs.symlinkSync)(target, name);
    return [at];
  });
  return [...files, ...planted];
}

async function compare(generated, levels, cwd) {
  const names = plant(cwd, generated);
  const scopes = JSON.parse(JSON.stringify(levels).replaceAll("CWD", cwd)).map((rules) => ({
    paths: rules,
    commands: { confine: true },
  }));
  fc.pre(scopes.every((scope) => validateScope(scope).every(({ severity }) => severity !== "error")));
  await withCall(null, { cwd, host: "pi" }, async (outer) => {
    const call = scopes.reduce((above, scope) => above.narrow(scope, { callId: "inner" }), outer);
    const tries = names.map((name) => `true < '${name}' && printf r; true >> '${name}' && printf w; echo`);
    const { stdout } = bash((await call.admit("bash", { command: unseen(tries.join("\n")) })).command, cwd);
    const rights = stdout.split("\n").slice(0, -1);
    assert.equal(rights.length, names.length);

    const permitted = new Map();
    for (const name of names) {
      const may = async (tool, more) => (await reasonOf(call, tool, { path: name, ...more })) === null;
      permitted.set(name, { r: await may("read"), w: await may("write", { content: "" }) });
    }
    const hasAllow = levels.some(({ read, write }) => read?.allow || write?.allow);
    const real = (name) => fs.realpathSync(path.join(cwd, name));
    const number = (name) => fs.statSync(path.join(cwd, name)).ino;
    names.forEach((name, index) => {
      // A file and all the links to it are held alike, and a mount cannot let it be written without being read.
      const sameFile = names.filter((other) => number(other) === number(name));
      const all = (right) => sameFile.every((other) => permitted.get(other)[right]);
      for (const [right, isDue] of [
        ["r", all("r")],
        ["w", all("r") && all("w")],
      ]) {
        const [has, about] = [rights[index].includes(right), `${right} ${name}`];
        assert.ok(!has || permitted.get(path.relative(cwd, real(name)))[right], `wider than the rules: ${about}`);
        assert.ok(has || !isDue || hasAllow, `narrower than the rules: ${about}`);
      }
    });
  });
}

test("a confined program has the rights of a file tool", { ...NEEDS_BUBBLEWRAP, timeout: 3_000_000 }, async () => {
  if (NEEDS_BUBBLEWRAP.skip) return;
  const property = fc.asyncProperty(tree, fc.array(paths, { minLength: 1, maxLength: 2 }), (generated, levels) => {
    const files = Object.fromEntries(generated.files.map((name) => [name, "text"]));
    return inScratch(files, (cwd) => compare(generated, levels, cwd));
  });
  await fc.assert(property, { seed: 20_270_102, numRuns });
});
