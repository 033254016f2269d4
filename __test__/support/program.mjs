import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** What a program of this repository prints under the current runtime. Throws if it fails. */
export function outputOf(file) {
  return execFileSync(process.execPath, [fileURLToPath(new URL(`../../${file}`, import.meta.url))], {
    encoding: "utf8",
  });
}
