// The source of dist/browser/rastile-webgl.js. Where there is no canvas, as on a server, it does nothing.
import { browserPlatform } from "../pool/browser-platform.ts";
import { installWebGL } from "./index.ts";
import { installOn } from "./install.ts";
import { jsdomCanvases } from "./jsdom-canvases.ts";

function numberOf(text: string | undefined): number | undefined {
  return text === undefined ? undefined : Number(text);
}

if (typeof OffscreenCanvas !== "undefined") {
  const { force, workers, memoryLimit, workerUrl } = globalThis.document?.currentScript?.dataset ?? {};
  installWebGL({
    force: force !== undefined,
    workers: numberOf(workers),
    memoryLimit: numberOf(memoryLimit),
    workerUrl,
  });
} else if (typeof HTMLCanvasElement !== "undefined") {
  // This is jsdom, which has neither workers nor message channels.
  installOn({ ...browserPlatform, defer: (task) => setTimeout(task) }, jsdomCanvases, { workers: 0 });
}
