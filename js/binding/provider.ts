// The provider's side of the handshake. Nothing here needs the native binary.
import fs from "node:fs";
import path from "node:path";
import { messageOf } from "../core/errors.js";
import { requireFunction, requireMethods, requireOptions } from "../core/options.js";
import { type Projection, unknown } from "../core/projection.js";
import { type Envelope, envelope, envelopeOf } from "./envelope.js";
import { type ExtensionApi, type ExtensionContext, hook } from "./host.js";
import { notify } from "./notices.js";
import { sourcePath } from "./source.js";
import { type ToolProjection, toWire } from "./tool-projection.js";
import { type ProvidedTool, readTools } from "./tool-table.js";
import { type Binding, type BoundTool, type Channels, channelsOf, type Request } from "./wire.js";

export interface ProviderOptions {
  /** The entry file of the extension that registers the tools, as a path or a file URL: `import.meta.url`. */
  readonly source: string | URL;
  readonly channel?: string;
  readonly tools: Readonly<Record<string, ProvidedTool>>;
  /** Hears of every fault, in place of the warning that is otherwise shown. */
  readonly onError?: (error: Error) => void;
}

/** omp changes session without a `session_start`, and a provider may be set up in the middle of one. */
const EVENTS_WITH_CONTEXT = [
  "session_start",
  "session_switch",
  "session_branch",
  "session_tree",
  "input",
  "before_agent_start",
  "agent_start",
  "turn_start",
];

/** Answers "which tools are yours, and what would they touch?" for the extension instance that `pi` belongs to. */
export function provideBinding(pi: ExtensionApi, options: ProviderOptions): Disposable {
  requireMethods(pi, "pi", ["on", "getAllTools", "getActiveTools"]);
  requireMethods(pi.events, "pi.events", ["on", "emit"]);
  requireOptions(options, "options", ["source", "channel", "tools", "onError"]);
  if (options.onError !== undefined) requireFunction(options.onError, "options.onError");
  const provider = new Provider(pi, options);
  return { [Symbol.dispose]: () => provider.stop() };
}

class Provider {
  readonly #pi: ExtensionApi;
  readonly #source: string;
  readonly #channels: Channels;
  readonly #tools: ReadonlyMap<string, ProvidedTool>;
  readonly #onError: ProviderOptions["onError"];
  #ctx: ExtensionContext | undefined;
  #unsubscribe: (() => unknown) | undefined;
  #lastWarning = "";

  constructor(pi: ExtensionApi, options: ProviderOptions) {
    this.#pi = pi;
    this.#source = sourcePath(options.source, "options.source");
    this.#channels = channelsOf(options.channel);
    this.#tools = readTools(options.tools);
    this.#onError = options.onError;
    this.#unsubscribe = pi.events.on(this.#channels.request, (request) => this.#answer(request as Partial<Request>));
    for (const event of EVENTS_WITH_CONTEXT) {
      hook(pi, event, (_, ctx) => {
        if (this.#unsubscribe) this.#ctx = ctx;
      });
    }
    hook(pi, "session_shutdown", () => this.stop());
  }

  stop(): void {
    const unsubscribe = this.#unsubscribe;
    this.#unsubscribe = this.#ctx = undefined;
    unsubscribe?.();
  }

  /** The host's own session id, read each time: omp changes it under a context that it has already handed out. */
  #issuer(sessionId: string): Envelope | undefined {
    const issuer = this.#ctx && envelopeOf(this.#ctx);
    return issuer?.sessionId === sessionId ? issuer : undefined;
  }

  #answer(request: Partial<Request> | null | undefined): void {
    const { v, sessionId, requestId } = request ?? {};
    if (v !== 1 || typeof sessionId !== "string" || typeof requestId !== "string" || requestId === "") return;
    try {
      if (!this.#issuer(sessionId)) return;
      const tools = this.#liveTools();
      if (tools.length === 0) return;
      const project: Binding["project"] = async (name, input, cwd, given) => {
        const tool = tools.some((listed) => listed.name === name) ? this.#tools.get(name) : undefined;
        if (!tool) return unknown("its provider does not list it");
        return this.#project(name, () => {
          const issuer = this.#issuer(sessionId);
          if (!issuer || (given?.sessionId ?? sessionId) !== sessionId) {
            return { kind: "unknown", reason: "its binding belongs to another session, or to one that has ended" };
          }
          return tool.project(input, envelope(sessionId, cwd, given?.workerId ?? issuer.workerId));
        });
      };
      this.#pi.events.emit(this.#channels.reply, { v, sessionId, requestId, tools, project });
    } catch (cause) {
      // The bus swallows a throw, which would look exactly like having no provider.
      const fault = this.#report(`cannot answer: ${messageOf(cause)}`, cause);
      this.#pi.events.emit(this.#channels.fault, { v, sessionId, requestId, fault });
    }
  }

  #liveTools(): BoundTool[] {
    const active = this.#pi.getActiveTools();
    const own: BoundTool[] = [];
    let foreign: BoundTool | undefined;
    let ownSource = this.#source;
    for (const { name, sourceInfo } of this.#pi.getAllTools()) {
      const capabilities = this.#tools.get(name)?.capabilities;
      const sourcePath = sourceInfo?.path;
      if (!capabilities || !sourcePath || !path.isAbsolute(sourcePath)) continue;
      if (isSameFile(sourcePath, ownSource)) {
        // The next tool most likely has the same spelling, and then needs no look at the disk.
        ownSource = sourcePath;
        own.push({ name, sourcePath, capabilities });
      } else {
        foreign ??= { name, sourcePath, capabilities };
      }
    }
    if (foreign && own.length === 0) {
      throw new Error(`none of its tools is registered from there; "${foreign.name}" comes from ${foreign.sourcePath}`);
    }
    return own.filter(({ name }) => active.includes(name));
  }

  async #project(name: string, project: () => ToolProjection | Promise<ToolProjection>): Promise<Projection> {
    let given: ToolProjection;
    try {
      given = await project();
    } catch (cause) {
      // Most often the normaliser has rejected the model's arguments, which deserves no warning.
      if (this.#onError) this.#report(`cannot project "${name}": ${messageOf(cause)}`, cause);
      return unknown(messageOf(cause));
    }
    try {
      return toWire(given);
    } catch (cause) {
      return unknown(this.#report(`gave a malformed projection of "${name}": ${messageOf(cause)}`, cause));
    }
  }

  #report(what: string, cause: unknown): string {
    const message = `the provider at ${this.#source} ${what}`;
    const warnOnce = (): void => {
      const text = `invoke-scope: ${message}`;
      if (message !== this.#lastWarning && !notify(this.#ctx, text, "error")) process.emitWarning(text);
      this.#lastWarning = message;
    };
    const onError = this.#onError;
    if (onError) (async () => onError(new Error(message, { cause })))().catch(warnOnce);
    else warnOnce();
    return message;
  }
}

/** A host reports the symlink that it loaded, while `import.meta.url` is the real file. */
function isSameFile(one: string, other: string): boolean {
  try {
    return one === other || fs.realpathSync.native(one) === fs.realpathSync.native(other);
  } catch {
    return false;
  }
}
