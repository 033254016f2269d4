// A small hashline dialect: edits by line number, made safe by a tag of the text that the numbers refer to.
import { createHash } from "node:crypto";

export const GRAMMAR = `One section for each file, starting with the [path#TAG] line that view shows. Then any of:
PUT N.=M:   replace lines N to M with the +rows that follow (PUT N: for one line)
PUT >N:     insert the +rows that follow after line N (0 for the top)
CUT N.=M    remove lines N to M
MV path     move the file
REM         delete the file`;

/** Lines `from` up to but not including `to`, counted from 0, become `rows`. */
interface Splice {
  from: number;
  to: number;
  rows: string[];
}

export interface Section {
  file: string;
  tag: string;
  splices: Splice[];
  /** Where the file ends up; `null` deletes it. */
  destination: string | null;
}

export function tagOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 4).toUpperCase();
}

export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}

export function parsePatch(patch: string, resolve: (name: string) => string): Section[] {
  const sections: Section[] = [];
  let rows: string[] | undefined;
  for (const [index, line] of patch.split(/\r?\n/).entries()) {
    if (line === "") continue;
    if (rows && line.startsWith("+")) {
      rows.push(line.slice(1));
      continue;
    }
    rows = undefined;
    const [, name, tag] = /^\[(.+)#([\dA-F]{4})\]$/.exec(line) ?? [];
    const splice = parseSplice(line);
    const section = sections.at(-1);
    if (name && tag) {
      sections.push({ file: resolve(name), tag, splices: [], destination: resolve(name) });
    } else if (section && splice) {
      section.splices.push(splice);
      if (line.startsWith("PUT")) rows = splice.rows;
    } else if (section && section.destination === section.file && /^(REM|MV .+)$/.test(line)) {
      section.destination = line === "REM" ? null : resolve(line.slice("MV ".length));
    } else {
      throw new Error(`line ${index + 1} of the patch is not understood here: ${line}`);
    }
  }
  if (sections.length === 0) throw new Error("the patch has no [path#TAG] section");
  return sections;
}

function parseSplice(line: string): Splice | undefined {
  const [, after] = /^PUT >(\d+):$/.exec(line) ?? [];
  if (after) return { from: Number(after), to: Number(after), rows: [] };
  const [, first, last = first] = /^PUT (\d+)(?:\.=(\d+))?:$/.exec(line) ?? /^CUT (\d+)(?:\.=(\d+))?$/.exec(line) ?? [];
  const [from, to] = [Number(first) - 1, Number(last)];
  return from >= 0 && from < to ? { from, to, rows: [] } : undefined;
}

export function applySection({ file, tag, splices }: Section, text: string): string {
  if (tagOf(text) !== tag) throw new Error(`${file} is not the text tagged ${tag}; view it again`);
  if (splices.length === 0) return text;
  const lines = linesOf(text);
  const parts: string[][] = [];
  let next = 0;
  for (const { from, to, rows } of splices.toSorted((one, other) => one.from - other.from || one.to - other.to)) {
    if (from < next || to > lines.length) throw new Error(`the ranges for ${file} overlap, or run past its end`);
    parts.push(lines.slice(next, from), rows);
    next = to;
  }
  const edited = [...parts, lines.slice(next)].flat();
  return edited.join("\n") + (edited.length > 0 && (text === "" || text.endsWith("\n")) ? "\n" : "");
}
