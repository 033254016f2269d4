import assert from "node:assert/strict";
import { test } from "node:test";
import { SLOW } from "./support/kernel.mjs";
import { outputOf } from "./support/program.mjs";

test("the root entry loads nothing of the kernel or the binding", SLOW, () => {
  const { root, all } = JSON.parse(outputOf("__test__/support/loaded-modules.cjs"));
  const foldersOf = (files) => [...new Set(files.flatMap((file) => /^(\w+)[\\/]/.exec(file)?.[1] ?? []))].sort();
  assert.deepEqual([foldersOf(root), foldersOf(all)], [[], ["binding", "kernel"]]);
  assert.ok(root.includes("index.js"));
});
