// A worker has a larger stack than its host, so it can send a value that the host cannot read. That loses the frame.

/** Node's main thread reads a little under twice this. */
const DEEPEST = 1_024;

/** `value`, or its clone if it has getters. Throws if it is nested too deep to send. */
export function requireShallow(value: unknown): unknown {
  if (typeof value !== "object" || value === null || isFlat(value) || isPlainData(value, 1, new Set())) return value;
  // A getter must run once, so the clone is what gets measured and sent.
  const clone = structuredClone(value);
  isPlainData(clone, 1, new Set());
  return clone;
}

/** Most arguments are plain objects that hold only scalars, and need no walk. */
function isFlat(value: object): boolean {
  if (Object.getPrototypeOf(value) !== Object.prototype) return false;
  for (const key in value) {
    const field = Object.getOwnPropertyDescriptor(value, key);
    if (field?.get !== undefined || typeof field?.value === "object") return false;
  }
  return true;
}

/** Visits in the order of a structured clone, which also stops at what it has seen. False at the first getter. */
function isPlainData(value: unknown, depth: number, seen: Set<object>): boolean {
  if (typeof value !== "object" || value === null || seen.has(value) || ArrayBuffer.isView(value)) return true;
  if (depth > DEEPEST) throw new RangeError(`A value nested more than ${DEEPEST} deep cannot be sent to the host`);
  seen.add(value);
  const members = membersOf(value);
  if (members === undefined) return false;
  for (const member of members) if (!isPlainData(member, depth + 1, seen)) return false;
  return true;
}

function membersOf(value: object): Iterable<unknown> | undefined {
  if (value instanceof Map) return [...value].flat();
  if (value instanceof Set) return value;
  if (value instanceof Error) return [value.cause];
  const hasGetter = (key: string): boolean => Object.getOwnPropertyDescriptor(value, key)?.get !== undefined;
  return !Array.isArray(value) && Object.keys(value).some(hasGetter) ? undefined : Object.values(value);
}
