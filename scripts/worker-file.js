// Ships the browser's worker as a file too, for pages whose Content Security Policy forbids workers from blobs.
import { writeFileSync } from "node:fs";
import { WORKER_SOURCE } from "../dist/workers/generated/browser.js";

writeFileSync(new URL("../dist/worker.js", import.meta.url), WORKER_SOURCE);
