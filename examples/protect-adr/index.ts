// The agent may read the decision records in docs/adr, and no tool may change, delete or move one.
import { type ExtensionApi, guardTools } from "invoke-scope/binding";

export default function protectAdr(pi: ExtensionApi): void {
  // Nobody can tell which files a shell touches, so `bash` is refused. Listing it in `unchecked` would let it run.
  // omp's plan mode writes its plan to a `local://` URL.
  const scope = { paths: { write: { deny: ["docs/adr/"] }, unchecked: ["local://"] } };
  // Only omp's API has `zod`. An extension that is written for one host just names it.
  guardTools(pi, scope, { host: "zod" in pi ? "omp" : "pi" });
}
