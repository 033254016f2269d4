// The steps of an inspection, which `inspectTools` and `guardTools` share.
import type { LiveSource, ToolSources } from "../../index.js";
import { addon, requireAddon } from "../core/addon.js";
import { DEFAULT_TIMEOUT_MS, withDeadline } from "../core/deadline.js";
import { messageOf } from "../core/errors.js";
import { requireMethods, requireText } from "../core/options.js";
import { type Host, type Projection, project, unknown } from "../core/projection.js";
import type { Ruling } from "../core/ruling.js";
import type { GivenProjection } from "../core/types.js";
import { type Envelope, envelopeOf } from "./envelope.js";
import { inFull, knownFieldsOf } from "./given-projection.js";
import { type Heard, shakeHands } from "./handshake.js";
import { type ExtensionApi, type ExtensionContext, hook, hostOf, type ToolCallEvent, type ToolInfo } from "./host.js";
import { sourcePath } from "./source.js";
import { type Binding, type Capability, type Channels, channelsOf } from "./wire.js";

export interface InspectorOptions {
  /** Whose built-in tools these are. pi and omp are detected. */
  readonly host?: Host;
  readonly channel?: string;
  /** The entry files of the providers to accept, as paths or file URLs. Without it, any provider is. */
  readonly trust?: readonly (string | URL)[];
  /** How long a provider's `project` may take. 10 seconds by default. */
  readonly timeoutMs?: number;
}
export const INSPECTOR_OPTIONS: readonly string[] = ["host", "channel", "trust", "timeoutMs"];

export interface Inspection {
  readonly provenance: "builtin" | "bound" | "unbound" | "mismatch";
  /** What a bound tool claims, or what this call of a built-in uses. It grants nothing. */
  readonly capabilities: readonly Capability[];
  readonly projection: Projection;
}

/** `Identity` of `src/provenance/identity.rs`, with the source that it was made from and its verdict. */
export type Identity = { live: LiveSource; ruling?: Ruling } & (
  | { provenance: "builtin" }
  | { provenance: "bound"; capabilities: Capability[]; kinds: unknown[]; reply: number; project: Binding["project"] }
  | { provenance: "unbound"; reason: string; impostor: boolean; claimed: boolean }
  | { provenance: "mismatch"; reason: string }
);

export interface ToolCall {
  readonly tool: string;
  readonly input: unknown;
  readonly issuer: Envelope;
}

export function toolCallOf(event: ToolCallEvent, ctx: ExtensionContext): ToolCall {
  return { tool: requireText(event?.toolName, "event.toolName"), input: event.input, issuer: envelopeOf(ctx) };
}

