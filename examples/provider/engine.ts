// Edits in two steps: `preflight` works out every file's new bytes and changes nothing, and `apply` writes them.
import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import type { Envelope } from "invoke-scope/binding";
import type { Command } from "./arguments.ts";
import { applySection, type Section } from "./hashline.ts";

/** `null` stands for no file. */
export interface Step {
  file: string;
  before: Buffer | null;
  after: Buffer | null;
}

export class Engine {
  /** The changes that each issuer has made. Nobody can undo another's. */
  readonly #histories = new Map<string, Step[][]>();

  preflight(command: Command, issuer: Envelope): Step[] {
    switch (command.op) {
      case "write":
        return [{ file: command.file, before: bytesOf(command.file), after: Buffer.from(command.content) }];
      case "edit":
        return [planEdit(command)];
      case "patch":
        return planPatch(command.sections);
      case "replace":
        return planReplace(command);
      case "undo":
        return planUndo(this.#historyOf(issuer)[command.change - 1], command.change);
    }
  }

  apply(command: Command, issuer: Envelope): { change: number; steps: Step[] } {
    const steps = this.preflight(command, issuer);
    // Writes come first, so that a move which fails half-way loses nothing.
    for (const { file, after } of steps) {
      if (after === null) continue;
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, after);
    }
    for (const { file, after } of steps) if (after === null) fs.rmSync(file);
    const history = [...this.#historyOf(issuer), steps];
    this.#histories.set(keyOf(issuer), history);
    return { change: history.length, steps };
  }

  #historyOf(issuer: Envelope): readonly Step[][] {
    return this.#histories.get(keyOf(issuer)) ?? [];
  }
}

function keyOf({ sessionId, workerId }: Envelope): string {
  return JSON.stringify([sessionId, workerId]);
}

function bytesOf(file: string): Buffer | null {
  const found = fs.statSync(file, { throwIfNoEntry: false });
  if (found && !found.isFile()) throw new Error(`${file} is not a regular file`);
  return found ? fs.readFileSync(file) : null;
}

export function readText(file: string): string {
  const bytes = bytesOf(file);
  if (bytes === null || !isUtf8(bytes)) throw new Error(`${file} ${bytes ? "is not text" : "does not exist"}`);
  return bytes.toString();
}

function planEdit({ file, find, replacement, everywhere }: Command & { op: "edit" }): Step {
  const text = readText(file);
  const pieces = text.split(find);
  if (pieces.length === 1) throw new Error(`oldString is not in ${file}`);
  if (pieces.length > 2 && !everywhere) throw new Error(`oldString is in ${file} more than once; set replaceAll`);
  return { file, before: Buffer.from(text), after: Buffer.from(pieces.join(replacement)) };
}

function planPatch(sections: readonly Section[]): Step[] {
  const steps = sections.flatMap((section): Step[] => {
    const { file, destination } = section;
    const text = readText(file);
    const [before, after] = [Buffer.from(text), Buffer.from(applySection(section, text))];
    if (destination === file) return [{ file, before, after }];
    const removal = { file, before, after: null };
    if (destination === null) return [removal];
    if (bytesOf(destination)) throw new Error(`${destination} already exists`);
    return [removal, { file: destination, before: null, after }];
  });
  if (new Set(steps.map((step) => step.file)).size < steps.length) throw new Error("the patch names a file twice");
  return steps;
}

function planReplace({ roots, find, replacement }: Command & { op: "replace" }): Step[] {
  return [...new Set(roots.flatMap(filesUnder))].flatMap((file) => {
    const before = fs.readFileSync(file);
    if (!before.includes(find) || !isUtf8(before)) return [];
    return [{ file, before, after: Buffer.from(before.toString().split(find).join(replacement)) }];
  });
}

/** Follows no symlink beneath `root`: one could lead out of the subtree that was projected. */
function filesUnder(root: string): string[] {
  const found = fs.statSync(root);
  if (!found.isDirectory()) return found.isFile() ? [root] : [];
  const entries = fs.readdirSync(root, { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isSymbolicLink() ? [] : filesUnder(path.join(root, entry.name))));
}

function planUndo(steps: readonly Step[] | undefined, change: number): Step[] {
  if (!steps) throw new Error(`this session has made no change ${change}`);
  return steps.map(({ file, before, after }) => {
    const now = bytesOf(file);
    if (now && after ? !now.equals(after) : now !== after)
      throw new Error(`${file} has changed since change ${change}`);
    return { file, before: after, after: before };
  });
}
