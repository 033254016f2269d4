import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { reasonOf } from "./support/calls.mjs";
import { failureOf, NO_WRITE, requestFor, SLOW, STALE } from "./support/kernel.mjs";
import { inScratch } from "./support/scratch.mjs";

/** A copy of the package whose loader is `loader`. */
function withLoader(loader, body) {
  return inScratch({ "index.js": loader }, (root) => {
    for (const name of ["dist", "package.json"]) {
      fs.cpSync(fileURLToPath(new URL(`../${name}`, import.meta.url)), path.join(root, name), { recursive: true });
    }
    const require = createRequire(path.join(root, "index.js"));
    return body(require("./dist/index.js"), require("./dist/kernel/index.js"));
  });
}

const MISSING = "throw new Error('no such binary')";
const unavailable = {
  code: "tools_unavailable",
  message: new RegExp(`${process.platform}-${process.arch}.*no such binary.*install`, "is"),
};

test("without the binary every flag is false, and anything given a scope fails", SLOW, () =>
  withLoader(MISSING, (api) => {
    assert.deepEqual(
      new Set(Object.values({ ...api.capabilities, also: api.KERNEL_TOOLS_CAPABILITIES.invokeScope })),
      new Set([false]),
    );
    assert.throws(() => api.hostToolRefusal(NO_WRITE.scope, "read"), unavailable);
    assert.throws(() => api.openCall({}, { callId: "c" }), unavailable);
    assert.throws(() => api.openCall(undefined, { callId: "c" }).narrow(NO_WRITE.scope, { callId: "d" }), unavailable);
    assert.throws(() => api.validateScope(NO_WRITE.scope), unavailable);
  }),
);

test("without the binary unscoped calls work", SLOW, () =>
  withLoader(MISSING, async (api, { createKernel }) => {
    const call = api.openCall(null, { callId: "c", host: "pi" });
    const child = call.narrow(undefined, { callId: "d" });
    assert.deepEqual(
      [api.hostToolRefusal(undefined, "write"), call.check("write"), await reasonOf(child, "write")],
      [null, null, null],
    );
    call.close();
    assert.deepEqual([call.check("write"), await reasonOf(child, "write"), api.liveCalls()], ["stale", STALE, 0]);

    const kernel = await createKernel({ tools: { write: () => "written" } });
    try {
      await kernel.run("tool(function save() { return tool.write() })");
      assert.equal(kernel.kernelTools.capabilities.invokeScope, false);
      assert.equal(await kernel.kernelTools.invoke(requestFor("save")), "written");
      for (const options of [NO_WRITE, NO_WRITE.scope]) {
        assert.equal(
          (await failureOf(kernel.kernelTools.invoke(requestFor("save"), options))).code,
          "tools_unavailable",
        );
      }
    } finally {
      await kernel.close();
    }
  }),
);

test("without the binary a projection is unknown, and says why", SLOW, () =>
  withLoader(MISSING, (api) => {
    for (const { kind, reason } of [api.project("pi", "read", { path: "a" }, "."), api.expandScope([], { cwd: "." })]) {
      assert.equal(kind, "unknown");
      assert.match(reason, unavailable.message);
    }
  }),
);

test("a binary of another version is never used", SLOW, () =>
  withLoader("exports.version = () => '0.0.0-other'", (api) => {
    assert.equal(api.capabilities.invokeScope, false);
    assert.throws(() => api.openCall({}, { callId: "c" }), { code: "tools_unavailable", message: /0\.0\.0-other/ });
  }),
);
