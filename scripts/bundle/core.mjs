// The modules of the root entry as one file, `dist/core.js`: finding and reading each costs more than running it.
import { writeFileSync } from "node:fs";
import { link, redirect, requireLinked } from "./link.mjs";

const ENTRY = "dist/index.js";
/** Needed only on failure. */
const LAZY = "dist/load-failure.js";

/** @type {(file: string) => string} */
const fromCore = (file) => `require("./core.js")(${JSON.stringify(file)})`;

/** @type {() => void} */
export function bundleCore() {
  /** @type {Map<string, string>} */
  const modules = new Map();

  /** @type {(file: string) => string | undefined} */
  function add(file) {
    if (!/^dist\/[^/]+$/.test(file) || file === LAZY) return undefined;
    if (!modules.has(file)) modules.set(file, "").set(file, redirect(file, add));
    return requireLinked(file);
  }

  // The entry keeps its own file, where Node reads the names of its exports.
  const entry = redirect(ENTRY, (file) => add(file) && fromCore(file));
  writeFileSync(ENTRY, entry);
  writeFileSync("dist/core.js", `${link(modules)}module.exports = requireLinked;\n`);
  // The kernel and the binding must get the same instances.
  for (const file of modules.keys()) writeFileSync(file, `module.exports = ${fromCore(file)};\n`);
}
