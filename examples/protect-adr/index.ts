// The agent may read the decision records in docs/adr, and no tool may change, delete or move one.
import { type ExtensionApi, guardTools } from "invoke-scope/binding";

export default function protectAdr(pi: ExtensionApi): void {
  // Nobody can tell which files a shell touches, so `bash` is refused. `unchecked: ["bash"]` would let it run.
  const scope = { paths: { write: { deny: ["docs/adr/"] } } };
  // Only omp's API has `zod`. An extension that is written for one host just names it.
  guardTools(pi, scope, { host: "zod" in pi ? "omp" : "pi" });
}
