// Fails if a binary is over the size limit.
//   node scripts/release/check-size.mjs file.node ...
import { statSync } from "node:fs";
import { sizeFaults } from "./faults.mjs";

const files = process.argv.slice(2);
if (files.length === 0) throw new Error("Name the binaries to check");
for (const file of files) {
  const { size } = statSync(file);
  const [fault] = sizeFaults(size);
  console.log(`${file}: ${fault ?? `${size} bytes`}`);
  if (fault) process.exitCode = 1;
}
