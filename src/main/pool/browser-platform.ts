import { WORKER_SOURCE } from "../../workers/generated/browser.ts";
import type { Platform } from "./platform.ts";

let hasWarned = false;
/** A blob needs no file to be served or bundled, and always has the page's origin. */
let workerUrl: string | undefined;

/** Messages are not delayed as nested timers are. */
let channel: MessageChannel | undefined;
const deferred: (() => void)[] = [];

export const browserPlatform: Platform = {
  get coreCount() {
    return navigator.hardwareConcurrency;
  },
  mayBlock: false,

  allowsWorkers() {
    if (!crossOriginIsolated && !hasWarned) {
      hasWarned = true;
      console.warn(
        "rastile draws on one thread, because this page is not cross-origin isolated. To use every core, serve it with " +
          '"Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp".',
      );
    }
    return crossOriginIsolated;
  },

  startWorker({ onMessage, onError }) {
    workerUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
    const worker = new Worker(workerUrl, { name: "rastile" });
    worker.addEventListener("message", onMessage);
    worker.addEventListener("error", ({ message }) => onError(message ?? "its script was refused or did not load"));
    return { endpoint: worker, keepAlive() {}, terminate: () => worker.terminate() };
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
    const request = requestAnimationFrame(task);
    return () => cancelAnimationFrame(request);
  },
};
