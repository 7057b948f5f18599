import { setImmediate } from "node:timers/promises";
import { RastileError } from "../../../core/errors.ts";
import type { Platform } from "../platform.ts";
import { parseUrl, webPlace } from "../web.ts";
import { decodePixels } from "./decode-pixels.ts";
import { filePlace } from "./files.ts";

const MAX_REDIRECTS = 5;

/** A server can reach places that a browser cannot, so a redirect must not lead a model out of its origin. */
async function fetchWithinOrigin(url: URL, { signal }: { signal: AbortSignal }): Promise<Response> {
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await fetch(url, { signal, redirect: "manual" });
    const location = response.headers.get("location");
    if (response.ok || location === null) return response;
    await response.body?.cancel();
    const target = parseUrl(location, url);
    if (target.origin !== url.origin) {
      const message = `${url.pathname} redirects outside the model's origin; the resolve option can supply it`;
      throw new RastileError("forbidden", message);
    }
    url = target;
  }
  throw new Error("the server redirects too often");
}

export const nodePlatform: Platform = {
  locate(address) {
    if (typeof address === "string" && !/^(https?|file|data|blob):/i.test(address)) return filePlace(address);
    const url = parseUrl(address);
    return url.protocol === "file:" ? filePlace(url) : webPlace(url, fetchWithinOrigin);
  },
  decodePixels,
  nextTask: () => setImmediate(),
};
