// Replaces `write` and `edit`, adds `undo` and `replace`, and tells policy extensions what each call would touch.
// EXAMPLE_EDIT_MODE chooses the form of `edit`: "replace" (the default) or "hashline".
import {
  type Envelope,
  type ExtensionApi,
  type ExtensionContext,
  envelopeOf,
  type ProvidedTool,
  provideBinding,
  type Target,
  type ToolProjection,
} from "invoke-scope/binding";
import type { Request } from "./arguments.ts";
import { Engine, readText, type Step } from "./engine.ts";
import { linesOf, tagOf } from "./hashline.ts";
import { toolsFor } from "./tools.ts";

interface Result {
  content: { type: string; text?: string }[];
  details?: unknown;
}

interface ToolContext extends ExtensionContext {
  /** omp's way to run the built-in that a tool replaces. */
  invokeTool?(input: unknown): Promise<Result>;
}

export default function provider(pi: ExtensionApi & { registerTool(tool: object): void }): void {
  // Made here, not in the module, which a subagent shares with its parent.
  const engine = new Engine();
  const tools: Record<string, ProvidedTool> = {};

  for (const [name, tool] of Object.entries(toolsFor(process.env.EXAMPLE_EDIT_MODE ?? "replace"))) {
    const { description, parameters, capabilities, normalise } = tool;
    tools[name] = { capabilities, project: (input, issuer) => project(engine, normalise(input, issuer.cwd), issuer) };
    pi.registerTool({
      name,
      label: name,
      description,
      parameters,
      // omp would otherwise hide a new tool behind its own `write`.
      loadMode: "essential",
      async execute(
        _id: string,
        input: unknown,
        _signal: unknown,
        _update: unknown,
        ctx: ToolContext,
      ): Promise<Result> {
        const issuer = envelopeOf(ctx);
        const request = normalise(input, issuer.cwd);
        if (request.op !== "native")
          return { content: [{ type: "text", text: run(engine, request, issuer) }], details: {} };
        if (!ctx.invokeTool) throw new Error("this host has no internal URLs; give the path of a file");
        return ctx.invokeTool(input);
      },
    });
  }
  provideBinding(pi, { source: import.meta.url, tools });
}

function project(engine: Engine, request: Request, issuer: Envelope): ToolProjection {
  switch (request.op) {
    case "native":
      return { kind: "native" };
    case "view":
      return { kind: "observation", targets: targets(request.file, ["read"]) };
    case "write":
      return { kind: "mutation", targets: targets(request.file, ["write"]) };
    case "edit":
      return { kind: "mutation", targets: targets(request.file, ["read", "write"]) };
    // The roots, not today's matches: an earlier call of the same message may add a match before this one runs.
    case "replace":
      return { kind: "mutation", targets: request.roots.flatMap((root) => targets(root, ["read", "write"], true)) };
    case "patch":
    case "undo":
      return { kind: "mutation", targets: engine.preflight(request, issuer).flatMap(targetsOfStep) };
  }
}

function targets(path: string, accesses: Target["access"][], subtree = false): Target[] {
  return accesses.map((access) => ({ path, access, subtree }));
}

function targetsOfStep({ file, before, after }: Step): Target[] {
  return targets(file, before === null ? ["write"] : ["read", after === null ? "delete" : "write"]);
}

function run(engine: Engine, request: Exclude<Request, { op: "native" }>, issuer: Envelope): string {
  if (request.op === "view") {
    const text = readText(request.file);
    return [`[${request.file}#${tagOf(text)}]`, ...linesOf(text).map((line, index) => `${index + 1}:${line}`)].join(
      "\n",
    );
  }
  const { change, steps } = engine.apply(request, issuer);
  const lines = steps.map(({ file, after }) => `${after === null ? "deleted" : "wrote"} ${file}`);
  return [`Change ${change}:`, ...(lines.length > 0 ? lines : ["nothing matched"])].join("\n");
}
