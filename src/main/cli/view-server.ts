import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import type { Site } from "./view-site.ts";

const HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  // A reload shows the model as it is on disk now.
  "Cache-Control": "no-store",
};

/** Any site can point a name of its own at this machine, and would then be free to read the model. */
const LOCAL_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { ...HEADERS, "Content-Type": "text/plain" }).end(`${reason}\n`);
}

async function answer(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { method, headers, url = "" } = request;
  if (!LOCAL_HOST.test(headers.host ?? "")) return refuse(response, 403, "Only localhost is served");
  if (method !== "GET" && method !== "HEAD") return refuse(response, 405, "Only GET and HEAD are served");
  const resource = await site(decodeURIComponent(url.split("?")[0]));
  if (!resource) return refuse(response, 404, "Not found");
  const { size, chunks } = await resource.open(new AbortController().signal);
  response.writeHead(200, {
    ...HEADERS,
    "Content-Type": resource.type,
    ...(size !== undefined && { "Content-Length": size }),
  });
  await pipeline(method === "HEAD" ? [] : chunks, response);
}

/** A request's path is only ever looked up among those of the site. It never reaches the disk. */
export function createViewServer(site: Site): Server {
  return createServer((request, response) => {
    answer(site, request, response).catch(() =>
      response.headersSent ? response.destroy() : refuse(response, 404, "Not found"),
    );
  });
}
