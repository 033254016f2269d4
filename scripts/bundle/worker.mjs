// The kernel's worker, and all that it requires, as one string. A user's bundler carries that along like any module,
// whereas it cannot see a file that only `new Worker` names.
import { writeFileSync } from "node:fs";
import { link, read, redirect, requireLinked } from "./link.mjs";

/** @type {() => void} */
export function bundleWorker() {
  const { version, napi } = JSON.parse(read("package.json"));
  const modules = new Map([
    // The worker cannot search for the addon, so it is told where it is.
    ["index.js", 'module.exports = require(require("node:worker_threads").workerData.addonFile);'],
    ["package.json", `module.exports = ${JSON.stringify({ version, napi })};`],
  ]);

  /** @type {(file: string) => string} */
  function add(file) {
    // The empty body holds its place, in case modules require each other.
    if (!modules.has(file)) modules.set(file, "").set(file, redirect(file, add));
    return requireLinked(file);
  }

  const start = add("dist/kernel/worker.js");
  // The outer function keeps these names out of the globals that cells see.
  const source = `(() => {\n${link(modules)}${start};\n})();`;
  writeFileSync("dist/kernel/worker-source.js", `module.exports = ${JSON.stringify(source)};\n`);
}
