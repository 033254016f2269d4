// Checks on what an extension's author passes in. Each error names the field.
import path from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf } from "../errors.js";

export function requireObject(value: unknown, field: string): void {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new TypeError(`${field} must be an object`);
  }
}

/** A misspelt `trust` or `decide` must not pass for an absent one. */
export function requireOptions(options: object, field: string, known: readonly string[]): void {
  requireObject(options, field);
  const stray = Object.keys(options).find((key) => !known.includes(key));
  if (stray !== undefined) throw new TypeError(`${field}.${stray} is not one of: ${known.join(", ")}`);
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

/** The path of an extension's entry file, given as a path or a file URL. omp adds a query to `import.meta.url`. */
export function sourcePath(source: unknown, field: string): string {
  const text = source instanceof URL ? source.href : requireText(source, field);
  if (path.isAbsolute(text)) return text;
  try {
    return fileURLToPath(text);
  } catch (error) {
    throw new TypeError(`${field} must be an absolute path or a file URL: ${messageOf(error)}`);
  }
}
