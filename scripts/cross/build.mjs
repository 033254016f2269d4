// Builds the targets named, or all, into `target/binaries`. Runs on Linux.
//   node scripts/cross/build.mjs [linux-arm64-musl ...]
import path from "node:path";
import { ROOT, targetsNamed } from "../support/project.mjs";
import { buildAddon } from "./compile.mjs";

for (const target of targetsNamed(process.argv.slice(2))) console.log(path.relative(ROOT, buildAddon(target)));
