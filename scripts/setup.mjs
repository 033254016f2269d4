// Installs and builds whatever a fresh clone lacks, so that `npm start` and `npm test` need no step before them.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";

/** @type {(file: string) => number} */
const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
// Their output goes to stderr, which leaves stdout to the command that was asked for.
/** @type {(command: string) => unknown} */
const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) run("npm ci --include=dev");
run("npm run --silent build");
