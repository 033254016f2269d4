// The one normaliser. A tool's `project` and its `execute` both start here, so they cannot read a call differently.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expandScope } from "invoke-scope";
import { parsePatch, type Section } from "./hashline.ts";

export type Command =
  | { op: "write"; file: string; content: string }
  | { op: "edit"; file: string; find: string; replacement: string; everywhere: boolean }
  | { op: "patch"; sections: Section[] }
  | { op: "replace"; roots: string[]; find: string; replacement: string }
  | { op: "undo"; change: number };

/** What a tool may be asked besides a command of the engine. */
export type Request = Command | { op: "view"; file: string } | { op: "native" };

export type Normaliser = (input: unknown, cwd: string) => Request;

export const normalise = {
  view: (input, cwd) => ({ op: "view", file: resolve(pathOf(input), cwd) }),

  write(input, cwd) {
    const name = pathOf(input);
    if (isHostUrl(name)) return { op: "native" };
    return { op: "write", file: resolve(name, cwd), content: text(input, "content") };
  },

  edit: (input, cwd) => ({
    op: "edit",
    file: resolve(pathOf(input), cwd),
    find: filledText(input, "oldString"),
    replacement: text(input, "newString"),
    everywhere: field(input, "replaceAll") === true,
  }),

  patch: (input, cwd) => ({ op: "patch", sections: parsePatch(text(input, "patch"), (name) => resolve(name, cwd)) }),

  replace(input, cwd) {
    const entries = field(input, "paths");
    if (!Array.isArray(entries) || entries.length === 0) throw new Error("paths must list a file or a folder");
    // A glob expands to its root folder, where this engine would change every file.
    const glob = entries.find((entry) => /[*?[{]/.test(entry) && !fs.existsSync(resolve(entry, cwd)));
    if (glob) throw new Error(`paths takes files and folders, and ${glob} is a glob`);
    const scope = expandScope(entries, { cwd });
    if (scope.kind === "unknown") throw new Error(scope.reason);
    return {
      op: "replace",
      roots: scope.paths,
      find: filledText(input, "find"),
      replacement: text(input, "replacement"),
    };
  },

  undo(input) {
    const change = field(input, "change");
    if (typeof change !== "number") throw new Error("change must be the number of an earlier change");
    return { op: "undo", change };
  },
} satisfies Record<string, Normaliser>;

function field(input: unknown, name: string): unknown {
  return (input as Record<string, unknown> | null | undefined)?.[name] ?? undefined;
}

function text(input: unknown, name: string): string {
  const value = field(input, name);
  if (typeof value !== "string") throw new Error(`${name} must be a string`);
  return value;
}

function filledText(input: unknown, name: string): string {
  const value = text(input, name);
  if (value === "") throw new Error(`${name} must not be empty`);
  return value;
}

/** Models often write `filePath`, an alias that a policy parsing the arguments by itself would miss. */
function pathOf(input: unknown): string {
  const [plain, alias] = [field(input, "path"), field(input, "filePath")];
  if (plain && alias && plain !== alias) throw new Error("path and filePath disagree; give only one");
  return filledText(input, plain || !alias ? "path" : "filePath");
}

function isHostUrl(name: string): boolean {
  return /^(?!file:)[a-z][a-z\d+.-]+:\/\//.test(name);
}

function resolve(name: string, cwd: string): string {
  if (isHostUrl(name)) throw new Error(`${name} is not a file`);
  if (name.startsWith("file://")) return fileURLToPath(name);
  return name === "~" || name.startsWith("~/") ? path.join(os.homedir(), name.slice(1)) : path.resolve(cwd, name);
}
