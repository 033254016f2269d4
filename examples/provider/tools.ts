// What the model is told of each tool.
import type { Capability } from "invoke-scope/binding";
import { type Normaliser, normalise } from "./arguments.ts";
import { GRAMMAR } from "./hashline.ts";

export interface Tool {
  description: string;
  parameters: Record<string, unknown>;
  capabilities: Capability[];
  normalise: Normaliser;
}

const STRING = { type: "string" };
const FILE = { path: STRING, filePath: { ...STRING, description: "Another name for path" } };

function schema(required: Record<string, object>, optional: Record<string, object> = {}): Tool["parameters"] {
  return { type: "object", properties: { ...required, ...optional }, required: Object.keys(required) };
}

const COMMON: Record<string, Tool> = {
  write: {
    description: "Create or overwrite a file.",
    parameters: schema({ content: STRING }, FILE),
    capabilities: ["mutation", "native-url"],
    normalise: normalise.write,
  },
  replace: {
    description: "Replace a text wherever it occurs in some files and folders.",
    parameters: schema({ find: STRING, replacement: STRING, paths: { type: "array", items: STRING } }),
    capabilities: ["mutation"],
    normalise: normalise.replace,
  },
  // By number, not "the last": a host checks all the calls of one message before it runs any, so a second "last"
  // would be projected as the first.
  undo: {
    description: "Take back a change of this session, by the number that its result gave.",
    parameters: schema({ change: { type: "integer" } }),
    capabilities: ["mutation"],
    normalise: normalise.undo,
  },
};

const BY_EDIT_MODE: Record<string, Record<string, Tool>> = {
  replace: {
    edit: {
      description: "Replace oldString with newString in one file.",
      parameters: schema({ oldString: STRING, newString: STRING }, { ...FILE, replaceAll: { type: "boolean" } }),
      capabilities: ["mutation"],
      normalise: normalise.edit,
    },
  },
  hashline: {
    edit: {
      description: `Edit, move or delete files by a patch.\n${GRAMMAR}`,
      parameters: schema({ patch: STRING }),
      capabilities: ["mutation"],
      normalise: normalise.patch,
    },
    view: {
      description: "Show a file with the tag and the line numbers that edit needs.",
      parameters: schema({}, FILE),
      capabilities: ["observation"],
      normalise: normalise.view,
    },
  },
};

export function toolsFor(editMode: string): Record<string, Tool> {
  if (!Object.hasOwn(BY_EDIT_MODE, editMode))
    throw new Error(`the edit mode is "replace" or "hashline", not "${editMode}"`);
  return { ...COMMON, ...BY_EDIT_MODE[editMode] };
}
