import fs from "node:fs";
import path from "node:path";
import { inScratch } from "./scratch.mjs";

/** Windows refuses a symlink without a privilege, and Wine reports success but makes none. */
const canSymlink = await inScratch({ file: "" }, (root) => {
  try {
    fs.symlinkSync("file", path.join(root, "link"));
    return fs.lstatSync(path.join(root, "link")).isSymbolicLink();
  } catch {
    return false;
  }
});

export const NEEDS_SYMLINKS = { skip: !canSymlink && "symlinks cannot be made here" };
