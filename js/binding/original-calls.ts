// omp writes the input that a hook returns into the conversation, in place of the model's own, and drops its note of intent.
// A model imitates its earlier calls, so it is shown them as it made them, not narrowed or confined. The transcript keeps what ran.
import { isDeepStrictEqual } from "node:util";
import { change } from "../core/input.js";
import { type ExtensionApi, hook } from "./host.js";

type Fields = Record<string, unknown>;

interface Part {
  readonly type?: string;
  readonly id?: string;
  readonly intent?: string;
  readonly arguments?: Fields;
}

interface Message {
  readonly role?: string;
  readonly content?: unknown;
}

/** The fields that a guard has changed, as they ran and as the model gave them. `null` is an absent one. */
interface Rewrite {
  readonly ran: Fields;
  readonly given: Fields;
}

export class OriginalCalls {
  /** By the id of a call, which a model may use more than once. */
  readonly #rewrites = new Map<string, Rewrite[]>();
  #isHooked = false;

  constructor(private readonly pi: ExtensionApi) {
    hook(pi, "session_shutdown", () => this.#rewrites.clear());
  }

  /** Notes a call whose input the guard has returned. */
  add(id: string, input: unknown, changes: Fields | null | undefined): void {
    const rewrites = this.#rewrites.get(id) ?? [];
    this.#rewrites.set(id, rewrites);
    if (changes) {
      const given = Object.keys(changes).map((key) => [key, (input as Fields)[key] ?? null]);
      rewrites.push({ ran: changes, given: Object.fromEntries(given) });
    }
    // omp copies the conversation for each request once any extension has this hook.
    if (this.#isHooked) return;
    this.#isHooked = true;
    hook<{ messages: readonly Message[] }>(this.pi, "context", ({ messages }) => ({
      messages: messages.map((message) =>
        message.role === "assistant" && Array.isArray(message.content)
          ? { ...message, content: message.content.map((part) => this.#restored(part)) }
          : message,
      ),
    }));
  }

  #restored(part: Part): Part {
    const rewrites = part.type === "toolCall" ? this.#rewrites.get(`${part.id}`) : undefined;
    if (rewrites === undefined) return part;
    const input: Fields = { ...(part.intent !== undefined && { i: part.intent }), ...part.arguments };
    const isOfThisCall = ({ ran }: Rewrite): boolean =>
      Object.entries(ran).every(([key, value]) => isDeepStrictEqual(input[key] ?? null, value));
    return { ...part, arguments: change(input, rewrites.find(isOfThisCall)?.given ?? {}) };
  }
}
