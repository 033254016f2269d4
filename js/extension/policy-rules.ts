// The rules of the extension: the policy files as they were when the session started, or at the last `/scope`.
import { type ExtensionApi, type ExtensionContext, hook, type ToolInfo } from "../binding/host.js";
import type { Notices } from "../binding/notices.js";
import { activeTools, BlockedError, type RuleSource, type SessionRules, ToolNames } from "../binding/rules.js";
import { SESSION_STARTS, Sessions } from "../binding/sessions.js";
import type { Host } from "../core/projection.js";
import { formatProblem, loadPolicy, NO_POLICY, type Policy } from "../policy/index.js";

/** One reading of the files, for one folder. */
interface Reading {
  readonly cwd: string;
  readonly policy: Policy;
}

/**
 * By folder, the policy that the main agent of this process obeys. Its subagents take that over, since the files may be
 * gone by the time that they start: `git stash -u` is enough.
 */
const ofMainAgents = new Map<string, Policy>();

export class PolicyRules implements RuleSource {
  readonly #sessions: Sessions<SessionRules & { close(): void }>;
  readonly #tools = new ToolNames();
  #reading: Reading | undefined;
  /** Why every call is blocked. A tool that is registered late may show that a deny is misspelt. */
  #blocked: string | undefined;

  constructor(
    pi: ExtensionApi,
    private readonly host: Host,
    private readonly notices: Notices,
  ) {
    this.#sessions = new Sessions(pi);
    for (const event of SESSION_STARTS) {
      hook(pi, event, (_, ctx) => void this.#tell(ctx, this.reload(ctx, activeTools(pi))));
    }
  }

  /** Reads the files again. If they say the same, budgets and the user's answers stay as they are. */
  reload(ctx: ExtensionContext, tools: readonly ToolInfo[]): Policy {
    const { cwd } = ctx;
    this.#tools.update(tools);
    const isSubagent = subagentOf(ctx) !== undefined;
    const policy = (isSubagent ? ofMainAgents.get(cwd) : undefined) ?? this.#load(cwd);
    if (!isSubagent) ofMainAgents.set(cwd, policy);
    this.#blocked = policy.blocked;
    const before = this.#reading;
    const isSame = before?.cwd === cwd && JSON.stringify(before.policy.files) === JSON.stringify(policy.files);
    if (!isSame) this.#sessions.closeAllBut(undefined);
    this.#reading = { cwd, policy };
    return policy;
  }

  isEmpty({ cwd }: ExtensionContext): boolean {
    return this.#reading?.cwd === cwd && this.#reading.policy.files.length === 0 && this.#blocked === undefined;
  }

  rulesFor(ctx: ExtensionContext, sessionId: string, tools: readonly ToolInfo[]): SessionRules | undefined {
    const policy = this.#policyFor(ctx, tools);
    if (this.#blocked !== undefined) throw new BlockedError(this.#blocked);
    if (policy.files.length === 0) return undefined;
    return this.#sessions.of(sessionId, () => {
      const session = policy.open({ id: sessionId, agent: subagentOf(ctx) });
      return {
        call: session.call,
        onlyReports: policy.files.every(({ mode }) => mode === "report"),
        needsProjection: (tool) => session.needsProjection(tool),
        record: (...verdict) => {
          const recorded = session.record(...verdict);
          if (session.logFailure !== undefined) this.notices.once(ctx, session.logFailure, "warning");
          return recorded;
        },
        close: () => session.close(),
      };
    });
  }

  #policyFor(ctx: ExtensionContext, tools: readonly ToolInfo[]): Policy {
    const reading = this.#reading;
    const hasOtherTools = this.#tools.update(tools);
    if (reading?.cwd !== ctx.cwd || (hasOtherTools && reading.policy.blocked !== undefined)) {
      return this.#tell(ctx, this.reload(ctx, tools));
    }
    if (hasOtherTools) {
      // The files are only checked against the new tools. The rules stay those that the session started with.
      const checked = this.#load(ctx.cwd);
      this.#blocked = checked.blocked;
      this.#tellProblems(ctx, checked);
    }
    return reading.policy;
  }

  #load(cwd: string): Policy {
    return loadPolicy(cwd, { host: this.host, knownTools: this.#tools.names });
  }

  #tell(ctx: ExtensionContext, policy: Policy): Policy {
    this.#tellProblems(ctx, policy);
    if (policy.blocked === undefined && policy.files.length === 0) this.notices.once(ctx, NO_POLICY, "info");
    return policy;
  }

  #tellProblems(ctx: ExtensionContext, { problems, blocked }: Policy): void {
    this.notices.each(ctx, problems.filter(({ severity }) => severity === "warning").map(formatProblem), "warning");
    if (blocked !== undefined) this.notices.once(ctx, `${blocked}\nThen run /scope.`, "error");
  }
}

/** The name of the subagent's definition. omp starts the entries of a subagent's session, and of no other, with it. */
function subagentOf({ sessionManager }: ExtensionContext): string | undefined {
  const entries = (sessionManager as { getEntries?(): readonly { type: string; agent?: unknown }[] }).getEntries?.();
  const name = entries?.find(({ type }) => type === "session_init")?.agent;
  return typeof name === "string" ? name : undefined;
}
