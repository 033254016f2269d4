// The checkout, and its targets as `napi.targets` of package.json lists them.
import { readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseTriple } from "@napi-rs/cli";

/**
 * @typedef {object} Target
 * @property {string} triple Rust's name for it: `x86_64-unknown-linux-gnu`
 * @property {string} name npm's name for it: `linux-x64-gnu`
 * @property {string} platform as in `process.platform`
 * @property {string} arch as in `process.arch`
 * @property {string | null} abi
 * @property {string} binary the name of its `.node` file
 */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** Where the binaries of a release are gathered. */
export const BINARIES = path.join(ROOT, "target", "binaries");

/** @type {(file: string) => any} */
export const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

export const MANIFEST = readJson(path.join(ROOT, "package.json"));

/** @type {Target[]} */
export const TARGETS = MANIFEST.napi.targets.map((/** @type {string} */ triple) => {
  const { platformArchABI: name, platform, arch, abi } = parseTriple(triple);
  return { triple, name, platform, arch, abi, binary: `${MANIFEST.napi.binaryName}.${name}.node` };
});

/** The targets of these names, or all when there is none. @type {(names: string[]) => Target[]} */
export function targetsNamed(names) {
  if (names.length === 0) return TARGETS;
  return names.map((name) => {
    const target = TARGETS.find((each) => each.name === name);
    if (target) return target;
    throw new Error(`${name} is not one of ${TARGETS.map((each) => each.name).join(", ")}`);
  });
}
