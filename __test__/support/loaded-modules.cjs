// Prints the files of `dist` that are loaded after the root entry, and after all three.
const path = require("node:path");

const dist = path.dirname(require.resolve("invoke-scope")) + path.sep;
const loaded = () =>
  Object.keys(require.cache).flatMap((file) => (file.startsWith(dist) ? file.slice(dist.length) : []));

require("invoke-scope");
const root = loaded();
require("invoke-scope/kernel");
require("invoke-scope/binding");
console.log(JSON.stringify({ root, all: loaded() }));
