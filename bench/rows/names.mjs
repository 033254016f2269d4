// The name gate, and the life of a call.
import { setFlagsFromString } from "node:v8";
import { createMongoAbility } from "@casl/ability";
import cedar from "@cedar-policy/cedar-wasm/nodejs";
import { newEnforcer, newModelFromString } from "casbin";
import { hostToolRefusal, openCall } from "../../dist/index.js";
import { compare } from "../measure.mjs";
import { plainRefusal, questionsFor, scopeOf, unchangedCheck, verdictsOf } from "../tool-names.mjs";

// Node 20 aborts when it deoptimises a call into WebAssembly that it had inlined, as it does with Cedar's.
if (!process.versions.bun) setFlagsFromString("--no-turbo-inline-js-wasm-calls");

/** @typedef {import("../tool-names.mjs").NameScope} NameScope */

/**
 * Asks `refuses` about each name. The loop is compiled anew for each contender, so that none shares a call site.
 * @type {(name: string, asked: string[], refuses: (tool: string) => unknown) => import("../measure.mjs").Contender}
 */
function asking(name, asked, refuses) {
  const loop = `let refused; while (times--) { refused = 0; for (const tool of asked) if (refuses(tool)) refused++ } return refused`;
  const run = new Function("asked", "refuses", `return (times) => { ${loop} } // ${name} ${Math.random()}`)(
    asked,
    refuses,
  );
  return { name, units: asked.length, run };
}

/** @type {(scope: NameScope) => (tool: string) => boolean} */
function casl({ tools: { allow, deny } }) {
  const ability = createMongoAbility([
    { action: allow, subject: "tool" },
    { action: deny, subject: "tool", inverted: true },
  ]);
  return (tool) => !ability.can(tool, "tool");
}

/** @type {(scope: NameScope) => Promise<(tool: string) => boolean>} */
async function casbin({ tools: { allow, deny } }) {
  const sections = [
    "[request_definition]",
    "r = tool",
    "[policy_definition]",
    "p = tool, eft",
    "[matchers]",
    "m = r.tool == p.tool",
  ];
  const effect = ["[policy_effect]", "e = some(where (p.eft == allow)) && !some(where (p.eft == deny))"];
  const enforcer = await newEnforcer(newModelFromString([...sections, ...effect].join("\n")));
  await enforcer.addPolicies([...allow.map((tool) => [tool, "allow"]), ...deny.map((tool) => [tool, "deny"])]);
  return (tool) => !enforcer.enforceSync(tool);
}

/** @type {(scope: NameScope) => (tool: string) => boolean} */
function cedarParsedBeforehand({ tools: { allow, deny } }) {
  const rule = (effect, tools) =>
    `${effect}(principal, action in [${tools.map((tool) => `Action::"${tool}"`)}], resource);`;
  cedar.preparsePolicySet("scope", { staticPolicies: rule("permit", allow) + rule("forbid", deny) });
  const entity = { type: "Agent", id: "child" };
  const request = { principal: entity, resource: entity, context: {}, entities: [], preparsedPolicySetId: "scope" };
  return (id) =>
    cedar.statefulIsAuthorized({ ...request, action: { type: "Action", id } }).response.decision === "deny";
}

for (const [count, target] of [
  [8, 2],
  [64, 10],
  [1_024, 10],
  [10_000, 10],
]) {
  const scope = scopeOf(count);
  const { asked, refused } = questionsFor(scope);
  const call = openCall(scope, { callId: "bench" });
  const rivals = [
    { ...asking("plain JS", asked, (tool) => plainRefusal(scope, tool)), target },
    { ...asking("CASL", asked, casl(scope)), target: 2 },
    { ...asking("Casbin", asked, await casbin(scope)), target: 100 },
    { ...asking("Cedar", asked, cedarParsedBeforehand(scope)), target: 100 },
  ];
  await compare(`\`call.check\`, ${count} names`, {
    expected: refused,
    ours: asking("ours", asked, (tool) => call.check(tool)),
    rivals,
  });
  call.close();
}

for (const [count, target] of [
  [8, 0.5],
  [64, 1],
  [1_024, undefined],
]) {
  const scope = scopeOf(count);
  const { asked, refused } = questionsFor(scope);
  const [isUnchanged, verdicts] = [unchangedCheck(scope), verdictsOf(scope, asked)];
  await compare(`\`hostToolRefusal\`, ${count} names`, {
    expected: refused,
    ours: asking("ours", asked, (tool) => hostToolRefusal(scope, tool)),
    rivals: [
      { ...asking("plain JS", asked, (tool) => plainRefusal(scope, tool)), target },
      asking("floor: a reread and a lookup", asked, (tool) => isUnchanged() && verdicts.get(tool)),
    ],
  });
}
