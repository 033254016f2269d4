// Turns the binaries in `target/binaries` into the tarballs of a release, in `target/stage`. It publishes nothing.
//   node scripts/release/stage.mjs [--repository https://host/owner/name]
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { BINARIES, MANIFEST, ROOT, TARGETS } from "../support/project.mjs";
import { run } from "../support/run.mjs";
import { releaseFaults } from "./faults.mjs";
import { packPlatform, packRoot } from "./pack.mjs";

/** @type {() => string[]} */
function versionFaults() {
  const crate = /^version = "(.*)"/m.exec(fs.readFileSync(path.join(ROOT, "Cargo.toml"), "utf8"))?.[1];
  return crate === MANIFEST.version ? [] : [`Cargo.toml is version ${crate}, and package.json ${MANIFEST.version}`];
}

/** @type {(target: import("../support/project.mjs").Target) => string[]} */
function binaryFaults(target) {
  const file = path.join(BINARIES, target.binary);
  const faults = fs.existsSync(file) ? releaseFaults(file, target) : ["it is missing; `npm run cross` builds it"];
  return faults.map((fault) => `${path.relative(ROOT, file)}: ${fault}`);
}

const { repository } = parseArgs({ options: { repository: { type: "string" } } }).values;
const stage = path.join(ROOT, "target", "stage");
// Tarballs of an earlier run must not pass for this one's.
fs.rmSync(stage, { recursive: true, force: true });

const faults = [...versionFaults(), ...TARGETS.flatMap(binaryFaults)];
if (faults.length > 0) {
  console.error(`Nothing was staged.\n${faults.join("\n")}`);
  process.exit(1);
}

// tsc leaves the output of a source file that is gone.
fs.rmSync(path.join(ROOT, "dist"), { recursive: true, force: true });
run(["npm", "run", "--silent", "build:js"], { cwd: ROOT });

const platforms = { out: path.join(stage, "platforms"), repository };
const packed = [
  ...TARGETS.map((target) => packPlatform(target, path.join(BINARIES, target.binary), platforms)),
  packRoot({ out: stage, repository }),
];
for (const { tarball } of packed) console.log(path.relative(ROOT, tarball));
