// Seeded properties of the evaluator.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { hostToolRefusal, validateScope } from "invoke-scope";
import { reasonOf, withCall } from "./support/calls.mjs";
import { SLOW } from "./support/kernel.mjs";
import { inScratch } from "./support/scratch.mjs";

const SEED = 20_270_101;
const name = fc.constantFrom("read", "write", "Read", "re*", "", "é", "\ud800", "\ufffd");
const glob = fc.record({ glob: fc.constantFrom("*", "re*", "?", "*e", "????", "") });
const junk = fc.constantFrom(undefined, null, 1, "write", true, new Set(["read"]), () => {}, [[]], { glob: 1 }, {});
const mostly = (usual) => fc.oneof({ arbitrary: usual, weight: 12 }, { arbitrary: junk, weight: 1 });
const some = (fields) => fc.record(fields, { requiredKeys: [] });
const withTypo = (object) =>
  fc.oneof({ arbitrary: object, weight: 12 }, { arbitrary: object.map((one) => ({ ...one, dney: [] })), weight: 1 });

/** The rules for names, written as plainly as they are documented. */
function model(scope, tool) {
  const isObject = (value, keys) =>
    Object.prototype.toString.call(value) === "[object Object]" &&
    Object.keys(value).every((key) => keys.includes(key));
  const isRule = (rule) => typeof rule === "string" || (isObject(rule, ["glob"]) && typeof rule.glob === "string");
  const isList = (list) => list === undefined || (Array.isArray(list) && list.every(isRule));
  const matches = (rule) =>
    typeof rule === "string"
      ? rule === tool
      : new RegExp(`^${rule.glob.replaceAll("?", ".").replaceAll("*", ".*")}$`, "u").test(tool);
  if (scope == null) return null;
  if (!isObject(scope, ["tools"])) return "deny";
  if (scope.tools === undefined) return null;
  if (!isObject(scope.tools, ["allow", "deny"])) return "deny";
  const { allow, deny } = scope.tools;
  if (!isList(deny) || deny?.some(matches)) return "deny";
  return !isList(allow) || allow?.some(matches) === false ? "allow" : null;
}

test("the evaluator agrees with a plain model, on well-formed and malformed scopes", SLOW, async () => {
  const list = mostly(fc.array(mostly(fc.oneof(name, name, glob)), { maxLength: 4 }));
  const scopes = mostly(withTypo(some({ tools: mostly(withTypo(some({ allow: list, deny: list }))) })));
  const seen = new Set();
  const agrees = async (scope, tool) => {
    const expected = model(scope, tool);
    seen.add(`${expected} ${validateScope(scope).some((problem) => problem.severity === "error")}`);
    assert.equal(hostToolRefusal(scope, tool), expected);
    await withCall(scope, {}, async (call) =>
      assert.deepEqual([call.check(tool), await reasonOf(call, tool)], [expected, expected]),
    );
  };
  await fc.assert(fc.asyncProperty(scopes, name, agrees), { seed: SEED, numRuns: 3_000 });
  assert.deepEqual([...seen].sort(), ["allow false", "allow true", "deny false", "deny true", "null false"]);
});

const TREE = {
  "src/a.ts": "",
  "src/gen/b.ts": "",
  "src/.env": "",
  "docs/c.md": "",
  lnk: { link: "docs" },
  hard: { hardLink: "src/a.ts" },
};
const pattern = fc.constantFrom(
  "src",
  "src/*",
  "src/gen/",
  "**/*.ts",
  ".env",
  "docs/**",
  "lnk",
  "{docs,hard}",
  ".",
  "*.md",
  "src/**/*",
);
const patterns = fc.array(pattern, { maxLength: 3 });
const tool = fc.constantFrom("read", "write", "bash");
const toolList = fc.array(fc.oneof(tool, fc.record({ glob: fc.constantFrom("*", "r*") })), { maxLength: 3 });
const rare = (value) => fc.option(value, { nil: undefined, freq: 2 });
const pathRules = some({ allow: rare(patterns), deny: patterns });
const scope = fc.record({
  tools: some({ allow: rare(toolList), deny: rare(toolList) }),
  paths: fc.record({ read: pathRules, write: pathRules, unchecked: toolList }),
  maxCalls: rare(fc.nat(3)),
});
const target = fc.record({
  path: fc.constantFrom(...Object.keys(TREE), ".", "src", "lnk/c.md", "src/new.ts", "../out"),
  access: fc.constantFrom("read", "write", "delete"),
  subtree: fc.boolean(),
});
const use = fc.tuple(tool, fc.array(target, { minLength: 1, maxLength: 2 }));
const projector = (name, targets, cwd) =>
  name === "bash"
    ? { kind: "execution" }
    : { kind: "mutation", targets: targets.map((one) => ({ ...one, path: path.join(cwd, one.path) })) };

/** Checks `property` on a real disk. It returns whether its premise held, and both must happen. */
function holds(arbitraries, property) {
  return () =>
    inScratch(TREE, async (cwd) => {
      const premises = new Set();
      const under = (given, body) => withCall(given, { cwd, projector }, body);
      const check = async (...values) => void premises.add(await property(under, ...values));
      await fc.assert(fc.asyncProperty(...arbitraries, check), { seed: SEED, numRuns: 600 });
      assert.deepEqual([...premises].sort(), [false, true]);
    });
}
const permits = async (call, asked) => (await call.explain(...asked)).permitted;

test(
  "a child permits exactly what both it and its parent would",
  SLOW,
  holds([scope, scope, use], (under, outer, inner, asked) =>
    under(outer, async (parent) => {
      const both = (await permits(parent, asked)) && (await under(inner, (alone) => permits(alone, asked)));
      assert.equal(await permits(parent.narrow(inner, { callId: "inner" }), asked), both);
      return both;
    }),
  ),
);

test(
  "adding a deny never widens",
  SLOW,
  holds([scope, tool, pattern, fc.nat(2), use], async (under, before, name, denied, where, asked) => {
    const after = structuredClone(before);
    const [rules, entry] = [
      [after.tools, name],
      [after.paths.read, denied],
      [after.paths.write, denied],
    ][where];
    rules.deny = [...(rules.deny ?? []), entry];
    const isPermitted = await under(after, (call) => permits(call, asked));
    assert.ok(!isPermitted || (await under(before, (call) => permits(call, asked))));
    return isPermitted;
  }),
);

test(
  "the order of rules does not matter",
  SLOW,
  holds([scope, use], async (under, given, asked) => {
    const reverse = (value) => {
      if (Array.isArray(value)) return value.toReversed();
      return typeof value === "object"
        ? Object.fromEntries(
            Object.entries(value)
              .map(([key, part]) => [key, reverse(part)])
              .reverse(),
          )
        : value;
    };
    const [one, other] = await Promise.all(
      [given, reverse(given)].map((each) => under(each, (call) => reasonOf(call, ...asked))),
    );
    assert.equal(one, other);
    return one === null;
  }),
);

test(
  "explain and authorize agree, call after call",
  SLOW,
  holds([scope, fc.array(use, { minLength: 1, maxLength: 4 })], (under, given, uses) =>
    under(given, async (call) => {
      let decision;
      for (const asked of uses) {
        decision = await call.explain(...asked);
        const details = await call.authorize(...asked).catch((error) => error.details);
        assert.deepEqual([decision.permitted, decision.reason], [details === undefined, details?.reason]);
        if (details) assert.deepEqual([decision.path, decision.access], [details.path, details.access]);
      }
      return decision.permitted;
    }),
  ),
);
