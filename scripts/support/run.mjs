// Running other programs.
import { spawnSync } from "node:child_process";

/** @typedef {{ cwd?: string, env?: Record<string, string | undefined> }} Options `env` adds to the environment. */

/** @type {(command: string[], options: Options, stdout: "pipe" | 2) => string} */
function spawn([program = "", ...args], { cwd, env }, stdout) {
  // On Windows npm is a batch file, which only a shell can start.
  const shell = process.platform === "win32" && program === "npm";
  const result = spawnSync(program, shell ? args.map((arg) => `"${arg}"`) : args, {
    cwd,
    env: { ...process.env, ...env },
    shell,
    encoding: "utf8",
    stdio: ["ignore", stdout, 2],
  });
  if (result.status === 0) return result.stdout;
  const cause = result.error?.message ?? `exit ${result.status ?? result.signal}`;
  throw new Error(`${[program, ...args].join(" ")}: ${cause}\n${result.stdout ?? ""}`);
}

/** Throws if it fails. Its output goes to stderr, which leaves stdout to the script's own result.
 * @type {(command: string[], options?: Options) => void} */
export function run(command, options = {}) {
  spawn(command, options, 2);
}

/** What it prints. Throws if it fails. @type {(command: string[], options?: Options) => string} */
export function outputOf(command, options = {}) {
  return spawn(command, options, "pipe").trim();
}