function identityOf(live: LiveSource, json: string): Identity {
  const { identity, ruling } = JSON.parse(json);
  return { live, ruling, ...identity };
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class Consumer {
  readonly #pi: ExtensionApi;
  readonly host: Host;
  readonly #channels: Channels;
  readonly timeoutMs: number;
  readonly #sources: () => ToolSources;
  /** Rust's answers for built-in and bound tools. One holds while the tool's source and all replies stay the same. */
  readonly #identities = new Map<string, Identity>();
  #lastHeard: Heard | undefined;

  constructor(pi: ExtensionApi, { host: given, channel, trust, timeoutMs = DEFAULT_TIMEOUT_MS }: InspectorOptions) {
    requireMethods(pi, "pi", ["on", "getAllTools"]);
    requireMethods(pi.events, "pi.events", ["on", "emit"]);
    if (typeof timeoutMs !== "number" || !(timeoutMs > 0 && timeoutMs <= LONGEST_TIMER_MS)) {
      throw new TypeError(`options.timeoutMs must be a number above 0, and at most ${LONGEST_TIMER_MS}`);
    }
    if (trust !== undefined && !Array.isArray(trust)) throw new TypeError("options.trust must be an array");
    const trusted = trust && Array.from(trust, (source, index) => sourcePath(source, `options.trust[${index}]`));
    const host = hostOf(pi, given);
    this.#pi = pi;
    this.host = host;
    this.#channels = channelsOf(channel);
    this.timeoutMs = timeoutMs;
    let sources: ToolSources | undefined;
    // Without the binary each inspection fails. To throw here would unload the extension, and with it the policy.
    this.#sources = () => (sources ??= new (requireAddon().ToolSources)(host, trusted));
    if (!addon) return;
    try {
      this.#sources();
    } catch (error) {
      throw new TypeError(`options.${messageOf(error)}`);
    }
    // So that a tool which is taken over before its first call is still known to have had a provider.
    hook(pi, "agent_start", (_, ctx) => this.#sources().learn(this.#shakeHands(envelopeOf(ctx))));
  }

  /** Shakes hands anew each time, so that there is nothing to go stale when a session or a provider changes. */
  identify({ tool, issuer }: ToolCall, tools = this.#pi.getAllTools()): Identity {
    const live = liveSource(tool, tools);
    let identity = this.#identities.get(tool);
    if (identity !== undefined && !isSameSource(identity.live, live)) identity = undefined;
    if (identity?.provenance === "builtin") return identity;
    if (identity === undefined && requireAddon().isBuiltin(live))
      return this.#keep(tool, { live, provenance: "builtin" });

    const heard = this.#shakeHands(issuer);
    if (identity?.provenance !== "bound" || !this.#identities.has(tool)) {
      identity = identityOf(live, this.#sources().identify(tool, live, heard));
      if (identity.provenance !== "bound") return identity;
      this.#keep(tool, identity);
    }
    const { capabilities, kinds, reply } = identity;
    return {
      live,
      provenance: "bound",
      capabilities,
      kinds,
      reply,
      project: heard.projects[reply] as Binding["project"],
    };
  }

  /** `identity` as it stands after a wait, during which another extension may have taken the name. */
  confirm({ tool }: ToolCall, identity: Identity): Identity {
    const live = liveSource(tool, this.#pi.getAllTools());
    if (isSameSource(identity.live, live)) return identity;
    const mismatch = requireAddon().changeOfSource(tool, identity.live, live);
    return mismatch === null ? identity : identityOf(live, mismatch);
  }

  /** What is believed of a call, or `undefined` where the host's own tool will run it. */
  async believed({ tool, input, issuer }: ToolCall, identity: Identity): Promise<GivenProjection | undefined> {
    if (identity.provenance === "builtin") return undefined;
    if (identity.provenance !== "bound") return unknown(identity.reason);
    try {
      const given = await withDeadline(this.timeoutMs, () => identity.project(tool, input, issuer.cwd, issuer));
      const projection = knownFieldsOf(given);
      const { kind } = projection;
      if (identity.kinds.includes(kind)) return kind === "native" ? undefined : projection;
      const named = typeof kind === "string" ? kind : "not a string";
      return unknown(this.#sources().doubt(tool, identity.capabilities.join(), named) ?? "it is not believed");
    } catch (error) {
      return unknown(`its provider failed: ${messageOf(error)}`);
    }
  }

  inspection({ tool, input, issuer }: ToolCall, identity: Identity, given: unknown): Inspection {
    const { provenance } = identity;
    const provided = given === undefined ? undefined : inFull(given, issuer.cwd);
    if ("reason" in identity) return { provenance, capabilities: [], projection: provided ?? unknown(identity.reason) };
    const projection = provided ?? project(this.host, tool, input, issuer.cwd);
    if (identity.provenance === "bound") return { provenance, capabilities: [...identity.capabilities], projection };
    const { kind } = projection;
    return { provenance, capabilities: kind === "unknown" || kind === "native" ? [] : [kind], projection };
  }

  #shakeHands({ sessionId }: Envelope): Heard {
    const heard = shakeHands(this.#pi.events, this.#channels, sessionId);
    const last = this.#lastHeard;
    const isSame =
      last?.sessionId === sessionId &&
      last.messages.length === heard.messages.length &&
      last.messages.every((message, index) => message === heard.messages[index]);
    if (!isSame) this.#identities.clear();
    this.#lastHeard = heard;
    return heard;
  }

  #keep(tool: string, identity: Identity): Identity {
    this.#identities.set(tool, identity);
    return identity;
  }
}

function liveSource(tool: string, tools: readonly ToolInfo[]): LiveSource {
  const { source, path } = tools.find(({ name }) => name === tool)?.sourceInfo ?? {};
  return { source: typeof source === "string" ? source : "", path: typeof path === "string" ? path : "" };
}

function isSameSource(one: LiveSource, other: LiveSource): boolean {
  return one.path === other.path && one.source === other.source;
}
