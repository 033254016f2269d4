// One call in the store for each agent session, so that a budget lasts as long as the session does.
import { type Site, StoredCall, siteOf } from "../call.js";
import type { Policy } from "../policy.js";
import type { Host } from "../projection.js";
import { envelopeOf } from "./envelope.js";
import { type ExtensionApi, hook } from "./host.js";

export class SessionCalls {
  readonly #calls = new Map<string, StoredCall>();
  readonly #site: Site;
  readonly #policy: Policy;
  #hasShutDown = false;

  constructor(pi: ExtensionApi, scope: unknown, host: Host) {
    this.#site = siteOf({ host });
    // Read now, for every session to come.
    this.#policy = this.#site.reader.read(scope);
    // omp reloads by switching to the session that it is in, which must not refill the budget.
    for (const event of ["session_start", "session_switch", "session_branch"]) {
      hook(pi, event, (_, ctx) => {
        this.#hasShutDown = false;
        this.#closeAllBut(envelopeOf(ctx).sessionId);
      });
    }
    hook(pi, "session_shutdown", () => {
      this.#hasShutDown = true;
      this.#closeAllBut(undefined);
    });
  }

  of(sessionId: string): StoredCall {
    if (this.#hasShutDown) throw new Error("the session has shut down");
    const call = this.#calls.get(sessionId) ?? new StoredCall(this.#policy, sessionId, this.#site);
    this.#calls.set(sessionId, call);
    return call;
  }

  #closeAllBut(kept: string | undefined): void {
    for (const [sessionId, call] of this.#calls) {
      if (sessionId === kept) continue;
      call.close();
      this.#calls.delete(sessionId);
    }
  }
}
