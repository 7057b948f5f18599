// Files by URL. A model from the web may refer to its own origin, and to nothing else.
import { RastileError } from "../../core/errors.ts";
import { isUrl } from "../../core/formats/references.ts";
import type { ByteStream, Place } from "./platform.ts";
import { chunksOf } from "./source.ts";

type Fetch = (url: URL, options: { signal: AbortSignal }) => Promise<Response>;

/** Leaves out the query and any password, which messages would carry into logs. */
function nameOf(url: URL): string {
  return url.protocol === "data:" ? "A data URL" : url.protocol === "blob:" ? url.href : url.origin + url.pathname;
}

export function parseUrl(address: string | URL, base?: string | URL): URL {
  try {
    return new URL(address, base);
  } catch (cause) {
    throw new RastileError("read-failed", `${address} is not a valid URL`, { cause });
  }
}

export function webPlace(url: URL, fetchNeighbour: Fetch = fetch): Place {
  const open = async (signal: AbortSignal) => streamOf(await fetch(url, { signal }));
  if (url.protocol === "data:" || url.protocol === "blob:") return { name: nameOf(url), open };

  async function openNeighbour(path: string, signal: AbortSignal): Promise<ByteStream> {
    const request = (spelling: string) => fetchNeighbour(neighbourUrl(spelling, url), { signal });
    let response = await request(path);
    // A server cannot be searched for a name in another letter case, but all in lower case is a good guess.
    if (isMissing(response) && path !== path.toLowerCase()) {
      await response.body?.cancel();
      response = await request(path.toLowerCase());
    }
    if (!isMissing(response)) return streamOf(response);
    await response.body?.cancel();
    throw new Error("the server has no such file");
  }
  return { name: nameOf(url), open, openNeighbour };
}

function neighbourUrl(path: string, model: URL): URL {
  // In a file's name, `#`, `?` and `%` are characters like any other.
  const url = parseUrl(isUrl(path) ? path : path.split("/").map(encodeURIComponent).join("/"), model);
  if (url.protocol === model.protocol && url.host === model.host) return url;
  throw new RastileError("forbidden", `${path} is outside the model's origin; the resolve option can supply it`);
}

/** Servers of single-page apps answer with their page for any file that they lack. */
function isMissing({ ok, status, headers }: Response): boolean {
  return status === 404 || (ok && /^text\/html/.test(headers.get("content-type") ?? ""));
}

async function streamOf({ ok, status, statusText, headers, body }: Response): Promise<ByteStream> {
  if (!ok) {
    await body?.cancel();
    throw new Error(`the server answered ${status} ${statusText}`.trim());
  }
  const size = headers.has("content-encoding") ? undefined : Number(headers.get("content-length")) || undefined;
  return { size, chunks: body ? chunksOf(body) : [] };
}
