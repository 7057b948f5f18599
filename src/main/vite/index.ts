// `rastile/vite`.
import { readFile } from "node:fs/promises";
import type { Plugin } from "vite";
// @ts-expect-error The plugin has no type declarations.
import crossOriginIsolation from "vite-plugin-cross-origin-isolation";
import { checkBoolean, checkOptions } from "../../core/check.ts";

export interface IsolationOptions {
  /** Builds pages that isolate themselves, for hosts that cannot set headers. Default false. */
  serviceWorker?: boolean | undefined;
}

/** A service worker controls the folder that it is served from, so it goes at the top, and under a lasting name. */
const SERVICE_WORKER_FILE = "rastile-service-worker.js";

function addServiceWorker(): Plugin {
  let base = "/";
  return {
    name: "rastile:service-worker",
    apply: "build",
    applyToEnvironment: ({ config }) => config.consumer === "client",
    configResolved(config) {
      base = config.base;
    },
    async generateBundle() {
      const source = await readFile(new URL("../../workers/service-worker.js", import.meta.url));
      this.emitFile({ type: "asset", fileName: SERVICE_WORKER_FILE, source });
    },
    transformIndexHtml(_html, { path }) {
      // A base that is relative, or is on another origin, does not lead from the page to the top of its site.
      const top = base.startsWith("/") ? base : "../".repeat(path.split("/").length - 2);
      return [{ tag: "script", attrs: { src: top + SERVICE_WORKER_FILE }, injectTo: "head" }];
    },
  };
}

/**
 * Makes Vite's dev and preview servers cross-origin isolated, so that rastile has threads.
 *
 * @example
 * import isolate from "rastile/vite";
 * export default { plugins: [isolate()] };
 */
export default function isolate(options: IsolationOptions = {}): Plugin[] {
  checkOptions("rastile/vite", options, ["serviceWorker"]);
  const { serviceWorker = false } = options;
  checkBoolean("serviceWorker", serviceWorker);
  // A middleware, unlike `server.headers`, also reaches 304 responses and those of other plugins.
  const { configureServer } = crossOriginIsolation();
  const headers: Plugin = {
    name: "rastile:headers",
    enforce: "pre",
    configureServer,
    configurePreviewServer: configureServer,
  };
  return serviceWorker ? [headers, addServiceWorker()] : [headers];
}
