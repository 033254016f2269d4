// Cells run one at a time, in the order given.
import { randomUUID } from "node:crypto";
import type { CellResult } from "./frames.js";
import { toWire } from "./wire-error.js";

interface Cell {
  readonly id: string;
  readonly code: string;
  readonly result: Promise<CellResult>;
  settle(result: CellResult): void;
  /** Once set, the cell fails with it, even if it catches the interruption. */
  interruption?: Error;
}

export class CellQueue {
  readonly #waiting = new Set<Cell>();
  #active: Cell | undefined;

  constructor(private readonly start: (cellId: string, code: string) => void) {}

  add(code: string): Promise<CellResult> {
    let settle!: Cell["settle"];
    const result = new Promise<CellResult>((resolve) => {
      settle = resolve;
    });
    this.#waiting.add({ id: randomUUID(), code, result, settle });
    this.advance();
    return result;
  }

  advance(): void {
    const [next] = this.#waiting;
    if (this.#active !== undefined || next === undefined) return;
    this.#waiting.delete(next);
    this.#active = next;
    this.start(next.id, next.code);
  }

  finish(cellId: string, result: CellResult): void {
    if (this.#active?.id !== cellId) return;
    this.#settleActive(result);
    this.advance();
  }

  /** The result of the cell that is running, if one is. */
  interrupt(error: Error): Promise<CellResult> | undefined {
    if (this.#active !== undefined) this.#active.interruption ??= error;
    return this.#active?.result;
  }

  failActive(error: Error): void {
    this.#settleActive(failure(error));
  }

  failWaiting(error: Error): void {
    for (const cell of this.#waiting) cell.settle(failure(error));
    this.#waiting.clear();
  }

  #settleActive(result: CellResult): void {
    const cell = this.#active;
    this.#active = undefined;
    cell?.settle(cell.interruption === undefined ? result : failure(cell.interruption));
  }
}

export function failure(error: Error): CellResult {
  return { ok: false, error: toWire(error) };
}
