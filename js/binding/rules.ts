// Where a guard gets its rules: from one scope, or from policy files.
import type { StoredCall, ToolUse } from "../core/call.js";
import type { Ruling } from "../core/ruling.js";
import type { ExtensionApi, ExtensionContext, ToolInfo } from "./host.js";

/** The rules of one agent session. */
export interface SessionRules {
  readonly call: StoredCall;
  /** Whether the user wants nothing refused yet, so that a tool from the wrong source runs too. */
  readonly onlyReports?: boolean;
  needsProjection(tool: string): boolean;
  /** Hears each final verdict, before the tool runs. */
  record?(tool: string, use: ToolUse, ruling: Ruling, facts: { asked: boolean }): Promise<void> | undefined;
}

/** Blocks a call with its message as the whole reason. */
export class BlockedError extends Error {}

export interface RuleSource {
  /** Whether it is known that there are no rules. That spares listing the tools, which is slow on omp. */
  isEmpty?(ctx: ExtensionContext): boolean;
  /** `undefined` if nothing is to be refused. A throw blocks the call. */
  rulesFor(ctx: ExtensionContext, sessionId: string, tools: readonly ToolInfo[]): SessionRules | undefined;
}

/** Enough for a first check as a session starts. To list all its tools, omp renders the description of each. */
export function activeTools(pi: ExtensionApi): ToolInfo[] {
  return pi.getActiveTools().map((name) => ({ name }));
}

/** The names of a host's tools. An MCP server's arrive late, and may go again. */
export class ToolNames {
  names: readonly string[] | undefined;

  /** Whether `tools` differ from those that it was given last. */
  update(tools: readonly ToolInfo[]): boolean {
    const { names } = this;
    if (names?.length === tools.length && tools.every(({ name }, index) => name === names[index])) return false;
    this.names = tools.map(({ name }) => name);
    return true;
  }
}
