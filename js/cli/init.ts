import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { requireAddon } from "../core/addon.js";
import { PROJECT_FILE } from "../policy/places.js";
import { oneLine } from "../policy/text.js";
import type { PolicyProblem } from "../policy/types.js";
import { type Command, STATUS } from "./command.js";
import { fail, paint, print, printJson } from "./output.js";
import { STARTER } from "./starter.js";

/** `Translation` of `src/policy/claude/mod.rs`. */
interface Translation {
  readonly text: string;
  readonly notes: readonly { readonly list: string; readonly rule: string; readonly outcome: string }[];
  readonly wider: readonly string[];
}

type Translated = { readonly Ok: Translation } | { readonly Err: PolicyProblem };

const SCHEMA = "./node_modules/invoke-scope/policy.schema.json";

export const init: Command = {
  options: ["from"],
  operands: 0,
  usage: "To translate the settings of Claude Code, write `invoke-scope init --from FILE`.",
  run({ from, json }) {
    const result = from === undefined ? { Ok: { text: STARTER, notes: [], wider: [] } } : translate(from);
    if ("Err" in result) return fail([{ ...result.Err, file: from }], json);
    const [{ text, ...findings }, file] = [result.Ok, resolve(PROJECT_FILE)];
    try {
      // An editor complains of a schema that it cannot find.
      const withSchema = existsSync(SCHEMA) ? text.replace(/^\{$/m, `{\n  "$schema": "${SCHEMA}",`) : text;
      writeFileSync(file, withSchema, { flag: "wx" });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      return fail([{ file, severity: "error", message: "exists already; edit it, or move it away first" }], json);
    }
    if (json) printJson({ file, ...findings });
    else print(`Wrote ${oneLine(file)}. It applies from the next session, or after /scope.`, ...linesOf(findings));
    return STATUS.ok;
  },
};

function translate(source: string): Translated {
  return JSON.parse(requireAddon().translateSettings(resolve(source), process.cwd(), homedir()));
}

function linesOf({ notes, wider }: Omit<Translation, "text">): string[] {
  const section = (heading: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : ["", paint("yellow", heading), ...lines.map((line) => `  ${line}`)];
  const inexact = notes.flatMap(({ list, rule, outcome }) => [
    `${paint("dim", list)} ${oneLine(rule)}`,
    `  ${oneLine(outcome)}`,
  ]);
  return [
    ...section("These could not be carried over exactly:", inexact),
    ...section("In these ways the policy permits more than Claude Code:", wider),
  ];
}
