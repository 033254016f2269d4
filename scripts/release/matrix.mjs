// Prints the release workflow's matrix: each target, and the GitHub runner of its system and processor.
import { TARGETS } from "../support/project.mjs";

/** @type {Record<string, string>} */
const RUNNERS = {
  "linux-x64": "ubuntu-24.04",
  "linux-arm64": "ubuntu-24.04-arm",
  "darwin-x64": "macos-15-intel",
  "darwin-arm64": "macos-15",
  "win32-x64": "windows-2025",
  "win32-arm64": "windows-11-arm",
};

const include = TARGETS.map((target) => {
  const runner = RUNNERS[`${target.platform}-${target.arch}`];
  if (!runner) throw new Error(`No runner is known for ${target.name}`);
  return { ...target, runner };
});
console.log(JSON.stringify({ include }));
