// Checks on what a caller passes in. Each error names the field.
import { resolve } from "node:path";

export function requireObject(value: unknown, field: string): void {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new TypeError(`${field} must be an object`);
  }
}

/** A misspelt `trust` or `decide` must not pass for an absent one. */
export function requireOptions(options: object, field: string, known: readonly string[]): void {
  requireObject(options, field);
  for (const key in options) {
    const isStray = !known.includes(key) && Object.hasOwn(options, key);
    if (isStray) throw new TypeError(`${field}.${key} is not one of: ${known.join(", ")}`);
  }
}

export function requireText(value: unknown, field: string): string {
  if (typeof value !== "string" || value === "") throw new TypeError(`${field} must be a non-empty string`);
  return value;
}

export function requireFunction(value: unknown, field: string): void {
  if (typeof value !== "function") throw new TypeError(`${field} must be a function`);
}

export function requireMethods<T>(owner: T, field: string, methods: readonly (keyof T & string)[]): void {
  for (const method of methods) requireFunction(owner?.[method], `${field}.${method}`);
}

/** An absolute path. Taking `~` or a URL for a folder's name would leave every relative rule matching nothing. */
export function workingFolder(cwd: unknown, field: string): string {
  if (typeof cwd !== "string") throw new TypeError(`${field} must be a string`);
  if (/^(~([\\/]|$)|file:\/)/.test(cwd)) throw new TypeError(`${field} must be a path: "~" and URLs are not expanded`);
  return resolve(cwd);
}
