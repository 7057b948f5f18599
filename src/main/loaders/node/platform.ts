import { setImmediate } from "node:timers/promises";
import type { Platform } from "../io/platform.ts";
import { outsideOrigin, parseUrl, type ReferenceFetcher, webLocation } from "../io/web.ts";
import { decodePixels } from "./decode-pixels.ts";
import { fileLocation } from "./files.ts";

const MAX_REDIRECTS = 5;

/** A server can reach places that a browser cannot, so a redirect must not lead a model out of its origin. */
const fetchWithinOrigin: ReferenceFetcher = async (first, init, isAllowed) => {
  for (let url = first, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    // Credentials are for the origin that they were given for.
    const headers = url.origin === first.origin ? init.headers : undefined;
    const response = await fetch(url, { ...init, headers, redirect: "manual" });
    const location = response.headers.get("location");
    if (response.ok || location === null) return response;
    await response.body?.cancel();
    const target = Object.assign(parseUrl(location, url), { username: "", password: "" });
    if (!isAllowed(target)) throw outsideOrigin(`${url.pathname} redirects`);
    url = target;
  }
  throw new Error("the server redirects too often");
};

export const nodePlatform: Platform = {
  locate(address) {
    if (typeof address === "string" && !/^(https?|file|data|blob):/i.test(address)) return fileLocation(address);
    const url = parseUrl(address);
    return url.protocol === "file:" ? fileLocation(url) : webLocation(url, fetchWithinOrigin);
  },
  decodePixels,
  nextTask: () => setImmediate(),
};
