import type * as Addon from "../index.js";
import { KernelToolError, messageOf } from "./errors.js";

let whyMissing = "";

function load(): typeof Addon | undefined {
  try {
    const loaded: typeof Addon = require("../index.js");
    const { version }: { version: string } = require("../package.json");
    if (loaded.version() === version) return loaded;
    whyMissing = `the binary is version ${loaded.version()}, and the package is version ${version}`;
  } catch (error) {
    whyMissing = messageOf(error);
  }
  return undefined;
}

/** The native addon, where it loaded. */
export const addon: typeof Addon | undefined = load();

/** The native addon, or a `tools_unavailable` error that says why it is missing. */
export function requireAddon(): typeof Addon {
  if (addon) return addon;
  throw new KernelToolError(
    "tools_unavailable",
    `invoke-scope has no native binary for ${process.platform}-${process.arch}: ${whyMissing}. Reinstall it with its optional dependencies.`,
  );
}
