import type { Platform } from "../io/platform.ts";
import { parseUrl, webLocation } from "../io/web.ts";
import { decodePixels } from "./decode-pixels.ts";

export const browserPlatform: Platform = {
  locate: (address) => webLocation(parseUrl(address, globalThis.document?.baseURI ?? location.href)),
  decodePixels,
  // A timer would be slowed to once a second in a hidden tab.
  nextTask: () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(null);
    }),
};
