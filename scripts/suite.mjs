// Runs `__test__` under the runtime that runs this script. Node 24 takes no folder, and Windows expands no glob.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";

const files = readdirSync("__test__").filter((name) => name.endsWith(".test.mjs"));
const command = process.versions.bun ? ["test", `--timeout=${process.env.TEST_TIMEOUT_MS ?? 120_000}`] : ["--test"];
const { status } = spawnSync(process.execPath, [...command, ...files.map((name) => `./__test__/${name}`)], {
  stdio: "inherit",
});
process.exitCode = status ?? 1;
