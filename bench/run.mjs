// Prints the rows of `bench/rows`, or of the files named, for the runtime that runs this script.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { HEADER } from "./measure.mjs";

const folder = new URL("rows/", import.meta.url);
const asked = process.argv.slice(2).map((name) => `${name}.mjs`);
const runtime = process.versions.bun ? `Bun ${process.versions.bun}` : `Node ${process.versions.node}`;

console.log(
  `\n${runtime}, ${cpus().length} cores of ${cpus()[0]?.model}. A ratio above 1x means that ours is faster.\n\n${HEADER}`,
);
// A process for each file, so that no row inherits another's compiled code or garbage.
for (const file of asked.length ? asked : readdirSync(folder).sort()) {
  const { status } = spawnSync(process.execPath, [fileURLToPath(new URL(file, folder))], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
