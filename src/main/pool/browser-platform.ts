import { WORKER_SOURCE } from "../../workers/generated/browser.ts";
import type { Platform } from "./platform.ts";
import { onNextTick } from "./refresh.ts";

const HEADERS = '"Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp"';

/** A blob needs no file to be served or bundled, and always has the page's origin. */
let blobUrl: string | undefined;

/** Messages are not delayed as nested timers are. */
let channel: MessageChannel | undefined;
const deferred: (() => void)[] = [];

const preventDefault = (event: Event): void => event.preventDefault();

export const browserPlatform: Platform = {
  get coreCount() {
    return navigator.hardwareConcurrency;
  },
  mayBlock: "DedicatedWorkerGlobalScope" in globalThis,
  hasLocalCode: false,

  findObstacle() {
    if (crossOriginIsolated) return undefined;
    if (!isSecureContext) {
      const reason = "this page is not a secure context, so it cannot be cross-origin isolated";
      return { code: "insecure-context", reason, fix: `Serve it over HTTPS or from localhost, with ${HEADERS}.` };
    }
    if (globalThis.top !== globalThis.window) {
      const fix = `Serve it and every page around it with ${HEADERS}, and give its iframe allow="cross-origin-isolated".`;
      return { code: "frame-not-isolated", reason: "this frame is not cross-origin isolated", fix };
    }
    const helpers = "rastile/vite sets them in Vite, and rastile/service-worker.js where the host cannot";
    const fix = `Serve it with ${HEADERS}. ${helpers}.`;
    return { code: "not-isolated", reason: "this page is not cross-origin isolated", fix };
  },

  fixForWorkers:
    "If a Content Security Policy forbids workers from blobs, serve rastile/worker.js from the page's own origin, " +
    "with the page's Cross-Origin-Embedder-Policy, and give its address as workerUrl.",

  async unpack(base64) {
    const deflated = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
    const inflated = deflated.stream().pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(inflated).arrayBuffer());
  },

  startWorker({ onMessage, onError }, url) {
    if (url === undefined) blobUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
    // The script runs as either type, but Vite's dev server adds an `import` to the file.
    const worker = new Worker(url ?? (blobUrl as string), { name: "rastile", type: url ? "module" : "classic" });
    // The pool deals with an error, so it is not also the page's uncaught one.
    worker.addEventListener("error", preventDefault);
    worker.onerror = (event) => onError(event.message ?? "its script was refused or did not load");
    worker.onmessage = onMessage;
    function terminate(): void {
      // comlink holds on to the worker, and its handlers would hold the pool's memory.
      worker.onmessage = worker.onerror = null;
      worker.terminate();
    }
    return { endpoint: worker, keepAlive() {}, terminate };
  },

  after(milliseconds, task) {
    const timer = setTimeout(task, milliseconds);
    return () => clearTimeout(timer);
  },

  defer(task) {
    if (!channel) {
      channel = new MessageChannel();
      channel.port1.onmessage = () => deferred.shift()?.();
    }
    deferred.push(task);
    channel.port2.postMessage(null);
  },

  onNextRefresh(task) {
    try {
      const request = requestAnimationFrame(task);
      return () => cancelAnimationFrame(request);
    } catch {
      // A worker that no page owns, such as a shared one, has no display.
      return onNextTick(task);
    }
  },
};
