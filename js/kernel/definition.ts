// Reads a kernel tool's name, parameters and schema from its function and metadata.
import { KernelToolError } from "../core/errors.js";
import { isPlainObject } from "../core/snapshot.js";
import { parseExpression } from "./prepare/parser.js";

export type JsonObject = Record<string, unknown>;

export interface Definition {
  readonly fn: (...args: unknown[]) => unknown;
  readonly name: string;
  readonly parameters: readonly string[];
  readonly description: string;
  readonly schema: JsonObject;
}

export function invalid(message: string): KernelToolError {
  return new KernelToolError("invalid_tool_definition", message);
}

export function readDefinition(fn: unknown, metadata: unknown = {}): Definition {
  const source = typeof fn === "function" ? Function.prototype.toString.call(fn) : "";
  if (/\{\s*\[native code\]\s*\}$/.test(source)) throw invalid("tool() cannot wrap native functions");
  const parsed = parseExpression(source);
  if (parsed?.type !== "FunctionExpression" || !parsed.id || parsed.generator) {
    throw invalid("tool() requires a named function");
  }
  const { name } = parsed.id;
  const parameters = parsed.params.map((parameter) => {
    if (parameter.type !== "Identifier") throw invalid("tool() requires simple identifier parameters");
    return parameter.name;
  });

  if (!isJsonObject(metadata)) throw invalid("tool() metadata must be plain JSON");
  const { description = "", schema = defaultSchema(parameters) } = structuredClone(metadata);
  if (typeof description !== "string") throw invalid("tool() description must be a string");
  if (!isJsonObject(schema) || schema.type !== "object" || !isJsonObject(schema.properties)) {
    throw invalid("tool() metadata schema must be a JSON object schema");
  }
  const properties = Object.keys(schema.properties);
  if (
    properties.length !== new Set(parameters).size ||
    !properties.every((property) => parameters.includes(property))
  ) {
    throw invalid("tool() metadata schema properties must match parameters");
  }
  if (!/^[\w-]{1,64}$/.test(name)) throw invalid("Kernel tool name must match MCP name grammar");
  return { fn: fn as Definition["fn"], name, parameters, description, schema };
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && isJson(value);
}

/** `seen` holds false for an object that is still being read, so a cycle fails and a shared part is read once. */
function isJson(value: unknown, seen?: Map<object, boolean>): boolean {
  if (typeof value !== "object" || value === null) return isJsonScalar(value);
  const known = seen?.get(value);
  if (known !== undefined) return known;
  if (!Array.isArray(value) && !isPlainObject(value)) return false;
  const members: unknown[] = Array.isArray(value) ? value : Object.values(value);
  seen?.set(value, false);
  for (const member of members) {
    if (isJsonScalar(member)) continue;
    // Most arguments are flat, and need no map.
    seen ??= new Map([[value, false]]);
    if (!isJson(member, seen)) return false;
  }
  seen?.set(value, true);
  return true;
}

function isJsonScalar(value: unknown): boolean {
  return typeof value === "string" || typeof value === "boolean" || value === null || Number.isFinite(value);
}

function defaultSchema(parameters: readonly string[]): JsonObject {
  const properties = Object.fromEntries(parameters.map((parameter) => [parameter, {}]));
  return { type: "object", properties, required: [...parameters], additionalProperties: false };
}
