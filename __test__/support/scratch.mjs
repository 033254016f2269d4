import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** Runs `body` in a new folder. An entry of `tree` is a file's text, `{ link }` or `{ hardLink }`. */
export async function inScratch(tree, body) {
  const root = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), "invoke-scope-")));
  try {
    for (const [name, content] of Object.entries(tree)) {
      const file = path.join(root, name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      if (typeof content === "string") fs.writeFileSync(file, content);
      else if (content.link) fs.symlinkSync(content.link, file);
      else fs.linkSync(path.join(root, content.hardLink), file);
    }
    return await body(root);
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}
