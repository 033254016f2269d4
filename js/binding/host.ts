// The little of a host's extension API that a binding needs. pi's and omp's own types both fit these.

export interface EventBus {
  /** Returns the function that unsubscribes. */
  on(channel: string, handler: (data: unknown) => void): () => unknown;
  emit(channel: string, data: unknown): void;
}

export interface ToolInfo {
  readonly name: string;
  readonly sourceInfo?: { readonly path?: string; readonly source?: string };
}

export interface ExtensionContext {
  readonly cwd: string;
  readonly sessionManager: { getSessionId(): string };
  /** Set by an embedder that runs several workers in one session. */
  readonly workerId?: string;
  readonly hasUI?: boolean;
  readonly ui?: { notify(message: string, level: "error"): void };
}

export interface ExtensionApi {
  readonly events: EventBus;
  /** Each host overloads this with its own events, and takes a name that it never fires. */
  on(event: never, handler: never): unknown;
  getAllTools(): readonly ToolInfo[];
  getActiveTools(): readonly string[];
}

export interface ToolCallEvent {
  readonly toolName: string;
  readonly toolCallId?: string;
  readonly input: unknown;
}

export function hook<Event>(
  pi: ExtensionApi,
  event: string,
  handler: (event: Event, ctx: ExtensionContext) => unknown,
): void {
  pi.on(event as never, handler as never);
}
