import type { ExtensionContext } from "./host.js";

/** Tells the person at the keyboard. A line on stderr would draw over the host's interface, where it has one. */
export function warn(ctx: ExtensionContext | undefined, message: string): void {
  try {
    if (ctx?.hasUI && ctx.ui) {
      ctx.ui.notify(message, "error");
      return;
    }
  } catch {
    // pi's context throws once its session is replaced.
  }
  process.emitWarning(message);
}
