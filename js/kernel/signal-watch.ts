/** One listener for each signal, however many invocations share it: a listener apiece is slow, and Node warns of a leak. */
export class SignalWatch<Item> {
  readonly #watched = new Map<AbortSignal, { readonly items: Set<Item>; readonly listener: () => void }>();

  constructor(private readonly onAbort: (item: Item) => void) {}

  add(signal: AbortSignal, item: Item): void {
    const watch = this.#watched.get(signal);
    if (watch !== undefined) {
      watch.items.add(item);
      return;
    }
    const items = new Set([item]);
    const listener = (): void => {
      for (const each of items) this.onAbort(each);
    };
    this.#watched.set(signal, { items, listener });
    signal.addEventListener("abort", listener);
  }

  delete(signal: AbortSignal, item: Item): void {
    const watch = this.#watched.get(signal);
    if (watch?.items.delete(item) && watch.items.size === 0) {
      this.#watched.delete(signal);
      signal.removeEventListener("abort", watch.listener);
    }
  }
}
