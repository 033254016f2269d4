// What the calls of one entry point share: how their scopes are read, how their files are found, and who is asked.
import type { ScopeContext } from "../../index.js";
import { addon } from "./addon.js";
import { capabilities, WITHOUT_INPUTS } from "./capabilities.js";
import { ScopeReader } from "./compiled-scope.js";
import { DEFAULT_TIMEOUT_MS } from "./deadline.js";
import { requireFunction, workingFolder } from "./options.js";
import type { Capabilities, JudgeOptions } from "./types.js";

export const CONFIG_OPTIONS: readonly string[] = ["cwd", "host", "projector", "onAsk", "onDecision"];

export interface CallConfig extends JudgeOptions {
  readonly reader: ScopeReader;
  /** The flags that these calls can enforce. */
  readonly capabilities: Capabilities;
  /** How long the projector may take. */
  readonly timeoutMs: number;
  /** A sentence that says where the scope comes from, for its refusals. */
  readonly source: string | undefined;
  /** The tool that a name leads to, through any aliases. */
  toolOf(name: string): string;
}

/** What an entry point knows beyond its user's options. */
export interface Facts extends Omit<ScopeContext, "gate" | "host"> {
  readonly timeoutMs?: number | undefined;
  readonly source?: string | undefined;
}

/** Calls that are opened one by one share what has been compiled. The key is the host, or else the gate. */
const sharedReaders = new Map<string, ScopeReader>();
const itself = (name: string): string => name;

/** Most calls have no option, and making a config would cost as much as opening one. */
const DEFAULT_CONFIG: CallConfig = newConfig({});

export function configOf(options: JudgeOptions, facts?: Facts): CallConfig {
  const isDefault =
    facts === undefined &&
    options.cwd === undefined &&
    options.host === undefined &&
    options.projector === undefined &&
    options.onAsk === undefined &&
    options.onDecision === undefined;
  return isDefault ? DEFAULT_CONFIG : newConfig(options, facts);
}

function newConfig(options: JudgeOptions, facts?: Facts): CallConfig {
  const { cwd, projector, onAsk, onDecision } = options;
  const folder = cwd === undefined ? undefined : workingFolder(cwd, "options.cwd");
  if (projector !== undefined) requireFunction(projector, "options.projector");
  if (onAsk !== undefined) requireFunction(onAsk, "options.onAsk");
  if (onDecision !== undefined) requireFunction(onDecision, "options.onDecision");
  const host = typeof options.host === "string" && addon?.knowsHost(options.host) ? options.host : undefined;
  const seesInputs = projector !== undefined || host !== undefined;
  const gate = seesInputs ? "everything" : "budget";
  return {
    reader: facts === undefined ? sharedReader({ gate, host }) : new ScopeReader({ ...facts, gate, host }),
    capabilities: seesInputs ? capabilities : WITHOUT_INPUTS,
    cwd: seesInputs ? (folder ?? process.cwd()) : undefined,
    host,
    projector,
    onAsk,
    onDecision,
    timeoutMs: facts?.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    source: facts?.source,
    toolOf: facts?.aliases === undefined ? itself : following(facts.aliases),
  };
}

function sharedReader(context: ScopeContext): ScopeReader {
  const key = context.host ?? context.gate;
  const reader = sharedReaders.get(key) ?? new ScopeReader(context);
  sharedReaders.set(key, reader);
  return reader;
}

/** `pairs` holds each alias, followed by the tool that it leads to. */
function following(pairs: readonly string[]): (name: string) => string {
  const tools = new Map(pairs.flatMap((alias, index) => (index % 2 ? [] : [[alias, pairs[index + 1] ?? alias]])));
  return (name) => {
    let tool = name;
    // Aliases may form a ring.
    for (let step = 0; step < tools.size; step++) tool = tools.get(tool) ?? tool;
    return tool;
  };
}
