// Joins CommonJS modules into one piece of code.
import { readFileSync } from "node:fs";
import { posix } from "node:path";

const RELATIVE_REQUIRE = /\brequire\("(\.[^"]+)"\)/g;

/** @type {(file: string) => string} */
export const read = (file) => readFileSync(file, "utf8");

/** The body of `file`, with each relative `require` replaced by what `replace` gives for that path, if anything.
 * @type {(file: string, replace: (required: string) => string | undefined) => string} */
export function redirect(file, replace) {
  return read(file).replace(RELATIVE_REQUIRE, (call, name) => replace(posix.join(posix.dirname(file), name)) ?? call);
}

/** @type {(file: string) => string} */
export const requireLinked = (file) => `requireLinked(${JSON.stringify(file)})`;

/** Code that defines `requireLinked` for these module bodies, by path. @type {(modules: Map<string, string>) => string} */
export function link(modules) {
  const table = [...modules].map(
    ([file, body]) => `${JSON.stringify(file)}: (function (module, exports) {\n${body}\n})`,
  );
  return `const bodies = {\n${table.join(",\n")}\n};
const loaded = {};
function requireLinked(file) {
  if (!loaded[file]) {
    loaded[file] = { exports: {} };
    bodies[file](loaded[file], loaded[file].exports);
  }
  return loaded[file].exports;
}
`;
}
