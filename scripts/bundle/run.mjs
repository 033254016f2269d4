// Finishes `dist`, which tsc must just have written.
import { bundleCore } from "./core.mjs";
import { bundleWorker } from "./worker.mjs";

// The worker first: it reads the modules that the core replaces.
bundleWorker();
bundleCore();
